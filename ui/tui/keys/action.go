package keys

// Action is what a key asks for. Views act on these and never see the keys.
type Action int

// The actions. The table says what each does where.
const (
	None Action = iota
	// Type is any key or paste that goes into a text field.
	Type
	// Point is a click.
	Point

	Up
	Down
	PageUp
	PageDown
	Top
	Bottom
	Left
	Right
	Next
	Previous
	Open
	Fold

	// Those from Back to Abort need nothing from the store, so they never wait for a read.
	Back
	ShowInbox
	ShowGraph
	ShowTimeline
	ShowBranches
	ShowSync
	ShowFiles
	Search
	SyncNow
	Help
	Suspend
	Quit
	Abort

	Palette
	New
	Copy
	MarkRead
	MarkAllRead
	ShowOverview
	OpenBranch
	OpenMap
	Centre
	Depth
	Direction
	Rename
	Merge
	Retire
	Revert
	Replace
	Accept
	Reject
	Comment
	Amend
	Retract
	Original
	MonthBack
	MonthOn
	DayBack
	DayOn
	GoToDate
	Today
	MarkDate
	Diff
	AsOfHere
	Filter
	NextMatch
	PreviousMatch
	Outline
	TakeSide
	TakeValue
	KeepAll
	EditValue
	Reset
	Resolve
	ChainUp
	ChainDown
	OnlyChanged
	Attach
	Mend
	Suggest
	AcceptAll
	Remove
	Skip
	SetRemote
	Digest
	Rotate
	Repair
	NextRow
	Preview
	RecordAs
	Editor
	Discard
	Insist
	Confirm
)

// NeedsData reports whether what the action does can depend on a read that is under way.
func (a Action) NeedsData() bool { return a < Back || a > Abort }

// Moves reports whether the action moves a cursor up or down.
func (a Action) Moves() bool { return a >= Up && a <= Bottom }

// Looks reports whether the action only looks around: it changes nothing, and opens no text field.
func (a Action) Looks() bool { return a >= Point && a <= Fold }

// Continues reports whether the action is more of the one before: moving on, or typing on.
func (a Action) Continues(before Action) bool {
	types := func(a Action) bool { return a == Type || a == NextRow }
	return a.Moves() && before.Moves() || types(a) && types(before)
}
