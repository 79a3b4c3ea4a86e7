package importing

import (
	"maps"
	"slices"
	"time"

	"precedent/app"
	"precedent/app/adr/words"
	"precedent/model"
)

// The properties that an import sets, besides text_revision.
var (
	statusKey       = model.ValueKey{Key: model.StatusProp}
	statedStatusKey = model.ValueKey{Key: "stated_status"}
	pathsKey        = model.ValueKey{Key: model.PathsProp}
	tagsKey         = model.ValueKey{Key: "tags"}
	revisionKey     = model.ValueKey{Key: model.RevisionProp}
)

// values maps properties and links to their values. A link leads to the element that its target
// now is, so that a rename changes nothing. What is not set is "" or absent.
type values map[model.ValueKey]string

// heldRecord is what the store holds of a record that was imported before.
type heldRecord struct {
	app.ElementFacts
	// versions lists its imports, oldest first. currentAt is the one that holds: the last, unless
	// a resolution, a revert or a retraction went back to an earlier one. If all were retracted, it is the last.
	versions  []version
	currentAt int
	// now holds its values, whoever set them.
	now values
}

// version is one import of a record.
type version struct {
	// wording has the title and the text as they were imported, and the source as it was last amended.
	wording
	decision model.DecisionID
	author   string
	// stated holds what this import and those before it have left each value at.
	stated values
	// wordings holds its wording as it was imported, and then after each amendment. refs are those that it has now.
	wordings []wording
	refs     []model.Ref
	// ending is empty unless the team has ended it. A later import that replaces it does not count.
	ending Ending
}

// wording is what a file is recognised by.
type wording struct {
	title, text string
	date        time.Time
	source      source
}

func (h *heldRecord) current() *version { return &h.versions[h.currentAt] }

// isMerged reports whether the record was merged into another element.
func (h *heldRecord) isMerged() bool { return h.Root != h.Name.ID() }

// isRetracted reports whether all its imports were retracted.
func (h *heldRecord) isRetracted() bool { return h.current().ending == Retracted }

// stands reports whether the record is in force or proposed.
func (h *heldRecord) stands() bool {
	return h.current().ending == "" && model.StatusStanding(h.now[statusKey]).IsLive()
}

// successors lists the elements that imports have named as superseding the record.
func (h *heldRecord) successors() (roots []model.ElementID) {
	for k, value := range h.current().stated {
		if k.Key == string(words.SupersededBy) && value != "" {
			roots = append(roots, k.To)
		}
	}
	return roots
}

// lastStatusChange is the date of the latest version that changed the status, or zero.
func (h *heldRecord) lastStatusChange() time.Time {
	later := h.current()
	for i := h.currentAt - 1; i >= 0; i-- {
		switch v := &h.versions[i]; {
		case v.ending == Retracted:
		case v.stated[statusKey] != later.stated[statusKey]:
			return later.date
		default:
			later = v
		}
	}
	return time.Time{}
}

// heldRecords picks the elements that have been imported.
func heldRecords(elements []app.ElementFacts) (all []*heldRecord) {
	for _, e := range elements {
		if h := newHeldRecord(e); len(h.versions) > 0 {
			all = append(all, h)
		}
	}
	return all
}

func setsRevision(d *model.Decision) bool {
	return slices.ContainsFunc(d.FinalWrites(), func(w model.Write) bool { return w.Key == revisionKey })
}

func newHeldRecord(e app.ElementFacts) *heldRecord {
	h := &heldRecord{ElementFacts: e, now: values{}}
	for k, value := range e.Values {
		h.now.set(k, value, e)
	}
	stated := values{}
	for _, facts := range e.Decisions {
		d := &facts.Event.Decision
		// A rename or a resolution may repeat text_revision, but only an import names a file too.
		if parseSource(model.ParseRefs(d.Refs)).path == "" || !setsRevision(d) {
			continue
		}
		v := newVersion(facts, maps.Clone(stated))
		for _, w := range d.FinalWrites() {
			v.stated.set(w.Key, w.Value, e)
		}
		if !facts.Retracted {
			stated = v.stated
		}
		h.versions = append(h.versions, v)
	}
	h.findCurrent()
	h.findUndone()
	return h
}

func newVersion(facts app.DecisionFacts, stated values) version {
	d := facts.Event.Decision
	v := version{decision: d.ID, author: d.Author, stated: stated}
	v.wording = wording{d.Title, d.Rationale, facts.Event.Date(), parseSource(model.ParseRefs(d.Refs))}
	v.wordings = []wording{v.wording}
	for _, a := range facts.Amendments {
		a.Apply(&d)
		v.source = v.source.amended(a)
		v.wordings = append(v.wordings, wording{d.Title, d.Rationale, v.date, v.source})
	}
	v.refs = model.ParseRefs(d.Refs)
	if facts.Retracted {
		v.ending = Retracted
	} else if facts.ReplacedOutright {
		v.ending = Replaced
	}
	return v
}

// findCurrent picks the last version that has the element's text_revision, or else the last that was not retracted.
func (h *heldRecord) findCurrent() {
	h.currentAt = len(h.versions) - 1
	for _, needsRevision := range []bool{false, true} {
		for i, v := range h.versions {
			if v.ending != Retracted && (!needsRevision || v.stated[revisionKey] == h.now[revisionKey]) {
				h.currentAt = i
			}
		}
	}
}

// findUndone marks the versions that a revert or a resolution has undone, and that still are so.
func (h *heldRecord) findUndone() {
	for i := range h.versions {
		v := &h.versions[i]
		revertsIt := func(d app.DecisionFacts) bool {
			return !d.Retracted && slices.Contains(model.ParseRefs(d.Event.Decision.Refs), model.Reverts(v.decision)[0])
		}
		// With no text_revision left, the whole record was reverted, even if the revert named another version.
		isReverted := h.now[revisionKey] == "" || slices.ContainsFunc(h.Decisions, revertsIt)
		if v.ending != Retracted && v.stated[revisionKey] != h.now[revisionKey] && isReverted {
			v.ending = Reverted
		} else if v.ending == "" && i > h.currentAt {
			v.ending = Replaced // it was on the side of a branch that lost
		}
	}
}

// set sets a value of element e. It leaves out a link that a merge has turned into one to e itself.
func (v values) set(k model.ValueKey, value string, e app.ElementFacts) {
	if k.IsLink() {
		k.To = e.Roots[k.To]
	}
	if k.To != e.Root {
		v[k] = value
	}
}
