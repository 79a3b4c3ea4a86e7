package keys

// The scopes. Their values are the headings in help and in the key reference.
const (
	Always   Scope = "Everywhere"
	Browse   Scope = "Tabs and pages"
	Page     Scope = "Leaving a page"
	Move     Scope = "Moving"
	Scroll   Scope = "Long previews and help"
	Inbox    Scope = "Inbox"
	Review   Scope = "A proposal, in the Inbox or on its page"
	Tree     Scope = "Graph: the list of elements"
	Element  Scope = "Graph: an element"
	Map      Scope = "The map"
	Timeline Scope = "Timeline"
	Filtered Scope = "A filtered list"
	AsOf     Scope = "Graph, map and Timeline: another day"
	Branches Scope = "Branches"
	Branch   Scope = "A branch"
	Decision Scope = "A decision"
	Reading  Scope = "Finding in a decision"
	Overview Scope = "A list of what is in force"
	Changes  Scope = "A diff"
	Sync     Scope = "Sync"
	Files    Scope = "Files"
	Patterns Scope = "Suggested and dead patterns"
	Finding  Scope = "Search, actions and the outline"
	Form     Scope = "Forms"
	Checking Scope = "Previews and questions"
	Prompt   Scope = "Prompts"
	Typing   Scope = "While typing"
	Welcome  Scope = "First run"
	Helping  Scope = "Help"
)

