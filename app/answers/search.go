package answers

import (
	"slices"
	"time"

	"precedent/graph/words"
	"precedent/model"
)

// Hit is one search result: an element or a decision.
type Hit struct {
	Kind     string         `json:"kind"` // "element" or "decision"
	ID       string         `json:"id"`
	Name     string         `json:"name"`  // the element's name or the decision's title
	Extra    string         `json:"extra"` // the element's kind or the decision's rationale
	Elements []string       `json:"elements,omitempty"`
	Score    float64        `json:"score"`
	Standing model.Standing `json:"standing,omitempty"`
	Author   string         `json:"author,omitempty"`
	When     time.Time      `json:"when,omitzero"`
	Updates

	Refs []model.Ref `json:"-"`
}

// Results is the answer to a search.
type Results struct {
	Hits []Hit `json:"hits"`
	// Total counts the decisions that match.
	Total int `json:"total"`
	// AtLeast is set where more may match than Total counts: for a common phrase, or a start that many words share.
	AtLeast bool `json:"at_least,omitempty"`
	// Words are the indexed words that matched, other forms and corrected typos included.
	Words []string `json:"-"`
	Confidence
}

// Unlisted counts the decisions that match but are not among the hits.
func (r *Results) Unlisted() int {
	left := r.Total
	for _, hit := range r.Hits {
		if hit.Kind == "decision" {
			left--
		}
	}
	return left
}

// Highlights returns the byte ranges of text that hold one of the words found, in order and apart.
func (r *Results) Highlights(text string) (ranges [][2]int) {
	new(words.Cutter).Cut(text, func(w words.Word) {
		if !slices.Contains(r.Words, string(w.Text)) {
			return
		}
		if last := len(ranges) - 1; last >= 0 && w.Start <= ranges[last][1] {
			ranges[last][1] = max(ranges[last][1], w.End)
		} else {
			ranges = append(ranges, [2]int{w.Start, w.End})
		}
	})
	return ranges
}

// Match says how well the best of what was found answers a query.
type Match string

// With MatchNone, nothing recorded seems to answer, and whatever is listed is a near miss.
const (
	MatchStrong Match = "strong"
	MatchWeak   Match = "weak"
	MatchNone   Match = "none"
)

// Confidence says how far to trust the answer to a query.
type Confidence struct {
	Match Match `json:"match,omitempty"`
	// Unknown lists the words of the query that no decision has.
	Unknown []string `json:"unknown_words,omitempty"`
	// Changed lists the words that no decision has, and that were taken as a typo or as the start of another.
	Changed []ChangedWord `json:"changed_words,omitempty"`
	// Meaning is set if meaning is on, and the query has words for it.
	Meaning *MeaningCoverage `json:"meaning,omitempty"`
}

// ChangedWord is a word of a query, and the one that was looked for in its place.
type ChangedWord struct {
	Typed string `json:"typed"`
	Used  string `json:"used"`
}

// Log is a page of decisions, newest first.
type Log struct {
	Decisions []Decision `json:"decisions"`
	Total     int        `json:"total"`
	// AtLeast is as in Results.
	AtLeast bool `json:"at_least,omitempty"`
}

// DayCount is how many decisions carry a date on one UTC day.
type DayCount struct {
	Day   time.Time
	Count int
}
