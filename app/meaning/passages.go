package meaning

import (
	"slices"
	"strings"

	"precedent/app/adr/markup"
	"precedent/app/answers"
	"precedent/model"
)

// passagesVersion changes with any change to passagesOf, or when stored vectors cannot be trusted. All vectors are then made again.
const passagesVersion = 3

// The start of a record says what it is about. In trials, more passages than these made the ranking worse,
// since a long record then has one that is a little like any question.
const (
	passageWords = 100
	maxPassages  = 3
)

// passagesOf returns the texts that a decision gets vectors for: its summary and, if the rationale says
// more, the first passages of that. Each starts with the title, which says what the passage is about.
func passagesOf(d *model.Decision) []string {
	summary := (&answers.Decision{Rationale: d.Rationale}).Summarize()
	passages := []string{d.Title + ". " + summary.Text}
	if !summary.Partial {
		return passages
	}
	var words []string
	for _, block := range markup.Parse(strings.ReplaceAll(d.Rationale, "\r\n", "\n")).Blocks {
		words = append(words, strings.Fields(block.Text)...)
	}
	// The passages have the same length, so that the last is not just a few words.
	words = words[:min(len(words), maxPassages*passageWords)]
	count := len(words)/(passageWords+1) + 1
	for passage := range slices.Chunk(words, len(words)/count+1) {
		passages = append(passages, d.Title+". "+strings.Join(passage, " "))
	}
	return passages
}
