package text

import "precedent/app/answers"

// WriterHeadings are those of the table of writers. "here" and "remote" count a writer's events in this store and at the remote.
var WriterHeadings = []string{"writer", "install", "here", "remote", "trust", "last dated"}

// OwnWriter follows the name of the writer that is this store.
const OwnWriter = " (this store)"

// WriterTrust is a writer's cell under the heading "trust".
func WriterTrust(w *answers.Writer) (string, Colour) {
	switch {
	case w.HeldBack != nil:
		return "✗ held back", Red
	case w.Rewritten:
		return "? rewritten", Yellow
	case w.Verified:
		return "✓ verified", Green
	}
	return "? unsigned", Yellow
}
