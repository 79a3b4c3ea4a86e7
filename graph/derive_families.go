package graph

import (
	"maps"
	"slices"
	"sync"

	"github.com/RoaringBitmap/roaring/v2"

	"precedent/graph/storage"
	"precedent/model"
	"precedent/model/derive"
)

// deriveFamilies works out what follows from the values of each family that was decided on:
// its standings, heads and branches, its paths, and its links as their targets see them.
func (u *update) deriveFamilies() error {
	reassess, err := u.decidedRoots()
	if err != nil {
		return err
	}
	var totals sync.Mutex
	return onEachWriter(u, u.changes.inWorkOrder(maps.Keys(reassess)), func(r *Reader, out storage.Writer, key elementKey) {
		root := r.Entity(key.id())
		var paths patterns
		var links []lastWrite
		is, assessed := r.assess(root, func(k model.ValueKey, last derive.Written) {
			if k == model.PathsKey {
				paths.own = last.Value
			} else if k.IsLink() && (reassess[key] || len(root.Related()) > 1 || last.Serial >= u.firstNew) {
				links = append(links, lastWrite{k, last})
			}
		})
		family := root.Members()
		paths.own = joinPaths(paths.own, assessed.DisputedPaths)
		paths.proposed = joinPaths("", slices.Sorted(maps.Values(maps.Collect(r.proposedPaths(is, family)))))
		paths.retired = joinPaths("", slices.Sorted(maps.Keys(maps.Collect(r.findRetiredPatterns(root.ID(), paths.own)))))
		r.writeInLinks(out, family, links)
		for _, member := range family {
			was := r.storedStandings(member)
			if !r.hasPlainHeads(member) {
				is.heads = assessed.Heads[member]
			}
			out.Set(storage.Key(tableStanding).Element(member), is.encode())
			if branch := assessed.Branches[member]; branch != nil {
				out.Set(storage.Key(tableBranch).Element(member), r.encodeOutline(branch.Outline()))
			} else if len(was.heads) > 1 {
				out.Delete(storage.Key(tableBranch).Element(member))
			}
			var had patterns
			if u.firstNew > 0 {
				had = r.patternsOf(member)
			}
			writePaths(out, member, had, paths)
			totals.Lock()
			u.noteChange(was, is, reassess[key] && len(root.Related()) > 1)
			totals.Unlock()
			is, paths = &standings{}, patterns{} // only the root, which comes first, keeps these
		}
	})
}

// noteChange counts the open branches, and notes the decisions whose standing on an element has changed.
// If the family may have other members now, that goes for all: the same standing may be one on other elements.
func (u *update) noteChange(was, is *standings, regrouped bool) {
	switch wasBranched, branched := len(was.heads) > 1, len(is.heads) > 1; {
	case branched && !wasBranched:
		u.meta.Branches++
	case wasBranched && !branched:
		u.meta.Branches--
	}
	for i := range tracked {
		if regrouped {
			u.gained[i], u.lost[i] = append(u.gained[i], is.decisions[i].ToArray()...), append(u.lost[i], was.decisions[i].ToArray()...)
		} else if !is.decisions[i].IsEmpty() || !was.decisions[i].IsEmpty() {
			u.gained[i] = append(u.gained[i], roaring.AndNot(&is.decisions[i], &was.decisions[i]).ToArray()...)
			u.lost[i] = append(u.lost[i], roaring.AndNot(&was.decisions[i], &is.decisions[i]).ToArray()...)
		}
	}
}

// decidedRoots returns the root of each family whose standings may have changed. Beside each it says whether
// anything about the family may have changed, or only what the new events write.
//
// Those are the families with new decisions, all that a rename or a merge ever connected with them,
// and the targets of their SUPERSEDES links.
func (u *update) decidedRoots() (roots map[elementKey]bool, err error) {
	r := u.reader()
	roots = map[elementKey]bool{}
	for k, t := range u.changes {
		if t.decides && u.firstNew == 0 && !t.related { // no rename or merge has ever named it
			roots[k] = true
		} else if t.decides {
			for _, id := range r.Entity(k.id()).Related() {
				root := keyOf(r.Root(id))
				roots[root] = roots[root] || t.readAll || t.related
			}
		}
		r.Forget()
	}
	if u.firstNew > 0 {
		for _, root := range slices.Collect(maps.Keys(roots)) {
			for k := range r.histories(r.Family(root.id()), storage.Row{storage.LinkValue}.Sorted(model.Supersedes), nil) {
				target := keyOf(r.Root(k.To))
				if _, listed := roots[target]; !listed {
					roots[target] = false
				}
			}
			r.Forget()
		}
	}
	return roots, r.close()
}

type lastWrite struct {
	key  model.ValueKey
	last derive.Written
}

// writeInLinks writes the rows by which the target of a link finds it. links must be sorted by key. A link has
// a row for each member of the family that ever wrote it, and only the row of the last writer says that it
// exists. So if that member leaves the family, the link leaves with it.
func (r *Reader) writeInLinks(out storage.Writer, family []model.ElementID, links []lastWrite) {
	write := func(member model.ElementID, link lastWrite) {
		exists, former := link.last.Element == member && link.last.Value != "", member != family[0]
		out.Set(storage.Key(tableInLink).Element(link.key.To).Sorted(link.key.Key).Element(member), storage.Row{}.Flags(exists, former))
	}
	if len(family) == 1 || len(links) == 0 {
		for _, link := range links {
			write(family[0], link)
		}
		return
	}
	for _, member := range family {
		for k := range r.histories([]model.ElementID{member}, allLinks, nil) {
			if at, found := slices.BinarySearchFunc(links, k, func(l lastWrite, k model.ValueKey) int { return l.key.Compare(k) }); found {
				write(member, links[at])
			}
		}
	}
}

// deriveStandingSets brings the sets of the tracked standings up to date. A decision on one element
// has the standing that it has there. One on several is looked at again, on all of them.
func (u *update) deriveStandingSets() error {
	changed := roaring.BitmapOf(u.duplicated...)
	for i := range tracked {
		slices.Sort(u.lost[i])
		slices.Sort(u.gained[i])
		lost, gained := roaring.BitmapOf(u.lost[i]...), roaring.BitmapOf(u.gained[i]...)
		u.sets[i].AndNot(lost)
		u.sets[i].Or(gained)
		changed.Or(lost)
		changed.Or(gained)
	}
	changed.And(roaring.Or(u.sets[spreadEvents], u.sets[duplicatedEvents]))
	var found [len(tracked)][]uint32
	var finding sync.Mutex
	err := onEachWriter(u, changed.ToArray(), func(r *Reader, _ storage.Writer, serial uint32) {
		d, _ := r.Decision(r.briefAt(r.place(model.Serial(serial))).Decision.ID)
		standing := r.Standing(&d)
		if i := slices.Index(tracked[:], standing); i >= 0 && d.Serial == model.Serial(serial) && (standing != model.Replaced || d.IsNote()) {
			finding.Lock()
			defer finding.Unlock()
			found[i] = append(found[i], serial)
		}
	})
	for i := range tracked {
		u.sets[i].AndNot(changed)
		u.sets[i].AddMany(found[i])
	}
	return err
}
