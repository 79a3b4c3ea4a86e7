package model

import (
	"encoding/json"
	"slices"
	"strings"
)

// A Statement is an event that says something about a decision, and is not a decision of its own.
// Other clients see it as a note.
type Statement struct {
	Verb Verb
	// Subject is a decision's id. For a comment it may also be an element's.
	Subject string
}

// Verb is what a statement says. It is written as a mark whose value is the subject.
type Verb string

// The verbs. Accepting needs none: it records the decision that was proposed.
const (
	Propose Verb = "propose"
	Reject  Verb = "reject"
	Comment Verb = "comment"
	Amend   Verb = "amend"
	Retract Verb = "retract"
)

// Mark is the mark that carries the verb.
func (v Verb) Mark() Mark { return ReservedPrefix + Mark(v) }

// Statement returns what the event says about another decision. It reports false for an ordinary
// decision, and for a statement that is malformed, which then counts as an ordinary one.
func (d *Decision) Statement() (Statement, bool) {
	for i := range d.Mutations {
		m := &d.Mutations[i]
		if !m.IsMark() {
			continue
		}
		s := Statement{Verb(m.Key[len(ReservedPrefix):]), m.Value}
		aboutDecision := DecisionID(s.Subject).Valid()
		switch s.Verb {
		case Comment:
			return s, d.ProvenanceOnly && (aboutDecision || ElementID(s.Subject).Valid())
		case Amend:
			return s, d.ProvenanceOnly && aboutDecision
		case Reject, Retract:
			return s, aboutDecision
		case Propose:
			return s, d.ProvenanceOnly && aboutDecision && d.Proposed().ID == DecisionID(s.Subject)
		}
	}
	return Statement{}, false
}

// Proposal is the content of a statement that proposes a decision. With the statement's title,
// rationale and author it gives the whole decision, so that its id is known before anyone accepts it.
type Proposal struct {
	Mutations []Mutation  `json:"mutations"`
	Targets   []ElementID `json:"targets"`
	Summary   string      `json:"summary,omitempty"`
	// Seen is what the proposer saw: each value that the decision writes, and each target's status.
	Seen []Write `json:"seen,omitempty"`
}

// Proposal returns the content of a statement that proposes a decision.
func (d *Decision) Proposal() Proposal { return contentOf[Proposal](d) }

// Proposed returns the decision that a statement proposes. Its ID is empty if it is malformed.
func (d *Decision) Proposed() Decision {
	p := d.Proposal()
	proposed := Event{Header: Header{Op: OpAssert}, Decision: Decision{
		Title: d.Title, Rationale: d.Rationale, Author: d.Author, Refs: d.Refs, Summary: p.Summary,
		Shapes: d.Shapes, Targets: p.Targets, Mutations: p.Mutations,
	}}
	proposed.Decision.ID = proposed.Decision.ContentID()
	unlisted := func(r Role) bool { return !r.Shape }
	if !proposed.Applies() || len(p.Targets) == 0 || slices.ContainsFunc(proposed.Decision.Roles(nil), unlisted) ||
		slices.ContainsFunc(p.Targets, func(id ElementID) bool { return !slices.Contains(d.Shapes, id) }) {
		return Decision{}
	}
	return proposed.Decision
}

// Amendment corrects a decision's words. What it leaves empty stays as it was.
type Amendment struct {
	Title string `json:"title,omitempty"`
	// Rationale is carried as the statement's own, where other clients show it.
	Rationale string `json:"-"`
	// AddRefs and DropRefs are items of the refs field.
	AddRefs  []string `json:"add_refs,omitempty"`
	DropRefs []string `json:"drop_refs,omitempty"`
}

// Amendment returns the content of a statement that amends a decision.
func (d *Decision) Amendment() Amendment {
	a := contentOf[Amendment](d)
	a.Rationale = d.Rationale
	return a
}

// Apply corrects the words of d. Its id stays.
func (a Amendment) Apply(d *Decision) {
	if a.Title != "" {
		d.Title = a.Title
	}
	if a.Rationale != "" {
		d.Rationale = a.Rationale
	}
	own, origin := splitRefs(d.Refs)
	refs := slices.DeleteFunc(strings.Fields(own), func(ref string) bool { return slices.Contains(a.DropRefs, ref) })
	for _, ref := range a.AddRefs {
		if !slices.Contains(refs, ref) && !IsOrigin(ref) {
			refs = append(refs, ref)
		}
	}
	d.Refs = strings.Join(append(refs, strings.Fields(origin)...), " ")
}

// contentOf reads a decision's ContentMark. What cannot be read is empty.
func contentOf[T Proposal | Amendment](d *Decision) (content T) {
	text, _ := d.Marked(ContentMark)
	if json.Unmarshal([]byte(text), &content) != nil {
		return *new(T)
	}
	return content
}

// Content encodes the value of a ContentMark.
func Content[T Proposal | Amendment](content T) string {
	text, _ := json.Marshal(content) // strings and string maps always encode
	return string(text)
}
