// Package importing brings what a team already has into a store: its decision records, which
// package adr reads, or a kgai store. It writes only through the methods of App.
package importing

import (
	"cmp"
	"context"
	"slices"
	"time"

	"precedent/app"
	"precedent/app/adr"
	"precedent/model"
	"precedent/model/codes"
)

// ADRChange says what an import did with one record.
type ADRChange string

// What an import can do with a record.
const (
	ADRAdded     ADRChange = "added"
	ADRUpdated   ADRChange = "updated"
	ADRUnchanged ADRChange = "unchanged"
)

// ADRRecord is one architecture decision record, as the store holds it after an import.
type ADRRecord struct {
	File string `json:"file"` // relative to the folder, with forward slashes
	// ID is the decision that carries the record's present text.
	ID      model.DecisionID `json:"id"`
	Element string           `json:"element"`
	Title   string           `json:"title"`
	// Date is YYYY-MM-DD, and DateFrom says where it was found: "text", "file name" or "git".
	// Both are empty where nothing gives a date.
	Date     string `json:"date"`
	DateFrom string `json:"date_from"`
	// Status is empty where the file names none.
	Status       string    `json:"status"`
	SupersededBy []string  `json:"superseded_by"`
	Change       ADRChange `json:"change"`
}

// ADRRemark is something to know about one file.
type ADRRemark = adr.Remark

// ADRImport is the answer to ADR.
type ADRImport struct {
	DryRun  bool        `json:"dry_run"`
	Records []ADRRecord `json:"records"`
	// Skipped lists the files that were not imported, and Uncertain what is in doubt about those that were.
	Skipped   []ADRRemark `json:"skipped"`
	Uncertain []ADRRemark `json:"uncertain"`
	// Recorded counts the decisions written, or that a dry run would write.
	Recorded int `json:"recorded"`
}

const (
	adrKind = "adr"
	// adrAuthor stands in where a file names nobody. The importer's name would give each
	// teammate's import other decision ids.
	adrAuthor = "adr"
)

// ADR records the architecture decision records under dir, in one batch: one decision
// for each that is new or differs from what the store holds.
func ADR(ctx context.Context, a *app.App, dir string, o app.WriteOptions) (ADRImport, error) {
	folder, err := adr.Read(ctx, dir, a.Now())
	if err != nil {
		return ADRImport{}, err
	}
	if len(folder.Records)+len(folder.Skipped) == 0 {
		return ADRImport{}, model.Refuse(codes.NoRecords, "%s holds no Markdown files", dir)
	}
	home, err := adrHomeOf(a, dir, folder.Checkout)
	if err != nil {
		return ADRImport{}, err
	}
	held, err := heldADRs(ctx, a)
	if err != nil {
		return ADRImport{}, err
	}
	items, gone := home.match(folder.Records, held)
	result := ADRImport{DryRun: o.DryRun, Records: []ADRRecord{}, Skipped: append([]ADRRemark{}, folder.Skipped...)}
	items = slices.DeleteFunc(items, func(item *adrItem) bool {
		err := item.check(o.AllowSecret)
		if err != nil {
			result.Skipped = append(result.Skipped, ADRRemark{File: item.File, Reason: err.Error()})
		}
		return err != nil
	})
	if result.Recorded, err = recordADRs(ctx, a, items, home.targets(items, held), home, o); err != nil {
		return ADRImport{}, err
	}
	for _, item := range items {
		result.Records = append(result.Records, item.view())
	}
	skipped := map[string]bool{}
	for _, remark := range result.Skipped {
		skipped[remark.File] = true
	}
	result.Uncertain = slices.DeleteFunc(append(append([]ADRRemark{}, folder.Uncertain...), gone...), func(r ADRRemark) bool { return skipped[r.File] })
	for _, remarks := range [][]ADRRemark{result.Skipped, result.Uncertain} {
		slices.SortStableFunc(remarks, func(a, b ADRRemark) int { return cmp.Compare(a.File, b.File) })
	}
	return result, nil
}

// recordADRs writes the items that have changed, oldest first, and notes each item's decision.
func recordADRs(ctx context.Context, a *app.App, items []*adrItem, targets adrTargets, home adrHome, o app.WriteOptions) (recorded int, err error) {
	var changed []*adrItem
	for _, item := range items {
		if item.id, item.change = item.held.decision, ADRUnchanged; item.changed(targets) {
			changed = append(changed, item)
		}
	}
	if len(changed) == 0 {
		return 0, nil
	}
	now := a.Now()
	slices.SortStableFunc(changed, func(a, b *adrItem) int { return cmp.Or(a.Date, now).Compare(cmp.Or(b.Date, now)) })
	drafts := make([]model.Draft, len(changed))
	for i, item := range changed {
		drafts[i] = item.draft(home, targets)
	}
	// The file is the authority on its record, whatever its date and whoever imported it last.
	o.Override, o.AsHistory = true, false
	receipt, err := a.Ingest(ctx, drafts, o)
	if err != nil {
		return 0, err
	}
	for i, item := range changed {
		if item.id = receipt.Decisions[i].ID; receipt.Decisions[i].Retry {
			continue
		}
		if recorded, item.change = recorded+1, ADRUpdated; !item.held.exists() {
			item.change = ADRAdded
		}
	}
	return recorded, nil
}

func (item *adrItem) view() ADRRecord {
	r := ADRRecord{
		File: item.File, ID: item.id, Element: item.element.String(), Title: item.Title, DateFrom: string(item.DateFrom),
		Status: string(item.Status), SupersededBy: []string{}, Change: item.change,
	}
	if !item.Date.IsZero() {
		r.Date = item.Date.Format(time.DateOnly)
	}
	for _, l := range item.Links {
		if l.Kind == adr.SupersededBy {
			r.SupersededBy = append(r.SupersededBy, l.File)
		}
	}
	return r
}
