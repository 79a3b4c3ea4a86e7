package view

import (
	"fmt"
	"slices"
	"strings"

	"precedent/app/answers"
	"precedent/model"
	"precedent/ui/text"
)

// updates prints what has happened to a decision in a list since it was recorded.
func (p *Page) updates(margin int, id model.DecisionID, u *answers.Updates) {
	p.amendment(margin, u.Amended)
	p.overwritten(margin, u.Overwritten)
	p.verdicts(margin, u)
	if u.OmittedComments > 0 {
		p.hang(indent(margin), dim.of(text.Count(u.OmittedComments, "earlier comment")+": "), command("precedent show "+text.ShortID(id)))
	}
	p.briefComments(margin, u.Comments)
}

func (p *Page) amendment(margin int, amended *answers.Remark) {
	if amended != nil {
		p.hang(indent(margin), dim.of("amended by "+speaker(amended)))
	}
}

// verdicts prints who accepted, rejected or retracted a decision, and why.
func (p *Page) verdicts(margin int, u *answers.Updates) {
	if u.AcceptedBy != "" {
		p.hang(indent(margin), green.of("accepted by "+u.AcceptedBy))
	}
	if r := u.Rejected; r != nil {
		p.hang(indent(margin), red.of("rejected by "+speaker(r)+": "), plain(r.Text))
	}
	if r := u.Retracted; r != nil {
		p.hang(indent(margin), red.of("retracted by "+speaker(r)+": "), plain(r.Text))
	}
}

// speaker says who made a remark and when, as in "Ada through claude-code on 2026-02-10".
func speaker(r *answers.Remark) string {
	if r.Agent != "" {
		return r.Author + " through " + r.Agent + " on " + text.DayInWords(r.When)
	}
	return r.Author + " on " + text.DayInWords(r.When)
}

// overwritten prints the values that a partly replaced decision lost, with one paragraph for each decision that changed some.
func (p *Page) overwritten(margin int, lost []answers.LostValue) {
	var causes []answers.DecisionRef
	changes := map[model.DecisionID][]string{}
	for _, c := range lost {
		var by answers.DecisionRef
		if c.OverwrittenBy != nil {
			by = *c.OverwrittenBy
		}
		if changes[by.ID] == nil {
			causes = append(causes, by)
		}
		changes[by.ID] = append(changes[by.ID], lostValue(c))
	}
	for _, by := range causes {
		sentence := line{yellow.of("changed since: "), plain(strings.Join(changes[by.ID], "; "))}
		if by.ID != "" {
			sentence = slices.Concat(sentence, line{dim.of(", by ")}, cite(by))
		}
		p.hang(indent(margin), sentence...)
	}
}

// briefValueLength is how many letters of a value are shown within a sentence.
const briefValueLength = 80

// lostValue words what happened to a value, within a sentence.
func lostValue(c answers.LostValue) string {
	if c.IsSetAgain() {
		return fmt.Sprintf("%s of %s was %s", c.Label(), text.ElementName(c.Element), text.SetAgain(c.Slot, c.Now, shorten(c.Now, briefValueLength)))
	}
	return transition(c.Element, c.Slot, c.After, c.Now)
}

// transition words one change within a sentence, as in "ttl of Cart 1d → 7d".
func transition(e answers.ElementRef, slot answers.Slot, from, to string) string {
	return fmt.Sprintf("%s of %s %s → %s", slot.Label(), text.ElementName(e),
		shorten(text.Value(slot, from), briefValueLength), shorten(text.Value(slot, to), briefValueLength))
}

// comments prints each comment whole, under its writer and the id that amend and retract take.
func (p *Page) comments(margin int, comments []answers.Remark) {
	for _, c := range comments {
		about := "comment by " + speaker(&c) + " · " + text.ShortID(c.ID)
		if c.AmendedBy != "" {
			about += " · amended by " + c.AmendedBy
		}
		p.hang(append(indent(margin), cyan.of("» ")), dim.of(about))
		p.prose(margin+2, c.Text)
	}
}

// briefCommentLength is how many letters of a comment a list shows.
const briefCommentLength = 600

// briefComments is like comments, with only the start of each long one.
func (p *Page) briefComments(margin int, comments []answers.Remark) {
	for _, c := range comments {
		c.Text = shorten(c.Text, briefCommentLength)
		p.comments(margin, []answers.Remark{c})
	}
}

func (p *Page) commentSection(comments []answers.Remark) {
	if len(comments) > 0 {
		p.heading("Comments")
		p.comments(2, comments)
	}
}

// briefOrigin ends a decision's byline in a list. It names the agent, and for a proposal the git branch that it waits on.
func briefOrigin(d *answers.Decision) span {
	var words string
	if d.Origin != nil && d.Origin.Agent != "" {
		words += " · through " + d.Origin.Agent
	}
	if d.Origin != nil && d.Origin.Branch != "" && d.Standing == model.Proposed {
		words += " · git branch " + d.Origin.Branch
	}
	return dim.of(words)
}

// origin prints all that is known of where a decision was made.
func (p *Page) origin(o *model.Origin) {
	if o == nil {
		return
	}
	words := "made"
	if o.Agent != "" {
		words += " through the agent " + o.Agent
	}
	if o.Branch != "" {
		words += " on the git branch " + o.Branch
	}
	if o.Commit != "" {
		words += fmt.Sprintf(" at commit %.12s", o.Commit)
	}
	p.say(dim.of(words))
}

func (p *Page) futureDate(margin int, d *answers.Decision) {
	if d.FutureDate {
		p.hang(indent(margin), yellow.of("! Its date is in the future, so its writer's clock was wrong."))
	}
}

// FutureDates warns of the events that are dated in the future, if there are any.
func FutureDates(p *Page, count int) {
	if count > 0 {
		Warning(p, "The log has "+text.Count(count, "event")+" dated in the future, so a writer's clock was wrong. "+
			"Lists go by the order of writing there, and `precedent log` marks each such decision.")
	}
}
