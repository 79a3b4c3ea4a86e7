// Package export writes the log in forms that other tools read: linked Markdown pages, Mermaid,
// DOT, CSV and NDJSON. It owns how recorded text is escaped for each. What it writes depends on
// the log alone, so every replica exports the same bytes.
package export

import (
	"context"
	"io"
	"slices"
	"strings"

	"precedent/app"
	"precedent/internal/files"
	"precedent/model"
	"precedent/model/codes"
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
	// Warning is set if the export is not whole.
	Warning string `json:"warning,omitempty"`
}

// Write carries out a Request. If ctx ends first, it leaves no part of a file behind.
func Write(ctx context.Context, a *app.App, r Request, stdout io.Writer) (result Result, err error) {
	if err := r.check(a); err != nil {
		return Result{}, err
	}
	produce := func(g app.Whole, w io.Writer) (err error) {
		switch r.Format {
		case "mermaid":
			diagram := &mermaid{w: w}
			if result.Elements, err = drawGraph(g, r, diagram); diagram.omitted != "" {
				result.Warning = "Mermaid cannot draw so much, so the diagram leaves out " + diagram.omitted +
					". Draw a part with `--element`, or use `--format dot`."
			}
		case "dot":
			result.Elements, err = drawGraph(g, r, dot{w})
		case Canonical:
			var exported app.Counts
			exported, err = g.WriteCanonical(w)
			result.Elements, result.Decisions = exported.Elements, exported.Decisions
		case "csv":
			result.Decisions, err = writeCSV(g, w)
		default:
			result.Decisions, err = writeNDJSON(g, w)
		}
		return err
	}
	switch result = (Result{Format: r.Format, Out: r.Out}); {
	case r.Format == "md":
		err = a.ReadWhole(ctx, func(g app.Whole) error {
			result = Result{Format: r.Format, Out: r.Out}
			return writePages(ctx, g, r.Out, &result)
		})
	case r.Out == "":
		err = a.Spool(ctx, stdout, produce)
	default:
		result.Files, result.Changed = 1, 1
		err = writeFile(ctx, a, r.Out, produce)
	}
	return result, err
}

func (r Request) check(a *app.App) error {
	switch isDiagram := r.Format == "mermaid" || r.Format == "dot"; {
	case r.Format != Canonical && !slices.Contains(Formats(), r.Format):
		return model.Refuse(codes.BadInput, "there is no format %q", r.Format).Advise("the formats are " + strings.Join(Formats(), ", "))
	case r.Element != "" && !isDiagram:
		return model.Refuse(codes.BadInput, "%s is an export of everything, not of one element", r.Format).Advise("use --format mermaid or dot with --element")
	case r.Depth != 0 && r.Element == "":
		return model.Refuse(codes.BadInput, "a depth needs an element to count from").Advise("add --element")
	case r.Out == "" && r.Format == "md":
		return model.Refuse(codes.BadInput, "md is a folder of pages").Advise("name the folder, as in --out docs/decisions")
	case r.Out == "":
		return nil
	}
	if files.Contains(a.Dir(), r.Out) {
		return model.Refuse(codes.BadInput, "%s is inside the store", r.Out).Advise("export to somewhere else")
	}
	return nil
}
