package answers

import (
	"slices"

	"precedent/model"
)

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

// OnlyFollows lists the decisions that this one follows and does not overtake. A statement about a decision has none.
func (r *Recorded) OnlyFollows() []DecisionRef {
	if r.Verb != "" {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(r.Follows), func(earlier DecisionRef) bool {
		return slices.ContainsFunc(r.Overtakes, func(o Overtaken) bool { return o.ID == earlier.ID })
	})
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

// LeftOutProposal is a waiting proposal that is not accepted with a git branch, although it may seem to belong to it.
type LeftOutProposal struct {
	ID     model.DecisionID `json:"id"`
	Title  string           `json:"title"`
	Reason string           `json:"reason"`
}
