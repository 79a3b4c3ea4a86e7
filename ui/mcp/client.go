package mcp

import (
	"cmp"
	"context"
	"fmt"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"precedent/ui/text"
)

type clientNameKey struct{}

// withClientName returns a context that holds the name which the calling client gave for itself, such as "claude-code".
func withClientName(ctx context.Context, call *sdk.CallToolRequest) context.Context {
	if client := call.ClientInfo(); client != nil {
		return context.WithValue(ctx, clientNameKey{}, client.Name)
	}
	return ctx
}

// agentOf names the agent behind a call. It is never empty, because a write with no agent has a person's rights.
func agentOf(ctx context.Context) string {
	name, _ := ctx.Value(clientNameKey{}).(string)
	return cmp.Or(fmt.Sprintf("%.60s", text.Line(name)), "mcp")
}
