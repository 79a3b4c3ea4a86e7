package answers

import "precedent/model"

// Governor is an element that has paths, without its name.
type Governor struct {
	ID model.ElementID
	// Paths is the list of patterns, as it is stored.
	Paths string
	// Disputed is set if an open branch disputes one of the element's values, or whether it is superseded.
	// Closed is set if it is neither in force nor disputed.
	Closed, Disputed bool
}

// Standings is where things stand on some elements. Unlike a Context, it is bounded as a whole, to what a screen shows.
type Standings struct {
	Elements []ElementBrief
	// Decisions are those that bind most, if there is no room for all. The first element of each is the one that it is listed for.
	Decisions []Decision
	// More is set if a higher limit may list more decisions.
	More bool
}

// ElementBrief is an element with its patterns, and with what a reader should know before relying on it.
type ElementBrief struct {
	ElementRef
	Paths    string
	Branched bool
	// NotInForce is the status that keeps its decisions from being in force, or "".
	NotInForce string
	// DisputedSuccessors is as in Element.
	DisputedSuccessors []ElementRef
	Comments           []Remark
}
