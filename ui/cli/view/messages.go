package view

import (
	"strings"

	"precedent/app/answers"
	"precedent/ui/text"
)

// Say prints a message. Text between backquotes is shown as a command.
func Say(p *Page, message string) { p.say(sentence(message)...) }

// Done says that something succeeded.
func Done(p *Page, message string) { p.hang(line{green.of("✓ ")}, sentence(message)...) }

// Warning says that something needs attention.
func Warning(p *Page, message string) { p.hang(line{yellow.of("! ")}, sentence(message)...) }

// Error says what went wrong, and what to do about it if there is a hint.
func Error(p *Page, message, hint string) {
	p.labelled(red.of("error: "), message)
	p.labelled(dim.of(" hint: "), hint)
}

func (p *Page) labelled(label span, message string) {
	lead := line{label}
	for l := range strings.Lines(message) {
		p.hang(lead, sentence(l)...)
		lead = indent(lead.width())
	}
}

func (p *Page) problems(problems []answers.Problem) {
	for _, problem := range problems {
		p.labelled(red.of("✗ "), problem.Error)
		p.labelled(dim.of("  fix: "), problem.Hint)
	}
}

// leftOut says that a limit cut a list, and how to see the rest.
func (p *Page) leftOut(n int, noun, how string) {
	if n > 0 {
		p.notShown(text.Count(n, noun), how)
	}
}

// moreDecisions is leftOut for matches, whose count may have stopped early.
func (p *Page) moreDecisions(n int, atLeast bool, how string) {
	if atLeast {
		p.notShown("At least "+text.Count(n, "more decision"), how)
	} else {
		p.leftOut(n, "more decision", how)
	}
}

func (p *Page) notShown(what, how string) {
	p.blank()
	p.say(dim.of(what+" not shown: try "), command(how))
}

// branchWarning points from an open branch to the command that settles it.
func (p *Page) branchWarning(e answers.ElementRef) {
	p.hang(line{yellow.of("! ")}, append(line{yellow.of(e.String() + " has an open branch. ")}, resolveCommand(e)...)...)
}

func resolveCommand(e answers.ElementRef) line {
	return line{plain("To settle it: "), command("precedent resolve " + text.Argument(e))}
}
