// Package codes lists the kinds of refusal, in one file for each area. Scripts read a code from
// the JSON of an error, so its value never changes. A new code needs a fix in package ui/fix and
// a row in docs/troubleshooting.md.
package codes

// Code names one kind of refusal, in snake_case.
type Code string

// Codes that any command can end with.
const (
	// Failed is the code of an error that is not a refusal. It has no fix.
	Failed       Code = "failed"
	Usage        Code = "usage"
	Interrupted  Code = "interrupted"
	BadInput     Code = "bad_input"
	TooLarge     Code = "too_large"
	BadDate      Code = "bad_date"
	BadFile      Code = "bad_file"
	NoTempFolder Code = "no_temp_folder"
	EditorFailed Code = "editor_failed"
)
