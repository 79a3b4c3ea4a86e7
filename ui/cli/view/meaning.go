package view

import (
	"fmt"

	"precedent/app/answers"
	"precedent/ui/text"
)

// Meaning prints whether search goes by meaning, and how many decisions that covers.
func Meaning(p *Page, m answers.Meaning) {
	if !m.On {
		Say(p, "Search goes by words alone. `precedent meaning on` downloads a small model, so that it also goes by meaning.")
		return
	}
	if m.Problem == "" {
		p.hang(line{green.of("✓ ")}, plain("Search also goes by meaning, with the model "+m.Model+" in "+m.Folder+"."))
	}
	switch {
	case m.Problem != "":
		p.labelled(red.of("✗ "), fmt.Sprintf("Search by meaning covers %d of %s: %s", m.Done, text.Count(m.Total, "decision"), m.Problem))
		p.labelled(dim.of("  fix: "), "`precedent meaning update` tries again")
	case m.Done < m.Total:
		Say(p, fmt.Sprintf("It covers %d of %s so far. The rest follow in the background, and `precedent meaning update` waits for them.",
			m.Done, text.Count(m.Total, "decision")))
	case m.Total > 0:
		Say(p, "It covers "+text.Count(m.Total, "decision")+".")
	}
	if m.Beyond > 0 {
		Say(p, "That is its limit. Only words find the other "+text.Count(m.Beyond, "decision")+".")
	}
}