var table = []Binding{
	{Browse, ShowInbox, "1", "", "Inbox"},
	{Browse, ShowGraph, "2", "", "Graph"},
	{Browse, ShowTimeline, "3", "", "Timeline"},
	{Browse, ShowBranches, "4", "", "Branches"},
	{Browse, ShowSync, "5", "", "Sync"},
	{Browse, ShowFiles, "6", "", "Files"},
	{Browse, Search, "/", "search", "Search everything"},
	{Browse, Palette, ":", "actions", "Find an action by typing its name"},
	{Browse, New, "n", "new", "Record a new decision"},
	{Browse, Copy, "y", "", "Copy the id of the selection"},
	{Browse, SyncNow, "s", "", "Sync now"},
	{Browse, Quit, "q", "quit", "Quit"},
	{Browse, Help, "? f1", "help", "List every key of this view"},

	{Move, Down, "j down", "", "Down"},
	{Move, Up, "k up", "", "Up"},
	{Move, PageDown, "ctrl+d pgdown", "", "Half a screen down"},
	{Move, PageUp, "ctrl+u pgup", "", "Half a screen up"},
	{Move, Top, "g home", "", "To the top"},
	{Move, Bottom, "G end", "", "To the bottom"},

	{Scroll, Down, "j down", "scroll", "Scroll down"},
	{Scroll, Up, "k up", "scroll", "Scroll up"},

	{Page, Back, "esc", "back", "Go back"},

	{Always, Suspend, "ctrl+z", "", "Suspend"},
	{Always, Abort, "ctrl+c", "", "Quit, keeping any draft"},

	{Inbox, Open, "enter l right", "open", "Open the branch or the decision"},
	{Inbox, Comment, "c", "comment", "Comment on the decision, or on the element"},
	{Inbox, MarkRead, "x space", "mark read", "Mark the entry read"},
	{Inbox, MarkAllRead, "X", "mark all read", "Mark everything read"},
	{Inbox, Filter, "f", "filter", "Filter by title, author or element"},
	{Inbox, ShowOverview, "w", "overview", "Show where things stand: what is disputed, and what is in force"},

	{Review, Accept, "a", "accept", "Accept the proposal, after a look at what it changes"},
	{Review, Reject, "d", "reject", "Reject the proposal, with a reason"},

	{Tree, Open, "enter", "open", "Go into the element, or fold its kind"},
	{Tree, Right, "l right tab", "", "Go into the element, or unfold its kind"},
	{Tree, Left, "h left", "", "Go up to the kind, or fold it"},
	{Tree, Fold, "space", "fold", "Fold or unfold the kind"},
	{Tree, Filter, "f", "filter", "Filter by name, or by a record's title"},

	{Element, Open, "enter", "open", "Open the neighbour or the decision"},
	{Element, Next, "tab", "section", "Next of links, values and history"},
	{Element, Previous, "shift+tab", "", "Previous section"},
	{Element, Left, "h left", "", "To the links that come in, or back to the list"},
	{Element, Right, "l right", "", "To the links that go out"},
	{Element, OpenBranch, "b", "branch", "Open the element's branch"},
	{Element, OpenMap, "v", "map", "Open the map of the links around the element"},
	{Element, Comment, "c", "", "Comment on the element, or in its history on the decision"},
	{Element, Rename, "R", "rename", "Rename the element"},
	{Element, Merge, "M", "", "Merge the element into another"},
	{Element, Retire, "X", "", "Retire the element"},

	{Map, Open, "enter", "open", "Open the element"},
	{Map, Left, "h left", "walk", "Follow a link to the left"},
	{Map, Right, "l right", "walk", "Follow a link to the right"},
	{Map, Centre, "space", "centre", "Put the element in the centre, with its own links unfolded"},
	{Map, Direction, "tab", "direction", "Show both directions, only what leads here, or only where it leads"},
	{Map, Filter, "f", "link kind", "Follow only one kind of link"},
	{Map, Depth, "+", "depth", "Go two or three links deep"},

	{Timeline, Open, "enter l right", "open", "Open the decision"},
	{Timeline, AsOfHere, "a", "", "Go to the day of the decision"},
	{Timeline, Filter, "f", "filter", "Filter by words, author:, kind:, element:, since:, until: or is:"},

	{Filtered, Back, "esc", "show all", "Clear the filter"},

	{AsOf, MonthBack, "[", "month", "Back to the end of the month before"},
	{AsOf, MonthOn, "]", "month", "On to the end of the next month"},
	{AsOf, DayBack, "{", "", "Back a day"},
	{AsOf, DayOn, "}", "", "On a day"},
	{AsOf, GoToDate, "@", "date", "Type a date"},
	{AsOf, Diff, "d", "diff", "What changed between this day and the mark, or today"},
	{AsOf, MarkDate, "m", "mark", "Mark this day as one end of a diff, or clear the mark"},
	{AsOf, Today, "0", "today", "Return to today"},

	{Branches, Open, "enter l right", "open", "Open the branch"},
	{Branches, Filter, "f", "filter", "Filter by element or title"},

	{Branch, Left, "h left shift+tab", "side", "Previous side"},
	{Branch, Right, "l right tab", "side", "Next side"},
	{Branch, TakeSide, "t", "take side", "Take this side whole, undoing what only the others did"},
	{Branch, TakeValue, "space", "take value", "Take the selected value from this side"},
	{Branch, Resolve, "r", "resolve", "Write the decision that settles the branch"},
	{Branch, KeepAll, "b", "keep all", "Keep every side's undisputed changes"},
	{Branch, EditValue, "e", "edit", "Type another value, or switch a link on or off"},
	{Branch, Reset, "u", "undo", "Undo all choices"},
	{Branch, Comment, "c", "comment", "Comment on the selected decision of this side"},
	{Branch, ChainDown, "J shift+down", "chain", "Older decision of this side"},
	{Branch, ChainUp, "K shift+up", "chain", "Newer decision of this side"},
	{Branch, Open, "enter", "read", "Read that decision in full"},

	{Decision, Open, "enter l right", "open", "Open the selected element or decision"},
	{Decision, Comment, "c", "comment", "Comment on the decision"},
	{Decision, Replace, "r", "replace", "Record the decision that replaces it"},
	{Decision, Revert, "u", "revert", "Revert: put back the values that it still holds"},
	{Decision, Amend, "e", "amend", "Amend: correct its title, rationale or refs"},
	{Decision, Original, "o", "original", "Switch between the amended words and the original"},
	{Decision, Retract, "X", "retract", "Retract it, if it should never have been recorded"},

	{Reading, NextMatch, "]", "match", "Next match"},
	{Reading, PreviousMatch, "[", "match", "Previous match"},
	{Reading, Filter, "f", "find", "Find words in this page"},
	{Reading, Outline, "t", "outline", "Go to a heading of this page"},

	{Overview, Open, "enter l right", "open", "Open the decision"},

	{Changes, Open, "enter l right", "open", "Open the element, or the decision that made the change"},

	{Sync, SyncNow, "s", "sync now", "Sync now"},
	{Sync, Rotate, "R", "rotate", "Record stranded events again in a fresh shard, when that is the fix"},
	{Sync, Repair, "F", "repair", "Restore the bucket from verified copies, when that is the fix"},
	{Sync, Open, "enter", "last decision", "Open the writer's last decision"},
	{Sync, SetRemote, "e", "set remote", "Set the remote"},
	{Sync, Digest, "d", "digest", "Work out the digest of a large store"},

	{Files, Open, "enter", "open", "Go to the decisions that govern the selection"},
	{Files, Right, "l right", "", "Unfold the folder"},
	{Files, Left, "h left", "", "Fold the folder, or go up to it"},
	{Files, Fold, "space", "fold", "Fold or unfold the folder"},
	{Files, New, "n", "new", "Record a decision on the selection"},
	{Files, Attach, "a", "attach", "Let an existing element govern the selection"},
	{Files, OnlyChanged, "c", "changed", "Show only the files changed on this git branch, or all again"},
	{Files, Filter, "f", "filter", "Filter by path"},
	{Files, Suggest, "S", "suggest", "Suggest patterns for the elements that have none"},
	{Files, Mend, "M", "mend", "Mend the dead patterns, which match no file"},

	{Patterns, Confirm, "enter", "accept", "Record this change of the element's paths"},
	{Patterns, EditValue, "e", "edit", "Type other patterns to add"},
	{Patterns, Skip, "x", "skip", "Take it off this list, and record nothing"},
	{Patterns, Remove, "d", "remove", "Remove the dead pattern, and add none"},
	{Patterns, AcceptAll, "A", "accept all", "Accept all that are listed, after a preview"},

	{Finding, Open, "enter", "open", "Open the result"},
	{Finding, Down, "down ctrl+n tab", "move", "Next result"},
	{Finding, Up, "up ctrl+p shift+tab", "move", "Previous result"},
	{Finding, PageDown, "pgdown", "", "Half a screen down"},
	{Finding, PageUp, "pgup", "", "Half a screen up"},

	{Form, Preview, "ctrl+s", "preview", "Preview what will be recorded"},
	{Form, Next, "tab", "next", "Take the completion, or go to the next field"},
	{Form, RecordAs, "ctrl+t", "record as", "Record it as a decision, a proposal or a note"},
	{Form, Previous, "shift+tab", "", "Previous field"},
	{Form, NextRow, "enter", "", "Next field or row; a new line in the rationale"},
	{Form, Down, "down", "", "Next completion, field or line"},
	{Form, Up, "up", "", "Previous completion, field or line"},
	{Form, Insist, "ctrl+g", "insist", "Preview it all the same, after a check that you may overrule refused it"},
	{Form, Editor, "ctrl+o", "editor", "Write the rationale in $VISUAL or $EDITOR"},
	{Form, Discard, "ctrl+x", "discard", "Discard the draft"},

	{Checking, Confirm, "enter", "confirm", "Record it, or go ahead"},
	{Checking, Back, "esc", "back", "Go back without doing it"},
	{Checking, Help, "? f1", "help", "List every key of this view"},

	{Prompt, Open, "enter", "accept", "Accept"},

	{Typing, Back, "esc", "back", "Go back; a form keeps its draft"},
	{Typing, Help, "f1", "help", "List every key of this view"},

	{Welcome, Open, "enter", "choose", "Choose"},
	{Welcome, Quit, "q", "quit", "Quit"},
	{Welcome, Help, "? f1", "help", "List every key of this view"},

	{Helping, Back, "esc ? q f1", "close", "Close help"},
}
