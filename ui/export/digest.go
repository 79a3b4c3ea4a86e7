package export

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"precedent/app"
	"precedent/app/answers"
	"precedent/model"
	"precedent/ui/text"
)

// The most that a digest lists.
const (
	maxDigestDecisions = 200
	maxDigestBranches  = 20
)

// Digest is Markdown that tells what was decided after from, and up to to. A zero to means now.
// It has no tables and no HTML, so that it also reads well as the plain text of an email.
func Digest(ctx context.Context, a *app.App, from, to time.Time) (string, error) {
	span, err := a.Period(from, to)
	if err != nil {
		return "", err
	}
	first := span.From.Truncate(time.Second).Add(time.Second)
	period := fmt.Sprintf("since:%s until:%s", first.Format(time.RFC3339), span.To.Format(time.RFC3339))
	decided, err := a.Log(ctx, period, app.Page{Limit: maxDigestDecisions})
	if err != nil {
		return "", err
	}
	effects := make([]answers.Effect, len(decided.Decisions))
	err = a.ReadWhole(ctx, func(g app.Whole) error {
		for i := range effects {
			effects[i] = g.Effect(&decided.Decisions[i])
		}
		return nil
	})
	if err != nil {
		return "", err
	}
	open, err := a.Branches(ctx, app.BranchQuery{Page: app.Page{Limit: maxDigestBranches}, MaxChain: 1})
	if err != nil {
		return "", err
	}
	var p page
	p.paragraph("# Decisions from ", text.DayInWords(first), " to ", text.DayInWords(span.To))
	p.decisionsByStanding(decided, effects)
	p.openBranches(open)
	return p.String(), nil
}

// digestSections are the headings of a digest, with the standings that go under each.
var digestSections = []struct {
	heading   string
	standings []model.Standing
}{
	{"Decided", []model.Standing{model.InForce, model.PartlyReplaced, model.Disputed}},
	{"Waiting for review", []model.Standing{model.Proposed}},
	{"Dead ends and notes", []model.Standing{model.Rejected, model.Note}},
	{"Decided, and since replaced", []model.Standing{model.Replaced}},
}

// decisionsByStanding lists the decisions under their headings. effects has the effect of each, in the same order.
func (p *page) decisionsByStanding(decided answers.Log, effects []answers.Effect) {
	start := p.Len()
	for _, section := range digestSections {
		var items []string
		for i := range slices.Backward(decided.Decisions) {
			if d := &decided.Decisions[i]; slices.Contains(section.standings, d.Standing) && !d.Upkeep {
				items = append(items, digestItem(d, effects[i]))
			}
		}
		if len(items) > 0 {
			p.paragraph("## ", section.heading)
			p.paragraph(strings.Join(items, "\n\n"))
		}
	}
	if more := decided.Total - len(decided.Decisions); more > 0 {
		p.paragraph("The period also has ", text.Count(more, "earlier decision"), ". A shorter one lists them.")
	} else if p.Len() == start {
		p.paragraph("Nothing was decided in this period.")
	}
}

func digestItem(d *answers.Decision, effect answers.Effect) string {
	if d.Summarize().File != "" { // the values of an imported record only describe the record
		return Item(d)
	}
	if !d.Proposal {
		effect.Changes = slices.DeleteFunc(effect.Changes, answers.Change.IsBookkeeping)
	}
	return ItemWithEffect(d, effect)
}

func (p *page) openBranches(open answers.Branches) {
	if open.Count == 0 {
		return
	}
	var items []string
	for i := range open.Branches {
		b := &open.Branches[i]
		var sides []string
		for _, side := range b.Sides {
			sides = append(sides, "“"+Short(side.Chain[0].Title)+"” ("+Short(side.Chain[0].Author)+")")
		}
		items = append(items, "- **"+Short(b.String())+"**: "+Several(sides, maxItemChanges, " or "))
	}
	if more := open.Count - len(items); more > 0 {
		items = append(items, "- And "+text.Count(more, "more branch"))
	}
	p.paragraph("## Not settled yet, as of today")
	p.paragraph(strings.Join(items, "\n"))
}
