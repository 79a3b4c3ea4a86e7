package mcp

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"precedent/ui/fix"
	"precedent/ui/text"
)

// callError comes from a tool. Any other error is the protocol's complaint about the arguments.
type callError struct{ error }

func (e callError) Unwrap() error { return e.error }

const maxErrorText = 1500

// explainErrors adds to each failed call how to correct it.
func (box *toolbox) explainErrors(next sdk.MethodHandler) sdk.MethodHandler {
	return func(ctx context.Context, method string, request sdk.Request) (sdk.Result, error) {
		result, err := next(ctx, method, request)
		call, isCall := request.(*sdk.CallToolRequest)
		if failed, ok := result.(*sdk.CallToolResult); ok && isCall && failed != nil && failed.GetError() != nil {
			cause, input := failed.GetError(), box.inputs[call.Params.Name]
			message, words := cause.Error(), "the arguments are "+usage(input)
			if errors.As(cause, new(callError)) {
				words = fix.For(cause).MCP
			}
			if message = shorten(message, maxErrorText); words != "" {
				message += "\nFix: " + shorten(words, maxErrorText)
			}
			failed.Content = []sdk.Content{&sdk.TextContent{Text: text.Inert(message)}}
		}
		return result, err
	}
}

func usage(input *jsonschema.Schema) string {
	var all []string
	for _, name := range input.PropertyOrder {
		about := typeName(input.Properties[name])
		if slices.Contains(input.Required, name) {
			about += ", required"
		}
		all = append(all, name+" ("+about+")")
	}
	if len(all) == 0 {
		return "none"
	}
	return strings.Join(all, ", ")
}

func typeName(s *jsonschema.Schema) string {
	switch {
	case s.Items != nil:
		return "array of " + typeName(s.Items) + "s"
	case s.Type == "object":
		return "{" + usage(s) + "} object"
	}
	return s.Type
}
