package view

import (
	"cmp"
	"slices"
	"strings"

	"precedent/app/importing"
	"precedent/model/codes"
	"precedent/ui/export"
	"precedent/ui/fix"
	"precedent/ui/text"
)

// ADRImport prints each record, and whatever was skipped or is in doubt.
func ADRImport(p *Page, result importing.Result) {
	rows := make([]row, len(result.Records))
	for i, r := range result.Records {
		change := green.of(string(r.Change))
		switch r.Change {
		case importing.Unchanged:
			change.style = dim
		case importing.Outdated:
			change.style = yellow
		}
		status := dim.of(r.Status)
		if r.Ended != "" {
			status = yellow.of(string(r.Ended))
		}
		rows[i] = cells(change, plain(cmp.Or(r.Date, "undated")), status, plain(r.Title))
	}
	p.table(0, rows)
	for _, remark := range result.Uncertain {
		if remark.Code != codes.UnknownStatus { // those are listed together below
			p.hang(line{yellow.of("! ")}, bold.of(remark.Location()), plain(": "+remark.Reason), dim.of(fixOf(remark)))
		}
	}
	for _, remark := range result.Skipped {
		p.hang(line{dim.of("skipped ")}, plain(remark.Location()), dim.of(": "+remark.Reason+fixOf(remark)))
	}
	if slices.ContainsFunc(result.Records, func(r importing.Record) bool { return r.Ended == importing.Retracted }) {
		p.hang(line{plain("  ")}, dim.of("To bring a retracted record back as it is, import its file with --override."))
	}
	unknownStatuses(p, result.UnknownStatuses)
	p.blank()
	read := "Read " + text.Count(len(result.Records), "record")
	recorded, amended := text.Count(result.Recorded, "decision"), text.Number(result.Amended)
	switch {
	case result.DryRun && result.Amended > 0:
		Say(p, read+", and would record "+recorded+" and amend "+amended+". "+dryRunNotice)
	case result.DryRun:
		Say(p, read+", and would record "+recorded+". "+dryRunNotice)
	case result.Amended > 0:
		Done(p, read+", recorded "+recorded+" and amended "+amended+".")
	default:
		Done(p, read+", and recorded "+recorded+".")
	}
}

func fixOf(remark importing.Remark) string {
	if words := fix.For(remark.Refusal()).CLI; words != "" {
		return "; " + words
	}
	return ""
}

func unknownStatuses(p *Page, unknown []importing.UnknownStatus) {
	if len(unknown) == 0 {
		return
	}
	var list []string
	for _, u := range unknown {
		where := text.Count(len(u.Files), "record")
		if len(u.Files) == 1 {
			where = u.Files[0]
		}
		list = append(list, "“"+u.Word+"” ("+where+")")
	}
	p.hang(line{yellow.of("! ")}, plain("These statuses are not known, so their records are imported as proposed: "+strings.Join(list, ", ")),
		dim.of(fixOf(importing.Remark{Code: codes.UnknownStatus})))
}

// Exported says where an export went.
func Exported(p *Page, r export.Result) {
	p.hang(line{green.of("✓ ")}, plain("Exported to "), span{text: r.Out, whole: true},
		dim.of(" ("+text.Count(r.Files, "file")+": "+text.Number(r.Changed)+" written, "+text.Number(r.Removed)+" removed)"))
	if r.Warning != "" {
		Warning(p, r.Warning)
	}
}
