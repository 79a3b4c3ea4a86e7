package answers

import "precedent/model"

// ContextItem is one element and the reasons that it is as it is.
type ContextItem struct {
	ElementRef
	Props map[string]string `json:"props"`
	Links []Link            `json:"links"`
	// MovedTo is set if files that its paths matched have moved. It has the patterns for where they are now.
	MovedTo []string `json:"moved_to,omitempty"`
	// MovedOut is set if the element was found only because it governed this file before the file was moved.
	MovedOut string `json:"moved_out,omitempty"`
	// RetiredPaths has the patterns by which it governs the files here, although they were removed where the files are gone.
	RetiredPaths []string `json:"retired_paths,omitempty"`
	// PathsIn names the repository that its paths belong to, if that is not the one which asks.
	PathsIn string `json:"paths_in,omitempty"`
	// Why holds the decisions that are disputed or in force, then those partly replaced, then those
	// proposed, and last the dead ends: notes and what was rejected. Each group is newest first.
	Why []Decision `json:"why"`
	// Relevant lists the decisions on it that match the topic, best first. Replaced ones are not in Why.
	Relevant     []model.DecisionID `json:"-"`
	Branches     []ElementRef       `json:"branches,omitempty"` // that are open: on it, on what it formerly was, or on a disputed successor
	Warning      string             `json:"warning,omitempty"`
	Score        float64            `json:"score"`
	OmittedWhy   int                `json:"omitted_why,omitempty"`
	OmittedLinks int                `json:"omitted_links,omitempty"`
	// NotInForce is as in Element. Warning says the same in words.
	NotInForce string `json:"-"`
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
	// UnchangedSince is set if a change was asked about, and it has no files. It is the revision or the range that was named.
	UnchangedSince string `json:"unchanged_since,omitempty"`
	// Confidence is about the topic, and is empty if none was given.
	Confidence
}

// ElementPaths is an element with the patterns of the files that it governs.
type ElementPaths struct {
	ElementRef
	Paths []string `json:"paths"`
}
