package adr_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"precedent/app/adr"
	"precedent/app/adr/words"
)

// holds checks each record of a folder, written as "title | status | date | successors".
func holds(t *testing.T, f files, want ...string) *adr.Folder {
	t.Helper()
	folder := read(t, f)
	var got []string
	for _, r := range folder.Records {
		got = append(got, strings.TrimRight(fmt.Sprintf("%s | %s | %s | %s", r.Title, r.Status, ownDate(r), strings.Join(successors(r), " ")), " |"))
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s\nskipped: %v", diff, folder.Skipped)
	}
	return folder
}

//nolint:misspell // other languages
func TestANegatedOrUnknownStatusIsNeverInForce(t *testing.T) {
	for want, wordings := range map[words.Status][]string{
		words.Rejected: {
			"Accepted but later withdrawn", "Not approved", "not accepted", "Never adopted", "Wasn't approved", "Nicht angenommen", "Non approuvé", "No aceptado", "Não aprovado",
			"Не принято", "不承認", "非承認", "採用見送り", "採用しない", "不通过", "不予采纳", "불승인", "승인 취소", "❌",
		},
		words.Proposed: {
			"Not yet approved", "To be accepted", "Awaiting approval", "Approval pending", "Accepted pending review", "Unapproved", "Approved: no",
			"Not implemented", "Almost accepted", "Final call", "Final draft", "Merged into ADR-4", "Active discussion", "Noch nicht beschlossen",
			"Pas encore validé", "承認待ち", "未承認", "承認申請中", "採用予定", "待批准", "未通过", "미승인", "승인 대기", "Stagnant", "Last Call", "Supersedes ADR-6, proposed",
			"Not superseded", "To be deprecated", "~~Accepted~~", "Accepted / Rejected", "🟡", "Czeka",
		},
		words.Deprecated: {"No longer accepted", "No longer active", "Nicht mehr gültig"},
		words.Accepted: {
			"承認済み", "承認されました", "已通过", "승인됨", "Accepted unanimously", "Accepted (lazy consensus) & implemented", "✅ Accepted", "✅",
			"Partially implemented", "The team has accepted this", "Living", "Final", "Accepted, not yet implemented", "Accepted on 2024-01-05",
			"amended-in-part by ADR-4", "Superseded (in part) by ADR-4", "Accepted (was: rejected)", "Accepted; rejected: Kafka", "Accepted - no changes",
		},
	} {
		for _, wording := range wordings {
			if r := readOne(t, "0001-x.md", "# T\n\n- Status: "+wording); r.Status != want {
				t.Errorf("%q is %q, want %q", wording, r.Status, want)
			}
		}
	}
	folder := read(t, files{"0001-x.md": "# T\nStatus: Not approved", "0002-y.md": "# U\nStatus: Stagnant (since 2021-03-01)"})
	negated, unknown := folder.Records[0], folder.Records[1]
	if negated.StatedStatus != "Not approved" || !strings.Contains(remarkOn(folder.Uncertain, negated.File), "negated") {
		t.Errorf("%+v, %v", negated, folder.Uncertain)
	}
	if unknown.StatedStatus != "Stagnant" || !unknown.StatusIsUnknown {
		t.Errorf("%+v", unknown)
	}
}

func TestProseDoesNotChangeAStatus(t *testing.T) {
	for _, rest := range []string{
		"The path that we had before is now\ndeprecated.",
		"We looked at a cache and\nRejected it.",
		"Rejected: Kafka, as too heavy.",
		"Rejected in the spring review were two other designs.",
		"Rejected by the security team was the first draft.",
		"Deprecated calls are listed below.",
		"We turned down:\n\n- Deprecated",
		"Superseded by: ADR-XXXX",
		"Superseded by {ADR-0002}",
		"Superseded by: n/a",
		"This may be superseded by ADR-2 one day.",
		"ADR-3 was superseded by ADR-2.",
		"## Consequences\n\n**SUPERSEDED by [2](0002-new.md):** copies are now kept for a month.",
		"## Notes\n\nThis decision was superseded by ADR-2.",
		"## Option B\n\nStatus: rejected",
		"## Options\n\n- Kafka\n  - Status: rejected",
		"## Context\n\n- [0003](0003-old.md) (superseded by 0002) had no retries.",
		"## Example\n\n```yaml\nstatus: rejected\n```",
	} {
		holds(t, files{
			"0001-x.md": "# T\n\n## Status\n\nAccepted\n\n" + rest, "0002-new.md": "# New", "0003-old.md": "# Old",
		}, "T | accepted", "New", "Old")
	}
	holds(t, files{"0001-x.md": "# T\n\nStatus: accepted\n\n> Superseded by ADR-2: copies are now kept for a month.", "0002-new.md": "# New"}, "T | accepted", "New")
	holds(t, files{"0001-x.md": "# T\n\n## Options\n\n### B\n\nStatus: rejected\n\n---\n\nStatus: deprecated"}, "T | deprecated")
	for _, body := range []string{
		"- [Summary](#summary)\n- [Proposal](#proposal)", "1. Summary\n2. Proposal\n3. Rejected", "Proposal: use Go",
		"## Option A\n\nStatus: rejected", "## History\n\nRejected ideas came first.",
	} {
		holds(t, files{"0001-x.md": "# T\n\n" + body}, "T")
	}
}

