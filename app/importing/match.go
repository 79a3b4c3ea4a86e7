package importing

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strings"

	"precedent/app"
	"precedent/app/adr"
	"precedent/internal/files"
	"precedent/model"
)

// A record's element is named after its file alone, so that teammates agree on it wherever
// their checkouts are. Where the file came from is kept in refs, which are no part of a decision's
// id. This file uses them to tell an edited or moved record from another folder's of the same name.

const (
	fileRef       = "file"
	repositoryRef = "repo"
)

// adrHome is the folder that is being imported.
type adrHome struct {
	adrSource
	top string // what its path is relative to
}

// adrHomeOf places dir in its git checkout, or else beside the store, or else in its parent.
func adrHomeOf(a *app.App, dir string, checkout *adr.Checkout) (adrHome, error) {
	if checkout != nil {
		return adrHome{adrSource{checkout.Repository, checkout.Folder}, checkout.Top}, nil
	}
	dir, err := filepath.Abs(dir)
	if err != nil {
		return adrHome{}, err
	}
	dir, top := files.RealPath(dir), files.RealPath(filepath.Dir(a.Dir()))
	within, err := filepath.Rel(top, dir)
	if err != nil || !filepath.IsLocal(within) {
		top, within = filepath.Dir(dir), filepath.Base(dir)
	}
	return adrHome{adrSource{path: filepath.ToSlash(within)}, top}, nil
}

// has reports whether a file is still where it was imported from.
func (h adrHome) has(s adrSource) bool {
	_, err := os.Stat(filepath.Join(h.top, filepath.FromSlash(s.path)))
	return err == nil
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
		_, samePath := h.file(adrSource{h.repository, old.source.path})
		if here[model.Norm(path.Base(old.source.path))] && (samePath || !h.has(old.source)) {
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
			if old := free[model.Norm(ofRecord(item))]; old != nil && !claimed[old] && !item.held.exists() {
				item.held, item.element, claimed[old] = *old, old.name, true
			}
		}
	}
	pair(func(old *heldADR) string { return old.source.path }, func(item *adrItem) string { return path.Join(h.path, item.File) })
	pair(func(old *heldADR) string { return old.name.Name }, func(item *adrItem) string { return item.Name })
	// A file that was moved to another subfolder or renumbered is still the same record.
	pair(func(old *heldADR) string { return path.Base(old.source.path) }, func(item *adrItem) string { return path.Base(item.File) })
	pair(func(old *heldADR) string { return old.version.title }, func(item *adrItem) string { return item.Title })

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
		for _, name := range old.names {
			taken[name] = true
		}
	}
	for _, item := range items {
		if item.held.exists() {
			continue
		}
		item.element = model.Name{Kind: adrKind, Name: strings.TrimSpace(item.Name)}
		for n := 2; taken[item.element.ID()]; n++ {
			item.element.Name = fmt.Sprintf("%s (%d)", item.Name, n)
		}
		taken[item.element.ID()] = true
	}
}
