package export

import (
	"io"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"precedent/app"
)

func TestExportsGiveTheValuesOfProposalsAndDisputes(t *testing.T) {
	ann, bo, remote, out, ctx := newStore(t, "Ann"), newStore(t, "Bo"), t.TempDir(), t.TempDir(), t.Context()
	decide := func(who *app.App, e app.Entry) string {
		e.On, e.Why = "service:Cart", "Because."
		return string(must(who.Record(ctx, e, app.WriteOptions{})).Decisions[0].ID)
	}
	decide(ann, app.Entry{Title: "Redis", Set: []string{"storage=redis"}})
	decide(ann, app.Entry{Title: "A day", Set: []string{"ttl=1d"}})
	decide(ann, app.Entry{Title: "A week", Set: []string{"ttl=7d"}})
	decide(ann, app.Entry{Title: "Nine", Set: []string{"size=9"}})
	decide(ann, app.Entry{Title: "Any size", Unset: []string{"size"}})
	rule := decide(ann, app.Entry{Title: "Never log carts"})
	decide(ann, app.Entry{Title: "Switch", Set: []string{"storage=valkey"}, Replaces: []string{rule}, Propose: true})
	must(ann.Reject(ctx, decide(ann, app.Entry{Title: "Tape", Set: []string{"storage=tape"}, Propose: true}), "Slow.", app.WriteOptions{}))
	decide(bo, app.Entry{Title: "A month", Set: []string{"ttl=30d"}})
	for _, who := range []*app.App{bo, ann} {
		if err := who.SetRemote(ctx, remote, true); err != nil {
			t.Fatal(err)
		}
		must(who.Sync(ctx))
	}
	must(Write(ctx, ann, Request{Format: "md", Out: out}, io.Discard))
	pages := tree(t, out)
	checkPages(t, pages)
	index := pages[indexPage]
	delete(pages, indexPage)

	inMarkdown := []string{
		"Would change: Cart storage `redis` → `valkey`", "Would replace “Never log carts”", "Proposed changes: Cart storage `redis` → `tape`",
		"Changes: Cart ttl `1d` → `7d`", "Changes: Cart ttl = `30d`",
	}
	has := func(name, got string, wanted ...string) {
		for _, want := range wanted {
			if !strings.Contains(got, want) {
				t.Errorf("%s lacks %s:\n%s", name, want, got)
			}
		}
	}
	has("the index", index, inMarkdown...)
	has("the pages", strings.Join(slices.Collect(maps.Values(pages)), ""), append(inMarkdown, "Changes: Cart ttl = `1d`", "Changes: Cart size `9` → ")...)
	has("the digest", must(Digest(ctx, ann, time.Now().Add(-time.Hour), time.Time{})), append(inMarkdown, "Changes: Cart ttl = `1d`")...)
	has("csv", exported(ann, Request{Format: "csv"}), "service:Cart storage: redis → valkey; replaces "+rule, "service:Cart ttl: unset → 30d", "unset service:Cart.size")
	has("ndjson", exported(ann, Request{Format: "ndjson"}), `"effect":{"changes":[`, `"before":"redis","after":"valkey"`)
}

func TestTheValuesOfAProposalStayText(t *testing.T) {
	a, out := newStore(t, "Ann"), t.TempDir()
	for _, s := range awkward {
		record(a, app.Entry{Title: s, On: "thing:" + s, Why: "Because.", Set: []string{"a=" + s, "b=" + s}, Propose: true})
	}
	must(Write(t.Context(), a, Request{Format: "md", Out: out}, io.Discard))
	checkPages(t, tree(t, out))
}
