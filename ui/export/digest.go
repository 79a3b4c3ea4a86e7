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
	diff, err := a.Diff(ctx, from, to)
	if err != nil {
		return "", err
	}
	first := diff.From.Truncate(time.Second).Add(time.Second)
	period := fmt.Sprintf("since:%s until:%s", first.Format(time.RFC3339), diff.To.Format(time.RFC3339))
	decided, err := a.Log(ctx, period, app.Page{Limit: maxDigestDecisions})
	if err != nil {
		return "", err
	}
	open, err := a.Branches(ctx, app.BranchQuery{Page: app.Page{Limit: maxDigestBranches}, MaxChain: 1})
	if err != nil {
		return "", err
	}
	var p page
	p.paragraph("# Decisions from ", text.DayInWords(first), " to ", text.DayInWords(diff.To))
	p.decisionsByStanding(decided, diff.Changes)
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

func (p *page) decisionsByStanding(decided answers.Log, changes []answers.Change) {
	changesBy := map[model.DecisionID][]answers.Change{}
	for _, c := range changes {
		changesBy[c.By.ID] = append(changesBy[c.By.ID], c)
	}
	start := p.Len()
	for _, section := range digestSections {
		var items []string
		for i := range slices.Backward(decided.Decisions) {
			if d := &decided.Decisions[i]; slices.Contains(section.standings, d.Standing) && !d.Upkeep {
				items = append(items, Item(d, effectOf(d, changesBy[d.ID])))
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

// effectOf is what a decision changed, or else the elements that it is on. An imported record needs neither.
func effectOf(d *answers.Decision, changes []answers.Change) string {
	if d.Summarize().File != "" {
		return ""
	} else if changed := Changes("Changes:", slices.DeleteFunc(slices.Clone(changes), answers.Change.IsBookkeeping)); changed != "" && d.Standing != model.Disputed {
		return changed
	}
	return On(d)
}

// On names the elements that a decision touches.
func On(d *answers.Decision) string {
	var names []string
	for _, e := range d.Elements {
		names = append(names, Short(e.String()))
	}
	return labelled("On:", names)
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
