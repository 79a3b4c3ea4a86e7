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
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"precedent/app/adr/markup"
	"precedent/model"
)

// format is a kind of file that records are read from.
type format int

const (
	otherFormat format = iota
	markdown
	asciiDoc
	restructuredText
	spreadsheet
	// unreadable is a document in a format that is not read, which is worth telling the user.
	unreadable
)

var formats = map[string]format{
	".md": markdown, ".markdown": markdown, ".mdx": markdown, ".adoc": asciiDoc, ".asciidoc": asciiDoc, ".rst": restructuredText,
	".csv": spreadsheet, ".tsv": spreadsheet,
	".org": unreadable, ".txt": unreadable, ".html": unreadable, ".docx": unreadable, ".pdf": unreadable, ".xlsx": unreadable, ".ods": unreadable,
}

func formatOf(file string) format { return formats[strings.ToLower(path.Ext(file))] }

// maxFile is the largest file that is read. One with many records may be larger than a decision.
const maxFile = 16 << 20

// source is a file's text, with that of the metadata file beside it if there is one.
type source struct {
	file, text           string
	sidecar, sidecarText string
	// named is set if the user named this very file, and so vouches that it holds records.
	named bool
}

// readFiles reads the records of some files, and notes in f.Skipped those that give none. It stops if ctx ends.
func (f *Folder) readFiles(ctx context.Context, files []string) (entries []*entry) {
	dir := os.DirFS(f.Dir)
	for _, file := range files {
		if ctx.Err() != nil {
			return nil
		}
		s, err := readSource(dir, file)
		if s.named = file == f.OnlyFile; err == nil {
			var found []*entry
			var leftOut []Remark
			found, leftOut, err = s.records(f.options)
			entries, f.Skipped = append(entries, found...), append(f.Skipped, leftOut...)
		}
		if err != nil {
			f.Skipped = append(f.Skipped, Remark{Location{File: file}, err.Error()})
		}
	}
	return f.withoutIndexes(f.withoutAttachments(entries))
}

// listFiles lists the files that may hold records.
func (f *Folder) listFiles(ctx context.Context) (files []string, err error) {
	if f.OnlyFile != "" {
		return []string{f.OnlyFile}, nil
	}
	err = fs.WalkDir(os.DirFS(f.Dir), ".", func(file string, d fs.DirEntry, err error) error {
		if err = cmp.Or(ctx.Err(), err); err != nil || file == "." {
			return err
		}
		hidden := strings.HasPrefix(d.Name(), ".") || d.Name() == "node_modules"
		if hidden && d.IsDir() {
			return fs.SkipDir
		}
		if !hidden && !d.IsDir() && formatOf(file) != otherFormat {
			files = append(files, file)
		}
		return nil
	})
	slices.Sort(files)
	return files, err
}

// readSource returns why the file is skipped as its error.
func readSource(dir fs.FS, file string) (s source, err error) {
	if format := formatOf(file); format == otherFormat || format == unreadable {
		return s, errors.New("it is not Markdown, AsciiDoc, reStructuredText or CSV")
	}
	if !utf8.ValidString(file) {
		return s, errors.New("its name is not UTF-8: rename it and import again")
	}
	s.file, s.sidecar = file, findSidecar(dir, file)
	if s.text, err = readFile(dir, file); err != nil || s.sidecar == "" {
		return s, err
	}
	if s.sidecarText, err = readFile(dir, s.sidecar); err != nil {
		return s, fmt.Errorf("its metadata in %s cannot be read: %w", path.Base(s.sidecar), err)
	}
	return s, nil
}

