package mcp

import (
	"precedent/app"
	"precedent/model"
	"precedent/ui/text"
)

// The parts that several answers share. They are app's views without what a model has no use for.

type decision struct {
	ID        model.DecisionID `json:"id"`
	Title     string           `json:"title"`
	Standing  model.Standing   `json:"standing,omitempty" jsonschema:"in_force, disputed, proposed, replaced, or note (it changed nothing here: often a dead end)"`
	Mention   bool             `json:"mention,omitempty" jsonschema:"this note is no dead end: it is about another element, and only refers to this one"`
	Author    string           `json:"author,omitempty"`
	Date      string           `json:"date,omitempty"`
	Rationale string           `json:"rationale,omitempty"`
	Partial   bool             `json:"partial,omitempty" jsonschema:"rationale is a summary: show has the rest"`
	File      string           `json:"file,omitempty" jsonschema:"the record that it was imported from"`
}

func (b *bounds) mention(d app.DecisionRef) decision {
	return decision{ID: d.ID, Title: b.text(d.Title), Author: b.text(d.Author), Date: text.Day(d.When)}
}

func (b *bounds) decision(d app.Decision) decision {
	shaped := b.mention(d.DecisionRef)
	shaped.Standing, shaped.Mention, shaped.Rationale = d.Standing, d.Mention, b.text(d.Rationale)
	return shaped
}

// briefDecision is a decision with the summary in place of its rationale.
func (b *bounds) briefDecision(d app.Decision) decision {
	shaped, summary := b.decision(d), d.Summarize()
	shaped.Rationale, shaped.Partial, shaped.File = b.text(summary.Text), summary.Partial, b.text(summary.File)
	return shaped
}

const maxName = 200

// elementName can always be passed back as an argument: it is the id where the name would have to be altered.
func elementName(e app.ElementRef) string {
	if name := e.String(); len(name) <= maxName && text.Inert(name) == name {
		return name
	}
	return string(e.ID)
}

// slotName is a property's key, or a link as record takes it.
func (b *bounds) slotName(s app.Slot) string {
	if s.Target == nil {
		return b.text(s.Key)
	}
	return b.text(s.Key) + ":" + elementName(*s.Target)
}

func (b *bounds) link(l app.Link) string {
	neighbor := elementName(text.Neighbour(l))
	if l.Dir == app.In {
		return "<- " + b.text(l.Kind) + " " + neighbor
	}
	return b.text(l.Kind) + " -> " + neighbor
}

type change struct {
	Element       string           `json:"element"`
	Key           string           `json:"key" jsonschema:"a property, or a link as KIND:kind:name, whose value is yes while it exists"`
	Before        string           `json:"before"`
	After         string           `json:"after"`
	OverwrittenBy model.DecisionID `json:"overwritten_by,omitempty"`
	Now           string           `json:"now,omitempty"`
}

func (b *bounds) change(c app.Change) change {
	shaped := change{Element: elementName(c.Element), Key: b.slotName(c.Slot), Before: b.text(c.Before), After: b.text(c.After), Now: b.text(c.Now)}
	if c.OverwrittenBy != nil {
		shaped.OverwrittenBy = c.OverwrittenBy.ID
	}
	return shaped
}
