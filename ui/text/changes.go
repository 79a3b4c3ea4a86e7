package text

import "strings"

// Unchanged says that no file has changed since a revision, or in a range of commits.
func Unchanged(rev string) string {
	switch {
	case rev == "HEAD":
		return "There are no uncommitted changes."
	case strings.Contains(rev, ".."):
		return "No file changed in " + rev + "."
	}
	return "No file has changed since " + rev + "."
}
