package app

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"precedent/app/adr"
	"precedent/model"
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

// ADRImport is the answer to ImportADR.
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

// ImportADR records the architecture decision records under dir, in one batch: one decision
// for each that is new or differs from what the store holds.
func (a *App) ImportADR(ctx context.Context, dir string, o WriteOptions) (ADRImport, error) {
	folder, err := adr.Read(ctx, dir, a.options.Now())
	if err != nil {
		return ADRImport{}, err
	}
	if len(folder.Records)+len(folder.Skipped) == 0 {
		return ADRImport{}, model.WithHint(fmt.Errorf("%s holds no Markdown files", dir), "name the folder that holds the records, such as docs/adr")
	}
	home, err := a.adrHomeOf(dir, folder.Checkout)
	if err != nil {
		return ADRImport{}, err
	}
	held, err := a.heldADRs()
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
	if result.Recorded, err = a.recordADRs(items, home, o); err != nil {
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
func (a *App) recordADRs(items []*adrItem, home adrHome, o WriteOptions) (recorded int, err error) {
	elements := map[string]model.Name{}
	for _, item := range items {
		elements[item.File] = item.element
	}
	var changed []*adrItem
	for _, item := range items {
		item.draft = item.newDraft(home, elements)
		if item.id, item.change = item.held.decision, ADRUnchanged; item.revision != item.held.revision {
			changed = append(changed, item)
		}
	}
	if len(changed) == 0 {
		return 0, nil
	}
	now := a.options.Now()
	slices.SortStableFunc(changed, func(a, b *adrItem) int { return cmp.Or(a.Date, now).Compare(cmp.Or(b.Date, now)) })
	drafts := make([]model.Draft, len(changed))
	for i, item := range changed {
		drafts[i] = item.draft
	}
	// The file is the authority on its record, whatever its date and whoever imported it last.
	o.Override, o.AsHistory = true, false
	receipt, err := a.Ingest(drafts, o)
	if err != nil {
		return 0, err
	}
	for i, item := range changed {
		if item.id = receipt.Decisions[i].ID; receipt.Decisions[i].Retry {
			continue
		}
		if recorded, item.change = recorded+1, ADRUpdated; item.held.revision == "" {
			item.change = ADRAdded
		}
	}
	return recorded, nil
}

// adrItem is a record on its way into the store.
type adrItem struct {
	adr.Record
	element  model.Name
	held     heldADR // zero for a new record
	revision string
	draft    model.Draft
	id       model.DecisionID
	change   ADRChange
}

// check finds what would make Ingest refuse the record, so that one file does not stop the rest.
func (item *adrItem) check(allowSecret bool) error {
	// The line of an event holds the text escaped, and two mutations for each link.
	escaped, _ := json.Marshal(item.Text + item.Title) // a string always encodes
	if len(escaped)+2048*(len(item.Links)+len(item.held.links)+2) > model.MaxWrittenLine {
		return errors.New("it does not fit in a decision, which is at most 1 MiB")
	}
	if what := model.FindSecret(item.Text); what != "" && !allowSecret {
		return fmt.Errorf("it holds what looks like %s: take that out, or use --allow-secret if it is not a real one", what)
	}
	return nil
}

// newDraft states the whole record, not its difference from the last import. So the decision
// that records an edit has the id that a teammate gets who imports the file for the first time.
func (item *adrItem) newDraft(home adrHome, elements map[string]model.Name) model.Draft {
	props := map[string]model.Scalar{}
	if item.Status != "" {
		props[model.StatusProp] = model.Scalar(item.Status)
	}
	self := item.element.String()
	draft := model.Draft{
		Title: item.Title, Rationale: item.Text, Author: cmp.Or(item.Author, adrAuthor),
		Mutations: []model.DraftMutation{{Op: model.UpsertElement, Kind: adrKind, Name: item.element.Name, Props: props}},
	}
	stated := map[model.ValueKey]bool{}
	for _, l := range item.Links {
		if to, imported := elements[l.File]; imported {
			stated[model.ValueKey{Key: string(l.Kind), To: to.ID()}] = true
			draft.Mutations = append(draft.Mutations, model.DraftMutation{Op: model.AddLink, From: self, Link: string(l.Kind), To: to.String()})
		}
	}
	content, _ := json.Marshal(draft) // strings and string maps always encode
	sum := sha256.Sum256(content)
	item.revision = hex.EncodeToString(sum[:6])
	props[model.RevisionProp] = model.Scalar(item.revision)

	if item.Status == "" && item.held.hasStatus {
		props[model.StatusProp] = ""
	}
	for _, l := range item.held.links {
		if !stated[l] {
			draft.Mutations = append(draft.Mutations, model.DraftMutation{Op: model.RetireLink, From: self, Link: l.Key, To: string(l.To)})
		}
	}
	if draft.Refs = home.refs(item.File); !item.Date.IsZero() {
		// Each version is a second later than the last. With the very date of an earlier copy,
		// an undone edit would pass for a retry.
		draft.Date = item.Date.Add(time.Duration(item.held.decisions) * time.Second).Format(time.RFC3339)
	}
	return draft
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
