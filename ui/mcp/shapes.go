package mcp

import (
	"fmt"

	"precedent/app/answers"
	"precedent/model"
	"precedent/ui/text"
)

// The parts that several answers share. They are app's views without what a model has no use for.

// decisionRef only names a decision.
type decisionRef struct {
	ID     model.DecisionID `json:"id"`
	Title  string           `json:"title"`
	Author string           `json:"author,omitempty"`
	Date   string           `json:"date,omitempty"`
}

type decision struct {
	decisionRef
	Standing   model.Standing `json:"standing,omitempty" jsonschema:"in_force, partly_replaced, disputed, proposed, rejected, replaced, retracted, or note (it changed nothing here: often a dead end)"`
	Mention    bool           `json:"mention,omitempty" jsonschema:"this note is no dead end: it is about another element, and only refers to this one"`
	Rationale  string         `json:"rationale,omitempty"`
	Partial    bool           `json:"partial,omitempty" jsonschema:"rationale is a summary: show has the rest"`
	File       string         `json:"file,omitempty" jsonschema:"the record that it was imported from"`
	Agent      string         `json:"agent,omitempty" jsonschema:"the coding agent that recorded it"`
	FutureDate bool           `json:"future_date,omitempty" jsonschema:"its date cannot be true"`
	updates
}

// updates is what has happened to a decision since it was recorded.
type updates struct {
	Overwritten     []lostValue `json:"overwritten,omitempty" jsonschema:"the values of a partly replaced decision that no longer hold"`
	AcceptedBy      string      `json:"accepted_by,omitempty"`
	AmendedBy       string      `json:"amended_by,omitempty"`
	Rejected        *statement  `json:"rejected,omitempty"`
	Retracted       *statement  `json:"retracted,omitempty"`
	Comments        []statement `json:"comments,omitempty"`
	OmittedComments int         `json:"omitted_comments,omitempty" jsonschema:"how many earlier ones were left out"`
}

// statement is what someone said about a decision or an element.
type statement struct {
	ID        model.DecisionID `json:"id"`
	Author    string           `json:"author"`
	Agent     string           `json:"agent,omitempty"`
	Date      string           `json:"date,omitempty"`
	Text      string           `json:"text"`
	AmendedBy string           `json:"amended_by,omitempty"`
}

func (b *bounds) mention(d answers.DecisionRef) decisionRef {
	return decisionRef{ID: d.ID, Title: b.text(d.Title), Author: b.text(d.Author), Date: text.Day(d.When)}
}

func (b *bounds) decision(d answers.Decision) decision {
	shaped := decision{
		decisionRef: b.mention(d.DecisionRef), Standing: d.Standing, Mention: d.Mention, Rationale: b.text(d.Rationale),
		FutureDate: d.FutureDate, updates: b.updates(d.Updates),
	}
	if d.Origin != nil {
		shaped.Agent = b.text(d.Origin.Agent)
	}
	return shaped
}

// briefDecision is a decision with the summary in place of its rationale.
func (b *bounds) briefDecision(d answers.Decision) decision {
	shaped, summary := b.decision(d), d.Summarize()
	shaped.Rationale, shaped.Partial, shaped.File = b.text(summary.Text), summary.Partial, b.text(summary.File)
	return shaped
}

func (b *bounds) updates(u answers.Updates) updates {
	shaped := updates{Overwritten: some(b, "changes", u.Overwritten, b.lostValue), AcceptedBy: b.text(u.AcceptedBy), Comments: b.comments(u.Comments)}
	shaped.OmittedComments = u.OmittedComments + len(u.Comments) - len(shaped.Comments)
	if u.Amended != nil {
		shaped.AmendedBy = b.text(u.Amended.Author)
	}
	if u.Rejected != nil {
		shaped.Rejected = new(b.statement(*u.Rejected))
	}
	if u.Retracted != nil {
		shaped.Retracted = new(b.statement(*u.Retracted))
	}
	return shaped
}

// comments keeps the latest, oldest first.
func (b *bounds) comments(all []answers.Remark) []statement {
	if len(all) > b.maxItems {
		b.note(fmt.Sprintf("Lists of comments keep only the latest %d.", b.maxItems))
	}
	return each(b, all[max(len(all)-b.maxItems, 0):], b.statement)
}

func (b *bounds) statement(r answers.Remark) statement {
	return statement{r.ID, b.text(r.Author), b.text(r.Agent), text.Day(r.When), b.text(r.Text), b.text(r.AmendedBy)}
}

const maxName = 200

// elementName can always be passed back as an argument: it is the id where the name would have to be altered.
func elementName(e answers.ElementRef) string {
	if name := e.String(); len(name) <= maxName && text.Inert(name) == name {
		return name
	}
	return string(e.ID)
}

// slotName is a property's key, a link as record takes it, or on a branch "name" or a decision's id.
func (b *bounds) slotName(s answers.Slot) string {
	if s.Target == nil {
		return b.text(s.FullLabel())
	}
	return b.text(s.Key) + ":" + elementName(*s.Target)
}

// slotTitle is the title of the decision whose id slotName gives. It is "" for any other slot.
func (b *bounds) slotTitle(s answers.Slot) string {
	if s.Decision == nil {
		return ""
	}
	return b.text(s.Decision.Title)
}

func (b *bounds) link(l answers.Link) string {
	neighbor := elementName(text.Neighbour(l))
	if l.Dir == answers.In {
		return "<- " + b.text(l.Label()) + " " + neighbor
	}
	return b.text(l.Label()) + " -> " + neighbor
}

type lostValue struct {
	Element       string           `json:"element"`
	Key           string           `json:"key"`
	After         string           `json:"after" jsonschema:"what this decision set it to"`
	OverwrittenBy model.DecisionID `json:"overwritten_by,omitempty"`
	Now           string           `json:"now,omitempty"`
	SetAgain      bool             `json:"set_again,omitempty" jsonschema:"it was changed, and overwritten_by later set the same value again"`
}

func (b *bounds) lostValue(lost answers.LostValue) lostValue {
	c := b.change(answers.Change{Element: lost.Element, Slot: lost.Slot, After: lost.After, OverwrittenBy: lost.OverwrittenBy, Now: lost.Now})
	return lostValue{c.Element, c.Key, c.After, c.OverwrittenBy, c.Now, c.SetAgain}
}

type change struct {
	Element       string           `json:"element"`
	Key           string           `json:"key" jsonschema:"a property, or a link as KIND:kind:name, whose value is yes while it exists"`
	Title         string           `json:"title,omitempty" jsonschema:"where key is a decision's id, its title"`
	Before        string           `json:"before"`
	After         string           `json:"after"`
	OverwrittenBy model.DecisionID `json:"overwritten_by,omitempty"`
	Now           string           `json:"now,omitempty"`
	SetAgain      bool             `json:"set_again,omitempty" jsonschema:"it was changed, and overwritten_by later set the same value again"`
}

func (b *bounds) change(c answers.Change) change {
	shaped := change{
		Element: elementName(c.Element), Key: b.slotName(c.Slot), Title: b.slotTitle(c.Slot),
		Before: b.text(c.Before), After: b.text(c.After), Now: b.text(c.Now),
	}
	if c.OverwrittenBy != nil {
		shaped.OverwrittenBy, shaped.SetAgain = c.OverwrittenBy.ID, c.IsSetAgain()
	}
	return shaped
}
