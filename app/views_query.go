package app

import (
	"time"

	"precedent/model"
)

// Hit is one search result: an element or a decision.
type Hit struct {
	Kind     string         `json:"kind"` // "element" or "decision"
	ID       string         `json:"id"`
	Name     string         `json:"name"`  // the element's name or the decision's title
	Extra    string         `json:"extra"` // the element's kind or the decision's rationale
	Elements []string       `json:"elements,omitempty"`
	Score    float64        `json:"score"`
	Standing model.Standing `json:"standing,omitempty"`
	Author   string         `json:"author,omitempty"`
	When     time.Time      `json:"when,omitzero"`
	Updates

	refs []model.Ref
}

// Results is the answer to a search.
type Results struct {
	Hits []Hit `json:"hits"`
	// Total counts the decisions that match.
	Total int `json:"total"`
	// AtLeast is set where the count of a phrase stopped early, past the hits that were asked for.
	AtLeast bool `json:"at_least,omitempty"`
	// Words are the indexed words that matched, other forms and corrected typos included.
	Words []string `json:"-"`
	Confidence
}

// Log is a page of decisions, newest first.
type Log struct {
	Decisions []Decision `json:"decisions"`
	Total     int        `json:"total"`
	// AtLeast is as in Results.
	AtLeast bool `json:"at_least,omitempty"`
}

// DayCount is how many decisions carry a date on one UTC day.
type DayCount struct {
	Day   time.Time
	Count int
}

// ContextQuery asks what governs some files or a topic. With neither, it asks for the
// elements that were decided on most recently.
type ContextQuery struct {
	// Paths are files, folders or globs: absolute, or relative to Dir. Each may be a list, and a
	// blank one is a list of no files, which nothing governs.
	Paths []string
	// Dir is the working folder. Empty means the process's.
	Dir string
	// Diff adds the files that git reports changed since Rev (HEAD if empty), and new ones.
	Diff  bool
	Rev   string
	About string
	// Max bounds the elements. 0 means the default.
	Max int
}

// ContextItem is one element and the reasons that it is as it is.
type ContextItem struct {
	ElementRef
	Props map[string]string `json:"props"`
	Links []Link            `json:"links"`
	// MovedTo is set if files that its paths matched have moved. It has the patterns for where they are now.
	MovedTo []string `json:"moved_to,omitempty"`
	// PathsIn names the repository that its paths belong to, if that is not the one which asks.
	PathsIn string `json:"paths_in,omitempty"`
	// Why holds the decisions that are disputed or in force, then those partly replaced, then those
	// proposed, and last the dead ends: notes and what was rejected. Each group is newest first.
	Why          []Decision   `json:"why"`
	Branches     []ElementRef `json:"branches,omitempty"` // that are open, on it or on what it formerly was
	Warning      string       `json:"warning,omitempty"`
	Score        float64      `json:"score"`
	OmittedWhy   int          `json:"omitted_why,omitempty"`
	OmittedLinks int          `json:"omitted_links,omitempty"`
	// SupersededBy lists its successors, which follow it in the answer with SuccessorOf set.
	SupersededBy []ElementRef `json:"superseded_by,omitempty"`
	SuccessorOf  *ElementRef  `json:"successor_of,omitempty"`
	// Comments has the latest on the element itself.
	Comments []Remark `json:"comments,omitempty"`
}

// Context is the answer to a ContextQuery.
type Context struct {
	Items   []ContextItem `json:"items"`
	Shown   int           `json:"shown"`
	Omitted int           `json:"omitted"`
	Total   int           `json:"total"`
	// Confidence is about the topic, and is empty if none was given.
	Confidence
}

// ElementPaths is an element with the patterns of the files that it governs.
type ElementPaths struct {
	ElementRef
	Paths []string `json:"paths"`
}

// Edge is a link between two elements.
type Edge struct {
	From   string          `json:"from"`
	Kind   string          `json:"kind"`
	To     string          `json:"to"`
	FromID model.ElementID `json:"from_id"`
	ToID   model.ElementID `json:"to_id"`
}

// ElementProps is an element with its properties.
type ElementProps struct {
	ElementRef
	Props map[string]string `json:"props"`
}

// Snapshot is the whole graph at one time, sorted by name.
type Snapshot struct {
	At       time.Time      `json:"at"`
	Names    []string       `json:"elements"`
	Elements []ElementProps `json:"details"`
	Links    []Edge         `json:"links"`
}

// Diff is what changed in the graph between two times.
type Diff struct {
	From    time.Time    `json:"from"`
	To      time.Time    `json:"to"`
	Added   []ElementRef `json:"added"`
	Changes []Change     `json:"changes"`
}

// WalkQuery asks for the elements that links lead to.
type WalkQuery struct {
	Element string
	Depth   int       // 0 means the default
	Link    string    // only links of this kind, if set
	Dir     Direction // only this way, if set
}

// Step is one element in a walk, in the order in which a tree of them is drawn.
// The first is where the walk starts, at depth 0.
type Step struct {
	ElementRef
	Depth  int             `json:"depth"`
	Parent model.ElementID `json:"parent_id,omitempty"`
	Link   string          `json:"link,omitempty"`
	Dir    Direction       `json:"dir,omitempty"`
	// Repeat marks an element that is expanded elsewhere in the walk, as in a cycle.
	Repeat bool `json:"repeat,omitempty"`
	// Omitted counts the links of a hub that were left out.
	Omitted int `json:"omitted,omitempty"`
}

// Walk is the answer to a WalkQuery.
type Walk struct {
	Steps []Step `json:"nodes"`
	Links []Edge `json:"links"`
}

// InboxKind says why an entry is in the inbox.
type InboxKind string

// The kinds of entry, in the order in which the inbox lists them.
const (
	InboxProposal InboxKind = "proposal" // Decision is waiting to be accepted or rejected
	InboxBranch   InboxKind = "branch"   // an open branch: Element, Mine, and its newest head as Decision
	InboxReplaced InboxKind = "replaced" // Decision overwrote a value that the user's own Replaced had set
	InboxRemark   InboxKind = "remark"   // Remark, with its Verb, is about Decision, or if that is empty about Element
	InboxWriter   InboxKind = "writer"   // Decision is the latest of a writer not seen before
	InboxArrived  InboxKind = "arrived"  // Decision is a teammate's, and new here
)

// InboxEntry is one unread thing. Key identifies it to MarkRead.
type InboxEntry struct {
	Key      string
	Kind     InboxKind
	Decision Decision
	Replaced DecisionRef
	Element  ElementRef
	Mine     bool
	Verb     model.Verb
	Remark   Remark
}

// Inbox is what the user has not yet marked read. It is bounded: More counts the rest.
type Inbox struct {
	Entries []InboxEntry
	More    int
	// Upto is how far the log reached, for MarkAllRead.
	Upto map[model.InstallID]int
}