func TestProseOfAnotherRecordOnlyAmends(t *testing.T) {
	folder := holds(t, files{
		"0001-old.md": "# Old\nStatus: accepted",
		"0002-new.md": "# New\nStatus: accepted\n\n## Context\n\nThis decision supersedes ADR-1.",
		"0003-may.md": "# May\nStatus: proposed\nSupersedes: ADR-1",
	}, "Old | accepted", "New | accepted", "May | proposed")
	// A SUPERSEDES link would close the record that it leads to, unless it comes from a proposal.
	for i, want := range []words.LinkKind{words.Amends, words.Supersedes} {
		if links := folder.Records[i+1].Links; len(links) != 1 || links[0].Kind != want {
			t.Errorf("%v, want %s", links, want)
		}
	}
	if !strings.Contains(remarkOn(folder.Uncertain, "0001-old.md"), "0002-new.md says that it supersedes") {
		t.Error(folder.Uncertain)
	}
}

func TestMetadataOutranksTheText(t *testing.T) {
	folder := holds(t, files{
		"0001-a.md":        "---\nstatus: accepted\n---\n# A\n\n> Superseded by [2](0002-b.md)\n\n## Status\n\nRejected",
		"0002-b.md":        "---\ntitle: Round prices\nstatus: {rejected}\ndate: {2023-05-22}\n---\n## What went wrong\n\nText",
		"0003-c/README.md": "# KEP-3: Old name\n\nStatus: accepted",
		"0003-c/kep.yaml":  "title: Hooks\nstatus: withdrawn # or implemented\ncreation-date: 2020-10-19",
		"0004-d.md":        "# D\n\nText",
		"0004-d.json":      `{"status": "deprecated", "date": "2021-02-03"}`,
		"0005-e.md":        "---\ntitle: Pairings\nstatus: final\nrollout:\n  status: rejected\n---\n# Simple summary\n\nText",
	}, "A | accepted", "Round prices | rejected | 2023-05-22", "Hooks | rejected | 2020-10-19", "D | deprecated | 2021-02-03", "Pairings | accepted")
	if !strings.Contains(remarkOn(folder.Uncertain, "0001-a.md"), "passed over") {
		t.Error(folder.Uncertain)
	}
}

//nolint:misspell // other languages
func TestWhoSupersedesWhom(t *testing.T) {
	for _, c := range []struct{ old, successor string }{
		{successor: "Status: 承認済み（[0001](0001-old.md) を置き換える）"},
		{successor: "Status: 承認済み。ADR-0001を置き換えます"},
		{successor: "Status: 已通过，取代 ADR-0001"},
		{successor: "Status: 승인됨 (ADR-0001을 대체)"},
		{successor: "Status: akzeptiert, ersetzt [0001](0001-old.md)"},
		{successor: "Status: akzeptiert (ersetzt ADR-0001)"},
		{successor: "Status: akzeptiert, löst ADR-0001 ab"},
		{successor: "Status: accepté (remplace ADR-0001)"},
		{successor: "Status: accepted\nReplaces: 1"},
		{successor: "---\nstatus: final\nreplaces:\n  - /teps/0001-old.md\n---"},
		{successor: "Status: accepted\n\n## Links\n\n- Supersedes [old](0001-old.md)"},
		{old: "Status: [0002](0002-new.md) により置き換え"},
		{old: "Status: ADR-0002 に置き換えられた"},
		{old: "Status: 已由 ADR-0002 取代"},
		{old: "Status: ADR-0002로 대체됨"},
		{old: "Status: ersetzt durch ADR-0002"},
		{old: "Status: durch ADR-0002 ersetzt"},
		{old: "Status: Final\nSuperseded-By: 2"},
		{old: "---\nstatus: implemented\nsuperseded-by:\n- TEP-0002\n---"},
		{old: "---\nstatus: accepted\nsupersededBy: 2\n---"},
		{old: "> **Superseded by [2](0002-new.md)**"},
	} {
		file := func(title, header string) string {
			if strings.HasPrefix(header, "---") {
				return header + "\n# " + title
			}
			return "# " + title + "\n\n" + header
		}
		if c.successor == "" {
			c.successor = "Status: accepted"
		} else {
			c.old = "Status: accepted"
		}
		t.Run(c.old+c.successor, func(t *testing.T) {
			holds(t, files{"0001-old.md": file("TEP-0001: Old", c.old), "0002-new.md": file("TEP-0002: New", c.successor)},
				"Old | superseded |  | 0002-new.md", "New | accepted")
		})
	}
	holds(t, files{"0001-a.md": "# A\nStatus: superseded by ADR-2\n\n## Retries\n\nSuperseded by ADR-3.", "0002-b.md": "# B", "0003-c.md": "# C"},
		"A | superseded |  | 0002-b.md", "B", "C")
	holds(t, files{"0001-a.md": "# A\nStatus: accepted\nSuperseded by: ADR-9"}, "A | superseded")
	holds(t, files{"0002-a.md": "# A\nStatus: accepted", "0003-b.md": "# B\nStatus: accepted\nReplaces: Python 2"}, "A | accepted", "B | accepted")
}