// findSidecar returns the metadata file of a record, or "". It has the record's own name. For a
// record that is a folder with a README, it may also have a name such as kep.yaml or metadata.yaml.
func findSidecar(dir fs.FS, file string) string {
	stem := strings.TrimSuffix(file, path.Ext(file))
	stems := []string{stem, stem + ".meta", file}
	if parseStem(stem).isIndex() || path.Base(stem) == path.Base(path.Dir(file)) {
		// The first two are the singular of the folder above, as in keps/0031-hooks/kep.yaml, and a common prefix.
		collection := strings.TrimSuffix(path.Base(path.Dir(path.Dir(file))), "s")
		for _, name := range []string{collection, "kep", "tep", "adr", "rfc", "proposal", "decision", "enhancement", "metadata", "meta", "info"} {
			stems = append(stems, path.Join(path.Dir(file), name))
		}
	}
	for _, stem := range stems {
		for _, extension := range []string{".yaml", ".yml", ".toml", ".json"} {
			if _, err := fs.Lstat(dir, stem+extension); err == nil {
				return stem + extension
			}
		}
	}
	return ""
}

func readFile(dir fs.FS, file string) (string, error) {
	if info, err := fs.Lstat(dir, file); err != nil {
		return "", err
	} else if !info.Mode().IsRegular() {
		return "", errors.New("it is a link or a special file, which could lead outside the folder")
	}
	f, err := dir.Open(file)
	if err != nil {
		return "", err
	}
	defer func() { _ = f.Close() }()
	return readText(f)
}

func readText(r io.Reader) (string, error) {
	content, err := io.ReadAll(io.LimitReader(model.DecodeText(r), maxFile+1))
	switch {
	case err != nil:
		return "", err
	case len(content) > maxFile:
		return "", errors.New("it is larger than 16 MiB")
	case !utf8.Valid(content) || bytes.IndexByte(content, 0) >= 0:
		return "", errors.New("it is not UTF-8 text: save it as UTF-8 and import again")
	}
	return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(content)), nil
}

var errExported = errors.New("it is Precedent's own export, so its decisions are in a log already")

// records reads the one record of a file, or the many of a log. leftOut lists the parts of a log
// that are not records, and the error says why the file gives no record at all.
func (s source) records(o Options) (entries []*entry, leftOut []Remark, err error) {
	name := parseFileName(norm.NFC.String(s.file))
	if name.isTemplate() {
		return nil, nil, errTemplate
	}
	text := strings.TrimSpace(s.text)
	if strings.HasPrefix(text, model.ExportedPageStart) {
		return nil, nil, errExported
	}
	switch formatOf(s.file) {
	case spreadsheet:
		return s.spreadsheetRecords(name, o)
	case asciiDoc:
		text = markup.FromASCIIDoc(text)
	case restructuredText:
		text = markup.FromRST(strings.Trim(s.text, "\n"))
	}
	if text == "" {
		return nil, nil, errors.New("it is empty, or only includes other files")
	}
	if len(text) > model.MaxWrittenLine && !name.isLog() && !s.named {
		return nil, nil, errors.New("it is larger than 1 MiB, the most that a decision holds")
	}
	parsed := markup.Parse(text)
	if entries, leftOut = s.logRecords(name, text, parsed, o); len(entries) > 0 {
		return entries, leftOut, nil
	}
	e := &entry{Record: Record{Location: Location{File: s.file}, Name: name.path, Text: text}, name: name, group: path.Base(path.Dir(name.path))}
	e.addSidecar(s, &parsed)
	e.read(newDocument(parsed, false), o)
	if err := e.whyNotRecord(); err != nil {
		return nil, nil, err
	}
	return []*entry{e}, nil, nil
}

// addSidecar puts the entries of the metadata file first among the record's metadata. Its text
// joins the record's, so that an edit to either file is a new version of the record.
func (e *entry) addSidecar(s source, parsed *markup.Document) {
	read := markup.YAML
	if path.Ext(s.sidecar) == ".toml" {
		read = markup.TOML
	}
	// A file of data that only shares the record's name states none of its facts.
	if metadata := read(s.sidecarText); slices.ContainsFunc(metadata, statesStatusOrDate) {
		e.sidecar, parsed.Metadata = s.sidecar, append(metadata, parsed.Metadata...)
		e.Text += "\n\n" + markup.Fenced(strings.Split(s.sidecarText, "\n"))
	} else if s.sidecar != "" && len(metadata) == 0 {
		e.doubt("%s holds no metadata, so the record is read without it", path.Base(s.sidecar))
	}
}
