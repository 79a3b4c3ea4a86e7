package importing

import (
	"slices"

	"precedent/app/adr"
	"precedent/model"
)

// This file keeps a record from being superseded by a file that the store does not follow.

// dropVoidClaims leaves a record open if only a void claim supersedes it. If the record's own file
// closes it, it stays closed.
func (r *run) dropVoidClaims() {
	for _, it := range r.items {
		for _, at := range it.Successors() {
			if !r.isVoidClaim(at, it) || it.IgnoreClaim(at) {
				continue
			}
			if successor := r.targets[at]; successor != nil && successor.held.isRetracted() && it.ended == nil {
				r.remark(it, "", "its successor %s was retracted, but its own file says that it is %s: edit the file to bring it back", at, it.Status)
			}
		}
	}
}

// isVoidClaim reports whether the file at a location may not supersede old. That is so if the team has taken
// that version back, or if it is a neighbour's edit, unless the store's version supersedes old too.
func (r *run) isVoidClaim(at adr.Location, old *item) bool {
	successor := r.targets[at]
	if successor == nil {
		return slices.ContainsFunc(r.folder.Neighbours, func(n adr.Record) bool { return n.Location == at })
	}
	isTakenBack := successor.ended != nil && successor.ended.ending != Replaced
	isLeftOut := successor.isNeighbour && successor.hasNewText()
	return (isTakenBack || isLeftOut) && !successor.held.supersedes(old.root())
}

// supersedes reports whether the store has the record's link to old, with a status that gives the link effect.
func (h *heldRecord) supersedes(old model.ElementID) bool {
	return h.CanSupersede && h.now[model.ValueKey{Key: model.Supersedes, To: old}] != ""
}
