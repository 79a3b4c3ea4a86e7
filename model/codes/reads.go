package codes

// Codes for finding things, and for questions.
const (
	NoSuchElement     Code = "no_such_element"
	NoSuchDecision    Code = "no_such_decision"
	NoSuchLink        Code = "no_such_link"
	AmbiguousName     Code = "ambiguous_name"
	BadQuery          Code = "bad_query"
	EmptyQuery        Code = "empty_query"
	OutsideProject    Code = "outside_project"
	CannotListChanges Code = "cannot_list_changes"
	CannotListFiles   Code = "cannot_list_files"
	DeadPatterns      Code = "dead_patterns"
)
