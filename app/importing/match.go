package importing

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"precedent/app"
	"precedent/app/adr"
	"precedent/model"
	"precedent/model/codes"
)

// This file tells which held record each file is. A file may have been edited, moved or renumbered
// since its last import, or come from a checkout that is older than that import. Another folder's
// record of the same name is a different record.

// match makes an item of each record, with its element, and remarks on the held records that have gone.
func (r *run) match(held []*heldRecord) {
	for _, record := range r.folder.Records {
		r.items = append(r.items, &item{Record: record})
	}
	m := matcher{run: r, claimed: map[*heldRecord]bool{}}
	own := r.ownRecords(held)
	// In a log, rows get other numbers when one is put in between, so the title comes before the part.
	m.pair(own, func(v wording) string { return v.source.path + "\n" + v.title })
	m.pair(own, func(v wording) string { return v.source.path + "\n" + v.source.part })
	m.pairByName(own)
	// A file that was moved to another subfolder, renumbered or renamed is still the same record.
	m.pair(own, func(v wording) string { return v.source.fileName() })
	m.pair(own, func(v wording) string { return v.title })
	m.pair(own, numberAndDate)
	// So is a file of a folder that has moved, or of another copy of the project.
	elsewhere := slices.DeleteFunc(slices.Clone(held), func(h *heldRecord) bool { return r.home.inGit && r.stillThere(h) })
	m.pair(elsewhere, func(v wording) string { return v.source.fileName() + "\n" + v.text })
	moved := slices.DeleteFunc(elsewhere, func(h *heldRecord) bool {
		return r.stillThere(h) || r.home.repository == "" || h.current().source.repository != r.home.repository
	})
	m.pair(moved, func(v wording) string { return v.source.fileName() + "\n" + v.title })

	nameNewRecords(r.items, held)
	for _, h := range own {
		from := h.current().source
		at := r.home.location(from)
		wasLookedFor := r.home.holds(from) && (r.folder.OnlyFile == "" || r.folder.OnlyFile == at.File)
		if wasLookedFor && !m.claimed[h] && h.stands() {
			r.remark(&item{Record: adr.Record{Location: at}, element: h.Name}, codes.MissingRecord,
				"it was imported before and is no longer here: %s stands until it is retired", h.Name)
		}
	}
}

// stillThere reports whether this checkout has the file that a record was last imported from.
func (r *run) stillThere(h *heldRecord) bool {
	from := h.current().source
	return from.repository == r.home.repository && r.home.hasFile(from)
}

// ownRecords picks the held records that came from this folder: from the same place, or from one
// that this folder has taken over from, as after a move. Most of that one's files are then here, not there.
func (r *run) ownRecords(held []*heldRecord) (own []*heldRecord) {
	here := map[string]bool{}
	for _, record := range r.folder.Records {
		here[model.Norm(r.home.source(record.Location).fileName())] = true
	}
	folderOf := func(s source) [2]string { return [2]string{s.repository, path.Dir(s.path)} }
	balance := map[[2]string]int{}
	for _, h := range held {
		if from := h.current().source; here[model.Norm(from.fileName())] && (r.home.holdsPath(from) || !r.home.hasFile(from)) {
			balance[folderOf(from)]++
		} else {
			balance[folderOf(from)]--
		}
	}
	for _, h := range held {
		from := h.current().source
		wasHere := slices.ContainsFunc(h.versions, func(v version) bool { return r.home.holds(v.source) })
		// Where one file is named, the records of the files beside it are not candidates.
		isBeside := r.folder.OnlyFile != "" && r.home.location(from).File != r.folder.OnlyFile && r.stillThere(h)
		if !isBeside && (wasHere || balance[folderOf(from)] > 0) {
			own = append(own, h)
		}
	}
	return own
}

type matcher struct {
	*run
	claimed map[*heldRecord]bool
}

// pair matches the items and the candidates that are still free and have the same key. Any wording
// of a candidate counts, and its current one comes first. An empty key matches nothing.
func (m matcher) pair(candidates []*heldRecord, key func(wording) string) {
	free := map[string][]*heldRecord{}
	for _, isCurrent := range []bool{true, false} {
		for _, h := range candidates {
			for i, v := range h.versions {
				for j, w := range v.wordings {
					if !m.claimed[h] && (i == h.currentAt && j == len(v.wordings)-1) == isCurrent {
						k := model.Norm(key(w))
						free[k] = append(free[k], h)
					}
				}
			}
		}
	}
	delete(free, "")
	for _, it := range m.items {
		if it.held == nil {
			m.claim(it, free[model.Norm(key(wording{title: it.Title, text: it.Text, date: it.Date, source: m.home.source(it.Location)}))])
		}
	}
}

// pairByName matches an item to the candidate whose element has or had the name that the item would get.
func (m matcher) pairByName(candidates []*heldRecord) {
	named := map[model.ElementID][]*heldRecord{}
	for _, h := range candidates {
		for _, id := range h.IDs {
			named[id] = append(named[id], h)
		}
	}
	for _, it := range m.items {
		if it.held == nil {
			m.claim(it, named[model.NewElementID(app.RecordKind, it.Name)])
		}
	}
}

// claim gives an item the first of the candidates that is still free.
func (m matcher) claim(it *item, candidates []*heldRecord) {
	if i := slices.IndexFunc(candidates, func(h *heldRecord) bool { return !m.claimed[h] }); i >= 0 {
		it.held, it.element, m.claimed[candidates[i]] = candidates[i], candidates[i].Name, true
	}
}

// numberAndDate is the key of a record whose file name and title have both changed.
func numberAndDate(v wording) string {
	number, ok := adr.NumberOf(v.source.path)
	if !ok || v.source.part != "" || v.date.IsZero() {
		return ""
	}
	return fmt.Sprint(number, " ", v.date.Format(time.DateOnly))
}

// nameNewRecords names an element after its file, with a number added if another folder's record has that name.
func nameNewRecords(items []*item, held []*heldRecord) {
	taken := map[model.ElementID]bool{}
	for _, h := range held {
		for _, id := range h.IDs {
			taken[id] = true
		}
	}
	for _, it := range items {
		if it.held != nil {
			continue
		}
		it.element = model.Name{Kind: app.RecordKind, Name: strings.TrimSpace(it.Name)}
		for n := 2; taken[it.element.ID()]; n++ {
			it.element.Name = fmt.Sprintf("%s (%d)", it.Name, n)
		}
		taken[it.element.ID()] = true
	}
}
