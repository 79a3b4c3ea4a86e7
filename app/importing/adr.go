// Package importing brings what a team already has into a store: its decision records, which
// package adr reads, or a kgai store. It writes only through the methods of App.
package importing

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"precedent/app"
	"precedent/app/adr"
	"precedent/app/project"
	"precedent/model"
	"precedent/model/codes"
)

// Options adjust an import of decision records. Override lets an outdated file replace a later version,
// and brings back a version that was retracted, or a record that lost text in a purge.
type Options struct {
	app.WriteOptions
	// Statuses maps a team's own status words to what they mean, as in "Stagnant": "deprecated".
	// It adds to the mapping in the project's file.
	Statuses map[string]string
}

// ADR imports the decision records in a folder or a file. In one batch, it records a decision for each record that
// is new or has changed since the last import. Then it amends those that need no new one. It fails if it can read none.
func ADR(ctx context.Context, a *app.App, path string, o Options) (Result, error) {
	ctx = project.ReadingHeadOnce(ctx)
	elements, err := a.Inspect(ctx, app.RecordKind)
	if err != nil {
		return Result{}, err
	}
	traces, err := findPurgeTraces(ctx, a, elements)
	if err != nil {
		return Result{}, err
	}
	held := heldRecords(elements)
	statuses, err := statusMapping(a, held, o.Statuses)
	if err != nil {
		return Result{}, err
	}
	folder, home, err := readFolder(ctx, path, a.Dir(), held, adr.Options{Now: a.Now(), Statuses: statuses})
	if _, isFileError := errors.AsType[*fs.PathError](err); isFileError {
		return Result{}, model.Refuse(codes.NoRecords, "%w", err)
	} else if err != nil {
		return Result{}, err
	}
	r := &run{app: a, options: o, folder: folder, home: home, result: newResult(folder, o.DryRun)}
	r.match(held)
	if !o.Override {
		r.skipPurged(ctx, traces)
	}
	if r.skipUnrecordable(); len(r.items) == 0 {
		return Result{}, nothingRead(path, r.result.Skipped)
	}
	r.findTargets(held)
	r.markEnded()
	r.addNeighbours()
	r.dropVoidClaims()
	if !o.Override {
		r.markOutdated(ctx)
	}
	r.keepLinks()
	if err := r.record(ctx); err != nil {
		return Result{}, err
	}
	for _, it := range r.items {
		if err := r.amend(ctx, it); err != nil {
			return Result{}, err
		}
	}
	return r.finish(), nil
}

// run is one import while it is under way.
type run struct {
	app     *app.App
	options Options
	folder  *adr.Folder
	home    home
	items   []*item
	// targets holds the records that a link can lead to.
	targets map[adr.Location]*item
	// missing holds the held records that have no file in this checkout, by their roots.
	missing map[model.ElementID]bool
	result  Result
}

// item is a record on its way into the store.
type item struct {
	adr.Record
	element model.Name
	held    *heldRecord // nil for a new record
	// unread is set for a held record whose file this import does not use: it is missing, skipped or outdated.
	unread bool
	// isNeighbour is set for a held record whose file was read only because it lies beside the one that is imported.
	isNeighbour bool
	// ended is the version that the file stands for, if the team has ended that.
	ended  *version
	id     model.DecisionID
	change Change
}

// root is the element that the record is, or that it was merged into.
func (it *item) root() model.ElementID {
	if it.held != nil {
		return it.held.Root
	}
	return it.element.ID()
}

// isNew reports whether the store has no import of the record, or only retracted ones.
func (it *item) isNew() bool { return it.held == nil || it.held.isRetracted() }

// version is the version of a held record that the file is compared with.
func (it *item) version() *version { return cmp.Or(it.ended, it.held.current()) }

// hasNewText reports whether the record's text differs from that of its last import.
func (it *item) hasNewText() bool { return it.held == nil || it.Text != it.held.current().text }

func nothingRead(path string, skipped []Remark) error {
	const shown = 5
	if len(skipped) == 0 {
		return model.Refuse(codes.NoRecords, "%s holds no Markdown, AsciiDoc, reStructuredText or CSV files", path)
	}
	var reasons []string
	for _, remark := range skipped[:min(len(skipped), shown)] {
		reasons = append(reasons, fmt.Sprintf("%s (%s)", remark.Location(), remark.Reason))
	}
	if len(skipped) > shown {
		reasons = append(reasons, fmt.Sprintf("%d more", len(skipped)-shown))
	}
	code := codes.NoRecords
	for _, guard := range []codes.Code{codes.Secret, codes.PurgedRecord} {
		if slices.ContainsFunc(skipped, func(r Remark) bool { return r.Code == guard }) {
			code = guard
		}
	}
	return model.Refuse(code, "no record could be read from %s: skipped %s", path, strings.Join(reasons, ", "))
}

// skipUnrecordable takes out the records that Ingest would refuse, so that one does not stop the rest.
func (r *run) skipUnrecordable() {
	r.items = slices.DeleteFunc(r.items, func(it *item) bool {
		remark := it.whyUnrecordable(r.options.AllowSecret)
		if remark.Reason != "" {
			remark.File, remark.Part = it.File, it.Part
			r.result.Skipped = append(r.result.Skipped, remark)
		}
		return remark.Reason != ""
	})
}

// record writes the versions of the records that have changed, oldest first, and notes each record's decision.
func (r *run) record(ctx context.Context) error {
	var pending []pendingVersion
	for _, it := range r.items {
		if it.held != nil {
			it.id, it.change = it.version().decision, cmp.Or(it.change, Unchanged)
		}
		pending = append(pending, r.newVersions(ctx, it)...)
	}
	if len(pending) == 0 {
		return ctx.Err()
	}
	now := r.app.Now()
	slices.SortStableFunc(pending, func(a, b pendingVersion) int { return cmp.Or(a.date, now).Compare(cmp.Or(b.date, now)) })
	drafts := make([]model.Draft, len(pending))
	for i, p := range pending {
		drafts[i] = p.draft
	}
	// A record is dated long before the values that its new version replaces, so Ingest's guard on
	// dates is lifted. markOutdated has done its job.
	o := r.options.WriteOptions
	o.Override, o.AsHistory, o.Imported = true, false, true
	receipt, err := r.app.Ingest(ctx, drafts, o)
	if err != nil {
		return err
	}
	for i, p := range pending {
		p.item.id, p.item.change = receipt.Decisions[i].ID, cmp.Or(p.item.change, Unchanged)
		if receipt.Decisions[i].Retry {
			continue
		}
		r.result.Recorded++
		if p.item.change = Updated; p.item.isNew() {
			p.item.change = Added
		}
	}
	return nil
}
