package adr

import "testing"

func TestSummarize(t *testing.T) {
	for _, c := range []struct {
		name, text, want string
		partial          bool
	}{
		{"nothing", "", "", false},
		{"one sentence", "Carts are lost\non restart.", "Carts are lost on restart.", false},
		{"a sentence with a label", "Reason: it is slow.", "Reason: it is slow.", false},
		{"two paragraphs", "Carts are **lost**.\r\n\r\nWe tried twice.", "Carts are lost.", true},
		{"a list that is introduced", "Two reasons:\n\n- speed\n- cost\n\nMore.", "Two reasons: speed; cost", true},
		{"the decision section", "---\nstatus: accepted\n---\n# 1. Cache\n\n## Context\n\nSlow.\n\n## Decision\n\n<!-- say it -->\nUse [Redis](https://redis.io).\n\n## Consequences\n\nCost.", "Use Redis.", true},
		{"not its drivers or consequences", "# Cache\n\n## Decision Drivers\n\n- speed\n\n## Decision Outcome\n\nChosen option: `Redis`\n\n### Consequences\n\n- cost", "Chosen option: Redis", true},
		{"its subsections", "# Cache\n\n## Decision\n\n### Reads\n\nFrom Redis.\n\n### Writes\n\nTo disk.\n\n## Notes\n\nNone.", "Reads: From Redis. Writes: To disk.", true},
		{"an outcome", "# Cache\n\n## Context\n\nSlow.\n\n## Outcome\n\nUse Redis.", "Use Redis.", true},
		{"a labelled line", "It was slow.\n\n**Decision:** use Redis.", "use Redis.", true},
		{"another language", "# 缓存\n\n## 背景\n\n很慢。\n\n## 决策\n\n使用 Redis。", "使用 Redis。", true},
		{"an empty decision section", "# Cache\n\nDate: 2024-01-01\n\nTicket: OPS-1\n\n- [Context](#context)\n\n## Status\n\nAccepted\n\n## Context\n\nIt is slow.\n\n## Decision\n", "It is slow.", true},
		{"a heading in code", "Keep it short.\n\n```\n## Decision\nNo.\n```", "Keep it short.", true},
	} {
		if got, partial := Summarize(c.text); got != c.want || partial != c.partial {
			t.Errorf("%s: got %q, partial %v; want %q, %v", c.name, got, partial, c.want, c.partial)
		}
	}
}
