package view

import (
	"strings"

	"precedent/ui/agent"
	"precedent/ui/draw"
	"precedent/ui/text"
)

// Plan prints what an agent's set-up did, or the text that it would write.
func Plan(p *Page, plan agent.Plan) {
	pending := false
	for _, file := range plan.Files {
		switch {
		case file.Action == agent.Unchanged:
			p.say(dim.of("= "), bold.of(file.Path), dim.of(" is up to date"))
		case plan.Written:
			p.say(green.of("✓ "), bold.of(file.Path), plain(" "+string(file.Action)+"d"))
		default:
			pending = true
			p.say(cyan.of("Would "+string(file.Action)+" "), bold.of(file.Path), plain(", with:"))
			p.blank()
			for l := range strings.SplitSeq(text.Inert(strings.TrimSpace(file.Text)), "\n") {
				p.print(draw.Space(4).Add(draw.Plain, l))
			}
			p.blank()
		}
	}
	for _, note := range plan.Notes {
		p.hang(line{plain("- ")}, sentence(note)...)
	}
	if pending {
		Say(p, "Nothing was written. Add `--write` to make these changes.")
	}
}
