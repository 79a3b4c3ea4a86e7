package importing

import (
	"cmp"
	"context"
	"slices"
	"time"

	"precedent/app"
	"precedent/internal/git"
	"precedent/log"
	"precedent/model"
	"precedent/model/codes"
	"precedent/model/redact"
	"precedent/remote/notice"
)

// This file keeps an import from bringing back text that a purge has removed. The log keeps nothing by which
// to know that text. It only shows which records lost some: a marker has the date of the import that it
// stands for and sets text_revision, a purged amendment is empty, and a label stands where text was.

// purgeTraces is what purges have left on the elements of records.
type purgeTraces struct {
	// purge is the latest one, or nil.
	purge *notice.Purge
	// elements are those of which an import was purged, or lost text.
	elements []app.ElementFacts
}

// findPurgeTraces looks at the elements of records, and at those whose kind a purge has removed. It
// removes even the kind of records if no other decision has that.
func findPurgeTraces(ctx context.Context, a *app.App, records []app.ElementFacts) (t purgeTraces, err error) {
	store, err := log.Open(a.Dir())
	if err != nil {
		return t, err
	}
	if t.purge = notice.Of(store); t.purge == nil {
		return t, nil
	}
	kinds, err := a.InspectedKinds(ctx)
	if err != nil {
		return t, err
	}
	t.elements = slices.Clone(records)
	for _, kind := range kinds {
		if !redact.HasLabel(kind) {
			continue
		}
		more, err := a.Inspect(ctx, kind)
		if err != nil {
			return t, err
		}
		t.elements = append(t.elements, more...)
	}
	t.elements = slices.DeleteFunc(t.elements, func(e app.ElementFacts) bool { return !t.lostText(e) })
	return t, nil
}

// lostText reports whether a purge took text from an element's imports, and none has been made since.
func (t purgeTraces) lostText(e app.ElementFacts) (lost bool) {
	for _, facts := range e.Decisions {
		d := facts.Event.Decision
		if !setsRevision(&d) {
			continue
		}
		for _, a := range facts.Amendments {
			a.Apply(&d)
		}
		hasLabel := redact.HasLabel(d.Title + d.Rationale + d.Author + parseSource(model.ParseRefs(d.Refs)).path)
		if hasLabel || redact.IsMarker(&d) || slices.ContainsFunc(facts.Amendments, isPurgedAmendment) {
			lost = true
		} else if isImportedAnew(facts, t.purge) {
			lost = false
		}
	}
	return lost
}

// isPurgedAmendment reports whether an amendment is a marker. No other one changes nothing.
func isPurgedAmendment(a model.Amendment) bool {
	return a.Title == "" && a.Rationale == "" && len(a.AddRefs) == 0 && len(a.DropRefs) == 0
}

// isImportedAnew reports whether a decision is an import that was made after the purge.
func isImportedAnew(facts app.DecisionFacts, purge *notice.Purge) bool {
	d := &facts.Event.Decision
	// One that a teammate's move has carried over is in a new shard too, but has labels if it lost text.
	return purge.From(facts.Event.Install) == nil && parseSource(model.ParseRefs(d.Refs)).path != "" && !redact.HasLabel(d.Title+d.Rationale+d.Author)
}

// skipPurged takes out the records whose files may still have what a purge has removed.
func (r *run) skipPurged(ctx context.Context, t purgeTraces) {
	reasons := map[*item]string{}
	for _, e := range t.elements {
		at := slices.IndexFunc(r.items, func(it *item) bool { return slices.Contains(e.IDs, it.element.ID()) })
		if at < 0 {
			for _, it := range r.mayHaveBeen(ctx, e, t.purge) {
				reasons[it] = "it may be a record that was purged, and its file may still have the purged text"
			}
		} else if it := r.items[at]; !r.isAsHeld(it) {
			reasons[it] = "a purge removed text of this record, and its file may still have that text"
		}
	}
	r.items = slices.DeleteFunc(r.items, func(it *item) bool {
		if reasons[it] != "" {
			r.result.Skipped = append(r.result.Skipped, Remark{File: it.File, Part: it.Part, Reason: reasons[it], Code: codes.PurgedRecord})
		}
		return reasons[it] != ""
	})
}

// isAsHeld reports whether the store has all the words of a record already, including those of its path.
func (r *run) isAsHeld(it *item) bool {
	if it.isNew() {
		return false
	}
	v := it.held.current()
	hasWords := slices.ContainsFunc(v.wordings, func(w wording) bool { return it.Text == w.text && it.Title == w.title })
	return hasWords && cmp.Or(it.Author, anonymous) == v.author && r.home.source(it.Location).isSamePlace(v.source)
}

// mayHaveBeen returns the new records that could be the one of an element which has lost its name: those of its date.
// If there is none, the file is gone or has another date now, so any that could be older than the purge counts.
func (r *run) mayHaveBeen(ctx context.Context, e app.ElementFacts, purge *notice.Purge) (suspects []*item) {
	hasItsDate := func(it *item) bool {
		return slices.ContainsFunc(e.Decisions, func(facts app.DecisionFacts) bool {
			return setsRevision(&facts.Event.Decision) && (isSameDay(facts.Event.Date(), it.Date) || isSameDay(facts.Event.Date(), it.StatusDate))
		})
	}
	// A record that the store had at the purge is another one, even if it has the date.
	isFound := slices.ContainsFunc(r.items, func(it *item) bool { return hasItsDate(it) && (it.held == nil || it.held.isNewerThan(purge)) })
	for _, it := range r.items {
		if it.held == nil && (hasItsDate(it) || it.Date.IsZero() || !isFound && r.mayBeOlder(ctx, it, purge)) {
			suspects = append(suspects, it)
		}
	}
	return suspects
}

// mayBeOlder reports whether a record's date is no later than a purge, or git had its file by then. Git
// says nothing about one record in a file of many.
func (r *run) mayBeOlder(ctx context.Context, it *item, purge *notice.Purge) bool {
	if !it.Date.After(purge.At) {
		return true
	}
	if !r.home.inGit || it.Part != "" {
		return false
	}
	// It fails in a repository without commits, which had no file.
	commit, _ := git.Client{Dir: r.home.top}.Run(ctx, "rev-list", "-1", "--until="+purge.At.Format(time.RFC3339), "HEAD",
		"--", ":(literal)"+r.home.source(it.Location).path)
	return commit != ""
}

// isNewerThan reports whether the record was first imported after a purge.
func (h *heldRecord) isNewerThan(purge *notice.Purge) bool {
	return isImportedAnew(h.Decisions[0], purge)
}

func isSameDay(a, b time.Time) bool {
	return a.UTC().Format(time.DateOnly) == b.UTC().Format(time.DateOnly)
}
