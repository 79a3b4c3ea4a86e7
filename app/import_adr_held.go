package app

import (
	"context"
	"net/url"
	"path"
	"slices"

	"precedent/app/adr"
	"precedent/model"
)

// heldADR is what the store holds of an imported record.
type heldADR struct {
	// name is its element's name now, and names are all that it has had.
	name  model.Name
	names []model.ElementID
	// root is its element, or the one that it was merged into.
	root model.ElementID

	// The last import.
	decision model.DecisionID
	source   adrSource
	version  adrVersion

	// What imports have set that still holds.
	hasStatus bool
	links     []heldLink

	closed    bool
	decisions int
}

// heldLink leads to a root, and was made to one of that root's names.
type heldLink struct {
	model.ValueKey
	madeTo model.ElementID
}

func (h heldADR) exists() bool { return h.decision != "" }
func (h heldADR) merged() bool { return h.exists() && h.root != h.name.ID() }

// adrVersion is what an import says of a record, in terms that a rename does not change.
type adrVersion struct {
	title, text, author, status string
	links                       map[model.ValueKey]bool
}

// adrSource is a file or a folder in a repository, which may have no name.
type adrSource struct{ repository, path string }

func (s adrSource) folder() adrSource { return adrSource{s.repository, path.Dir(s.path)} }

func (a *App) heldADRs(ctx context.Context) ([]heldADR, error) {
	return read(ctx, a, current, func(r *reading) (all []heldADR, err error) {
		seen := map[model.ElementID]bool{}
		for l := range r.List(adrKind) {
			if id := r.renamed(l.Element()); !seen[id] {
				seen[id] = true
				if held := r.heldADR(id); held.exists() {
					all = append(all, held)
				}
			}
			r.Forget()
		}
		return all, nil
	})
}

// renamed follows an element's renames, and stops at a merge: records that were merged are still two files.
func (r *reading) renamed(id model.ElementID) model.ElementID {
	for root := r.Root(id); id != root; id = r.Element(id).Forward {
		if r.Last([]model.ElementID{id}, model.ValueKey{Key: model.MergedInto, To: r.Element(id).Forward}).Value != "" {
			break
		}
	}
	return id
}

func (r *reading) heldADR(id model.ElementID) heldADR {
	family, ref := r.Family(id), r.ref(id)
	held := heldADR{name: model.Name{Kind: ref.Kind, Name: ref.Name}, root: family[0], decisions: r.countDecisions(family)}
	held.names = slices.DeleteFunc(family, func(member model.ElementID) bool { return r.renamed(member) != id })
	for k, reason := range r.Reasons(held.names) {
		d := &r.Event(reason.Serial).Decision
		source := sourceOf(model.ParseRefs(d.Refs))
		switch {
		case k.IsLink():
			if adr.LinkKind(k.Key).Known() && source.path != "" && r.Root(k.To) != held.root {
				held.links = append(held.links, heldLink{r.toRoot(k), k.To})
			}
		case k.Key == model.StatusProp:
			held.hasStatus, held.closed = source.path != "", model.Status{Value: reason.Value}.IsClosed()
		case k.Key == model.RevisionProp:
			held.decision, held.source, held.version = d.ID, source, r.adrVersion(d, held.root)
		}
	}
	return held
}

func (r *reading) toRoot(k model.ValueKey) model.ValueKey {
	if k.IsLink() {
		k.To = r.Root(k.To)
	}
	return k
}

func (r *reading) adrVersion(d *model.Decision, root model.ElementID) adrVersion {
	v := adrVersion{title: d.Title, text: d.Rationale, author: d.Author, links: map[model.ValueKey]bool{}}
	for _, w := range d.FinalWrites() {
		if k := r.toRoot(w.Key); k.IsLink() && w.Value != "" && k.To != root {
			v.links[k] = true
		} else if k.Key == model.StatusProp {
			v.status = w.Value
		}
	}
	return v
}

func sourceOf(refs []model.Ref) (s adrSource) {
	for _, ref := range refs {
		switch value, _ := url.PathUnescape(ref.URL); ref.System {
		case fileRef:
			s.path = value
		case repositoryRef:
			s.repository = value
		}
	}
	return s
}
