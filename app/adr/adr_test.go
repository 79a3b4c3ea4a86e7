package adr_test

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"precedent/app/adr"
	"precedent/app/adr/words"
	"precedent/model"
)

// TestMain seeds the property tests, unless -rapid.seed is given.
func TestMain(m *testing.M) {
	if err := errors.Join(flag.Set("rapid.seed", "1"), flag.Set("rapid.checks", "200"), flag.Set("rapid.nofailfile", "true")); err != nil {
		panic(err)
	}
	m.Run()
}

type files map[string]string

func (f files) write(t testing.TB, dir string) string {
	t.Helper()
	for name, content := range f {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func readDir(t testing.TB, dir string) *adr.Folder {
	t.Helper()
	folder, err := adr.Read(t.Context(), dir, adr.Options{Now: time.Date(2026, 6, 1, 0, 0, 0, 0, time.UTC)})
	if err != nil {
		t.Fatal(err)
	}
	return folder
}

func read(t *testing.T, f files) *adr.Folder {
	t.Helper()
	return readDir(t, f.write(t, t.TempDir()))
}

func readOne(t *testing.T, name, content string) adr.Record {
	t.Helper()
	folder := read(t, files{name: content})
	if len(folder.Records) != 1 {
		t.Fatalf("%q was skipped: %v", content, folder.Skipped)
	}
	return folder.Records[0]
}

func remarkOn(remarks []adr.Remark, file string) (reasons string) {
	for _, r := range remarks {
		if r.File == file {
			reasons += r.Reason + "\n"
		}
	}
	return reasons
}

func TestFormsOfDateAndStatus(t *testing.T) {
	for form, content := range map[string]string{
		"sections":            "# T\n\n## Date\n\n2024-01-05\n\n## Status\n\nRejected\n",
		"last section":        "# T\nDate: 5 January 2024\n## Context\nStatus: 200 OK\n## Status\nRejected",
		"lines":               "# T\n\nStatus: rejected\nDate: Jan 5, 2024\n",
		"one line":            "# T\n\n**Status:** Rejected · **Date:** January 5th, 2024",
		"bold":                "# T\n\n**Date** 2024/01/05\n\n**Status** Rejected",
		"bold above":          "# T\n\n**Date**\n\n2024.1.5\n\n**Status**\n\nRejected",
		"bullets":             "# T\n\n* Status: ❌ rejected <!-- accepted -->\n* Date: 2024-Jan-05",
		"nested bullets":      "# T\n\n- Status:\n  - Rejected\n- Date:\n  - 05-Jan-2024",
		"table down":          "# T\n\n| | |\n|-|-|\n| **Date** | 2024-01-05 |\n| Status | Rejected |",
		"table across":        "# T\n\n| Status | Date |\n|-|-|\n| Rejected | 2024-01-05 |",
		"HTML table":          "# T\n\n<table>\n<tr><td>Date</td><td>2024-01-05</td></tr>\n<tr><th>Status:</th><td>Rejected</td></tr>\n</table>",
		"front matter":        "---\nstatus: \"rejected\"\ndate: 2024-01-05T09:00:00+09:00\n---\n# T",
		"broken YAML":         "---\ntitle: T: a story\nstatus: rejected\ndate: 2024-01-05\n---\n",
		"in the heading":      "# T\n## Status: Rejected\n## Date: 2024-01-05",
		"numbered headings":   "# T\n## 1. Status\nRejected on 2024-01-05\n## 2. Context",
		"upper case":          "# T\n\nDATE: 5 JANUARY 2024\n\n## STATUS\n\nREJECTED",
		"French":              "# T\n\nDate : 5 janvier 2024\n\n## État\n\nRefusée",
		"Spanish":             "# T\n\n- Fecha: 5 de enero de 2024\n- Estado: Rechazada",
		"German":              "# T\n\nDatum: 5. Januar 2024\n\nStatus: abgelehnt",
		"Chinese":             "# T\n\n日期：2024年1月5日\n\n## 状态\n\n列表：提议/通过/完成/已弃用\n\n2024-01-05 提议\n\n2024-02-01 已拒绝",
		"change log":          "# T\n## Changelog\n- 2024-03-01: reworded\n- 2024-01-05: first draft\n## Status\nRejected",
		"only a change log":   "# T\n## Change Log\n- proposed (2024-01-05)\n- rejected (2024-03-01)",
		"fenced look-alikes":  "# T\n```\n## Status\nAccepted\nDate: 2020-01-01\n```\n## Status\nRejected\n## Date\n2024-01-05",
		"TOML":                "+++\ntitle = \"T\"\ndate = 2024-01-05\n[extra]\nstatus = 'rejected'\n+++\nText",
		"TOML with a time":    "+++\ndate = 2024-01-05T23:00:00-08:00\nstatus = 'rejected'\n+++\n# T",
		"broken TOML":         "+++\ndate = 2024-01-05\nstatus = rejected\n+++\n# T",
		"definitions":         "# T\n\nStatus\n: Rejected\n\nDate\n\n:   2024-01-05",
		"badge":               "# T\n\n[![](https://img.example/badge/Status-Rejected-red.svg?style=flat)](x) ![](https://img.example/badge/build-pending-red)\n\nDate: 2024-01-05",
		"badge in the title":  "# T ![](https://img.example/badge/not_accepted-red)\n\nDate: 2024-01-05",
		"indented":            "# T\n\n    Status: Rejected\n    Date:   2024-01-05\n",
		"fenced status":       "# T\nDate: 2024-01-05\n## Status\n```\nRejected\n```\n## Context\n```\nstatus: active\n```",
		"MkDocs call-out":     "# T\n\n!!! warning \"Rejected\"\n    Too slow.\n\nDate: 2024-01-05",
		"Docusaurus call-out": "# T\n\n:::danger\nRejected: too slow\n:::\n\nDate: 2024-01-05",
		"GitHub call-out":     "# T\n\n> [!CAUTION]\n> This record was rejected.\n\nDate: 2024-01-05",
		"underlined":          "T\n===\n\nDate: 2024-01-05\n\nStatus\n------\n\nRejected",
	} {
		if r := readOne(t, "0001-x.md", content); r.Status != words.Rejected || ownDate(r) != "2024-01-05" {
			t.Errorf("%s: status %q, date %q", form, r.Status, ownDate(r))
		}
	}
}

func TestStatusWording(t *testing.T) {
	for text, want := range map[string]words.Status{
		"Approved":                         words.Accepted,
		"Done":                             words.Accepted,
		"Draft":                            words.Proposed,
		"Superceded":                       words.Superseded,
		"Accepted, amended by ADR-9":       words.Accepted,
		"Accepted, supersedes ADR-9":       words.Accepted,
		"Accepted (superseded by ADR-9)":   words.Superseded,
		"Partly superseded":                words.Accepted,
		"Superseded in part by ADR-9":      words.Accepted,
		"Proposed\n\nAccepted":             words.Accepted,
		"Proposed → Accepted":              words.Accepted,
		"~~Accepted~~ Deprecated":          words.Deprecated,
		"- [x] Accepted\n- [ ] Rejected":   words.Accepted,
		"Accepted\n\nProposed by a tester": words.Accepted,
		"Not accepted":                     words.Rejected,
		"Not yet approved":                 words.Proposed,
		"This record has been accepted.":   words.Accepted,
		"Proposed | Accepted | Rejected":   "",
		"Mauve":                            words.Proposed,

		"Deprecated 2022-01-01\n\nAccepted 2020-01-01":      words.Deprecated,
		"Accepted\n\nRejected options are listed below.":    words.Accepted,
		"Accepted. Section 2 is superseded by a later one.": words.Accepted,
	} {
		if got := readOne(t, "0001-x.md", "# T\n\n## Status\n\n"+text).Status; got != want {
			t.Errorf("%q is %q, want %q", text, got, want)
		}
	}
	option := "# T\n\n## Options\n\n### Kafka\n\nStatus: rejected\n\n### SQS\n\n#### Status\n\nRejected"
	if got := readOne(t, "0001-x.md", option).Status; got != "" {
		t.Errorf("an option's status, %q, was taken for the record's", got)
	}
	if got := readOne(t, "rejected/0001-x.md", "# T").Status; got != words.Rejected {
		t.Errorf("in a folder named for a status, the status is %q", got)
	}
}

func TestTitles(t *testing.T) {
	for heading, want := range map[string]string{
		"# 7. Use Go":                       "Use Go",
		"#7. Use Go":                        "Use Go",
		"# 3. Use Go":                       "Use Go",
		"# ADR007: Use Go":                  "Use Go",
		"# [ADR-7] Use **Go**":              "Use Go",
		"# ADR 0007 – Use `Go`":             "Use Go",
		"# ABC-ADR-0007 - Use Go":           "Use Go",
		"# 2024-01-05 Use Go":               "Use Go",
		"# Decision: Use Go":                "Use Go",
		"# ADR-7\n\n## Use Go":              "Use Go",
		"---\ntitle: 'ADR007: Use Go'\n---": "Use Go",
		"# ADR\n## Title\nUse Go":           "Use Go",
		"## Context\nNo title":              "from the name",
		"# 12-factor apps":                  "12-factor apps",
		"# ADR-7: 7 services, not 1":        "7 services, not 1",
		"# 3.5 inch disks":                  "3.5 inch disks",
		"# ADR tooling":                     "ADR tooling",
		"# Return Option<T> &amp; more":     "Return Option<T> & more",
	} {
		if got := readOne(t, "0007-from-the-name.md", heading).Title; got != want {
			t.Errorf("%q has the title %q, want %q", heading, got, want)
		}
	}
}

func TestAuthor(t *testing.T) {
	for content, want := range map[string]string{
		"# T\n- Deciders: Ann, Bo\n- Tags: x":           "Ann, Bo",
		"---\ndecision-makers: [Ann, Bo]\n---\n# T":     "Ann, Bo",
		"# T\nDeciders: Bo\nAuthor: Ann | Status: Done": "Ann",
		"# T\n- Deciders: [list everyone involved]":     "",
	} {
		if got := readOne(t, "0001-x.md", content).Author; got != want {
			t.Errorf("%q has the author %q, want %q", content, got, want)
		}
	}
}

func TestDayAndMonthAreNeverGuessed(t *testing.T) {
	for _, c := range []struct{ name, others, want string }{
		{"0001-x.md", "", ""},
		{"0001-x.md", "25/04/2024", "2024-04-03"},
		{"0001-x.md", "04/25/2024", "2024-03-04"},
		{"0001-x.md", "25/04/2024 04/25/2024", ""},
		{"0001-x.md", "2024-04-25 05/05/2024", ""},
		{"20240304-x.md", "", "2024-03-04"},
	} {
		f := files{c.name: "# T\nDate: 03/04/2024"}
		for i, date := range strings.Fields(c.others) {
			f[fmt.Sprintf("9%d-other.md", i)] = "# Other\nDate: " + date
		}
		folder := read(t, f)
		doubted := strings.Contains(remarkOn(folder.Uncertain, c.name), "more than one way")
		if got := ownDate(folder.Records[0]); got != c.want || doubted != (c.want == "") {
			t.Errorf("beside %q: date %q, doubted %t, want %q", c.others, got, doubted, c.want)
		}
	}
	for _, date := range []string{"2062-01-05", "2024-02-31", "last spring"} {
		folder := read(t, files{"2024-01-05-x.md": "# T\nDate: " + date})
		if r := folder.Records[0]; r.DateFrom != adr.FromFileName || !strings.Contains(remarkOn(folder.Uncertain, r.File), date) {
			t.Errorf("%s: dated from %q, with %v", date, r.DateFrom, folder.Uncertain)
		}
	}
}

func TestSupersession(t *testing.T) {
	const both = "0002-new.md 0003-other.md"
	for _, c := range []struct{ old, successor, want string }{
		{old: "Superseded by [new](0002-new.md)", want: "0002-new.md"},
		{old: "Superseded by [new](./0002-NEW.md#context) and [other](../adr/0003-other.md)", want: both},
		{old: "Superseded by ADR-2 (the new one), ADR-0003", want: both},
		{old: "Superseded by:\n\n- [a](0002-new.md)\n- ADR 3", want: both},
		{old: "Superseded by [a broken link](0002-renamed.md)", want: "0002-new.md"},
		{old: "Superseded by [a renumbered file](0003-new.md)", want: "0002-new.md"},
		{old: "Superseded. See [new](0002-new.md).", want: "0002-new.md"},
		{old: "Remplacé par [ADR-2](0002-new.md)", want: "0002-new.md"},
		{old: "已被 [ADR-2](0002-new.md) 取代", want: "0002-new.md"},
		{old: "Superseded\n\n## Notes\n\nThis decision was superseded by ADR-2.", want: "0002-new.md"},
		{old: "Accepted", successor: "Accepted\n\nSupersedes [old](0001-old.md)", want: "0002-new.md"},
		{old: "Accepted", successor: "Accepted\n\n## Supersedes\n\n- ADR-1", want: "0002-new.md"},

		{old: "Accepted, amended by [new](0002-new.md)"},
		{old: "Accepted\n\nThe port numbers are superseded by [new](0002-new.md)"},
		{old: "Accepted\n\nSuperseded by: none"},
		{old: "Accepted\n\n```\nSuperseded by ADR-2\n```"},
		{old: "Accepted", successor: "Proposed\n\nSupersedes ADR-1"},
		{old: "Accepted", successor: "Accepted\n\nSupersedes ADR-1 (in part)"},
		{old: "Accepted", successor: "Accepted\n\nSupersedes the ADR-1 retry rule."},
		{old: "Accepted", successor: "Accepted\n\nReplaces [#1](https://example.com/issues/1)"},
		{old: "Accepted", successor: "Accepted\n\nReplaces 1 of the queues with a table."},
		{old: "Partly superseded by ADR-2", successor: "Accepted\n\nSupersedes ADR-1"},
	} {
		old := read(t, files{
			"0001-old.md":   "# Old\n\n## Status\n\n" + c.old,
			"0002-new.md":   "# Newer\n\n## Status\n\n" + c.successor,
			"0003-other.md": "# Another",
		}).Records[0]
		if got := strings.Join(successors(old), " "); got != c.want || (old.Status == words.Superseded) != (c.want != "") {
			t.Errorf("%q, %q: %s, by %q, want %q", c.old, c.successor, old.Status, got, c.want)
		}
	}
}

func TestLinksAndRepeatedNumbers(t *testing.T) {
	folder := read(t, files{
		"0001-a.md":       "# A\nStatus: superseded by ADR-2\n\nAmends [c](sub/0003-c%20d.md). See [b](0009-b.md) and [1](0002-picture.png).",
		"0002-b.md":       "# B",
		"0002-again.md":   "# Again",
		"sub/0003-c d.md": "# C",
	})
	want := []adr.Link{{Kind: words.Amends, To: adr.Location{File: "sub/0003-c d.md"}}, {Kind: words.RelatesTo, To: adr.Location{File: "0002-b.md"}}}
	if diff := cmp.Diff(want, folder.Records[0].Links); diff != "" {
		t.Error(diff)
	}
	if reasons := remarkOn(folder.Uncertain, "0001-a.md"); !strings.Contains(reasons, "more than one file has that number") {
		t.Errorf("a number used twice is not remarked on: %s", reasons)
	}
}

func TestWhatIsARecord(t *testing.T) {
	const body = "# T\nStatus: accepted"
	f := files{
		"ADR-7.MD": body, "0008-use-templates.md": body, "0009-with-pictures/README.md": body, "no-number.md": body,
		"0009-with-pictures/a.png": "", ".hidden/0001-x.md": body,
	}
	skipped := map[string][2]string{
		"README.md":        {body, "README"},
		"0000-template.md": {body, "template"},
		"0010-copy.md":     {"# [short title]\nStatus: [proposed | accepted | rejected]", "template"},
		"glossary.md":      {"# Glossary\nWords.", "does not look like"},
		"0011-x.org":       {"* T", "not Markdown"},
		"0012-empty.md":    {"\n", "empty"},
		"0013-latin.md":    {"# Caf\xe9", "UTF-8"},
		"0014-huge.md":     {strings.Repeat("x", model.MaxWrittenLine+1), "1 MiB"},
	}
	for name, s := range skipped {
		f[name] = s[0]
	}
	dir := f.write(t, t.TempDir())
	if os.Symlink("README.md", filepath.Join(dir, "0015-link.md")) == nil {
		skipped["0015-link.md"] = [2]string{"", "link"}
	}
	folder := readDir(t, dir)
	var names []string
	for _, r := range folder.Records {
		names = append(names, r.Name)
	}
	if diff := cmp.Diff([]string{"0008-use-templates", "0009-with-pictures", "ADR-7", "no-number"}, names); diff != "" || len(folder.Skipped) != len(skipped) {
		t.Error(diff, folder.Skipped)
	}
	for name, s := range skipped {
		if reason := remarkOn(folder.Skipped, name); !strings.Contains(reason, s[1]) {
			t.Errorf("%s is skipped because %q, want %q", name, reason, s[1])
		}
	}
}

func TestHowAFileIsSavedMakesNoDifference(t *testing.T) {
	const clean = "---\nstatus: accepté\n---\n# 1. Café\n\nDate: 2024-01-05\n"
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	if err != nil {
		t.Fatal(err)
	}
	want := readOne(t, "0001-x.md", clean)
	for _, saved := range []string{strings.ReplaceAll(clean, "\n", "\r\n"), "\ufeff" + clean, utf16, strings.TrimSpace(clean)} {
		if diff := cmp.Diff(want, readOne(t, "0001-x.md", saved)); diff != "" || want.Status != words.Accepted {
			t.Errorf("%q: %s", saved, diff)
		}
	}
}

func TestDateFromGit(t *testing.T) {
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("no git")
	}
	top := t.TempDir()
	git := func(date string, args ...string) {
		t.Helper()
		cmd := exec.CommandContext(t.Context(), "git", append([]string{"-C", top, "-c", "user.name=T", "-c", "user.email=t@example.com"}, args...)...)
		cmd.Env = append(os.Environ(), "GIT_AUTHOR_DATE="+date+"T12:00:00Z", "GIT_CONFIG_GLOBAL="+os.DevNull)
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("git %v: %v\n%s", args, err, out)
		}
	}
	commit := func(date string, f files) {
		f.write(t, top)
		git(date, "add", ".")
		git(date, "commit", "-m", date)
	}
	git("", "init")
	commit("2020-02-03", files{"old/0001-é x.md": "# First"})
	git("", "mv", "old", "adr")
	commit("2021-04-05", files{"adr/0002-y.md": "# Second"})
	commit("2022-06-07", files{"adr/0002-y.md": "# Second, edited"})
	files{"adr/0003-z.md": "# Not committed"}.write(t, top)

	folder := readDir(t, filepath.Join(top, "adr"))
	for i, want := range []string{"2020-02-03 git", "2021-04-05 git", "0001-01-01 "} {
		r := folder.Records[i]
		if got := r.Date.Format(time.DateOnly) + " " + string(r.DateFrom); got != want || !strings.Contains(remarkOn(folder.Uncertain, r.File), "git") {
			t.Errorf("%s: %s, want %s; %v", r.File, got, want, folder.Uncertain)
		}
	}

	shallow := filepath.Join(t.TempDir(), "clone")
	git("", "clone", "--depth=1", "file://"+filepath.ToSlash(top), shallow)
	folder = readDir(t, filepath.Join(shallow, "adr"))
	if r := folder.Records[0]; !r.Date.IsZero() || !strings.Contains(remarkOn(folder.Uncertain, r.File), "shallow") {
		t.Errorf("a shallow clone gave the date %s; %v", r.Date, folder.Uncertain)
	}
}