func TestANumberMeansARecordOfTheSameCollection(t *testing.T) {
	const accepted, successor = "\nStatus: accepted", "\nStatus: accepted\nSupersedes ADR-0002"
	holds(t, files{"billing/adr/0002-a.md": "# A" + accepted, "web/adr/0003-b.md": "# B" + successor}, "A | accepted", "B | accepted")
	holds(t, files{"billing/0001-a.md": "# A", "billing/0002-b.md": "# B", "web/0001-c.md": "# C", "web/0003-d.md": "# D" + successor},
		"A", "B", "C", "D | accepted")
	holds(t, files{"adr/0003-b.md": "# B" + successor, "adr/storage/0002-a.md": "# A" + accepted}, "B | accepted", "A | superseded |  | adr/0003-b.md")
}

func TestADottedDateIsDayFirst(t *testing.T) {
	holds(t, files{"0001-a.md": "# A\nDatum: 4.6.2021", "0002-b.md": "# B\nDatum: 04.06.21", "0003-c.md": "# C\nDate: 04/25/2021"},
		"A |  | 2021-06-04", "B |  | 2021-06-04", "C |  | 2021-04-25")
}

func TestTheDayOfAStatus(t *testing.T) {
	for header, want := range map[string]string{
		"Status: Deprecated on 2022-03-01":                 "2022-03-01",
		"Status: superseded\nSuperseded on: 2022-03-01":    "2022-03-01",
		"Status: Superseded by ADR-2":                      "2021-05-06",
		"Status: Superseded by ADR-2 (2022-03-01)":         "2022-03-01",
		"Status: Accepted 2019-03-04, superseded by ADR-2": "2021-05-06",
		"Status: Deprecated":                               "0001-01-01",
	} {
		r := read(t, files{"0001-a.md": "# A\nDate: 2019-03-04\n" + header, "0002-b.md": "# B\nDate: 2021-05-06"}).Records[0]
		if got := r.StatusDate.Format(time.DateOnly); got != want {
			t.Errorf("%q: %s, want %s", header, got, want)
		}
	}
}

func TestPathsAndTags(t *testing.T) {
	for _, content := range []string{
		"---\npaths: ['src/**/*.{go,sql}', '**/api/**']\ntags: [db, speed]\n---\n# T",
		"---\nfiles:\n  - src/**/*.{go,sql}\n  - **/api/**\ntags: db, speed\n---\n# T",
		"# T\n\n- Paths: src/**/*.{go,sql}, **/api/**\n- Tags: #db #speed",
		"# T\n\n**Files:**\n\n- `src/**/*.{go,sql}`\n- `**/api/**`\n- and some others\n\n**Tags:** db; speed",
	} {
		r := readOne(t, "0001-x.md", content)
		if got := fmt.Sprint(r.Paths, r.Tags); got != "[src/**/*.{go,sql} **/api/**] [db speed]" {
			t.Errorf("%q: %s", content, got)
		}
	}
	if r := readOne(t, "0001-x.md", "---\npath: /adr/1\n---\n# T\n- Tags: [space and/or comma separated list of tags]\n\n## Plan\n\nFiles: a.go"); r.Paths != nil || r.Tags != nil {
		t.Error(r.Paths, r.Tags)
	}
}

func TestRecordsThatSupersedeEachOtherAreToldSo(t *testing.T) {
	folder := read(t, files{
		"0001-a.md": "# A\n\n- Status: accepted\n- Supersedes: ADR-2\n",
		"0002-b.md": "# B\n\n- Status: accepted\n- Supersedes: ADR-1\n",
	})
	for _, r := range folder.Records {
		if remark := remarkOn(folder.Uncertain, r.File); r.Status != "accepted" || !strings.Contains(remark, "supersede each other") {
			t.Errorf("%s is %s: %s", r.File, r.Status, remark)
		}
	}
}

func TestAListOfPathsAsPeopleWriteIt(t *testing.T) {
	for line, want := range map[string]string{
		"src/cart, db, Dockerfile, __tests__":             "[src/cart db Dockerfile __tests__] accepted",
		"`src/cart` `src/pay` and `db`":                   "[src/cart src/pay db] accepted",
		"src/cart (the store, mostly), and app/(shop)/ui": "[src/cart app/(shop)/ui] accepted",
		"src/cart, the till, checkout, and all the rest.": "[src/cart] accepted",
		"none": "[] accepted",
	} {
		r := readOne(t, "0001-x.md", "# T\n\n- Status: __accepted__\n- Paths: "+line)
		if got := fmt.Sprint(r.Paths, " ", r.Status); got != want {
			t.Errorf("%s gives %s, want %s", line, got, want)
		}
	}
}
