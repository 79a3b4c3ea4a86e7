package redact

import (
	"cmp"
	"slices"
	"strings"

	"precedent/model"
)

// Report says what a rewrite does. It leaves out credentials and words that look generated.
type Report struct {
	// Purged lists the decisions, proposals and amendments of which only a marker stays.
	Purged []Purged `json:"purged"`
	// Changed lists the other decisions that lose text.
	Changed []Changed `json:"changed"`
	// Elements lists the elements that lose their names.
	Elements []Renamed `json:"elements"`
	// NewIDs counts the further decisions that get a new id, because they mention one.
	NewIDs int `json:"new_ids"`
	// Stays lists text of the purged decisions that other decisions go on having.
	Stays []Stay `json:"stays"`
}

// NoChange returns a report whose lists are empty and not nil, so that they are lists in JSON too.
func NoChange() Report {
	return Report{Purged: []Purged{}, Changed: []Changed{}, Elements: []Renamed{}, Stays: []Stay{}}
}

// Purged is a decision of which only a marker stays.
type Purged struct {
	ID     model.DecisionID `json:"id"`
	Marker model.DecisionID `json:"marker_id"`
	Title  string           `json:"title"`
	Author string           `json:"author"`
	Date   string           `json:"date"`
	// Values names the properties and links that it wrote, as in "service:Cart storage".
	Values []string `json:"values,omitempty"`
}

// Changed is a decision that loses text. Its title and fields are as they will be.
type Changed struct {
	ID     model.DecisionID `json:"id"`
	NewID  model.DecisionID `json:"new_id"`
	Title  string           `json:"title"`
	Fields []Field          `json:"fields"`
}

// Renamed is an element that loses its name. Both are kind:name.
type Renamed struct {
	Name    string `json:"name"`
	NewName string `json:"new_name"`
}

// Stay is text of a purged decision that stays in other decisions.
type Stay struct {
	Text string `json:"text"`
	// Decision is one that has it.
	Decision model.DecisionID `json:"decision"`
}

// hidden is what a report has in place of a secret.
const hidden = "…"

func (r *Rewriter) hideSecrets(text string) string {
	secrets := newPhrases()
	source{phrases: &secrets}.addProse(text)
	hide := func(string) string { return hidden }
	return secrets.remove(r.phrases.remove(text, unlessKnown, hide), unlessKnown, hide)
}

func (w *writer) addToReport(old *model.Event, now *model.Decision) {
	d := &old.Decision
	if now.ID == d.ID && now.Refs == d.Refs {
		return
	}
	id, newID := cloned(shown(d).ID), shown(now).ID
	if w.reported[id] {
		return
	}
	w.reported[id] = true
	if w.purged[d.ID] || !old.Applies() {
		w.report.Purged = append(w.report.Purged, w.describePurged(old, newID))
		return
	}
	changed := Changed{ID: id, NewID: newID, Title: now.Title}
	before, after := fieldsOf(d), fieldsOf(now)
	for i, f := range after {
		if HasLabel(f.Text) && (len(before) != len(after) || withoutIDs(f.Text) != withoutIDs(before[i].Text)) {
			changed.Fields = append(changed.Fields, Field{f.Name, aroundLabels(f.Text)})
		}
	}
	if len(changed.Fields) > 0 {
		w.report.Changed = append(w.report.Changed, changed)
	} else if newID != id {
		w.report.NewIDs++
	}
}

func (r *Rewriter) describePurged(event *model.Event, marker model.DecisionID) Purged {
	d := shown(&event.Decision)
	p := Purged{ID: d.ID, Marker: marker, Title: r.hideSecrets(d.Title), Author: r.hideSecrets(d.Author), Date: event.RecordedAt}
	for _, w := range d.FinalWrites() {
		if !w.Key.IsState() {
			on, _ := d.NameOf(w.Element)
			value := on.Shown().String() + " " + w.Key.Key
			if to, isLink := d.NameOf(w.Key.To); isLink {
				value += " " + to.Shown().String()
			}
			p.Values = append(p.Values, r.hideSecrets(value))
		}
	}
	return p
}

// aroundLabels shortens each stretch of a text that is far from any label.
func aroundLabels(text string) string {
	const near = 30
	labels, between := anyLabel().FindAllString(text, -1), anyLabel().Split(text, -1)
	var out strings.Builder
	for i, stretch := range between {
		if runes := []rune(stretch); len(runes) > 2*near {
			stretch = hidden
			if i > 0 {
				stretch = string(runes[:near]) + stretch
			}
			if i < len(labels) {
				stretch += string(runes[len(runes)-near:])
			}
		}
		if out.WriteString(stretch); i < len(labels) {
			out.WriteString(labels[i])
		}
	}
	return out.String()
}

// finishReport adds the purged decisions that the new log has already, the elements and the text that stays.
func (w *writer) finishReport() Report {
	report := w.report
	for i, e := range w.old.entries {
		if j, paired := w.pairs[i]; paired && w.purged[e.id] && !w.reported[e.shownID()] {
			w.reported[e.shownID()] = true
			report.Purged = append(report.Purged, w.describePurged(w.old.event(i), w.new.entries[j].shownID()))
		}
	}
	for id, e := range w.elements {
		if name, spelled := w.names[id]; spelled && e.id != id {
			report.Elements = append(report.Elements, Renamed{w.hideSecrets(name.Shown().String()), e.name.Shown().String()})
		}
	}
	slices.SortFunc(report.Elements, func(a, b Renamed) int { return cmp.Compare(a.NewName, b.NewName) })
	for _, p := range w.phrases.nodes {
		if p == nil || p.public || p.uses == 0 || p.effectiveReach() > inCopies {
			continue
		}
		// What the log had before is worth a word only if it looks like a secret.
		if p.known && p.reach == unlessKnown || !p.known && (p.notable || p.reach == unlessCommon) {
			report.Stays = append(report.Stays, Stay{w.hideSecrets(p.text), w.old.entries[p.lastUse].shownID()})
		}
	}
	slices.SortStableFunc(report.Stays, func(a, b Stay) int { return cmp.Compare(len(a.Text), len(b.Text)) })
	report.Stays = slices.Compact(report.Stays)
	return report
}
