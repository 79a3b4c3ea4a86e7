package main

import (
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"precedent/model"
)

// operation is one row of the table.
type operation struct {
	name string
	args []string
	// input makes its standard input, anew for each run.
	input func() string
	// late has a late event put in the bucket before each run.
	late bool
	// onEmptyStore has the store made anew before each run.
	onEmptyStore bool
	once         bool
}

// sharedOperations are those that kgai has too. The ones that write come last, so that both
// programs hold the same log until the digests have been compared.
func (g *generator) sharedOperations() (reads, writes []operation) {
	busy, typical := g.elements[0], g.typical()
	misspelt := []byte(g.words[3000])
	misspelt[2], misspelt[3] = misspelt[3], misspelt[2]
	reads = []operation{
		{name: "First sync of an empty store, ready to search", args: []string{"sync"}, onEmptyStore: true},
		{name: "`rebuild`", args: []string{"rebuild"}},
		{name: "`sync`, nothing new", args: []string{"sync"}},
		{name: "`conflicts`", args: []string{"conflicts"}},
		{name: "`sync`, one late event", args: []string{"sync"}, late: true},
		{name: "`conflicts`, with the long sides that those events open", args: []string{"conflicts"}},
		{name: "`history`", args: []string{"history", typical.String()}},
		{name: "`history` of the busiest element", args: []string{"history", busy.String()}},
		{name: "`context --paths`", args: []string{"context", "--paths", typical.folder + "/store.go"}},
		{name: "`search`, three words, one misspelt", args: []string{"search", g.words[30] + " " + g.words[300] + " " + string(misspelt)}},
		{name: "`status`", args: []string{"status"}},
		{name: "`as-of`", args: []string{"as-of", "2023-01-01"}},
		{name: "`export --canonical`", args: []string{"export", "--canonical"}},
		{name: "`doctor`", args: []string{"doctor"}},
	}
	return reads, []operation{
		{name: "`ingest`, one decision", args: []string{"ingest"}, input: func() string { return g.batch(1, typical) }},
		{name: "`ingest`, one on the busiest element", args: []string{"ingest"}, input: func() string { return g.batch(1, busy) }},
	}
}

// typical is an element well down the order of popularity, but still in the busiest twentieth.
func (g *generator) typical() *element { return g.elements[max(len(g.elements)/20, 1)] }

// ownOperations are the other commands that read.
func (g *generator) ownOperations() (all []operation) {
	busy := g.elements[0]
	for _, args := range [][]string{
		{"version"},
		{"search", g.words[0]},
		{"search", `"` + g.words[0] + " " + g.words[1] + `"`},
		{"search", g.words[30] + " is:in_force since:2024"},
		{"context", "--paths", busy.folder},
		{"context", "--about", g.words[300]},
		{"log"},
		{"context"},
		{"record", "On a new element", "--on", "service:Unheard of", "--why", "To time the search for near-duplicates", "--dry-run"},
		{"log", "author:dev1 " + g.words[300]},
		{"show", g.typical().String()},
		{"show", busy.String()},
		{"graph", g.typical().String()},
		{"graph", busy.String(), "--depth", "1"},
		{"diff", "2024-12-01"},
		{"resolve", busy.String()},
		{"writers"},
		{"export", "--format", "csv"},
		{"export", "--format", "ndjson"},
		{"export", "--format", "dot"},
	} {
		all = append(all, operation{name: "`" + strings.Join(args, " ") + "`", args: args})
	}
	hook := func(name, fields string) operation {
		return operation{name: "`hook`, " + name, args: []string{"hook", "claude"}, input: func() string {
			return fmt.Sprintf(`{"session_id": "%d", %s}`, time.Now().UnixNano(), fields) // only a new conversation is told everything
		}}
	}
	const reading = `"hook_event_name": "PostToolUse", "tool_name": "Read", "tool_input": {"file_path": "%s/store.go"}`
	return append(all, hook("the opening index", `"hook_event_name": "SessionStart"`), hook("a file", fmt.Sprintf(reading, g.typical().folder)),
		hook("a file of the busiest element", fmt.Sprintf(reading, busy.folder)))
}

// batch is input for ingest: decisions on one element, or if that is nil on any.
func (g *generator) batch(size int, on *element) string {
	var drafts []model.Draft
	for range size {
		e := on
		if e == nil {
			e = g.elements[g.element.Uint64()]
		}
		drafts = append(drafts, model.Draft{Title: g.text(3, 8), Rationale: g.text(15, 45), Mutations: []model.DraftMutation{
			{Op: model.SetProp, Element: e.String(), Key: keys[g.random.IntN(len(keys))], Value: model.Scalar(fmt.Sprint(g.random.IntN(1000)))},
		}})
	}
	return ingestInput(drafts...)
}

// wideDecision is input for ingest that changes many elements at once.
func (g *generator) wideDecision(width int) string {
	d := model.Draft{Title: g.text(3, 8), Rationale: g.text(15, 45)}
	for _, e := range g.elements[:width] {
		d.Mutations = append(d.Mutations, model.DraftMutation{Op: model.UpsertElement, Kind: e.Kind, Name: e.Name.Name, Props: map[string]model.Scalar{"owner": "all"}})
	}
	return ingestInput(d)
}

func ingestInput(drafts ...model.Draft) string {
	text, _ := json.Marshal(struct { // strings always encode
		Decisions []model.Draft `json:"decisions"`
	}{drafts})
	return string(text)
}
