// Package adr reads a folder of architecture decision records, as adr-tools, MADR and
// log4brains write them and as people vary them. It owns what those files mean: which are
// records, and each one's title, date, author, status and links. It knows nothing of the store.
package adr

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"precedent/model"
	"precedent/model/codes"
)

// Record is one architecture decision record.
type Record struct {
	// File is relative to the folder, with forward slashes. Name is File without its extension.
	File, Name string
	Title      string
	// Text is the whole file, with \n for every line ending.
	Text   string
	Author string
	// Date is midnight UTC of the record's day, or zero if nothing gives one.
	Date     time.Time
	DateFrom DateSource
	Status   Status
	Links    []Link
}

// Remark is something to know about one file.
type Remark struct {
	File   string `json:"file"`
	Reason string `json:"reason"`
}

// Folder is what Read found. Each list is in the order of the files' names.
type Folder struct {
	Records []Record
	// Skipped lists the files that are not records or cannot be read, and Uncertain what is
	// in doubt about the records.
	Skipped, Uncertain []Remark
	// Checkout is the git checkout that holds the folder, or nil.
	Checkout *Checkout
}

// entry is a Record while it is being read.
type entry struct {
	Record
	name   fileName
	doc    *document
	doubts []string
}

func (e *entry) doubt(format string, args ...any) {
	if doubt := fmt.Sprintf(format, args...); !slices.Contains(e.doubts, doubt) {
		e.doubts = append(e.doubts, doubt)
	}
}

// Read reads the records in dir and its subfolders. A date later than now is not believed.
func Read(ctx context.Context, dir string, now time.Time) (Folder, error) {
	if info, err := os.Stat(dir); err != nil {
		return Folder{}, model.Refuse(codes.NoRecords, "%w", err)
	} else if !info.IsDir() {
		return Folder{}, model.Refuse(codes.NoRecords, "%s is not a folder", dir)
	}
	entries, skipped, err := readEntries(ctx, os.DirFS(dir))
	if err != nil {
		return Folder{}, err
	}
	folder := Folder{Skipped: skipped, Checkout: findCheckout(ctx, dir)}
	link(entries)
	date(entries, now)
	if err := dateFromGit(ctx, folder.Checkout, entries, now); err != nil {
		return Folder{}, err
	}
	for _, e := range entries {
		folder.Records = append(folder.Records, e.Record)
		for _, doubt := range e.doubts {
			folder.Uncertain = append(folder.Uncertain, Remark{e.File, doubt})
		}
	}
	return folder, nil
}

func readEntries(ctx context.Context, dir fs.FS) (entries []*entry, skipped []Remark, err error) {
	err = fs.WalkDir(dir, ".", func(file string, d fs.DirEntry, err error) error {
		if err = cmp.Or(ctx.Err(), err); err != nil || file == "." {
			return err
		}
		hidden := strings.HasPrefix(d.Name(), ".") || d.Name() == "node_modules"
		if hidden && d.IsDir() {
			return fs.SkipDir
		} else if hidden || d.IsDir() {
			return nil
		}
		switch strings.ToLower(path.Ext(file)) {
		case ".md", ".markdown", ".mdx":
			if e, err := readEntry(dir, file, d); err != nil {
				skipped = append(skipped, Remark{file, err.Error()})
			} else {
				entries = append(entries, e)
			}
		case ".adoc", ".asciidoc", ".rst", ".org", ".txt", ".html", ".docx", ".pdf":
			skipped = append(skipped, Remark{file, "it is not Markdown"})
		}
		return nil
	})
	slices.SortFunc(entries, func(a, b *entry) int { return cmp.Compare(a.File, b.File) })
	return entries, skipped, err
}

// readEntry returns why the file is skipped as its error.
func readEntry(dir fs.FS, file string, d fs.DirEntry) (*entry, error) {
	name := parseFileName(norm.NFC.String(file))
	if err := name.whyNotRecord(); err != nil {
		return nil, err
	}
	if !utf8.ValidString(file) {
		return nil, errors.New("its name is not UTF-8: rename it and import again")
	}
	if !d.Type().IsRegular() {
		return nil, errors.New("it is a link or a special file, which could lead outside the folder")
	}
	text, err := readText(dir, file)
	if err != nil {
		return nil, err
	}
	e := &entry{Record: Record{File: file, Name: name.path, Text: text}, name: name, doc: parseDocument(text)}
	e.Title = e.title()
	if err := e.whyNotRecord(); err != nil {
		return nil, err
	}
	e.Author, e.Status = e.author(), e.status()
	return e, nil
}

func readText(dir fs.FS, file string) (string, error) {
	f, err := dir.Open(file)
	if err != nil {
		return "", err
	}
	defer func() { _ = f.Close() }()
	content, err := io.ReadAll(io.LimitReader(model.DecodeText(f), model.MaxWrittenLine+1))
	switch {
	case err != nil:
		return "", err
	case len(content) > model.MaxWrittenLine:
		return "", errors.New("it is larger than 1 MiB, the most that a decision holds")
	case !utf8.Valid(content) || bytes.IndexByte(content, 0) >= 0:
		return "", errors.New("it is not UTF-8 text: save it as UTF-8 and import again")
	}
	text := strings.TrimSpace(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(content)))
	if text == "" {
		return "", errors.New("it is empty")
	}
	return text, nil
}
