package graph

// layoutVersion changes with any change to keys, rows or what is derived. A projection of
// another version is rebuilt.
const layoutVersion = 13

// A key starts with the byte of its table. The tables that one stage of a catch-up writes
// are neighbours, so that the files of a rebuild never overlap and need no compaction.
// ~order is an event's order inverted, which puts the newest first.
// Package search has the tables M, f, g and w.
const (
	// The state of the projection itself.
	tableMeta   = '#' //                              → meta
	tableBitmap = '$' // set, serial>>16              → roaring bitmap of serials

	// Derived from an element's touches.
	tableElement = 'E' // element                     → Element
	tableKind    = 'K' // kind, name, element         → listing
	tableName    = 'L' // name, element               → nothing

	// Derived from the values of an element and those that it formerly was.
	tableInLink   = 'N' // to, link kind, from        → whether it exists now, and from is a former name
	tableBranch   = 'O' // element                    → derive.Outline, for each open branch
	tablePaths    = 'P' // element                    → its patterns, and those proposed or retired
	tablePattern  = 'Q' // fixed part, element        → nothing, for each of its patterns
	tableStanding = 'S' // element                    → standings

	// Facts: what events say. They are only ever added.
	tablePlaces     = 'a' // page                     → where each event is in the log
	tableSizes      = 'b' // page                     → each event's length in words
	tableDateKeys   = 'c' // page                     → each event's date and order
	tableDecision   = 'd' // decision, order          → record
	tableSpans      = 'e' //                          → the span of dates on each page of dateKeys
	tableWideName   = 'm' // element, order           → kind and name, as a wide decision spells them
	tableNote       = 'n' // element, ~order          → Touch, again, for notes alone
	tableStatement  = 'o' // subject, order           → Statement
	tableSuperseder = 'q' // to, from                 → nothing, for each SUPERSEDES link
	tableRelated    = 'r' // element, other           → nothing, both ways for each rename or merge
	tableSuperseded = 's' // decision, serial         → nothing
	tableTouch      = 't' // element, ~order          → Touch
	tableVocabulary = 'u' // value type, key          → nothing
	tableValue      = 'v' // element, value, ~order     → derive.Written
)
