package model

// SideValue is what one side of a branch makes of a value.
type SideValue struct {
	Value string `json:"value"`
	// By is the side's own decision that set it, or empty if the side left it as it was before.
	By DecisionID `json:"by,omitempty"`
}

// Contest is one value across the sides of a branch.
type Contest struct {
	Before string `json:"before"`
	// Current is what the graph holds until the branch is settled.
	Current  string      `json:"current"`
	Sides    []SideValue `json:"sides"`
	Disputed bool        `json:"disputed"`
}
