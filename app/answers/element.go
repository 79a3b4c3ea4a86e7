package answers

import (
	"slices"

	"precedent/model"
)

// ElementRef names an element.
type ElementRef struct {
	ID   model.ElementID `json:"element_id"`
	Name string          `json:"name"`
	Kind string          `json:"kind"`
}

// String is kind:name, or the id of an element that no decision here has named.
func (e ElementRef) String() string {
	if e.Name == "" {
		return string(e.ID)
	}
	return e.Kind + ":" + e.Name
}

// Slot names one value of an element: a property, or a link if Target is set. On a branch it may
// also be the element's name, or if Decision is set, whether that decision is in force.
type Slot struct {
	model.ValueKey
	Target   *ElementRef  `json:"target,omitempty"`
	Decision *DecisionRef `json:"decision,omitempty"`
}

// Label is the property's key, the link's kind and the name of its target, or the decision's title.
func (s Slot) Label() string {
	switch {
	case s.Target != nil:
		return s.Key + " " + s.Target.Name
	case s.Decision != nil:
		return "“" + s.Decision.Title + "”"
	case s.ValueKey == model.NameKey:
		return "name"
	}
	return s.Key
}

// FullLabel is a Label that is not ambiguous: with the target's kind, or the decision's id.
func (s Slot) FullLabel() string {
	switch {
	case s.Target != nil:
		return s.Key + " " + s.Target.String()
	case s.Decision != nil:
		return string(s.Decision.ID)
	}
	return s.Label()
}

// Change is one value before and after. "" is unset or unlinked, and a link that exists is model.Linked.
type Change struct {
	Element ElementRef `json:"element"`
	Slot
	Before string `json:"before"`
	After  string `json:"after"`
	// By is the decision that made the change, in a diff.
	By *DecisionRef `json:"by,omitempty"`
	// OverwrittenBy is set on a decision's page where the value has since changed, to Now.
	OverwrittenBy *DecisionRef `json:"overwritten_by,omitempty"`
	Now           string       `json:"now,omitempty"`
}

// IsSetAgain reports whether the value was changed since and later changed back, so that it now rests on another decision.
func (c Change) IsSetAgain() bool { return c.OverwrittenBy != nil && c.Now == c.After }

// Value is a property or an outgoing link that holds, beside the decision that set it.
type Value struct {
	Slot
	Value    string      `json:"value"`
	Disputed bool        `json:"disputed"`
	SetBy    DecisionRef `json:"set_by"`
	// Upkeep is set for paths that no decision gave. SetBy is then upkeep, which has no reason to show.
	Upkeep bool `json:"upkeep,omitempty"`
	// NotInEffect is as in Link.
	NotInEffect bool `json:"not_in_effect,omitempty"`
}

// KeyLabel is the property's key, or the link's kind as a reader is shown it.
func (v Value) KeyLabel() string { return LinkLabel(v.Key, v.NotInEffect) }

// Direction is "out" for a link from an element and "in" for a link to it.
type Direction string

// The two directions.
const (
	Out Direction = "out"
	In  Direction = "in"
)

// Link is one link, seen from one of its ends.
type Link struct {
	Dir          Direction       `json:"dir"`
	Kind         string          `json:"kind"`
	Neighbor     string          `json:"neighbor"`
	NeighborKind string          `json:"neighbor_kind"`
	NeighborID   model.ElementID `json:"neighbor_id"`
	// NotInEffect is set for a SUPERSEDES link that closes nothing, since its element is only proposed or was turned down.
	NotInEffect bool `json:"not_in_effect,omitempty"`
}

// Label is the link's kind, as a reader is shown it.
func (l Link) Label() string { return LinkLabel(l.Kind, l.NotInEffect) }

// LinkLabel is the kind of a link, with a remark if it is not in effect.
func LinkLabel(kind string, notInEffect bool) string {
	if notInEffect {
		return kind + " (not in effect)"
	}
	return kind
}

// Element is an element as it stands, or as it stood on some day.
type Element struct {
	ElementRef
	// Formerly lists the elements that were renamed to this one or merged into it.
	Formerly []ElementRef       `json:"formerly,omitempty"`
	Heads    []model.DecisionID `json:"head_decisions"`
	// Branches lists the open branches: on this element, and on any that it formerly was.
	Branches []ElementRef `json:"branches,omitempty"`
	// Values holds properties, then outgoing links. Links holds both directions.
	// Where a limit cut links, the counts say how many there are in all.
	Values    []Value `json:"values"`
	Links     []Link  `json:"links"`
	LinksOut  int     `json:"links_out"`
	LinksIn   int     `json:"links_in"`
	Decisions int     `json:"decisions"`
	// NotInForce is the status that keeps its decisions from being in force, if any. It is "superseded" where only a link says so.
	NotInForce   string       `json:"not_in_force,omitempty"`
	SupersededBy []ElementRef `json:"superseded_by,omitempty"`
	// DisputedSuccessors lists the elements with an open branch that disputes whether they supersede this one.
	DisputedSuccessors []ElementRef `json:"disputed_successors,omitempty"`
	Comments           []Remark     `json:"comments,omitempty"`
}

// BranchesToSettle lists the element's own open branches, and those that dispute whether it is superseded.
func (e *Element) BranchesToSettle() []ElementRef {
	return slices.Concat(e.Branches, e.DisputedSuccessors)
}

// Resolved is what a name resolves to.
type Resolved struct {
	ElementRef
	Existed bool               `json:"existed"`
	Heads   []model.DecisionID `json:"head_decisions"`
	Similar []ElementRef       `json:"similar,omitempty"`
}

// History is the decisions that touched an element, oldest first.
type History struct {
	ElementRef
	Decisions []Decision `json:"decisions"`
	Total     int        `json:"total"`
	// Comments are those on the element itself.
	Comments []Remark `json:"comments,omitempty"`
}

// KindCount is how many elements there are of a kind.
type KindCount struct {
	Kind  string `json:"kind"`
	Count int    `json:"count"`
}

// ElementRow is an element in a list. It has two or more Sides while it is branched.
type ElementRow struct {
	ElementRef
	Sides int `json:"sides"`
}

// ElementLabel is an element's row, with its title if it is an imported record.
type ElementLabel struct {
	ElementRow
	Title string
}
