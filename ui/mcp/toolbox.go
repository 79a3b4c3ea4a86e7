package mcp

import (
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"strings"
	"time"

	"github.com/google/jsonschema-go/jsonschema"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"precedent/app"
	"precedent/model"
)

// toolbox registers the tools, and keeps their arguments to explain mistakes with.
type toolbox struct {
	*server
	protocol *sdk.Server
	inputs   map[string]*jsonschema.Schema
}

// effect is what a tool does to the store.
type effect int

const (
	reads effect = iota
	// creates marks the tool that makes the store if there is none.
	creates
	// settles marks the tool that may undo what a teammate decided.
	settles
	exchanges
)

type tool[In any, Out answer] struct {
	name, title, description string
	effect                   effect
	// call returns the function that shapes its answer, which is run again with tighter bounds until that fits.
	call func(context.Context, *app.App, In) (func(*bounds) Out, error)
	// nothing is the answer where there is no store.
	nothing func(*bounds) Out
	// dryRun finds that argument, for the tool that creates.
	dryRun func(*In) *bool
}

const nothingRecorded = "Nothing has been recorded in this project yet."

func add[In any, Out answer](box *toolbox, t tool[In, Out]) {
	input := schemaOf[In]()
	for _, name := range input.Required {
		if argument := input.Properties[name]; argument.Type == "string" {
			argument.MinLength = new(1)
		}
	}
	box.inputs[t.name] = input
	sdk.AddTool(box.protocol, &sdk.Tool{
		Name: t.name, Title: t.title, Description: t.description, InputSchema: input, OutputSchema: schemaOf[Out](),
		// Clients ask the user by these. A repeated write adds nothing, but each one leaves the machine for good.
		Annotations: &sdk.ToolAnnotations{
			ReadOnlyHint: t.effect == reads, IdempotentHint: true, DestructiveHint: new(t.effect == settles), OpenWorldHint: new(t.effect != reads),
		},
	}, func(ctx context.Context, _ *sdk.CallToolRequest, in In) (_ *sdk.CallToolResult, out Out, err error) {
		start := time.Now()
		shape, err := t.run(ctx, box.server, in)
		slog.Debug("tool call", "name", t.name, "took", time.Since(start), "code", model.CodeOf(err))
		if err != nil {
			return nil, out, callError{err}
		}
		return respond(shape)
	})
}

func (t tool[In, Out]) run(ctx context.Context, s *server, in In) (func(*bounds) Out, error) {
	if t.effect == creates {
		return app.Write[func(*bounds) Out]{DryRun: *t.dryRun(&in), Do: func(a *app.App, dryRun bool) (func(*bounds) Out, error) {
			*t.dryRun(&in) = dryRun
			return t.call(ctx, a, in)
		}}.In(s.dir, s.options)
	}
	a, err := app.Open(s.dir, s.options)
	switch {
	case errors.Is(err, app.ErrNoStore) && t.nothing != nil:
		return func(b *bounds) Out { b.note(nothingRecorded); return t.nothing(b) }, nil
	case err != nil:
		return nil, err
	}
	return t.call(ctx, a, in)
}

// respond writes the result's text itself, since the protocol library's sorts the keys and spells < as \u003c.
func respond[Out answer](shape func(*bounds) Out) (*sdk.CallToolResult, Out, error) {
	out := fit(shape)
	var written strings.Builder
	encoder := json.NewEncoder(&written)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(out)
	return &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: strings.TrimSpace(written.String())}}}, out, err
}
