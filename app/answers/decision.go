package answers

import (
	"time"

	"precedent/model"
)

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

	// Uncut is the whole rationale, where Rationale has only its start.
	Uncut string `json:"-"`
}

// Updates is what has happened to a decision since it was recorded. Most have none.
type Updates struct {
	// Overwritten is given for a decision that is partly replaced: each value that it lost.
	Overwritten []LostValue `json:"overwritten,omitempty"`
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

// LostValue is a value that a decision set to After, and that another has changed since. It is Now something else, unless IsSetAgain.
type LostValue struct {
	Element ElementRef `json:"element"`
	Slot
	After string `json:"after"`
	// OverwrittenBy is the decision that set the present value.
	OverwrittenBy *DecisionRef `json:"overwritten_by,omitempty"`
	Now           string       `json:"now,omitempty"`
}

// IsSetAgain reports whether the value was changed and later changed back, so that it now rests on another decision.
func (v LostValue) IsSetAgain() bool { return v.OverwrittenBy != nil && v.Now == v.After }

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

// ElementStanding is a decision's standing on one element.
type ElementStanding struct {
	ElementRef
	Standing model.Standing `json:"standing"`
	IsHead   bool           `json:"is_head"`
}

// Effect is what a decision changed, or what accepting a proposal would change now.
type Effect struct {
	Changes []Change `json:"changes"`
	// Replaces lists outright replacements, whatever values the decisions set.
	Replaces []DecisionRef `json:"replaces,omitempty"`
	// Moved lists the values that have changed since a proposal that can be accepted was made: from Before to After, By a decision.
	Moved []Change `json:"moved,omitempty"`
}

// ExportedDecision is a decision in an export.
type ExportedDecision struct {
	Decision
	// Effect is given at least where HasHiddenEffect holds.
	Effect *Effect `json:"effect,omitempty"`
}

// HasHiddenEffect reports whether the elements do not show the decision's values, because it is a proposal or disputed.
func (d *Decision) HasHiddenEffect() bool { return d.Proposal || d.Standing == model.Disputed }

// DecisionPage is a decision shown on its own.
type DecisionPage struct {
	Decision
	Actor     string            `json:"actor"`
	EventHash model.Hash        `json:"event_hash"`
	Verified  bool              `json:"verified"`
	Standings []ElementStanding `json:"standings"`
	Effect
	// Follows and FollowedBy are supersession: the heads that it built on, and what built on it.
	// Whether a value was replaced is in Changes.
	Follows    []DecisionRef `json:"follows"`
	FollowedBy []DecisionRef `json:"followed_by"`
	// Rule is set for prose that stays in force until something replaces it.
	Rule bool `json:"rule,omitempty"`
	// ReplacedBy is the decision that replaced it outright, whatever values the two set.
	ReplacedBy *DecisionRef `json:"replaced_by,omitempty"`
	// Acceptable is set for a proposal that waits or was rejected, and for one whose acceptance a resolution undid.
	Acceptable bool `json:"-"`
	// Original is set if the title, rationale and refs are those from before any amendment.
	Original bool `json:"original,omitempty"`
}

// Shown is a decision or an element, whichever a name turned out to mean.
type Shown struct {
	Decision *DecisionPage `json:"decision,omitempty"`
	Element  *Element      `json:"element,omitempty"`
}
