package text

import (
	"fmt"
	"strings"

	"precedent/app/answers"
)

// Doubts says in sentences why the answer to a query may not be what was asked for. It is empty for a strong
// match of words that are all known. found says whether the answer lists anything.
func Doubts(c answers.Confidence, found bool) (sentences []string) {
	switch {
	case c.Match == answers.MatchNone && found && c.Meaning != nil:
		sentences = append(sentences, "Nothing recorded seems to answer this. What is listed is only a little like it.")
	case c.Match == answers.MatchNone && found:
		sentences = append(sentences, "Nothing recorded seems to answer this. What is listed only shares some of its words.")
	case c.Match == answers.MatchNone:
		sentences = append(sentences, "Nothing recorded seems to answer this.")
	case c.Match == answers.MatchWeak:
		sentences = append(sentences, "Only a weak match: perhaps nothing recorded answers this.")
	}
	switch m := c.Meaning; {
	case m == nil:
	case m.Problem != "":
		sentences = append(sentences, fmt.Sprintf("Search by meaning covers %d of %s: %s.", m.Done, Count(m.Total, "decision"), Line(m.Problem)))
	case m.Done < m.Total:
		sentences = append(sentences, fmt.Sprintf("Search by meaning covers %d of %s so far.", m.Done, Count(m.Total, "decision")))
	}
	if len(c.Unknown) > 0 {
		sentences = append(sentences, "No decision has “"+strings.Join(c.Unknown, "” or “")+"”.")
	}
	for _, word := range c.Changed {
		sentences = append(sentences, "Took “"+word.Typed+"” as “"+word.Used+"”.")
	}
	return sentences
}