// Whatever a file holds, it gives records with titles and names of their own, or is skipped with a reason.
func TestAnyFileIsAccountedFor(t *testing.T) {
	pieces := []string{"# ", "## ", "\n", "\n\n", "---\n", "- ", "**", "|", "|-|-|", "Status", "Date", ":", "：", " ", "(", ")", "[", "]", "[x](0002-b.md)",
		"Superseded by", "supersedes ", "the ", "ADR-2", "2024-01-05", "Jan 5", "Accepted", "被", "取代", "<td>", "<h1>", "Author", "é", ". ", "1",
		"を置き換え", "Paths", "~~", "Decision,Status\n", ",", `"`, "= ", "|===\n", "[cols=0]\n", "\n====\n", ".. list-table::\n", "  * - ", "+--+\n", "== ==\n", "::"}
	top := t.TempDir()
	rapid.Check(t, func(r *rapid.T) {
		name := rapid.SampledFrom([]string{"0001-a.md", "decisions.md", "decisions.adoc", "decisions.rst", "decisions.csv"}).Draw(r, "name")
		content := strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 40).Draw(r, "pieces"), "")
		folder := readDir(t, files{name: content, "0002-b.md": "# B"}.write(t, filepath.Join(top, name)))
		names := map[string]bool{}
		for _, record := range folder.Records {
			if record.Title == "" || names[record.Name] {
				r.Fatalf("%+v", folder.Records)
			}
			names[record.Name] = true
		}
		if len(names) < 2 && remarkOn(folder.Skipped, name) == "" {
			r.Fatalf("%+v", folder)
		}
	})
}

func TestAStatusThatCannotBeReadIsInDoubt(t *testing.T) {
	for _, status := range []string{"", "{status}", "![](state.png)"} {
		folder := read(t, files{"0001-x.md": "# T\n\n## Status\n\n" + status + "\n\n## Context\n\nText"})
		if doubts := remarkOn(folder.Uncertain, "0001-x.md"); !strings.Contains(doubts, "counts as in force") {
			t.Errorf("%q: %s", status, doubts)
		}
	}
}

func TestATableOfShortRowsIsNotFilledUp(t *testing.T) {
	content := "# T\n\nStatus: rejected\n\n" + strings.Repeat("|a", 1000) + "|\n" + strings.Repeat("|-", 1000) + "|\n" + strings.Repeat("x\n", 1000)
	var r adr.Record
	if made := testing.AllocsPerRun(1, func() { r = readOne(t, "0001-x.md", content) }); made > 200_000 || r.Status != words.Rejected {
		t.Errorf("%v allocations, and the status %q", made, r.Status)
	}
}
