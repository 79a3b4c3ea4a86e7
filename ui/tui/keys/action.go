package keys

// Action is what a key asks for. Views act on these and never see the keys.
type Action int

// The actions. The table says what each does where.
const (
	None Action = iota
	// Type is any key or paste that goes into a text field.
	Type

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

	// Those from Back to Abort need nothing from the store, so they never wait for a read.
	Back
	ShowInbox
	ShowGraph
	ShowTimeline
	ShowBranches
	ShowSync
	Search
	SyncNow
	Help
	Suspend
	Quit
	Abort

	New
	Copy
	MarkRead
	MarkAllRead
	Fold
	OpenBranch
	Rename
	Merge
	Retire
	Revert
	Replace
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
	TakeSide
	TakeValue
	KeepAll
	EditValue
	Reset
	Resolve
	ChainUp
	ChainDown
	SetRemote
	Digest
	Rotate
	Repair
	Preview
	Editor
	Discard
	Confirm
)

// NeedsData reports whether what the action does can depend on a read that is under way.
func (a Action) NeedsData() bool { return a < Back || a > Abort }

// Moves reports whether the action moves a cursor up or down.
func (a Action) Moves() bool { return a >= Up && a <= Bottom }
