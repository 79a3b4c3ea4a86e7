package answers

import (
	"time"

	"precedent/model"
)

// Edge is a link between two elements.
type Edge struct {
	From   string          `json:"from"`
	Kind   string          `json:"kind"`
	To     string          `json:"to"`
	FromID model.ElementID `json:"from_id"`
	ToID   model.ElementID `json:"to_id"`
	// NotInEffect is as in Link.
	NotInEffect bool `json:"not_in_effect,omitempty"`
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

// Step is one element in a walk, in the order in which a tree of them is drawn.
// The first is where the walk starts, at depth 0.
type Step struct {
	ElementRef
	Depth  int             `json:"depth"`
	Parent model.ElementID `json:"parent_id,omitempty"`
	Link   string          `json:"link,omitempty"`
	Dir    Direction       `json:"dir,omitempty"`
	// NotInEffect is as in Link.
	NotInEffect bool `json:"not_in_effect,omitempty"`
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
