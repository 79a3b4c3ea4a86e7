// Package plan holds the rules for writing to the log: what may be recorded, what a decision
// supersedes, when it is a retry, and what each verb, such as merge or retract, records.
// It turns items into the lines to append, and does no I/O.
package plan

import (
	"slices"
	"time"

	"precedent/model"
	"precedent/model/derive"
)

// World is the graph that a batch is written on.
type World interface {
	derive.Log
	// Exists reports whether any event has touched an element.
	Exists(model.ElementID) bool
	// CountDecisions is how many decisions have touched an element.
	CountDecisions(model.ElementID) int
	// HasDecisionAfter reports whether an element has a decision, a note or a proposal that is replayed later, and not retracted.
	HasDecisionAfter(model.ElementID, model.Order) bool
	// Named lists the elements of any kind that have this name, at most one for each family.
	Named(name string) []model.Name
	// Heads, Branch and Outline are those of the entity that an element is a name of. The last two are nil if it has no branch.
	Heads(model.ElementID) []derive.Node
	Branch(model.ElementID) *derive.Branch
	Outline(model.ElementID) *derive.Outline
	// StatusAndSuccessors has the status of a root if that keeps its decisions from being in force, and the elements that supersede it.
	StatusAndSuccessors(root model.ElementID) (status string, successors []model.ElementID)
	// Past finds a decision, or the proposal of one.
	Past(model.DecisionID) (Past, bool)
	// Amended lists the decisions on an element that are in force or proposed, and have been amended.
	Amended(model.ElementID) []Past
	// Install is the writer of an event.
	Install(model.Serial) model.InstallID
}

// Past is a decision in a World.
type Past struct {
	// Record is that of the decision. Until a proposal is accepted, it is that of the statement which proposes it.
	derive.Record
	// Event is its first, with the words as they have been amended.
	Event *model.Event
	// Installs wrote its events.
	Installs []model.InstallID
	Standing model.Standing
	// RetractedBy is the retraction, if there is one.
	RetractedBy model.DecisionID
}

// IsProposal reports whether the decision has been proposed, and nobody has accepted it.
func (p *Past) IsProposal() bool { return p.ID != p.Event.Decision.ID }

// IsAccepted reports whether the decision was proposed and then accepted, whatever has become of it since.
func (p *Past) IsAccepted() bool { return !p.IsProposal() && p.Event.Decision.Has(model.ReviewedMark) }

// Writer is who records a batch, and where their shard and the clock stand.
type Writer struct {
	Install model.InstallID
	Owns    func(model.InstallID) bool // whether this store writes or wrote as an install
	Actor   string
	Origin  model.Origin
	Now     time.Time
	Last    model.Hash
	Clock   int64 // the highest in any shard
	// Imports is set if the batch states what files or another store say.
	Imports bool
}

// Item is one thing to record: a draft, with what only Precedent's own verbs can say.
type Item struct {
	model.Draft
	// Note keeps the decision from taking authority on an element by being the first to name it.
	Note bool
	// Rule makes a decision that changes nothing a rule on the element that it upserts.
	Rule bool
	// Upkeep marks a change of paths that decides nothing.
	Upkeep bool
	// Propose records a proposal of the decision. A note or a statement is recorded as it is.
	Propose bool
	// Replaces lists decisions that this one replaces, whatever they set.
	Replaces []model.DecisionID

	// writes are made after the draft's mutations, on exactly these elements.
	writes []model.Write
	// origin, unless it is empty, takes the place of the writer's.
	origin model.Origin
	// says makes the item a statement.
	says *statement
	// accepts is the proposed decision to record, in place of the draft.
	accepts *model.Decision
	// pathsEdit is set if that decision is upkeep.
	pathsEdit *pathsEdit
	// amends is set if that decision is a repeat of one that has been amended.
	amends *model.Amendment
}

// Regroups reports whether the item makes a rename or a merge, or takes one back.
func (item Item) Regroups() bool {
	return slices.ContainsFunc(item.writes, func(w model.Write) bool { return w.Key.Forwards() })
}

// statement is the marks of a statement, and the element that carries them.
type statement struct {
	model.Statement
	on      model.ElementID // empty if the subject is on no element
	content string
}

// Planned is what becomes of one item.
type Planned struct {
	// Event is the one to write, or for a Retry the one that the log holds. For a proposal its
	// Decision is the one proposed. In a batch of several it lacks its mutations.
	Event *model.Event
	Retry bool
	// Proposed is set if it is only proposed.
	Proposed bool
	// Verb is set if it is a statement about another decision, other than a proposal.
	Verb model.Verb
	// AddedRefs are the refs that a retry adds to the decision.
	AddedRefs []string
}

// Change is a write, with what it replaces.
type Change struct {
	model.Write
	Before string
}

// Plan is a whole batch, checked and ready to append.
type Plan struct {
	Items []Planned
	// Changes are those of a batch of one, or of a statement with what follows from it.
	Changes []Change
	// Names spells every element that the batch mentions.
	Names map[model.ElementID]model.Name
	// Created lists the new elements, and Open those written to that are still branched.
	Created, Open []model.ElementID
	Warnings      []string
}

func shownName(world World, id model.ElementID) model.Name { return world.Name(id).Shown() }
