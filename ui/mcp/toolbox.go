package mcp

import (
	"context"
	"encoding/json"
	"errors"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/google/jsonschema-go/jsonschema"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"precedent/app"
	"precedent/model"
	"precedent/ui/text"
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
	writes
	exchanges
)

type tool[In any, Out answer] struct {
	name, title, description string
	effect                   effect
	// call returns the function that shapes its answer, which is run again with tighter bounds until that fits.
	call func(context.Context, *app.App, In) (func(*bounds) Out, error)
	// nothing is the answer where there is no store.
	nothing func(*bounds) Out
}

const nothingRecorded = "Nothing has been recorded in this project yet."

func add[In any, Out answer](box *toolbox, t tool[In, Out]) {
	input, err := jsonschema.For[In](nil)
	if err != nil {
		panic(err) // In is one of this package's own types
	}
	for _, name := range input.Required {
		if argument := input.Properties[name]; argument.Type == "string" {
			argument.MinLength = new(1)
		}
	}
	box.inputs[t.name] = input
	open := app.Open
	if t.effect == creates {
		open = app.Init
	}
	sdk.AddTool(box.protocol, &sdk.Tool{
		Name: t.name, Title: t.title, Description: t.description, InputSchema: input,
		// The log only grows, and a repeated write is a retry that adds nothing.
		Annotations: &sdk.ToolAnnotations{
			ReadOnlyHint: t.effect == reads, IdempotentHint: true, DestructiveHint: new(false), OpenWorldHint: new(t.effect == exchanges),
		},
	}, func(ctx context.Context, _ *sdk.CallToolRequest, in In) (_ *sdk.CallToolResult, out Out, err error) {
		a, err := open(box.dir, box.options)
		if errors.Is(err, app.ErrNoStore) && t.nothing != nil {
			return respond(func(b *bounds) Out { b.note(nothingRecorded); return t.nothing(b) })
		}
		var shape func(*bounds) Out
		if err == nil {
			shape, err = t.call(ctx, a, in)
		}
		if err != nil {
			return nil, out, callError{err}
		}
		return respond(shape)
	})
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
			message, fix := cause.Error(), "the arguments are "+usage(input)
			if errors.As(cause, new(callError)) {
				fix = box.inToolTerms(model.Hint(cause), input)
			}
			if message = shorten(box.inToolTerms(message, input), maxErrorText); fix != "" {
				message += "\nFix: " + shorten(fix, maxErrorText)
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
		return "object of " + typeName(s.AdditionalProperties) + "s"
	}
	return s.Type
}

var commandLineTerm = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile("`precedent ([a-z-]+) ?([^`]*)`|(^| )--([a-z][a-z-]+)")
})

// inToolTerms rewrites the commands and flags in a message as tools and arguments. Those with no
// counterpart here are the user's to use: lifting a guard is not an agent's decision.
func (box *toolbox) inToolTerms(message string, input *jsonschema.Schema) string {
	return commandLineTerm().ReplaceAllStringFunc(message, func(term string) string {
		m := commandLineTerm().FindStringSubmatch(term)
		command, argument := strings.Replace(m[1], "conflicts", "branches", 1), strings.ReplaceAll(m[4], "-", "_")
		switch {
		case box.inputs[command] != nil && m[2] != "":
			return "the " + command + " tool (" + m[2] + ")"
		case box.inputs[command] != nil:
			return "the " + command + " tool"
		case input.Properties[argument] != nil:
			return m[3] + "`" + argument + "`"
		}
		return term + " (on the command line, for the user to run)"
	})
}
