package importing

import (
	"context"
	"net/url"
	"path"
	"slices"

	"precedent/app"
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

func heldADRs(ctx context.Context, a *app.App) (all []heldADR, err error) {
	elements, err := a.Inspect(ctx, adrKind)
	for _, e := range elements {
		if held := newHeldADR(e); held.exists() {
			all = append(all, held)
		}
	}
	return all, err
}

func newHeldADR(e app.ElementFacts) heldADR {
	held := heldADR{name: e.Name, names: e.IDs, root: e.Root, decisions: len(e.Events)}
	held.closed = model.Status{Value: e.Values[model.ValueKey{Key: model.StatusProp}]}.IsClosed()
	imported := map[model.ValueKey]bool{}
	for _, event := range e.Events {
		d := &event.Decision
		source := sourceOf(model.ParseRefs(d.Refs))
		for _, w := range d.FinalWrites() {
			imported[w.Key] = source.path != ""
			if w.Key.Key == model.RevisionProp && source.path != "" && w.Value == e.Values[w.Key] {
				held.decision, held.source, held.version = d.ID, source, newVersion(d, e)
			}
		}
	}
	for k := range e.Values {
		if k.IsLink() && imported[k] && adr.LinkKind(k.Key).Known() && e.Roots[k.To] != held.root {
			held.links = append(held.links, heldLink{model.ValueKey{Key: k.Key, To: e.Roots[k.To]}, k.To})
		}
		held.hasStatus = held.hasStatus || k.Key == model.StatusProp && imported[k]
	}
	slices.SortFunc(held.links, func(a, b heldLink) int { return a.Compare(b.ValueKey) })
	return held
}

func newVersion(d *model.Decision, e app.ElementFacts) adrVersion {
	v := adrVersion{title: d.Title, text: d.Rationale, author: d.Author, links: map[model.ValueKey]bool{}}
	for _, w := range d.FinalWrites() {
		if to := e.Roots[w.Key.To]; w.Key.IsLink() && w.Value != "" && to != e.Root {
			v.links[model.ValueKey{Key: w.Key.Key, To: to}] = true
		} else if w.Key.Key == model.StatusProp {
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
