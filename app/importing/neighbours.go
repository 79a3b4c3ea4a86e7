package importing

import (
	"context"
	"slices"

	"precedent/app/adr"
)

// This file lets the import of one file supersede what an import of its folder would. The neighbours of
// that file are the records that the store has from the same folder. Their own edits are never imported.

// readFolder reads a folder, or a file together with its neighbours.
func readFolder(ctx context.Context, path, storeDir string, held []*heldRecord, o adr.Options) (*adr.Folder, home, error) {
	folder, err := adr.Read(ctx, path, o)
	if err != nil {
		return nil, home{}, err
	}
	place, err := homeOf(folder, storeDir)
	if err != nil || folder.OnlyFile == "" {
		return folder, place, err
	}
	for _, h := range held {
		from := h.current().source
		if file := place.location(from).File; place.holds(from) && file != folder.OnlyFile && !h.isRetracted() {
			o.Neighbours = append(o.Neighbours, file)
		}
	}
	slices.Sort(o.Neighbours)
	if o.Neighbours = slices.Compact(o.Neighbours); len(o.Neighbours) > 0 {
		folder, err = adr.Read(ctx, path, o)
	}
	return folder, place, err
}

// addNeighbours gives each neighbour what its file says. One that the named file supersedes, or did at
// the last import, becomes an item if its text is unchanged, so that its status follows.
func (r *run) addNeighbours() {
	named := r.items
	for _, record := range r.folder.Neighbours {
		it := r.targets[record.Location]
		if it == nil {
			continue
		}
		it.Record, it.isNeighbour = record, true
		isSuccessor := func(other *item) bool {
			return slices.Contains(it.Successors(), other.Location) || slices.Contains(it.held.successors(), other.root())
		}
		it.ended = it.endedVersion(false)
		if !it.hasNewText() && slices.ContainsFunc(named, isSuccessor) && it.whyUnrecordable(r.options.AllowSecret).Reason == "" {
			it.unread, r.items = false, append(r.items, it)
		}
	}
}
