package adr_test

import (
	"strings"
	"testing"
)

func TestRecordsUnderHeadings(t *testing.T) {
	want := []string{"Use SQLite | superseded | 2022-01-10 | LOG#B", "Use Postgres | accepted | 2023-03-21"}
	for _, c := range []struct{ file, part, content string }{
		{"DECISIONS.md", "ADR-002", "# Ours\n\n## ADR-001: Use SQLite\n\n**Date:** 2022-01-10\n**Status:** Accepted\n\n---\n\n" +
			"## ADR-002: Use Postgres\n\n**Date:** 2023-03-21\n**Status:** Accepted\n**Supersedes:** ADR-001\n\n## How to add one\n\nCopy."},
		{"architecture.md", "D2", "# Notes\n\n## Storage\n\n### D1 — Use SQLite (2022-01-10)\n\n#### Status\n\nSuperseded by D2\n\n" +
			"### D2 — Use Postgres (2023-03-21)\n\n#### Status\n\nAccepted"},
		{"decision-log.md", "use-postgres", "## 2022-01-10: Use SQLite\n\nStatus: superseded by Use Postgres\n\n## 2023-03-21 - Use Postgres\n\nStatus: done"},
		{"README.md", "2", "# 1. Use SQLite\n\nDate: 2022-01-10\n\n## Status\n\nSuperseded by ADR 2\n\n## Context\n\nSmall.\n\n" +
			"# 2. Use Postgres\n\nDate: 2023-03-21\n\n## Status\n\nAccepted\n\n## Context\n\nLarge."},
		{"decisions.adoc", "ADR-2", "= Decisions\n\n== ADR-1: Use SQLite\n\nDate:: 2022-01-10\nStatus:: Superseded by ADR-2\n\n== ADR-2: Use Postgres\n\n* Date: 2023-03-21\n* Status: accepted"},
	} {
		folder := holds(t, files{c.file: c.content}, strings.Replace(want[0], "LOG#B", c.file+"#"+c.part, 1), want[1])
		if text := folder.Records[0].Text; !strings.HasPrefix(text, "#") || strings.Contains(text, "2023") || strings.HasSuffix(text, "---") {
			t.Errorf("%s: the first record has the text %q", c.file, text)
		}
	}
	folder := holds(t, files{"DECISIONS.md": "# Decisions\n\n## ~~D-1: Use SQLite~~\n\nSmall.\n\n## D-2: S3 for files\n\nCheap.\n\n## D-XXX: <title>\n\nStatus: draft\n\n## Process\n\nAsk."},
		"Use SQLite | deprecated", "S3 for files")
	if got := folder.Skipped; len(got) != 1 || got[0].Part != "Process" {
		t.Error(got)
	}
}

func TestRecordsInGroups(t *testing.T) {
	holds(t, files{"DECISIONS.md": "# Decisions\n\n## 2023-01-05\n\n### Tags\n\nKept short.\n\n### Use Go\n\nStatus: rejected\n\n" +
		"## Older\n\n###\u00a0Use C (2020-02-03, retro)\n\nFast.\n\n## Use Rust\n\nStatus: draft\n\n### Zig\n\nStatus: rejected\n\n### D\n\nStatus: rejected"},
		"Use Go | rejected | 2023-01-05", "Use C (2020-02-03, retro) |  | 2020-02-03", "Use Rust | proposed")
	holds(t, files{
		"a/decisions.md": "## Active\n\n### D-1: Use Go\n\nFast.\n\n## Superseded decisions\n\n### D-2: Use C\n\nFaster.",
		"b/decisions.md": "## Rejected\n\n| Decision | Date |\n|-|-|\n| Use Zig | 2023-01-05 |",
		"c/decisions.md": "## 2023-01-05\n\nDecision: Use D\n\n## 2023-01-06\n\nDecision: Use E",
	}, "Use Go | accepted", "Use C | superseded", "Use Zig | rejected | 2023-01-05", "Use D |  | 2023-01-05", "Use E |  | 2023-01-06")
}

func TestAFileInARecordsFolderIsAnAttachment(t *testing.T) {
	holds(t, files{"CIP-0001/README.md": "# Use Go\nStatus: rejected", "CIP-0001/CIP-0001.md": "Moved to the [README](README.md)."}, "Use Go | rejected")
}

func TestARecordWithOptionsIsNotALog(t *testing.T) {
	const options = "\n\n## Kafka\n\nStatus: rejected\nDate: 2020-01-01\n\n## SQS\n\nStatus: accepted\nDate: 2020-01-01\n\n| Decision | Status |\n|-|-|\n| a | done |\n| b | open |"
	holds(t, files{
		"0001-record-decisions.md": "# Record decisions\n\nStatus: accepted" + options,
		"queue.md":                 "# Pick a queue\n\n## Status\n\nAccepted" + options,
		"storage-decisions.md":     "# Store files\n\n## Status\n\nAccepted\n\n## Context\n\nText\n\n## Decision\n\n### 1. Use S3\n\nCheap.\n\n### 2. Use a CDN\n\nFast.",
	}, "Record decisions | accepted | 2020-01-01", "Pick a queue | accepted | 2020-01-01", "Store files | accepted")
}

