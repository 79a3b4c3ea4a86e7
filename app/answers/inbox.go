package answers

import "precedent/model"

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
	// FirstVisit is set while the user has neither recorded anything nor marked the past read, and others have
	// recorded something. The entries are then the team's whole history.
	FirstVisit bool
	// Upto is how far the log reached, for MarkAllRead.
	Upto map[model.InstallID]int
}
