// Package adr reads decision records as teams keep them: one to a file, or many in one file, in
// Markdown, AsciiDoc, reStructuredText or CSV. It owns what those files mean: which are records,
// and each one's title, date, author, status and links. It knows nothing of the store.
//
// A record's status follows an order of evidence, and nothing weaker overrides what is stronger:
//
//  1. Structured metadata: front matter, a metadata file beside the record, or the cells of its row.
//  2. A status field in the record's header, or its status section.
//  3. Where there is neither, a banner under the title, a mark in the title, the name of its
//     folder, or its change log.
//
// Another record supersedes it only by saying so in one of the first two ways. Prose never changes
// a status. It may add a link or a remark.
package adr

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"precedent/app/adr/words"
)

// Location is where a record is.
type Location struct {
	// File is relative to the folder, with forward slashes.
	File string
	// Part names the record within a file that holds several, by its number or else its title.
	Part string
}

// String returns the file, followed by # and the part if there is one.
func (l Location) String() string {
	if l.Part == "" {
		return l.File
	}
	return l.File + "#" + l.Part
}

// Record is one decision record.
type Record struct {
	Location
	// Name is File without its extension, followed by a slash and Part if there is one.
	Name  string
	Title string
	// Text is the whole record as Markdown, with \n for every line ending.
	Text   string
	Author string
	// Date is midnight UTC of the record's day, or zero if nothing gives one.
	Date     time.Time
	DateFrom DateSource

	Status words.Status
	// StatedStatus is the record's own wording of a status that is negated, unknown or mapped.
	StatedStatus string
	// StatusIsUnknown is set if StatedStatus has no known meaning, so that Status is Proposed.
	StatusIsUnknown bool
	// StatusDate is the day on which the record got its status, if the files tell.
	StatusDate time.Time
	// StatusBefore is the status that a superseded or deprecated record had until that day.
	StatusBefore words.Status

	Paths, Tags []string
	Links       []Link

	// Open is the record's status apart from what others claim. It is nil if its own file closes it.
	Open *OpenStatus
}

// OpenStatus holds the fields of a Record that change when another record supersedes it.
type OpenStatus struct {
	Status    words.Status
	IsUnknown bool
	Date      time.Time
}

// Link leads from a record to another.
type Link struct {
	Kind words.LinkKind
	To   Location
}

// Remark is something to know about one file or record.
type Remark struct {
	Location
	Reason string
}

// Folder is what Read found. Each list is in the order of the files' names.
type Folder struct {
	// Dir is the folder. OnlyFile is the one file in it that was read, if Read was given a file.
	Dir, OnlyFile string
	Records       []Record
	// Neighbours holds the records in the files of Options.Neighbours.
	Neighbours []Record
	// Skipped lists the files that are not records or cannot be read, and Uncertain what is
	// in doubt about the records.
	Skipped, Uncertain []Remark
	// Checkout is the git checkout that holds the folder, or nil.
	Checkout *Checkout

	entries map[Location]*entry
	// versions holds the records of earlier versions of files, by their names in git.
	versions map[string][]*entry
	options  Options
}

// Options are what Read needs to know besides the files.
type Options struct {
	// Now bounds the dates: a later one is not believed.
	Now time.Time
	// Statuses gives the meaning of a team's own status words. Its keys are made with words.StatusKeyOf.
	Statuses map[string]words.Status
	// Neighbours lists more files, relative to the folder, when one file is read. Its records are linked with theirs.
	Neighbours []string
}

// entry is a Record while it is being read.
type entry struct {
	Record
	name fileName
	doc  *document
	// group names what the record is filed under: its folder, or in a log the heading above it.
	group string
	// sidecar is the metadata file beside the record, or "".
	sidecar string
	// ownStatus is the status before links are taken into account, and statusPlace is where it stands.
	ownStatus   words.Status
	statusPlace place
	// ownStatusDate is the date beside that status, and closedOn the one in a field such as "superseded on".
	ownStatusDate, closedOn time.Time
	// successorIsStated is set if a field names the record's successor, so that prose adds no other.
	successorIsStated bool
	doubts            []string
}

func (e *entry) doubt(format string, args ...any) {
	if doubt := fmt.Sprintf(format, args...); !slices.Contains(e.doubts, doubt) {
		e.doubts = append(e.doubts, doubt)
	}
}

// Read reads the records in a folder and its subfolders, or in one file.
func Read(ctx context.Context, path string, o Options) (*Folder, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	folder := &Folder{Dir: path, entries: map[Location]*entry{}, versions: map[string][]*entry{}, options: o}
	if !info.IsDir() {
		folder.Dir, folder.OnlyFile = filepath.Dir(path), filepath.Base(path)
	}
	files, err := folder.listFiles(ctx)
	if err != nil {
		return nil, err
	}
	neighbours := folder.readFiles(ctx, o.Neighbours)
	folder.Skipped = nil // nobody has asked for those files
	entries := append(folder.readFiles(ctx, files), neighbours...)
	folder.Checkout = findCheckout(ctx, folder.Dir)
	dateFromFiles(entries, o.Now)
	dateFromGit(ctx, folder.Checkout, entries, o.Now)
	link(entries)
	for _, e := range entries {
		folder.entries[e.Location] = e
		if folder.OnlyFile != "" && e.File != folder.OnlyFile {
			folder.Neighbours = append(folder.Neighbours, e.Record)
			continue
		}
		folder.Records = append(folder.Records, e.Record)
		for _, doubt := range e.doubts {
			folder.Uncertain = append(folder.Uncertain, Remark{e.Location, doubt})
		}
	}
	slices.SortStableFunc(folder.Skipped, func(a, b Remark) int { return cmp.Compare(a.File, b.File) })
	return folder, ctx.Err()
}
