package importing

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"time"

	"precedent/app/adr"
	"precedent/model"
)

// anonymous is the author of a record that names nobody. The importer's name would give each
// teammate's import other decision ids.
const anonymous = "adr"

// statement is what one version says about its element.
type statement struct {
	record  adr.Record
	element model.Name
	values  values
	// links are in the record's order, each with the mutation that makes it.
	links []link
	// omitted holds the values that the version must leave alone, and unset the properties that it must take away.
	omitted map[model.ValueKey]bool
	unset   []string
	// retired holds the links that it must take away, each with the target that it was made to.
	retired []model.ValueKey
}

type link struct {
	key model.ValueKey
	to  model.Name
}

func (r *run) statementOf(record adr.Record, element model.Name, root model.ElementID) statement {
	s := statement{record: record, element: element, omitted: map[model.ValueKey]bool{}, values: values{
		statusKey: string(record.Status), statedStatusKey: record.StatedStatus,
		pathsKey: strings.Join(record.Paths, ","), tagsKey: strings.Join(record.Tags, ","),
	}}
	for _, l := range record.Links {
		if to := r.targets[l.To]; to != nil && to.root() != root {
			k := model.ValueKey{Key: string(l.Kind), To: to.root()}
			s.values[k], s.links = model.Linked, append(s.links, link{k, to.element})
		}
	}
	return s
}

// mergeWith compares each value three ways: the file's, the last import's and the store's. Where
// the store's differs from the last import's, the team has changed it, and it stays. The one
// exception is a status that the file has changed too.
//
//	file        last import   store      result
//	accepted    accepted      retired    retired stays
//	superseded  accepted      retired    superseded
//	(none)      accepted      accepted   the status is unset
func (s *statement) mergeWith(h *heldRecord, hasNewText bool) {
	last := h.current().stated
	all := maps.Clone(last)
	maps.Copy(all, s.values)
	delete(all, revisionKey)
	for _, k := range slices.SortedFunc(maps.Keys(all), model.ValueKey.Compare) {
		inFile, inStore := s.values[k], h.now[k]
		statusMoved := k == statusKey && inFile != "" && inFile != last[k] && (hasNewText || s.record.Status.IsClosed())
		switch {
		case inStore != last[k] && inStore != inFile && !statusMoved, inFile == "" && inStore == "" && last[k] != "":
			s.omitted[k] = true
		case inFile != "" || inStore == "":
		case k.IsLink():
			s.retire(k, h)
		default:
			s.unset = append(s.unset, k.Key)
		}
	}
}

// retire takes away a link, under each of its target's names that it was made to.
func (s *statement) retire(k model.ValueKey, h *heldRecord) {
	for _, made := range slices.SortedFunc(maps.Keys(h.Values), model.ValueKey.Compare) {
		if made.Key == k.Key && h.Roots[made.To] == k.To {
			s.retired = append(s.retired, made)
		}
	}
}

// differsFrom reports whether the statement has anything to add to a version. Tags and the wording
// of the status are part of the text, and are not worth a version by themselves.
func (s *statement) differsFrom(v *version) bool {
	for k, value := range s.values {
		if value != v.stated[k] && !s.omitted[k] && k != tagsKey && k != statedStatusKey {
			return true
		}
	}
	return len(s.retired) > 0 || s.record.Text != v.text || s.record.Title != v.title || cmp.Or(s.record.Author, anonymous) != v.author
}

// draft states the whole record, not its difference from the last import. So the decision that
// records an edit has the id that a teammate gets who imports the file for the first time.
func (s *statement) draft(from source, date time.Time) model.Draft {
	// The revision is a digest of all that the file says, including what this version omits.
	whole, _ := json.Marshal(s.draftWithout(nil)) // strings and string maps always encode
	sum := sha256.Sum256(whole)

	draft := s.draftWithout(s.omitted)
	props := draft.Mutations[0].Props
	props[model.RevisionProp] = model.Scalar(hex.EncodeToString(sum[:6]))
	for _, key := range s.unset {
		props[key] = ""
	}
	for _, k := range s.retired {
		draft.Mutations = append(draft.Mutations, model.DraftMutation{Op: model.RetireLink, From: s.element.String(), Link: k.Key, To: string(k.To)})
	}
	if draft.Refs = from.refs(); !date.IsZero() {
		draft.Date = date.Format(time.RFC3339)
	}
	return draft
}

func (s *statement) draftWithout(omitted map[model.ValueKey]bool) model.Draft {
	props := map[string]model.Scalar{}
	for k, value := range s.values {
		if !k.IsLink() && value != "" && !omitted[k] {
			props[k.Key] = model.Scalar(value)
		}
	}
	mutations := []model.DraftMutation{{Op: model.UpsertElement, Kind: s.element.Kind, Name: s.element.Name, Props: props}}
	for _, l := range s.links {
		if !omitted[l.key] {
			mutations = append(mutations, model.DraftMutation{Op: model.AddLink, From: s.element.String(), Link: l.key.Key, To: l.to.String()})
		}
	}
	return model.Draft{Title: s.record.Title, Rationale: s.record.Text, Author: cmp.Or(s.record.Author, anonymous), Mutations: mutations}
}
