package mcp

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"precedent/ui/text"
)

// maxAnswer bounds an answer's JSON, in bytes. That is about 6,000 tokens of English.
const maxAnswer = 24_000

// remarks is part of every answer.
type remarks struct {
	Notes []string `json:"notes,omitempty" jsonschema:"what was left out and how to get it, and anything else to know about this answer"`
}

func (r *remarks) setNotes(notes []string) { r.Notes = notes }

type answer interface{ setNotes([]string) }

// bounds cuts texts and lists, and keeps the notes that say so.
type bounds struct {
	maxText, maxItems int
	notes             []string
}

// fit builds an answer with tighter and tighter bounds, until its JSON is at most maxAnswer bytes. Texts are
// shortened before lists, since a title without its rationale still tells the model where to look.
func fit[Out answer](shape func(*bounds) Out) (out Out) {
	for _, b := range []bounds{
		{maxText: 2000, maxItems: maxLimit}, {maxText: 800, maxItems: maxLimit}, {maxText: 300, maxItems: maxLimit},
		{maxText: 200, maxItems: 25}, {maxText: 200, maxItems: 12}, {maxText: 120, maxItems: 8},
		{maxText: 120, maxItems: 5}, {maxText: 80, maxItems: 3}, {maxText: 80, maxItems: 1},
	} {
		out = shape(&b)
		out.setNotes(b.notes)
		if encoded, _ := json.Marshal(out); len(encoded) <= maxAnswer {
			break
		}
	}
	return out
}

func (b *bounds) note(note string) {
	if note != "" && !slices.Contains(b.notes, note) {
		b.notes = append(b.notes, note)
	}
}

func (b *bounds) text(s string) string {
	if len(s) > b.maxText {
		b.note("Text that ends in " + cutMark + " was cut. Call show with a decision's id to read its whole rationale.")
	}
	return text.Inert(shorten(s, b.maxText))
}

const cutMark = "[…]"

func shorten(s string, limit int) string {
	if len(s) <= limit {
		return s
	}
	return strings.ToValidUTF8(s[:limit], "") + cutMark
}

// each shapes as many items as the bounds allow.
func each[T, V any](b *bounds, items []T, shape func(T) V) []V {
	shaped := make([]V, min(len(items), b.maxItems))
	for i := range shaped {
		shaped[i] = shape(items[i])
	}
	return shaped
}

// some is like each, and adds a note if it cuts the list. It is for a list that has no total to show that.
func some[T, V any](b *bounds, what string, items []T, shape func(T) V) []V {
	if len(items) > b.maxItems {
		b.note(fmt.Sprintf("Lists of %s stop after %d.", what, b.maxItems))
	}
	return each(b, items, shape)
}

// maxLimit is the most items that a call can ask for.
const maxLimit = 50

func limit(asked, standard int) int {
	if asked <= 0 {
		return standard
	}
	return min(asked, maxLimit)
}
