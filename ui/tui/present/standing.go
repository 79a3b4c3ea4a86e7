package present

import (
	"slices"

	"precedent/app"
	"precedent/app/answers"
	"precedent/model"
	"precedent/ui/draw"
	"precedent/ui/tui/view"
)

// groups are the headings under which decisions are listed by standing, the most binding first.
var groups = []struct {
	title     string
	standings []model.Standing
}{
	{"Disputed", []model.Standing{model.Disputed}},
	{"In force", []model.Standing{model.InForce}},
	{"Partly replaced", []model.Standing{model.PartlyReplaced}},
	{"Proposed", []model.Standing{model.Proposed}},
	{"Dead ends", []model.Standing{model.Note, model.Rejected}},
	{"Replaced", []model.Standing{model.Replaced}},
}

// ByStanding writes decisions under a heading for each standing. It leaves out mentions, upkeep, and what was retracted.
func ByStanding(t *view.Text, decisions []answers.Decision, width int) {
	for _, group := range groups {
		started := false
		for i := range decisions {
			d := &decisions[i]
			if d.Mention || d.Upkeep || !slices.Contains(group.standings, d.Standing) {
				continue
			}
			if !started {
				started = true
				t.Section(group.title)
			}
			title := Title(d.Title, d.Standing)
			if len(d.Elements) > 0 && d.Elements[0].Kind != app.RecordKind { // a record's name repeats its title
				title = draw.Dotted(title, Tint(d.Elements[0].Kind).Text(d.Elements[0].Name))
			}
			t.Link(view.Selection{Decision: d.ID}, draw.Labelled(Mark(d.Standing).Join(draw.Space(1)), title, width)...)
			below := append(Updates(&d.Updates, width-2), ShortComments(d.Comments, d.OmittedComments, width-2, 2)...)
			t.Add(draw.Hang(draw.Space(2), draw.Space(2), below)...)
		}
	}
}
