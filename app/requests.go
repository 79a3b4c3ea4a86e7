package app

import (
	"precedent/app/answers"
	"precedent/model"
)

// The types in this file are what a front end asks for. Package answers has what comes back.

// Page selects part of a list. A Limit of 0 means all of it.
type Page struct{ Offset, Limit int }

// ContextQuery asks what governs some files or a topic. With neither, it asks for the
// elements that were decided on most recently.
type ContextQuery struct {
	// Paths are files, folders or globs: absolute, or relative to Dir. Each may be a list, and a
	// blank one is a list of no files, which nothing governs.
	Paths []string
	// Dir is the working folder. Empty means the process's.
	Dir string
	// Diff adds the files that git reports changed since Rev (HEAD if empty), and new ones.
	Diff bool
	Rev  string
	// Changed, if not nil, is those files, from a caller that has already asked git.
	Changed []model.Place
	About   string
	// Max bounds the elements. 0 means the default.
	Max int
	// Brief leaves out what is slow to find on an element with a long history. It lists one link in each direction.
	Brief bool
}

// WalkQuery asks for the elements that links lead to.
type WalkQuery struct {
	Element string
	Depth   int               // 0 means the default
	Link    string            // only links of this kind, if set
	Dir     answers.Direction // only this way, if set
}

// BranchQuery selects open branches.
type BranchQuery struct {
	// About keeps those whose element's kind:name or a head's title contains this text.
	About string
	// Only, if it is not nil, keeps the branches of these elements.
	Only []model.ElementID
	Page Page
	// MaxChain bounds each side's chain. 0 means the default, 1,000.
	MaxChain int
}

// WriteOptions apply to every way of recording.
type WriteOptions struct {
	model.Policy
	// DryRun checks and previews, and writes nothing.
	DryRun bool
	// Agent names the coding agent that is writing. If it is empty, PRECEDENT_AGENT does.
	Agent string
	// Imported is set for decisions that were made elsewhere. They never become proposals, and of an origin get only the repository.
	Imported bool
	// Shown, unless it is nil, has the proposals as a person saw them before they said yes. To accept any other, or one
	// whose words or moved values are no longer those, is refused with codes.ProposalChanged.
	Shown []answers.DecisionPage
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

// Resolution settles a branch. It needs Take, KeepAll, Picks or Set.
type Resolution struct {
	Element string
	// Heads, if given, are those that the caller saw, or unique prefixes. ErrHeadsMoved means that they have changed.
	Heads []model.DecisionID
	// Take may be a unique prefix here.
	answers.Choice
	KeepAll bool
	Set     []string // key=value, or a link's label and =yes or =no, as further Picks
	Title   string   // empty means the suggested one
	Why     string
}
