package importing

import (
	"context"
	"slices"

	"precedent/app"
	"precedent/model"
	"precedent/model/codes"
)

// This file brings a decision up to date with its file where no new version is recorded. An amendment
// changes no standing, and opens no branch when two people make it at once.

// amend gives a record's decision the file's new path, and its new words if the team has ended that decision.
func (r *run) amend(ctx context.Context, it *item) error {
	if it.change != Unchanged || it.held == nil {
		return nil
	}
	v := it.version()
	isReworded := it.ended != nil && !v.hadText(it.Text)
	if v.ending == Retracted { // it cannot be amended, but an earlier version may hold
		v = it.held.current()
	}
	if v.ending == Retracted || !isReworded && !r.hasMoved(it, v) {
		return nil
	}
	from := r.sourceOf(ctx, it)
	isOlder, isNewer := r.compareCommits(ctx, v.source.edited, from.edited)
	// A checkout from before a move must not move the ref back.
	wasThere := slices.ContainsFunc(v.wordings, func(w wording) bool { return w.source.isSamePlace(from) })
	isMoved := r.hasMoved(it, v) && (isNewer || !wasThere)
	if isOlder && !r.options.Override || !isReworded && !isMoved {
		return nil
	}
	if !isMoved {
		from.repository, from.path, from.part = v.source.repository, v.source.path, v.source.part
	}
	c, change := v.refsCorrection(from), Moved
	if isReworded {
		c.Title, c.Why, change = it.Title, it.Text, Updated
	}
	_, err := r.app.Amend(ctx, string(v.decision), c, r.options.WriteOptions)
	if model.CodeOf(err) == codes.NotForAgents {
		r.remark(it, "", "its decision keeps its old text and path until a person imports it, since an agent may not amend it")
		return nil
	}
	it.change = change
	r.result.Amended++
	return err
}

// hasMoved reports whether a record has left the place that v names. A copy of the file elsewhere is no move,
// and neither is another project's file. Nor is there anything to move if someone has taken the file's ref away.
func (r *run) hasMoved(it *item, v *version) bool {
	old, now := v.source, r.home.source(it.Location)
	if old.isSamePlace(now) || old.repository != now.repository || !slices.Contains(v.refs, old.refs()[0]) {
		return false
	}
	wasLookedFor := r.home.holds(old) && (r.folder.OnlyFile == "" || old.path == now.path)
	return wasLookedFor || (r.home.inGit || r.home.holds(old)) && !r.home.hasFile(old)
}

// refsCorrection swaps the refs of the version's source for those of another. Refs that people added stay.
func (v *version) refsCorrection(to source) (c app.Correction) {
	for _, ref := range v.source.refs() {
		if slices.Contains(v.refs, ref) && !slices.Contains(to.refs(), ref) {
			c.Unrefs = append(c.Unrefs, ref.System+":"+ref.URL)
		}
	}
	for _, ref := range to.refs() {
		if !slices.Contains(v.source.refs(), ref) {
			c.Refs = append(c.Refs, ref.System+":"+ref.URL)
		}
	}
	return c
}
