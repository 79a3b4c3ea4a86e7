package plan

import (
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"precedent/model"
	"precedent/model/codes"
	"precedent/model/derive"
)

var errNotUTF8 = model.Refuse(codes.BadInput, "the text is not valid UTF-8").Advise("convert it to UTF-8 first")

// shortestMutation is less than any takes in a line.
const shortestMutation = 64

// checkText runs before anything else, so that no other error can quote a credential.
func (b *batch) checkText(item *Item) error {
	parts := append([]string{item.Title, item.Rationale, item.Author, item.Date, b.writer.Actor}, item.SupersedesOn...)
	for _, ref := range item.Refs {
		parts = append(parts, ref.System, ref.URL)
	}
	for _, m := range item.Mutations {
		parts = append(parts, m.Kind, m.Name, m.Element, m.Key+"="+string(m.Value), m.From, m.Link, m.To)
		for key, value := range m.Props {
			parts = append(parts, key+"="+string(value))
		}
	}
	text := strings.Join(parts, "\n")
	switch {
	case len(text) > model.MaxWrittenLine || len(item.Mutations)+len(item.SupersedesOn) > model.MaxWrittenLine/shortestMutation:
		return model.ErrDecisionTooLarge
	case !utf8.ValidString(text):
		return errNotUTF8
	case b.policy.AllowSecret:
		return nil
	}
	return model.CheckSecrets(text)
}

// checkDate refuses to let a decision overwrite a value that was decided on a later day, or outlive a later closing of its element.
func (b *batch) checkDate(c *compiled) error {
	if !c.dated || b.policy.Override {
		return nil
	}
	for w := range c.Writes() {
		held := b.held(w)
		if then := time.Unix(held.Date, 0).UTC(); held.Decision != "" && held.Value != w.Value && then.After(model.DayOf(c.date).To) {
			return model.Refuse(codes.BackDated, "the decision is dated %s, but would overwrite %s, which was decided on %s",
				c.date.Format(time.DateOnly), b.describe(w), then.Format(time.DateOnly)).
				About(model.Details{Element: w.Element, Decision: held.Decision}).LiftedBy(model.AsHistory, model.Override)
		}
	}
	return b.checkClosedLater(c)
}

// checkClosedLater refuses a decision that is dated before its element was closed. It lets through one that closes or
// reopens the element, and an imported record, which always ends with its element.
func (b *batch) checkClosedLater(c *compiled) error {
	if slices.ContainsFunc(c.FinalWrites(), func(w model.Write) bool { return w.Key == model.RevisionKey || w.MayClose() }) {
		return nil
	}
	for _, id := range c.Targets {
		if closing := b.closingOf(id); time.Unix(closing.Date, 0).After(model.DayOf(c.date).To) && closing.Decision != "" {
			return model.Refuse(codes.BackDated, "the decision is dated %s, but would be in force on %s, which was closed on %s",
				c.date.Format(time.DateOnly), b.element(id).name.Shown(), time.Unix(closing.Date, 0).UTC().Format(time.DateOnly)).
				About(model.Details{Element: id, Decision: closing.Decision}).LiftedBy(model.AsHistory, model.Override)
		}
	}
	return nil
}

// closingOf is the write that has retired or superseded an element. Its Decision is empty if there is none.
func (b *batch) closingOf(id model.ElementID) derive.Written {
	if status := b.held(model.Write{Element: id, Key: model.StatusKey}); model.StatusStanding(status.Value) == model.Replaced {
		return status
	}
	_, successors := b.world.StatusAndSuccessors(id)
	for _, successor := range successors {
		for _, link := range []model.Write{linkWrite(model.Supersedes, successor, id), linkWrite(model.SupersededBy, id, successor)} {
			if held := b.held(link); held.Value != "" {
				return held
			}
		}
	}
	return derive.Written{}
}

func (b *batch) describe(w model.Write) string {
	if id, ok := w.Key.StateOf(); ok {
		return "the decision " + string(id)
	} else if w.Key.IsLink() {
		return fmt.Sprintf("the link %s %s %s", b.element(w.Element).name.Shown(), w.Key.Key, b.element(w.Key.To).name.Shown())
	}
	return fmt.Sprintf("%s of %s", w.Key.Key, b.element(w.Element).name.Shown())
}

// asHistory makes a note of a decision: bare upserts, with its changes told in its text.
func (b *batch) asHistory(c *compiled) *compiled {
	note := &compiled{date: c.date, dated: true, Decision: model.Decision{Title: c.Title, Author: c.Author, Refs: c.Refs}}
	lines := []string{strings.TrimSpace(c.Rationale), "", "At the time, this decision:", ""}
	for w := range c.Writes() {
		switch {
		case w.Key.IsState():
			lines = append(lines, "- replaced "+b.describe(w))
		case w.Key.IsLink() && w.Value != "":
			lines = append(lines, "- added "+b.describe(w))
		case w.Key.IsLink():
			lines = append(lines, "- retired "+b.describe(w))
		case w.Value != "":
			lines = append(lines, "- set "+b.describe(w)+" to "+w.Value)
		default:
			lines = append(lines, "- unset "+b.describe(w))
		}
	}
	for _, id := range c.Shapes {
		note.use(id, b.element(id).name)
		note.summary = append(note.summary, "element "+b.element(id).name.Shown().Name)
	}
	note.Rationale = strings.TrimSpace(strings.Join(lines, "\n"))
	note.Summary = strings.Join(note.summary, "; ")
	note.ID = note.ContentID()
	return note
}

// checkRetires refuses a draft that retires a link which is not there, under any of its target's names, or for a link
// to or from a successor in either direction. A resolution may: it states the result for every value that a side touched.
func (b *batch) checkRetires(c *compiled) error {
	type link struct {
		from model.ElementID
		key  model.ValueKey
	}
	linkOf := func(w model.Write) link {
		if w.Key.NamesSuccessor() {
			w, _ = w.Opposite()
		}
		return link{b.root(w.Element), model.ValueKey{Key: w.Key.Key, To: b.root(w.Key.To)}}
	}
	there := map[link]bool{}
	var missing []model.Write
	for w := range (&model.Decision{Mutations: c.Mutations[:c.ownMutations]}).Writes() {
		if !w.Key.IsLink() {
			continue
		}
		if w.Value != "" || b.held(w).Value != "" || b.held(w).Decision != "" && b.resolves(c, w.Element) {
			there[linkOf(w)] = true
		} else {
			missing = append(missing, w)
		}
	}
	if at := slices.IndexFunc(missing, func(w model.Write) bool { return !there[linkOf(w)] }); at >= 0 {
		return model.Refuse(codes.NoSuchLink, "cannot retire %s: it does not exist", b.describe(missing[at])).About(model.Details{Element: missing[at].Element})
	}
	return nil
}
