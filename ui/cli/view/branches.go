package view

import (
	"strings"

	"precedent/app/answers"
	"precedent/ui/text"
)

// Branches prints open branches, each with the commands that settle it.
func Branches(p *Page, b answers.Branches) {
	if b.Count == 0 {
		Done(p, "No open branches.")
		return
	}
	for i := range b.Branches {
		if i > 0 {
			p.blank()
			p.blank()
		}
		p.branch(&b.Branches[i])
	}
	p.leftOut(b.Count-len(b.Branches), "more branch", "--limit 0")
}

func (p *Page) branch(b *answers.Branch) {
	about := "  " + text.Count(len(b.Sides), "side")
	if b.PartedAfter != nil {
		about += ", parted after “" + b.PartedAfter.Title + "” (" + text.DayInWords(b.PartedAfter.When) + ")"
	}
	p.hang(line{yellow.of("! ")}, append(elementName(b.ElementRef), dim.of(about))...)
	p.briefComments(2, b.Comments)
	for i, side := range b.Sides {
		label := "Side " + text.SideLetter(i)
		if side.Mine {
			label += " (yours)"
		} else if side.Actor != side.Chain[0].Author {
			label += " (recorded by " + side.Actor + ")"
		}
		p.blank()
		p.hang(indent(2), bold.of(label))
		for j := range side.Chain {
			p.briefDecision(side.Chain[j])
		}
		if side.Omitted > 0 {
			p.hang(indent(2+standingWidth), dim.of("and "+text.Count(side.Omitted, "earlier decision")))
		}
	}
	if rows := branchValueRows(b); len(rows) > 1 { // the first row is the header
		p.blank()
		p.table(2, rows)
	}
	if b.OmittedValues > 0 {
		p.hang(indent(4), dim.of("and "+text.Count(b.OmittedValues, "more value")))
	}
	p.blank()
	resolve := "precedent resolve " + text.Argument(b.ElementRef)
	if b.Compatible {
		p.hang(indent(2), green.of("The sides are compatible."), plain(" Keep what each of them changed:"))
		p.hang(indent(4), command(resolve+` --keep-all --why "…"`))
		return
	}
	p.hang(indent(2), plain("Settle it by taking a side:"))
	for i, side := range b.Sides {
		p.hang(append(indent(4), bold.of(text.SideLetter(i)+"  ")), command(resolve+" --take "+text.ShortID(side.Head)+` --why "…"`))
		if ended := endedByTaking(b, side); ended != "" {
			p.hang(indent(7), yellow.of("This also ends "+ended+"."))
		}
	}
	p.hang(indent(2), plain("or keep every side's changes, with "), command("--keep-all"), plain(" and a "),
		command("--set KEY=VALUE"), plain(" for each value marked !"))
}

// endedByTaking names the first few of the decisions in the table of values that end if a side is taken.
func endedByTaking(b *answers.Branch, side answers.Side) string {
	const mostNamed = 3
	var labels []string
	for i, outcome := range b.Outcomes(answers.Choice{Take: side.Head}) {
		if outcome.Ends {
			labels = append(labels, b.Values[i].Label())
		}
	}
	if more := len(labels) - mostNamed; more > 0 {
		return strings.Join(labels[:mostNamed], ", ") + " and " + text.Number(more) + " more"
	}
	return strings.Join(labels, ", ")
}

func branchValueRows(b *answers.Branch) []row {
	header := cells(plain(""), dim.of("value"), dim.of("before"))
	for i := range b.Sides {
		header = append(header, line{bold.of(text.SideLetter(i))})
	}
	rows := []row{append(header, line{dim.of("until settled")})}
	for _, v := range b.Values {
		label := v.FullLabel()
		if v.Decision != nil {
			label = v.Label() + " " + text.ShortID(v.Decision.ID)
		}
		r := cells(plain(""), plain(label), value(v.Slot, v.Before))
		if v.Disputed {
			r[0], r[1] = line{yellow.of("!")}, line{yellow.of(label)}
		}
		for _, side := range v.Sides.All() {
			if side.By == "" {
				r = append(r, line{dim.of("·")})
			} else {
				r = append(r, line{value(v.Slot, side.Value)})
			}
		}
		rows = append(rows, append(r, line{value(v.Slot, v.Current)}))
	}
	return rows
}

// Resolved prints what a name resolves to, and its branch if one is open.
func Resolved(p *Page, r answers.Resolved, branch *answers.Branch) {
	if branch != nil {
		p.branch(branch)
		return
	}
	p.say(append(elementName(r.ElementRef), dim.of("  "+string(r.ID)))...)
	if !r.Existed {
		Say(p, "Nothing is recorded about it.")
		if len(r.Similar) > 0 {
			p.say(plain("Did you mean " + names(r.Similar) + "?"))
		}
		return
	}
	for _, head := range r.Heads {
		p.say(dim.of("head "), plain(string(head)))
	}
	Done(p, "It has no open branch.")
}
