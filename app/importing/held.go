package importing

import (
	"context"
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
	// a resolution or a revert went back to an earlier one.
	versions  []version
	currentAt int
	// now holds its values, whoever set them.
	now values
}

// version is one import of a record.
type version struct {
	decision            model.DecisionID
	title, text, author string
	date                time.Time
	source              source
	// stated holds what this import and those before it have left each value at.
	stated values
}

func (h *heldRecord) current() *version { return &h.versions[h.currentAt] }

// isMerged reports whether the record was merged into another element.
func (h *heldRecord) isMerged() bool { return h.Root != h.Name.ID() }

func (h *heldRecord) isClosed() bool { return !model.StatusStanding(h.now[statusKey]).IsLive() }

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
	for i := h.currentAt; i > 0; i-- {
		if h.versions[i].stated[statusKey] != h.versions[i-1].stated[statusKey] {
			return h.versions[i].date
		}
	}
	return time.Time{}
}

func readHeld(ctx context.Context, a *app.App) (all []*heldRecord, err error) {
	elements, err := a.Inspect(ctx, app.RecordKind)
	for _, e := range elements {
		if h := newHeldRecord(e); len(h.versions) > 0 {
			all = append(all, h)
		}
	}
	return all, err
}

func newHeldRecord(e app.ElementFacts) *heldRecord {
	h := &heldRecord{ElementFacts: e, now: values{}}
	for k, value := range e.Values {
		h.now.set(k, value, e)
	}
	stated := values{}
	for _, event := range e.Events {
		d := &event.Decision
		writes := d.FinalWrites()
		from := parseSource(model.ParseRefs(d.Refs))
		// A rename or a resolution may repeat text_revision, but only an import names a file too.
		if from.path == "" || !slices.ContainsFunc(writes, func(w model.Write) bool { return w.Key == revisionKey }) {
			continue
		}
		stated = maps.Clone(stated)
		for _, w := range writes {
			stated.set(w.Key, w.Value, e)
		}
		h.versions = append(h.versions, version{d.ID, d.Title, d.Rationale, d.Author, event.Date(), from, stated})
	}
	h.currentAt = len(h.versions) - 1
	for i, v := range h.versions {
		if v.stated[revisionKey] == h.now[revisionKey] {
			h.currentAt = i
		}
	}
	return h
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
