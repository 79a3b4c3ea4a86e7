// Package fix words what to do about a refusal, for each front end: in flags and commands for
// the command line, in tools and arguments for MCP, and in keys for the UI.
//
// The table has one file for each area. To add a code, declare it in model/codes and give it an entry here.
package fix

import (
	"cmp"
	"maps"

	"precedent/app/answers"
	"precedent/model"
	"precedent/model/codes"
	"precedent/ui/text"
)

// Words is one fix, as each front end says it.
type Words struct{ CLI, MCP, UI string }

// For returns the fix for err. It is empty for an error that is not a refusal.
func For(err error) Words {
	r := model.RefusalOf(err)
	if word := entries[r.Code]; r.Advice == "" && word != nil {
		return word(r.Details)
	}
	return everywhere(r.Advice)
}

// entry words the fix for one code, from a refusal's facts.
type entry func(model.Details) Words

type table map[codes.Code]entry

var entries = table{}

// add is called by the init function of each area's file.
func add(area table) { maps.Copy(entries, area) }

// fixed is the entry for a fix that needs no facts.
func fixed(w Words) entry { return func(model.Details) Words { return w } }

// plain is the entry for a fix that needs no facts, and is the same in every front end.
func plain(text string) entry { return fixed(everywhere(text)) }

func everywhere(text string) Words { return Words{CLI: text, MCP: text, UI: text} }

// forTheUser marks what an agent has no tool for. Lifting a guard is the user's decision.
const forTheUser = " (on the command line, for the user to run)"

// command is the entry for a fix that only the command line can carry out.
func command(text string) entry { return fixed(Words{CLI: text, MCP: text + forTheUser, UI: text}) }

// element is the refusal's element, as a command or a tool takes it.
func element(f model.Details) string {
	if f.ElementName.Name == "" {
		return cmp.Or(string(f.Element), "ELEMENT")
	}
	return text.Argument(answers.ElementRef{ID: f.Element, Kind: f.ElementName.Kind, Name: f.ElementName.Name})
}