func TestRecordsInRows(t *testing.T) {
	const rows = "1,Ship weekly,\"Small, safe\nStatus: rejected\",2023-08-14,Superseded by 2\n2,Ship daily,Smaller,2023-09-18,Implemented\n"
	const clean = "ID,Decision,Rationale,Date,Status\n" + rows
	for file, content := range map[string]string{
		"log.csv":        clean,
		"titled.csv":     "\ufeffOur decisions,,,,\n,,,,\n" + strings.ReplaceAll(clean, "\n", "\r\n") + ",,,,\n",
		"semicolons.csv": "sep=;\n" + strings.ReplaceAll(clean, ",", ";"),
		"tabs.tsv":       strings.ReplaceAll(clean, ",", "\t"),
		"german.csv":     "Nr;Entscheidung;Datum;Status\n1;Ship weekly;14.08.2023;ersetzt durch 2\n2;Ship daily;18.09.2023;beschlossen",
		"decisions.md": "# Log\n\n| # | Date | Title | Status | Supersedes |\n|-|-|-|-|-|\n" +
			"| 1 | 2023-08-14 | Ship **weekly** | Active | - |\n| 2 | 2023-09-18 | Ship daily | ✅ | 1 |",
		"decisions.rst": "Log\n===\n\n.. list-table::\n   :header-rows: 1\n\n   * - ID\n     - Decision\n     - Date\n     - Status\n" +
			"   * - 1\n     - Ship\n       weekly\n     - 2023-08-14\n     - Superseded by 2\n   * - 2\n     - Ship daily\n     - 2023-09-18\n     - Accepted",
	} {
		holds(t, files{file: content}, "Ship weekly | superseded | 2023-08-14 | "+file+"#2", "Ship daily | accepted | 2023-09-18")
	}
	for reason, content := range map[string]string{
		"no header":     "Title,Status\nFix the build,Done",
		"not valid CSV": "Decision,Why,Status\nShip,\"never closed,Done\nTest,Safe,Done",
		"more cells":    "Decision,Why,Status\nShip,Small, safe,Rejected",
	} {
		if folder := holds(t, files{"list.csv": content}); !strings.Contains(remarkOn(folder.Skipped, "list.csv"), reason) {
			t.Errorf("%v, want %q", folder.Skipped, reason)
		}
	}
}

func TestAnIndexIsNotALog(t *testing.T) {
	const header = "# Decisions\n\n| ID | Title | Status |\n|-|-|-|\n"
	folder := holds(t, files{
		"0001-go.md":      "# Use Go\nStatus: rejected",
		"README.md":       header + "| 1 | The language | Accepted |",
		"decision-log.md": header + "| [1](0001-go.md) | Go | Accepted |",
	}, "Use Go | rejected")
	if len(folder.Skipped) != 2 {
		t.Error(folder.Skipped)
	}
}

func TestAsciiDocAndRST(t *testing.T) {
	for file, content := range map[string]string{
		"0001-a.adoc": "= ADR001: Use Go\nAnn Lee <ann@example.com>\nv1.0, 05.01.2024\n:status: superseded\n\n* Status: {status} by xref:0002-b.md[the next]\n\n" +
			"// Status: accepted\n== Context\n\n[source,go]\n----\n== Status\n----\n\nSee https://example.com[the site].",
		"0001-b.adoc": "= Use Go\n\n[cols=\"2\"]\n|===\n| Author\n| Ann Lee\n\n| Created\n| 2024-01-05\n\n| Status\n| Final\n\n| Superseded-By\n| 2\n|===\n\n" +
			"== Context\n\n....\n== Status\n....\n\nSee link:https://example.com[the site].",
		"0001-c.rst": ".. _label:\n\n======\nUse Go\n======\n\n:Author: Ann Lee\n:Date: 2024-01-05\n\nStatus\n======\n\nSuperseded by :doc:`0002-b`\n\n" +
			"Context\n=======\n\n.. code-block:: go\n\n   == Status\n\nSee `the site <https://example.com>`_.",
		"0001-d.rst": "Title: Use Go\nAuthor: Ann Lee\nStatus: Final\nCreated: 05-Jan-2024\nSuperseded-By: 2\n\nContext\n=======\n\n::\n\n  == Status\n\n" +
			"See `the site`_.\n\n.. _the site: https://example.com",
		"0001-e.rst": "Use Go\n######\n\n+--------+---------------------+\n| Author | Ann Lee             |\n+--------+---------------------+\n| Date   | 2024-01-05          |\n" +
			"+--------+---------------------+\n| Status | Superseded by       |\n|        | ADR-2               |\n+--------+---------------------+\n\n" +
			"Context\n*******\n\nCode::\n\n  == Status\n\nSee `the site <https://example.com>`__.",
	} {
		r := holds(t, files{file: content, "0002-b.md": "# B"}, "Use Go | superseded | 2024-01-05 | 0002-b.md", "B").Records[0]
		for _, want := range []string{"# Context\n", "```\n== Status\n```", "See [the site](https://example.com)."} {
			if !strings.Contains(r.Text, want) || r.Author != "Ann Lee" {
				t.Errorf("%s is by %q, and should hold %q:\n%s", file, r.Author, want, r.Text)
			}
		}
	}
}

func TestAStatusThatIsDatedInTheFutureWaits(t *testing.T) {
	for _, status := range []string{"| Date | Status |\n|---|---|\n| 2020-02-01 | Accepted |\n| 2099-06-01 | Deprecated |", "Accepted\n\n2099-06-01 Deprecated"} {
		holds(t, files{"0004-d.md": "# Delta\n\nDate: 2020-01-01\n\n## Status\n\n" + status}, "Delta | accepted | 2020-01-01")
	}
}
