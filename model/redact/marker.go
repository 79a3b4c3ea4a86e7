package redact

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"precedent/model"
)

// A marker is known by how its title and its summary start.
const (
	markerTitle   = "Purged by "
	markerSummary = "purged"
)

// IsMarker reports whether a decision is what a purge has left of one.
func IsMarker(d *model.Decision) bool {
	return strings.HasPrefix(d.Title, markerTitle) && strings.HasPrefix(d.Summary, markerSummary)
}

// marker returns what stays of a purged decision. It has none of its words, and only the mutations on
// which the standing of other decisions rests:
//
//   - the elements that it is about, so that it keeps its place among their heads;
//   - its writes to what other decisions also write, so that what it replaced or disputed still is;
//   - its writes to any property whose key stays in the log, which a teammate's unpushed decision may dispute;
//   - its renames and merges, the states that it wrote, a status that closes an element, and its marks.
func (r *Rewriter) marker(d *model.Decision) *model.Decision {
	m := r.bareMarker()
	if verbOf(d) == model.Comment {
		m.Rationale = m.Title // a comment is shown by its rationale
	}
	var kept []model.Mutation
	spellings, upserted := spellingsOf(d), map[model.ElementID]bool{}
	upsert := func(id model.ElementID) {
		if name, ok := spellings[id]; ok && !upserted[id] {
			kept = append(kept, model.Mutation{Op: model.UpsertElement, Element: id, Kind: name.Kind, Name: name.Name})
		}
		upserted[id] = true
	}
	for _, id := range subjectsOf(d) {
		upsert(id)
	}
	for _, w := range d.FinalWrites() {
		if r.values.isShared(w) || changesStanding(w) || !w.Key.IsLink() && r.key(w.Key.Key) == w.Key.Key {
			upsert(w.Element)
			if w.Key.IsLink() {
				upsert(w.Key.To)
			}
			kept = append(kept, mutationFor(w))
		}
	}
	for _, mark := range d.Mutations {
		if mark.IsMark() && mark.Key != string(model.ContentMark) && mark.Key != string(model.RepeatMark) {
			upsert(mark.Element)
			mark.Props = nil
			kept = append(kept, mark)
		}
	}
	m.Mutations = r.mutations(kept)
	m.Shapes = mapSorted(slices.DeleteFunc(slices.Clone(d.Shapes), func(id model.ElementID) bool { return !upserted[id] }), r.newElementID)
	m.Targets = mapSorted(d.Targets, r.newElementID)
	return m
}

// bareMarker returns a marker on no element. The digits in its title give it an id of its own.
func (r *Rewriter) bareMarker() *model.Decision {
	return &model.Decision{
		Title:  fmt.Sprintf("%s%s on %s (%s)", markerTitle, r.request.By, r.request.At.UTC().Format(time.DateOnly), r.labels.fresh()),
		Author: r.request.By, Summary: markerSummary,
	}
}

// subjectsOf lists the elements that a decision is about. It leaves out those to which it only links.
func subjectsOf(d *model.Decision) []model.ElementID {
	onlyLinked := map[model.ElementID]bool{}
	for w := range d.Writes() {
		onlyLinked[w.Key.To] = true
	}
	var subjects []model.ElementID
	for _, role := range d.Roles(nil) {
		if role.Authority || !onlyLinked[role.Element] {
			subjects = append(subjects, role.Element)
		}
	}
	return subjects
}

// spellingsOf returns the name under which a decision first upserts each element.
func spellingsOf(d *model.Decision) map[model.ElementID]model.Name {
	spellings := map[model.ElementID]model.Name{}
	for _, m := range slices.Backward(d.Mutations) {
		if m.Op == model.UpsertElement {
			spellings[m.Element] = model.Name{Kind: m.Kind, Name: m.Name}
		}
	}
	return spellings
}

// changesStanding reports whether a write affects decisions that never wrote that value.
func changesStanding(w model.Write) bool {
	if w.Key.IsLink() {
		return w.Key.Forwards() || w.Key.NamesPredecessor() || w.Key.NamesSuccessor()
	}
	return w.Value != "" && hasMeaning(w) || w.Key.IsState()
}

func mutationFor(w model.Write) model.Mutation {
	if !w.Key.IsLink() {
		return model.Mutation{Op: model.SetProp, Element: w.Element, Key: w.Key.Key, Value: w.Value}
	}
	m := model.Mutation{Op: model.AddLink, Element: w.Element, From: w.Element, To: w.Key.To, LinkKind: w.Key.Key}
	if w.Value == "" {
		m.Op = model.RetireLink
	}
	return m
}

// markerSummary says where in the purged decision the text was that the user named for removal, as in
// "purged 12-20". Only a store that holds the decision can tell from that what the text is.
func (r *Rewriter) markerSummary(d *model.Decision) string {
	summary, seen := markerSummary, map[*phrase]bool{}
	for p, at := range r.phrases.in(wholeText(d)) {
		if p.reach == always && !seen[p] {
			summary, seen[p] = fmt.Sprintf("%s %d-%d", summary, at.start, at.end), true
		}
	}
	return summary
}

// namedTexts is the reverse of markerSummary.
func namedTexts(purged, marker *model.Decision) (texts []string) {
	whole := wholeText(purged)
	for place := range strings.FieldsSeq(marker.Summary) {
		var at span
		if _, err := fmt.Sscanf(place, "%d-%d", &at.start, &at.end); err == nil && 0 <= at.start && at.start < at.end && at.end <= len(whole) {
			texts = append(texts, whole[at.start:at.end])
		}
	}
	return texts
}
