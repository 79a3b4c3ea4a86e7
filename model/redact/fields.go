package redact

import (
	"slices"
	"strings"

	"precedent/model"
)

// Field is one text of a decision.
type Field struct {
	// Name is title, rationale, author, refs, element, link or property. A property's text is key=value.
	Name string `json:"field"`
	Text string `json:"text"`
}

const propertyField = "property"

// fieldsOf lists the texts of an event, but for its summary, which repeats the others. Two forms of
// one event give lists of the same length.
func fieldsOf(event *model.Decision) []Field {
	d := shown(event)
	fields := append(make([]Field, 0, 8), Field{"title", d.Title}, Field{"rationale", d.Rationale}, Field{"author", d.Author}, Field{"refs", d.Refs})
	for i := range d.Mutations {
		if m := &d.Mutations[i]; m.Op == model.UpsertElement && !m.IsMark() {
			fields = append(fields, Field{"element", m.Kind + ":" + m.Name})
		}
	}
	writes := slices.Collect(d.Writes())
	switch verbOf(event) {
	case model.Propose:
		writes = append(writes, event.Proposal().Seen...)
	case model.Amend:
		a := d.Amendment()
		fields = append(fields, Field{"title", a.Title}, Field{"refs", strings.Join(slices.Concat(a.AddRefs, a.DropRefs), " ")})
	}
	for _, w := range writes {
		if w.Key.IsLink() {
			fields = append(fields, Field{"link", w.Key.Key})
		} else if !w.Key.IsState() {
			fields = append(fields, Field{propertyField, w.Key.Key + "=" + w.Value})
		}
	}
	return fields
}

// wholeText is all the texts of an event, one to a line.
func wholeText(d *model.Decision) string {
	var text strings.Builder
	for _, f := range fieldsOf(d) {
		text.WriteString(f.Text + "\n")
	}
	return text.String()
}
