package codes

// Codes for recording a decision.
const (
	ReasonRequired  Code = "reason_required"
	ElementRequired Code = "element_required"
	Secret          Code = "secret"
	BackDated       Code = "back_dated"
	RepeatsReplaced Code = "repeats_replaced"
	ClockExhausted  Code = "clock_exhausted"
	NameTaken       Code = "name_taken"
	NameReused      Code = "name_reused"
	SameElement     Code = "same_element"
	NothingToRevert Code = "nothing_to_revert"
	RenamedSince    Code = "renamed_since"
	StillSuperseded Code = "still_superseded"
)

// Codes for branches.
const (
	OpenBranch       Code = "open_branch"
	NoOpenBranch     Code = "no_open_branch"
	HeadsMoved       Code = "heads_moved"
	ChoiceRequired   Code = "choice_required"
	TwoChoices       Code = "two_choices"
	NoSuchHead       Code = "no_such_head"
	StillDisputed    Code = "still_disputed"
	SupersedesInRing Code = "supersedes_in_ring"
	TeammatesSide    Code = "teammates_side"
	SettledBranch    Code = "settled_branch"
	SettledElsewhere Code = "settled_elsewhere"
)
