package importing

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"precedent/app/adr"
	"precedent/app/adr/words"
	"precedent/model"
	"precedent/model/codes"
)

// Result is the answer to ADR.
type Result struct {
	DryRun  bool     `json:"dry_run"`
	Records []Record `json:"records"`
	// Skipped lists what was not imported, and Uncertain what is in doubt about the records that were.
	Skipped   []Remark `json:"skipped"`
	Uncertain []Remark `json:"uncertain"`
	// UnknownStatuses lists the status words without a known meaning, the most used first.
	UnknownStatuses []UnknownStatus `json:"unknown_statuses"`
	// Recorded counts the decisions written, or that a dry run would write.
	Recorded int `json:"recorded"`
	// Amended counts the decisions that got a file's new path or words, or that would in a dry run.
	Amended int `json:"amended"`
}

// Change says what an import did with one record.
type Change string

// What an import can do with a record.
const (
	Added     Change = "added"
	Updated   Change = "updated"
	Unchanged Change = "unchanged"
	// Outdated means that the store holds a later version, which stays.
	Outdated Change = "outdated"
	// Moved means that only the file's path is new, and that its decision now names that.
	Moved Change = "moved"
)

// Ending says how the team took a version of a record out of force in the store.
type Ending string

// The endings.
const (
	Retracted Ending = "retracted"
	Reverted  Ending = "reverted"
	Replaced  Ending = "replaced"
)

// Record is one decision record, as the store holds it after an import.
type Record struct {
	// File is relative to the folder, with forward slashes. Part names the record in a file that holds several.
	File string `json:"file"`
	Part string `json:"part,omitempty"`
	// ID is the decision that carries the record's present text.
	ID      model.DecisionID `json:"id"`
	Element string           `json:"element"`
	Title   string           `json:"title"`
	// Date is YYYY-MM-DD, and DateFrom says where it was found: "text", "file name" or "git".
	// Both are empty where nothing gives a date.
	Date     string `json:"date"`
	DateFrom string `json:"date_from"`
	// Status is empty where the file names none. StatedStatus is the file's own wording of one that is negated, unknown or mapped.
	Status       string `json:"status"`
	StatedStatus string `json:"stated_status,omitempty"`
	// SupersededBy lists files, each followed by # and the part if it has one.
	SupersededBy []string `json:"superseded_by"`
	Paths        []string `json:"paths,omitempty"`
	Tags         []string `json:"tags,omitempty"`
	Change       Change   `json:"change"`
	// Ended is set if the record's decision stays out of force, whatever status its file gives.
	Ended Ending `json:"ended,omitempty"`
}

// Remark is something to know about one file, or one part of it.
type Remark struct {
	File   string `json:"file"`
	Part   string `json:"part,omitempty"`
	Reason string `json:"reason"`
	// Code is set where the user can do something that each front end words in its own way.
	Code    codes.Code `json:"code,omitempty"`
	Element string     `json:"element,omitempty"`
}

// Location is the file, followed by # and the part if there is one.
func (r Remark) Location() string { return adr.Location{File: r.File, Part: r.Part}.String() }

// Refusal returns the remark in the form from which a front end words its fix.
func (r Remark) Refusal() error {
	return model.Refuse(cmp.Or(r.Code, codes.Failed), "%s", r.Reason).About(model.Details{Element: model.ElementID(r.Element)})
}

// UnknownStatus is a status word without a known meaning. Its records were imported as proposed.
type UnknownStatus struct {
	Word  string   `json:"word"`
	Files []string `json:"files"`
}

func newResult(folder *adr.Folder, dryRun bool) Result {
	remarks := func(from []adr.Remark) []Remark {
		all := []Remark{}
		for _, r := range from {
			all = append(all, Remark{File: r.File, Part: r.Part, Reason: r.Reason})
		}
		return all
	}
	return Result{DryRun: dryRun, Skipped: remarks(folder.Skipped), Uncertain: remarks(folder.Uncertain), UnknownStatuses: []UnknownStatus{}}
}

// remark notes something about a record that is imported, or was before.
func (r *run) remark(it *item, code codes.Code, format string, args ...any) {
	r.result.Uncertain = append(r.result.Uncertain, Remark{it.File, it.Part, fmt.Sprintf(format, args...), code, it.element.String()})
}

// finish lists the records, and puts the remarks in order.
func (r *run) finish() Result {
	for _, it := range r.items {
		if it.isNeighbour && it.change == Unchanged {
			continue
		}
		r.result.Records = append(r.result.Records, r.view(it))
		r.remarkOnEnding(it)
		if it.StatusIsUnknown && it.change != Outdated && it.ended == nil {
			r.noteUnknownStatus(it)
		}
	}
	skipped := map[string]bool{}
	for _, remark := range r.result.Skipped {
		skipped[remark.Location()] = true
	}
	r.result.Uncertain = slices.DeleteFunc(r.result.Uncertain, func(remark Remark) bool { return skipped[remark.Location()] || skipped[remark.File] })
	for _, remarks := range [][]Remark{r.result.Skipped, r.result.Uncertain} {
		slices.SortStableFunc(remarks, func(a, b Remark) int { return cmp.Compare(a.File, b.File) })
	}
	slices.SortStableFunc(r.result.UnknownStatuses, func(a, b UnknownStatus) int { return len(b.Files) - len(a.Files) })
	return r.result
}

func (r *run) noteUnknownStatus(it *item) {
	r.remark(it, codes.UnknownStatus, "its status, %q, is not a known one, so it is imported as proposed", it.StatedStatus)
	unknown := &r.result.UnknownStatuses
	i := slices.IndexFunc(*unknown, func(u UnknownStatus) bool { return words.Fold(u.Word) == words.Fold(it.StatedStatus) })
	if i < 0 {
		i, *unknown = len(*unknown), append(*unknown, UnknownStatus{Word: it.StatedStatus})
	}
	(*unknown)[i].Files = append((*unknown)[i].Files, it.String())
}

func (r *run) view(it *item) Record {
	record := Record{
		File: it.File, Part: it.Part, ID: it.id, Element: it.element.String(), Title: it.Title, DateFrom: string(it.DateFrom),
		Status: string(it.Status), StatedStatus: it.StatedStatus, SupersededBy: []string{}, Paths: it.Paths, Tags: it.Tags, Change: it.change,
	}
	if it.ended != nil {
		record.Ended = it.ended.ending
	}
	if !it.Date.IsZero() {
		record.Date = it.Date.Format(time.DateOnly)
	}
	for _, successor := range it.Successors() {
		record.SupersededBy = append(record.SupersededBy, successor.String())
	}
	return record
}
