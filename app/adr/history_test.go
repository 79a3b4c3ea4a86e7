package adr_test

import "testing"

func TestTheLatestRowOfAStatusTableHolds(t *testing.T) {
	const (
		dateFirst  = "| Date | Status |\n|-|-|\n"
		deprecated = "T | deprecated | 2022-05-02"
	)
	for name, c := range map[string]struct{ table, want string }{
		"newest first":  {dateFirst + "| 2022-08-01 | Deprecated |\n| 2022-05-02 | Accepted |", deprecated},
		"oldest first":  {dateFirst + "| 2022-05-02 | Accepted |\n| 2022-08-01 | Deprecated |", deprecated},
		"in no order":   {dateFirst + "| 2022-06-02 | Accepted |\n| 2022-08-01 | Deprecated |\n| 2022-05-02 | Proposed |", deprecated},
		"on one day":    {dateFirst + "| 2022-08-01 | Deprecated |\n| 2022-08-01 | Accepted |\n| 2022-05-02 | Proposed |", deprecated},
		"status first":  {"| Status | Since |\n|-|-|\n| Deprecated | 1 August 2022 |\n| Accepted | 2 May 2022 |", deprecated},
		"more columns":  {"| By | Date | Status | Note |\n|-|-|-|-|\n| Bo | 2022-08-01 | Deprecated | Slow |\n| Cy | 2022-05-02 | Accepted | Approved |", deprecated},
		"accepted last": {dateFirst + "| 2022-08-01 | Accepted |\n| 2022-05-02 | Proposed |", "T | accepted | 2022-05-02"},
		"negated":       {dateFirst + "| 2022-05-02 | Accepted |\n| 2022-08-01 | No longer accepted |", deprecated},
		"a successor":   {dateFirst + "| 2022-08-01 | Superseded by [B](0002-b.md) |\n| 2022-05-02 | Accepted |", "T | superseded | 2022-05-02 | 0002-b.md"},
		"a missing day": {dateFirst + "| 2022-08-01 | Deprecated |\n| 2022-05-02 | Accepted |\n| | Proposed |", deprecated},
		"fields":        {"| Status | Deprecated |\n|-|-|\n| Date | 2022-05-02 |\n| Updated | 2022-08-01 |", deprecated},
	} {
		t.Run(name, func(t *testing.T) {
			holds(t, files{"0001-a.md": "# T\n\n## Status\n\n" + c.table + "\n\n## Context\n\nText.", "0002-b.md": "# B"}, c.want, "B")
		})
	}
	holds(t, files{"0001-a.md": "# T\n\n## Status history\n\n" + dateFirst + "| 2022-08-01 | Deprecated |\n| 2022-05-02 | Accepted |"}, deprecated)
	holds(t, files{"0001-a.md": "# T\n\n" + dateFirst + "| 2022-08-01 | Deprecated |\n| 2022-05-02 | Accepted |\n\n## Context\n\nText."}, deprecated)
}

func TestTheLatestItemOfAStatusListHolds(t *testing.T) {
	const list = "- 2022-08-01 Deprecated\n- 2022-08-01 Accepted\n- 2022-05-02 Proposed"
	holds(t, files{"0001-a.md": "# T\n\n## Status\n\n" + list}, "T | deprecated | 2022-05-02")
}
