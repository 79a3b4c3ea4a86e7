package importing

import (
	"context"
	"maps"
	"slices"
	"strings"

	"precedent/app/adr"
	"precedent/app/adr/words"
	"precedent/model"
	"precedent/model/codes"
)

// This file keeps an import from an old or incomplete checkout from undoing later ones.

// markOutdated finds the records whose files are older than the version in the store.
func (r *run) markOutdated(ctx context.Context) {
	for _, it := range r.items {
		if it.held == nil || !it.hasNewText() || it.ended != nil && it.ended.hadText(it.Text) {
			continue
		}
		if why := r.whyOutdated(ctx, it); why != "" {
			it.change, it.unread = Outdated, true
			r.remark(it, codes.OutdatedRecord, "the store has moved past this version, so nothing changes: %s", why)
		}
	}
}

// whyOutdated returns the evidence that a file is older than the store's version, or "". Git
// decides where it can. Otherwise a file is older if its text was imported before, or if it takes
// the status back and has nothing new to say.
func (r *run) whyOutdated(ctx context.Context, it *item) string {
	current := it.version()
	switch isOlder, isNewer := r.compareCommits(ctx, current.source.edited, r.folder.LastCommit(ctx, it.Location)); {
	case isNewer:
		return ""
	case isOlder:
		return "it was imported from the later commit " + current.source.edited.Hash + ", which this checkout lacks"
	}
	goesBack := stage(it.Status) < stage(words.Status(current.stated[statusKey]))
	switch {
	case slices.ContainsFunc(it.held.versions, func(v version) bool { return v.text == it.Text }):
		return "this text was imported before, and then replaced"
	case goesBack && it.Status != "" && !addsWords(it.Text, current.text):
		return "it differs from the imported text only by an earlier status"
	case goesBack && slices.ContainsFunc(it.held.successors(), func(root model.ElementID) bool { return r.missing[root] }):
		return "it was superseded by a record that this checkout lacks"
	}
	return ""
}

// compareCommits reports whether git shows a file's last commit to be older or newer than the one that was imported. It may show neither.
func (r *run) compareCommits(ctx context.Context, imported, last adr.Commit) (isOlder, isNewer bool) {
	if imported.Hash == "" || last.Hash == "" || strings.HasPrefix(last.Hash, imported.Hash) {
		return false, false
	}
	hasImported := r.folder.Checkout.Contains(ctx, imported.Hash)
	return !hasImported && !last.Time.After(imported.Time), hasImported && !last.Time.Before(imported.Time)
}

// stage orders the statuses as a record passes through them.
func stage(s words.Status) int {
	switch {
	case s == words.Proposed:
		return 0
	case s.IsClosed():
		return 2
	}
	return 1
}

// addsWords reports whether text has a word that other lacks, apart from a status.
func addsWords(text, other string) bool {
	known := map[string]bool{}
	for word := range strings.FieldsSeq(words.Fold(other)) {
		known[word] = true
	}
	return slices.ContainsFunc(strings.Fields(words.Fold(text)), func(word string) bool { return !known[word] && words.StatusOf(word) == "" })
}

// findTargets lists the records that a link can lead to. Those are the items, and the held records
// that this import has not read.
func (r *run) findTargets(held []*heldRecord) {
	r.targets, r.missing = map[adr.Location]*item{}, map[model.ElementID]bool{}
	read, filesRead := map[*heldRecord]bool{}, map[string]bool{}
	for _, it := range r.items {
		r.targets[it.Location], read[it.held], filesRead[it.File] = it, true, true
	}
	for _, h := range held {
		at := r.home.location(h.current().source)
		if read[h] || r.targets[at] != nil || h.isRetracted() {
			continue
		}
		r.targets[at] = &item{Record: adr.Record{Location: at}, element: h.Name, held: h, unread: true}
		r.missing[h.Root] = filesRead[at.File] || !r.stillThere(h)
	}
}

// keepLinks gives each record back its links to the records that this import has not read, since
// it may be those that state them. Otherwise a record would come back into force whenever its
// successor was left out.
func (r *run) keepLinks() {
	byRoot := map[model.ElementID]*item{}
	for _, at := range slices.SortedFunc(maps.Keys(r.targets), func(a, b adr.Location) int { return strings.Compare(a.String(), b.String()) }) {
		if target := r.targets[at]; byRoot[target.root()] == nil || !target.unread {
			byRoot[target.root()] = target
		}
	}
	for _, it := range r.items {
		if it.isNew() {
			continue
		}
		// An outdated file says nothing, neither about itself nor about the records that it supersedes.
		isOutdated := func(at adr.Location) bool { return r.targets[at] != nil && r.targets[at].change == Outdated }
		asHeld := it.unread || !it.hasNewText() && slices.ContainsFunc(it.Successors(), isOutdated)
		if asHeld {
			it.Status, it.Links = words.Status(it.held.current().stated[statusKey]), nil
		}
		for k, value := range it.held.current().stated {
			if target := byRoot[k.To]; value != "" && target != nil && (asHeld || r.keepsLink(it, k, target)) {
				it.Keep(adr.Link{Kind: words.LinkKind(k.Key), To: target.Location})
			}
		}
	}
}

// keepsLink reports whether a link that this reading lacks must stay. A link to a missing record
// goes only with an edit to the text, and only if that record does not itself claim to supersede.
func (r *run) keepsLink(it *item, k model.ValueKey, target *item) bool {
	if !target.unread {
		return false
	}
	if target.isNeighbour { // its file was read, but an edit there takes nothing back yet
		return k.Key == string(words.SupersededBy) && target.hasNewText() && target.held.supersedes(it.root())
	}
	claimsIt := target.held.now[model.ValueKey{Key: string(words.Supersedes), To: it.root()}] != ""
	return !r.missing[k.To] || !it.hasNewText() || k.Key == string(words.SupersededBy) && claimsIt
}
