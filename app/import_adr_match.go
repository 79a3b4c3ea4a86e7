package app

import (
	"fmt"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"strings"

	"precedent/app/adr"
	"precedent/model"
)

// A record's element is named after its file alone, so that teammates agree on it wherever
// their checkouts are. Where the file came from is kept in refs, which are no part of a decision's
// id. This file uses them to tell an edited or moved record from another folder's of the same name.

const (
	fileRef       = "file"
	repositoryRef = "repo"
)

// heldADR is what the store holds of an imported record.
type heldADR struct {
	name      model.Name
	revision  string
	decision  model.DecisionID
	title     string
	source    adrSource
	hasStatus bool
	closed    bool
	links     []model.ValueKey // those that an import made
	decisions int
}

// adrSource is a file or a folder in a repository, which may have no name.
type adrSource struct{ repository, path string }

func (s adrSource) folder() adrSource { return adrSource{s.repository, path.Dir(s.path)} }

func (a *App) heldADRs() ([]heldADR, error) {
	return read(a, current, func(r *reading) (all []heldADR, err error) {
		for l := range r.List(adrKind) {
			if l.Former {
				continue
			}
			family := r.Family(l.Element())
			if held := newHeldADR(r.element(family, 0), r.history(family, Page{})); held.revision != "" {
				all = append(all, held)
			}
			r.Forget()
		}
		return all, nil
	})
}

func newHeldADR(e Element, history History) heldADR {
	held := heldADR{name: model.Name{Kind: e.Kind, Name: e.Name}, decisions: history.Total}
	sources := map[model.DecisionID]adrSource{}
	for _, d := range history.Decisions {
		sources[d.ID] = sourceOf(d.Refs)
	}
	for _, v := range e.Values {
		switch {
		case v.IsLink():
			if adr.LinkKind(v.Key).Known() && sources[v.SetBy.ID].path != "" {
				held.links = append(held.links, v.ValueKey)
			}
		case v.Key == model.StatusProp:
			held.hasStatus, held.closed = true, model.Status{Value: v.Value}.IsClosed()
		case v.Key == model.RevisionProp:
			held.revision, held.decision, held.title, held.source = v.Value, v.SetBy.ID, v.SetBy.Title, sources[v.SetBy.ID]
		}
	}
	return held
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

// adrHome is the folder that is being imported.
type adrHome struct {
	adrSource
	top string // what its path is relative to
}

// adrHomeOf places dir in its git checkout, or else beside the store, or else in its parent.
func (a *App) adrHomeOf(dir string, checkout *adr.Checkout) (adrHome, error) {
	if checkout != nil {
		return adrHome{adrSource{checkout.Repository, checkout.Folder}, checkout.Top}, nil
	}
	dir, err := filepath.Abs(dir)
	if err != nil {
		return adrHome{}, err
	}
	top := filepath.Dir(a.Dir())
	within, err := filepath.Rel(top, dir)
	if err != nil || !filepath.IsLocal(within) {
		top, within = filepath.Dir(dir), filepath.Base(dir)
	}
	return adrHome{adrSource{path: filepath.ToSlash(within)}, top}, nil
}

func (h adrHome) refs(file string) []model.Ref {
	escape := strings.NewReplacer("%", "%25", " ", "%20").Replace
	refs := []model.Ref{{System: fileRef, URL: escape(path.Join(h.path, file))}}
	if h.repository != "" {
		refs = append(refs, model.Ref{System: repositoryRef, URL: escape(h.repository)})
	}
	return refs
}

// file is where a source lies within the folder, if it does.
func (h adrHome) file(s adrSource) (string, bool) {
	if s.repository != h.repository || h.path == "." {
		return s.path, s.repository == h.repository
	}
	return strings.CutPrefix(s.path, h.path+"/")
}

// own picks the held records that came from this folder: from the same place, or from one that
// this folder has taken over from, as after a move. Most of that one's files are then here, not there.
func (h adrHome) own(records []adr.Record, held []heldADR) (own []*heldADR) {
	here := map[string]bool{}
	for _, r := range records {
		here[model.Norm(path.Base(r.File))] = true
	}
	balance := map[adrSource]int{}
	for _, old := range held {
		_, err := os.Stat(filepath.Join(h.top, filepath.FromSlash(old.source.path)))
		_, samePath := h.file(adrSource{h.repository, old.source.path})
		if here[model.Norm(path.Base(old.source.path))] && (err != nil || samePath) {
			balance[old.source.folder()]++
		} else {
			balance[old.source.folder()]--
		}
	}
	for i, old := range held {
		if _, within := h.file(old.source); within || balance[old.source.folder()] > 0 {
			own = append(own, &held[i])
		}
	}
	return own
}

// match gives each record its element, and remarks on the records whose files have gone.
func (h adrHome) match(records []adr.Record, held []heldADR) (items []*adrItem, gone []ADRRemark) {
	for _, r := range records {
		items = append(items, &adrItem{Record: r})
	}
	own := h.own(records, held)
	claimed := map[*heldADR]bool{}
	pair := func(ofHeld func(*heldADR) string, ofRecord func(*adrItem) string) {
		free := map[string]*heldADR{}
		for _, old := range own {
			if !claimed[old] {
				free[model.Norm(ofHeld(old))] = old
			}
		}
		for _, item := range items {
			if old := free[model.Norm(ofRecord(item))]; old != nil && !claimed[old] && item.held.revision == "" {
				item.held, item.element, claimed[old] = *old, old.name, true
			}
		}
	}
	pair(func(old *heldADR) string { return old.source.path }, func(item *adrItem) string { return path.Join(h.path, item.File) })
	pair(func(old *heldADR) string { return old.name.Name }, func(item *adrItem) string { return item.Name })
	// A file that was moved to another subfolder or renumbered is still the same record.
	pair(func(old *heldADR) string { return path.Base(old.source.path) }, func(item *adrItem) string { return path.Base(item.File) })
	pair(func(old *heldADR) string { return old.title }, func(item *adrItem) string { return item.Title })

	nameNewADRs(items, held)
	for _, old := range own {
		if file, within := h.file(old.source); within && !claimed[old] && !old.closed {
			gone = append(gone, ADRRemark{File: file, Reason: fmt.Sprintf(
				"it was imported before and is no longer here: %s stands until it is retired with `precedent retire`", old.name)})
		}
	}
	return items, gone
}

// nameNewADRs names an element after its file, with a number added if another folder's record has that name.
func nameNewADRs(items []*adrItem, held []heldADR) {
	taken := map[model.ElementID]bool{}
	for _, old := range held {
		taken[old.name.ID()] = true
	}
	for _, item := range items {
		if item.held.revision != "" {
			continue
		}
		item.element = model.Name{Kind: adrKind, Name: strings.TrimSpace(item.Name)}
		for n := 2; taken[item.element.ID()]; n++ {
			item.element.Name = fmt.Sprintf("%s (%d)", item.Name, n)
		}
		taken[item.element.ID()] = true
	}
}
