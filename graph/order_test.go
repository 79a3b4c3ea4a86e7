package graph

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"

	"precedent/model"
)

// TestMain seeds the property tests. Flags still override it, as in -rapid.seed=0 -rapid.checks=5000.
func TestMain(m *testing.M) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "150", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}

func same[T any](t failer, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		t.Fatal(fmt.Sprintf("%s (-want +got):\n%s", what, diff))
	}
}

func TestAnyArrivalOrderGivesThePlainReplay(t *testing.T) {
	parent := t.TempDir()
	rapid.Check(t, func(t *rapid.T) {
		// The oracle does not define what odd events do, but their answers must agree with each other and with a rebuild.
		odd := chance(t, 3)
		shards, p := randomHistory(t, odd), newProjection(t, parent)
		check := func(events []*model.Event, at time.Time) {
			must(t, p.Read(t.Context(), func(r *Reader) error {
				listsAgree(t, r)
				if !odd {
					agrees(t, r.AsOf(at), replay(events, datedBy(at)))
				}
				return nil
			}))
		}
		var arrived []*model.Event
		for shards = slices.DeleteFunc(shards, func(s []*model.Event) bool { return s == nil }); len(shards) > 0; {
			i := rapid.IntRange(0, len(shards)-1).Draw(t, "shard")
			n := rapid.IntRange(1, min(len(shards[i]), 5)).Draw(t, "events")
			land(t, p, shards[i][:n]...)
			arrived = append(arrived, shards[i][:n]...)
			if shards[i] = shards[i][n:]; len(shards[i]) == 0 {
				shards = slices.Delete(shards, i, i+1)
			}
			if len(shards) > 0 && chance(t, 3) {
				continue
			}
			p.bulkBytes = pick[int64](t, 1<<20, 1<<20, 0) // through either sink
			check(arrived, time.Time{})
		}
		check(arrived, firstDay.AddDate(0, 0, rapid.IntRange(0, 9).Draw(t, "as of")))
		var piecemeal, whole string
		must(t, p.Read(t.Context(), func(r *Reader) error {
			piecemeal = derived(r)
			same(t, "answers as of a day after every event", onElements(r.AsOf(firstDay.AddDate(1, 0, 0))), onElements(r))
			return nil
		}))

		// Applying all the same events again, at once, must change nothing that is derived either.
		p.bulkBytes = pick[int64](t, 1<<20, 0)
		must(t, p.Rebuild(t.Context()))
		must(t, p.Read(t.Context(), func(r *Reader) error {
			whole = derived(r)
			return nil
		}))
		same(t, "derived answers", piecemeal, whole)
	})
}

// listsAgree demands that a decision has the same standing in a list as on its own.
func listsAgree(t *rapid.T, r *Reader) {
	timeline := r.Timeline(Request{}, 0, 0).Decisions
	for _, m := range timeline {
		d, _ := r.Decision(r.Event(m.Serial).Decision.ID)
		same(t, "the standing in a list", m.Standing, r.Standing(&d))
	}
}

func agrees(t *rapid.T, r *Reader, o *oracle) {
	var export strings.Builder
	digests, err := r.WriteCanonical(&export)
	must(t, err)
	text, digest := o.export()
	same(t, "export", export.String(), fmt.Sprintf("%s,\"digest\":%q,\"state_digest\":%q}\n", text, digest, digests.StateDigest))
	branches := []model.ElementID{}
	for e := range r.Elements() {
		var heads []model.DecisionID
		for _, head := range r.Summary(e.ID).Heads {
			heads = append(heads, head.ID)
		}
		same(t, "heads of "+e.Name.Name, heads, o.heads(e.ID))
		values := map[model.ValueKey]string{}
		for k, last := range r.Current([]model.ElementID{e.ID}) {
			values[k] = last.Value
		}
		same(t, "values of "+e.Name.Name, values, o.values[e.ID])
		if len(heads) > 1 {
			branches = append(branches, e.ID)
			branchAgrees(t, r.Branch(e.ID), o, e.ID)
		}
	}
	if r.until == forever {
		same(t, "branches", slices.Collect(r.Branched()), branches)
		same(t, "counts", r.Counts(), Counts{r.Counts().Events, len(o.values), len(o.records), len(branches)})
	}
}

func branchAgrees(t *rapid.T, b *Branch, o *oracle, element model.ElementID) {
	sides, results := o.sides(element)
	for i, side := range b.Sides {
		var ids []model.DecisionID
		for _, node := range side {
			ids = append(ids, node.ID)
		}
		same(t, "side", slices.Sorted(slices.Values(ids)), sides[i])
	}
	for j, k := range b.Keys {
		same(t, "before", b.Contests[j].Before, results[len(b.Sides)][k])
		for i, side := range b.Contests[j].Sides {
			renamed := slices.ContainsFunc(b.Keys, func(link model.ValueKey) bool { return link.Forwards() && results[i][link] != "" })
			if !renamed || k.Forwards() { // or it goes on under the new name, which the oracle does not follow
				same(t, "a side's result", side.Value, results[i][k])
			}
		}
	}
	for i := range b.Sides {
		for k, value := range results[i] {
			if value != results[len(b.Sides)][k] && !slices.Contains(b.Keys, k) {
				t.Fatalf("side %d changes %v, which the branch does not list", i, k)
			}
		}
	}
}

// onElements prints what the reader says of each element beyond its raw values.
func onElements(r *Reader) string {
	var text strings.Builder
	for e := range r.Elements() {
		family := r.Family(e.ID)
		links := slices.SortedFunc(r.InLinks(family), func(a, b InLink) int { return strings.Compare(fmt.Sprint(a), fmt.Sprint(b)) })
		fmt.Fprintln(&text, e.Name, family, links, r.LinksOut(family[0]), r.Summary(e.ID).Decisions)
		for touch := range r.Touches(e.ID) {
			fmt.Fprintln(&text, " ", touch.ID, r.StandingOn(family[0], touch.Serial, touch.Authority))
		}
	}
	return text.String()
}

func derived(r *Reader) string {
	text := onElements(r) + fmt.Sprintf("%x\n", r.fingerprint())
	timeline := r.Timeline(Request{}, 0, 0).Decisions
	found := r.Search(Request{Query: model.Query{Text: "redis cahce cart"}}, 10)
	for _, m := range append(timeline, found.Decisions...) {
		text += fmt.Sprintln(r.Event(m.Serial).Hash, m.Score, m.Standing)
	}
	return text + fmt.Sprintln(found.Elements)
}
