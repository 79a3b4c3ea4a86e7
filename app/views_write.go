package app

import (
	"precedent/model"
	"precedent/model/derive"
)

// WriteOptions apply to every way of recording.
type WriteOptions struct {
	model.Policy
	// DryRun checks and previews, and writes nothing.
	DryRun bool
	// Agent names the coding agent that is writing. If it is empty, PRECEDENT_AGENT does.
	Agent string
	// Imported is set for decisions that were made elsewhere. They get no review, and of an origin only the repository.
	Imported bool
}

// Entry is one decision on one element, stated without JSON. With no change beyond bookkeeping it is a rule.
type Entry struct {
	Title, On, Why string
	Author, Date   string
	Set            []string // key=value
	Unset          []string
	Link, Unlink   []string // KIND:ELEMENT
	Refs           []string // URL or system:URL
	// Replaces names decisions, by their ids or the starts of them. On may then be left out.
	Replaces []string `json:",omitempty"`
	// Note keeps a dead end or a remark, and changes nothing. Propose records only a proposal.
	Note, Propose bool `json:",omitzero"`
}

// Correction is new words for a decision. What is empty stays as it is.
type Correction struct {
	Title, Why string
	// Refs are added, and Unrefs taken out.
	Refs, Unrefs []string
}

// PathsEdit changes the paths of one element. Each item may be a list of patterns.
type PathsEdit struct {
	Element     string
	Add, Remove []string
}

// Recorded is what became of one decision.
type Recorded struct {
	ID         model.DecisionID   `json:"id"`
	Title      string             `json:"title"`
	EventHash  model.Hash         `json:"event_hash"`
	Lamport    int64              `json:"lamport"`
	Shapes     []model.ElementID  `json:"shapes"`
	Supersedes []model.DecisionID `json:"supersedes"`
	// Retry means that the log already held it, so nothing was written.
	Retry bool `json:"already_recorded,omitempty"`
	Note  bool `json:"note,omitempty"`
	// Proposed means that it changes nothing until someone accepts it.
	Proposed bool `json:"proposed,omitempty"`
	// Verb is set where the write only says something about a decision. But for a comment, ID, Title and Standing are then that decision's.
	Verb model.Verb `json:"verb,omitempty"`
	// AddedRefs are the refs that a retry added to the decision.
	AddedRefs []model.Ref `json:"added_refs,omitempty"`
	// The fields from here on are given where one decision was recorded. Follows is Supersedes, with titles.
	Standing model.Standing `json:"standing,omitempty"`
	Rule     bool           `json:"rule,omitempty"`
	// Overtakes lists the decisions that it replaces, wholly or in part. For a proposal it lists those that accepting would.
	Overtakes     []Overtaken   `json:"overtakes,omitempty"`
	MoreOvertaken int           `json:"more_overtaken,omitempty"`
	Changes       []Change      `json:"changes,omitempty"`
	Follows       []DecisionRef `json:"follows,omitempty"`
	// Undone is what a resolution took back of the sides that it did not take.
	Undone []Change `json:"undone,omitempty"`
}

// Overtaken is a decision that a write replaces, wholly or in part, with the standing that it has afterwards.
type Overtaken struct {
	DecisionRef
	Standing model.Standing `json:"standing"`
	// Changes are its values that the write overwrites. Kept are those that stay, as After.
	Changes []Change `json:"changes,omitempty"`
	Kept    []Change `json:"kept,omitempty"`
}

// NewElement is an element that a write created, with those that it may be a misspelling of.
type NewElement struct {
	ElementRef
	Similar []ElementRef `json:"similar"`
}

// Receipt is the answer to a write.
type Receipt struct {
	DryRun    bool       `json:"dry_run"`
	Decisions []Recorded `json:"decisions"`
	// Elements maps the name of each element mentioned to its id.
	Elements    map[string]model.ElementID `json:"elements"`
	NewElements []NewElement               `json:"new_elements"`
	// OpenBranches are the elements written to that are still branched.
	OpenBranches []ElementRef `json:"open_branches"`
	Warnings     []string     `json:"warnings"`
	// Review says why the team's review setting made proposals of what was to be recorded.
	Review string `json:"review,omitempty"`
}

// Side is one head of a branch, with the decisions that led to it since the sides parted.
type Side struct {
	Head model.DecisionID `json:"head"`
	// Chain is newest first, so it starts with the head. Omitted counts what a limit cut.
	Chain   []Decision `json:"chain"`
	Omitted int        `json:"omitted,omitempty"`
	// Actor recorded the head, whoever it names as its author.
	Actor string `json:"actor"`
	Mine  bool   `json:"mine"`
}

// BranchValue is a value that some side touched: its Before, Current, Sides and Disputed.
type BranchValue struct {
	Slot
	derive.Contest
}

// Branch is an element with two or more heads. Heads, Titles, Sides and each value's
// Sides are in one order, the newest head first.
type Branch struct {
	ElementRef
	Heads       []model.DecisionID `json:"heads"`
	Titles      []string           `json:"titles"`
	PartedAfter *DecisionRef       `json:"parted_after,omitempty"`
	Sides       []Side             `json:"sides"`
	Values      []BranchValue      `json:"values"`
	// Disputed lists the labels of the disputed values. With none, the sides are Compatible.
	Disputed   []string `json:"disputed"`
	Compatible bool     `json:"compatible"`
	// Comments are those on the element. Those on a side's decisions are in its Chain.
	Comments []Remark `json:"comments,omitempty"`
}

// BranchQuery selects open branches.
type BranchQuery struct {
	// About keeps those whose element's kind:name or a head's title contains this text.
	About string
	Page  Page
	// MaxChain bounds each side's chain. 0 means the default, 1,000.
	MaxChain int
}

// Branches is a page of the open branches, in the order of their elements' ids. Count is how many match.
type Branches struct {
	Branches []Branch `json:"conflicts"`
	Count    int      `json:"count"`
}

// Choice says what the values of a branch should become.
type Choice struct {
	// Take names the head whose side is taken whole. Without it, every side's changes are
	// kept, and each disputed value must be in Picks.
	Take model.DecisionID
	// Picks override single values. "" unsets a property or retires a link.
	Picks map[model.ValueKey]string
}

// Outcome is what a Choice makes of one value. It is Open while a disputed value has no pick.
type Outcome struct {
	Value string
	Open  bool
}

// Resolution settles a branch. It needs Take, KeepAll, Picks or Set.
type Resolution struct {
	Element string
	// Heads, if given, are those that the caller saw, or unique prefixes. ErrHeadsMoved means that they have changed.
	Heads []model.DecisionID
	// Take may be a unique prefix here.
	Choice
	KeepAll bool
	Set     []string // key=value, or a link's label and =yes or =no, as further Picks
	Title   string   // empty means the suggested one
	Why     string
}
