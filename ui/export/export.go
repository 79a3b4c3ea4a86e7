// Package export writes the log in forms that other tools read: linked Markdown pages, Mermaid,
// DOT, CSV and NDJSON. It owns how recorded text is escaped for each. What it writes depends on
// the log alone, so every replica exports the same bytes.
package export

import (
	"bufio"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"precedent/app"
	"precedent/model"
)

// Formats lists the values of Request.Format.
func Formats() []string { return []string{"md", "mermaid", "dot", "csv", "ndjson"} }

// Canonical is a further Format: the sorted dump with its digest, as app writes it.
const Canonical = "canonical"

// Request says what to export, and where to.
type Request struct {
	Format string
	// Out is a folder for md, which needs one, and otherwise a file. Empty means standard output.
	Out string
	// Element narrows a diagram to what lies within Depth links of it. A Depth of 0 means the default.
	Element string
	Depth   int
}

// Result says what was exported. With no Out the export itself went to standard output: print nothing more.
type Result struct {
	Format    string `json:"format"`
	Out       string `json:"out"`
	Elements  int    `json:"elements"`
	Decisions int    `json:"decisions"`
	// Files counts the files of the export, Changed those that were written,
	// and Removed the pages of an earlier export that no longer belong.
	Files   int `json:"files"`
	Changed int `json:"changed"`
	Removed int `json:"removed"`
}

// Write carries out a Request.
func Write(a *app.App, r Request, stdout io.Writer) (Result, error) {
	if err := r.check(a); err != nil {
		return Result{}, err
	}
	result := Result{Format: r.Format, Out: r.Out}
	if r.Format == "md" {
		err := writePages(a, r.Out, &result)
		return result, err
	}
	produce := func(w io.Writer) (err error) {
		switch r.Format {
		case "mermaid":
			result.Elements, err = drawGraph(a, r, mermaid{w})
		case "dot":
			result.Elements, err = drawGraph(a, r, dot{w})
		case Canonical:
			err = a.ExportCanonical(w)
		case "csv":
			result.Decisions, err = writeCSV(a, w)
		default:
			result.Decisions, err = writeNDJSON(a, w)
		}
		return err
	}
	var err error
	if r.Out == "" {
		err = a.Spool(stdout, produce)
	} else {
		result.Files, result.Changed = 1, 1
		err = writeFile(a, r.Out, produce)
	}
	return result, err
}

func (r Request) check(a *app.App) error {
	switch isDiagram := r.Format == "mermaid" || r.Format == "dot"; {
	case r.Format != Canonical && !slices.Contains(Formats(), r.Format):
		return model.WithHint(fmt.Errorf("there is no format %q", r.Format), "the formats are "+strings.Join(Formats(), ", "))
	case r.Element != "" && !isDiagram:
		return model.WithHint(fmt.Errorf("%s is an export of everything, not of one element", r.Format), "use --format mermaid or dot with --element")
	case r.Depth != 0 && r.Element == "":
		return model.WithHint(errors.New("a depth needs an element to count from"), "add --element")
	case r.Out == "" && r.Format == "md":
		return model.WithHint(errors.New("md is a folder of pages"), "name the folder, as in --out docs/decisions")
	case r.Out == "":
		return nil
	}
	out, outErr := filepath.Abs(r.Out)
	store, storeErr := filepath.Abs(a.Dir())
	if within, err := filepath.Rel(store, out); err == nil && filepath.IsLocal(within) {
		return model.WithHint(fmt.Errorf("%s is inside the store", r.Out), "export to somewhere else")
	}
	return errors.Join(outErr, storeErr)
}

// writeFile replaces the file whole or not at all.
func writeFile(a *app.App, path string, produce func(io.Writer) error) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	old, err := os.Stat(path)
	switch {
	case err != nil:
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			return err
		}
	case old.IsDir():
		return model.WithHint(fmt.Errorf("%s is a folder", path), "give --out the name of a file")
	case !old.Mode().IsRegular(): // a pipe or a device
		file, err := os.OpenFile(path, os.O_WRONLY, 0)
		if err != nil {
			return err
		}
		return errors.Join(a.Spool(file, produce), file.Close())
	}
	dir, err := os.OpenRoot(filepath.Dir(path))
	if err != nil {
		return err
	}
	defer func() { _ = dir.Close() }()
	return replace(dir, filepath.Base(path), func(file *os.File) error {
		if old != nil {
			if err := file.Chmod(old.Mode()); err != nil {
				return err
			}
		}
		buffered := bufio.NewWriterSize(file, 64<<10)
		if err := produce(buffered); err != nil {
			return err
		}
		return buffered.Flush()
	})
}

// replace fills a new file and then gives it the name. It does not wait for the disk, since an
// export can be made again, and waiting on each of many pages would take far longer than writing them.
func replace(dir *os.Root, name string, fill func(*os.File) error) error {
	partial := ".precedent-export-" + rand.Text()
	file, err := dir.OpenFile(partial, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	if err = errors.Join(fill(file), file.Close()); err == nil {
		err = dir.Rename(partial, name)
	}
	if err != nil {
		_ = dir.Remove(partial)
	}
	return err
}
