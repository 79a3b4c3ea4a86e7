package model

// Standing says whether a decision still speaks for an element.
type Standing string

// The standings. See Assess for the rule.
const (
	Note     Standing = "note"
	Disputed Standing = "disputed"
	Proposed Standing = "proposed"
	InForce  Standing = "in_force"
	Replaced Standing = "replaced"
)
