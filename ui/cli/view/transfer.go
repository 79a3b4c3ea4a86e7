package view

import (
	"cmp"

	"precedent/app/importing"
	"precedent/ui/export"
)

// ADRImport prints each record, and whatever was skipped or is in doubt.
func ADRImport(p *Page, result importing.ADRImport) {
	rows := make([]row, len(result.Records))
	for i, r := range result.Records {
		change := green.of(string(r.Change))
		if r.Change == importing.ADRUnchanged {
			change.style = dim
		}
		rows[i] = cells(change, plain(cmp.Or(r.Date, "undated")), dim.of(r.Status), plain(r.Title))
	}
	p.table(0, rows)
	for _, remark := range result.Uncertain {
		p.hang(line{yellow.of("! ")}, bold.of(remark.File), plain(": "+remark.Reason))
	}
	for _, remark := range result.Skipped {
		p.hang(line{dim.of("skipped ")}, plain(remark.File), dim.of(": "+remark.Reason))
	}
	p.blank()
	read := "Read " + Count(len(result.Records), "record")
	if result.DryRun {
		Say(p, read+", and would record "+Count(result.Recorded, "decision")+". "+dryRunNotice)
	} else {
		Done(p, read+", and recorded "+Count(result.Recorded, "decision")+".")
	}
}

// Exported says where an export went.
func Exported(p *Page, r export.Result) {
	p.hang(line{green.of("✓ ")}, plain("Exported to "), span{text: r.Out, whole: true},
		dim.of(" ("+Count(r.Files, "file")+": "+number(r.Changed)+" written, "+number(r.Removed)+" removed)"))
}
