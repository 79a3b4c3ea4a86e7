package app

import (
	"time"

	"precedent/model"
)

// The types in this file and its siblings are the answers that every front end shows.
// Their JSON keys are a contract with scripts. Lists are never nil unless marked omitempty.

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

// DecisionRef names a decision.
type DecisionRef struct {
	ID     model.DecisionID `json:"id"`
	Title  string           `json:"title"`
	Author string           `json:"author"`
	When   time.Time        `json:"when"`
}

// Decision is a decision in a list. In the history, context or branch of an element,
// Standing and IsHead are those on that element. Elsewhere Standing takes all its elements into account.
type Decision struct {
	DecisionRef
	Rationale string         `json:"rationale"`
	Lamport   int64          `json:"lamport"`
	Summary   string         `json:"mutation"`
	Standing  model.Standing `json:"standing"`
	IsHead    bool           `json:"is_head"`
	// Mention marks a note on an element that is no dead end: the decision is about another, and only refers to this one.
	Mention    bool               `json:"mention,omitempty"`
	Refs       []model.Ref        `json:"refs,omitempty"`
	Supersedes []model.DecisionID `json:"supersedes,omitempty"`
	Install    model.InstallID    `json:"install_id"`
	// Elements is what it touches. Lists that are about one element leave it out.
	Elements []ElementRef `json:"elements,omitempty"`
	// Origin is where it was made, if that is known.
	Origin *model.Origin `json:"origin,omitempty"`
	// Upkeep is set if it only keeps an element's paths up to date, and decides nothing.
	Upkeep bool `json:"upkeep,omitempty"`
	// FutureDate is set if When cannot be true. Lists then place the decision by its clock.
	FutureDate bool `json:"future_date,omitempty"`
	Updates

	// uncut is the whole rationale, where Rationale has only its start.
	uncut string
}

// Updates is what has happened to a decision since it was recorded. Most have none.
type Updates struct {
	// Overwritten is given for a decision that is partly replaced: each value that it lost, with OverwrittenBy and Now.
	Overwritten []Change `json:"overwritten,omitempty"`
	// Proposal is set for a proposal that nobody has accepted. It is waiting if its standing is proposed.
	Proposal bool `json:"proposal,omitempty"`
	// AcceptedBy names who accepted it, if it was a proposal.
	AcceptedBy string `json:"accepted_by,omitempty"`
	// Amended is the latest amendment, and has no Text. Rejected and Retracted give the reason.
	// A disputed decision with both AcceptedBy and Rejected is a disagreement between those two.
	Amended   *Remark `json:"amended,omitempty"`
	Rejected  *Remark `json:"rejected,omitempty"`
	Retracted *Remark `json:"retracted,omitempty"`
	// Comments has the latest, oldest first. A decision's page has them all.
	Comments        []Remark `json:"comments,omitempty"`
	OmittedComments int      `json:"omitted_comments,omitempty"`
}

// Remark is what someone said about a decision or an element.
type Remark struct {
	ID     model.DecisionID `json:"id"`
	Author string           `json:"author"`
	Agent  string           `json:"agent,omitempty"`
	When   time.Time        `json:"when"`
	Text   string           `json:"text,omitempty"`
	// AmendedBy is set if Text has been amended.
	AmendedBy string `json:"amended_by,omitempty"`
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

// Value is a property or an outgoing link that holds, beside the decision that set it.
type Value struct {
	Slot
	Value    string      `json:"value"`
	Disputed bool        `json:"disputed"`
	SetBy    DecisionRef `json:"set_by"`
	// Upkeep is set for paths that no decision gave. SetBy is then upkeep, which has no reason to show.
	Upkeep bool `json:"upkeep,omitempty"`
}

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
	Comments     []Remark     `json:"comments,omitempty"`
}

// Resolved is what a name resolves to.
type Resolved struct {
	ElementRef
	Existed bool               `json:"existed"`
	Heads   []model.DecisionID `json:"head_decisions"`
	Similar []ElementRef       `json:"similar,omitempty"`
}

// Page selects part of a list. A Limit of 0 means all of it.
type Page struct{ Offset, Limit int }

// History is the decisions that touched an element, oldest first.
type History struct {
	ElementRef
	Decisions []Decision `json:"decisions"`
	Total     int        `json:"total"`
	// Comments are those on the element itself.
	Comments []Remark `json:"comments,omitempty"`
}

// ElementStanding is a decision's standing on one element.
type ElementStanding struct {
	ElementRef
	Standing model.Standing `json:"standing"`
	IsHead   bool           `json:"is_head"`
}

// DecisionPage is a decision shown on its own.
type DecisionPage struct {
	Decision
	Actor     string            `json:"actor"`
	EventHash model.Hash        `json:"event_hash"`
	Verified  bool              `json:"verified"`
	Standings []ElementStanding `json:"standings"`
	Changes   []Change          `json:"changes"`
	// Follows and FollowedBy are supersession: the heads that it built on, and what built on it.
	// Whether a value was replaced is in Changes.
	Follows    []DecisionRef `json:"follows"`
	FollowedBy []DecisionRef `json:"followed_by"`
	// Rule is set for prose that stays in force until something replaces it.
	Rule bool `json:"rule,omitempty"`
	// Replaces and ReplacedBy are outright replacements, whatever values the decisions set.
	Replaces   []DecisionRef `json:"replaces,omitempty"`
	ReplacedBy *DecisionRef  `json:"replaced_by,omitempty"`
	// Moved lists the values that have changed since a waiting proposal was made: from Before to After, By a decision.
	Moved []Change `json:"moved,omitempty"`
	// Original is set if the title, rationale and refs are those from before any amendment.
	Original bool `json:"original,omitempty"`
}

// Shown is a decision or an element, whichever a name turned out to mean.
type Shown struct {
	Decision *DecisionPage `json:"decision,omitempty"`
	Element  *Element      `json:"element,omitempty"`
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

// Status is the store at a glance.
type Status struct {
	Root      string          `json:"root"`
	Install   model.InstallID `json:"install_id"`
	Actor     string          `json:"actor"`
	Events    int             `json:"events"`
	Elements  int             `json:"elements"`
	Decisions int             `json:"decisions"`
	Conflicts int             `json:"conflicts"`
	// Proposals counts those that are waiting, and Misdated the events that are dated in the future.
	Proposals int `json:"proposals"`
	Misdated  int `json:"future_dated,omitempty"`
	SyncState
}

// Progress reports on something long. Total is 0 where it is not known.
type Progress struct {
	Stage       string
	Done, Total int64
}
