package mcp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"time"

	"github.com/google/jsonschema-go/jsonschema"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"precedent/app"
	"precedent/app/team"
	"precedent/app/workspace"
	"precedent/model"
	"precedent/ui/fix"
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
	// creates marks the tools that make the store if there is none.
	creates
	// adds marks a tool that only adds to a store that exists.
	adds
	// overwrites marks the tools that may undo or reword what was recorded.
	overwrites
	exchanges
)

type tool[In any, Out answer] struct {
	name, title, description string
	effect                   effect
	// call returns the function that shapes its answer, which is run again with tighter bounds until that fits.
	call func(context.Context, *app.App, In) (func(*bounds) Out, error)
	// nothing is the answer where there is no store.
	nothing func(*bounds) Out
	// dryRun finds that argument, for a tool that creates.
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
			ReadOnlyHint: t.effect == reads, IdempotentHint: true, DestructiveHint: new(t.effect == overwrites), OpenWorldHint: new(t.effect != reads),
		},
	}, func(ctx context.Context, call *sdk.CallToolRequest, in In) (_ *sdk.CallToolResult, out Out, err error) {
		start := time.Now()
		shape, err := t.serve(withClientName(ctx, call), box.server, call, in)
		slog.Debug("tool call", "name", t.name, "took", time.Since(start), "code", model.CodeOf(err))
		if errors.Is(err, errNeedsRoots) {
			return askForRoots(), out, nil
		} else if err != nil {
			return nil, out, callError{err}
		}
		return respond(shape)
	})
}

// serve runs a call in its workspace, and adds the notes that every answer from there must have.
func (t tool[In, Out]) serve(ctx context.Context, s *server, call *sdk.CallToolRequest, in In) (func(*bounds) Out, error) {
	var paths []string
	if named, ok := any(in).(interface{ paths() []string }); ok {
		paths = named.paths()
	}
	w, err := s.workspaceFor(ctx, call, paths)
	if err != nil {
		return nil, err
	}
	s.current.Store(&w)
	notTheTeams := team.Check(ctx, w.Settings())
	shape, note, err := t.run(ctx, w, in, notTheTeams)
	if err != nil {
		if notTheTeams != nil && model.CodeOf(err) != model.CodeOf(notTheTeams) {
			err = fmt.Errorf("%w (%s)", err, teamNote(notTheTeams))
		}
		return nil, err
	}
	notes := append(s.untold(slices.Concat(s.start.Workspace.Notes, w.Notes, []string{teamRules(w)})), note)
	if notTheTeams != nil {
		notes = slices.Insert(notes, 0, teamNote(notTheTeams))
	}
	return func(b *bounds) Out {
		for _, note := range notes {
			b.note(text.Inert(shorten(note, maxNote)))
		}
		return shape(b)
	}, nil
}

func teamNote(err error) string { return "Warning: " + err.Error() + ". Fix: " + fix.For(err).MCP }

// untold returns those of the notes that the model has not been given yet.
func (s *server) untold(notes []string) []string {
	return slices.DeleteFunc(notes, func(note string) bool {
		_, told := s.told.LoadOrStore(note, true)
		return told
	})
}

// run calls the tool on the workspace's store. The note says if that is missing or out of date.
// notTheTeams is the result of team.Check.
func (t tool[In, Out]) run(ctx context.Context, w workspace.Workspace, in In, notTheTeams error) (shape func(*bounds) Out, note string, err error) {
	a, err := app.Open(w.Dir, w.Options())
	if err == nil && t.effect != exchanges {
		note, err = freshen(ctx, a)
	}
	missing := errors.Is(err, app.ErrNoStore)
	switch {
	case err == nil:
		shape, err = t.call(ctx, a, in)
		a.Meaning().Start()
	case missing && t.effect == creates:
		shape, err = app.Write[func(*bounds) Out]{DryRun: *t.dryRun(&in), Do: func(a *app.App, dryRun bool) (func(*bounds) Out, error) {
			*t.dryRun(&in) = dryRun
			return t.call(ctx, a, in)
		}}.In(w.Dir, w.Options())
	case missing && notTheTeams != nil && t.effect != reads:
		err = notTheTeams
	case missing && notTheTeams != nil && t.nothing != nil:
		return t.nothing, "", nil // the team may have recorded much
	case missing && t.nothing != nil:
		return t.nothing, nothingRecorded, nil
	}
	return shape, note, err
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
