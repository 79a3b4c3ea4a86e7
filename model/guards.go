package model

import (
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"precedent/model/codes"
)

var errNotUTF8 = Refuse(codes.BadInput, "the text is not valid UTF-8").Advise("convert it to UTF-8 first")

// shortestMutation is less than any takes in a line.
const shortestMutation = 64

// checkText runs before anything else, so that no other error can quote a credential.
func (b *batch) checkText(d *Draft) error {
	parts := append([]string{d.Title, d.Rationale, d.Author, d.Date, b.writer.Actor}, d.SupersedesOn...)
	for _, ref := range d.Refs {
		parts = append(parts, ref.System, ref.URL)
	}
	for _, m := range d.Mutations {
		parts = append(parts, m.Kind, m.Name, m.Element, m.Key, string(m.Value), m.From, m.Link, m.To)
		for key, value := range m.Props {
			parts = append(parts, key, string(value))
		}
	}
	text := strings.Join(parts, "\n")
	switch {
	case len(text) > MaxWrittenLine || len(d.Mutations)+len(d.SupersedesOn) > MaxWrittenLine/shortestMutation:
		return errDecisionTooLarge
	case !utf8.ValidString(text):
		return errNotUTF8
	case b.policy.AllowSecret:
		return nil
	}
	return CheckSecrets(text)
}

// CheckReason refuses a rationale that is blank.
func CheckReason(why string) error {
	if strings.TrimSpace(why) == "" {
		return Refuse(codes.ReasonRequired, "this decision needs a reason")
	}
	return nil
}

// CheckSecrets refuses text that seems to hold a credential.
func CheckSecrets(text string) error {
	if what := FindSecret(text); what != "" {
		return Refuse(codes.Secret, "the decision holds what looks like %s, and a shared log keeps a secret for ever", what).
			LiftedBy(AllowSecret)
	}
	return nil
}

// checkDate refuses to let a decision overwrite a value that was decided on a later day.
func (b *batch) checkDate(c *compiled) error {
	if !c.dated || b.policy.Override {
		return nil
	}
	for w := range c.Writes() {
		held := b.held(w)
		if then := time.Unix(held.Date, 0).UTC(); held.Decision != "" && held.Value != w.Value && then.After(DayOf(c.date).To) {
			return Refuse(codes.BackDated, "the decision is dated %s, but would overwrite %s, which was decided on %s",
				c.date.Format(time.DateOnly), b.describe(w), then.Format(time.DateOnly)).
				About(Details{Element: w.Element, Decision: held.Decision}).LiftedBy(AsHistory, Override)
		}
	}
	return nil
}

func (b *batch) describe(w Write) string {
	if w.Key.IsLink() {
		return fmt.Sprintf("the link %s %s %s", b.element(w.Element).Name, w.Key.Key, b.element(w.Key.To).Name)
	}
	return fmt.Sprintf("%s of %s", w.Key.Key, b.element(w.Element).Name)
}

// asHistory makes a note of a decision: bare upserts, with its changes told in its text.
func (b *batch) asHistory(c *compiled) *compiled {
	note := &compiled{date: c.date, dated: true, Decision: Decision{Title: c.Title, Author: c.Author, Refs: c.Refs}}
	lines := []string{strings.TrimSpace(c.Rationale), "", "At the time, this decision:", ""}
	for w := range c.Writes() {
		switch {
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
		note.use(id, b.element(id).Name)
		note.summary = append(note.summary, "element "+b.element(id).Name.Name)
	}
	note.Rationale = strings.TrimSpace(strings.Join(lines, "\n"))
	note.Summary = strings.Join(note.summary, "; ")
	note.ID = note.ContentID()
	return note
}

// checkRetires refuses to retire a link that is not there, under any of its target's names.
// A resolution may: it states the result for every value that a side touched.
func (b *batch) checkRetires(c *compiled) error {
	type link struct {
		from ElementID
		key  ValueKey
	}
	linkOf := func(w Write) link { return link{w.Element, ValueKey{w.Key.Key, b.element(w.Key.To).root()}} }
	there := map[link]bool{}
	var missing []Write
	for w := range c.Writes() {
		if !w.Key.IsLink() {
			continue
		}
		if w.Value != "" || b.held(w).Value != "" || b.held(w).Decision != "" && slices.Contains(c.settles, w.Element) {
			there[linkOf(w)] = true
		} else {
			missing = append(missing, w)
		}
	}
	for _, w := range missing {
		if !there[linkOf(w)] {
			return Refuse(codes.NoSuchLink, "cannot retire %s: it does not exist", b.describe(w)).About(Details{Element: w.Element})
		}
	}
	return nil
}
