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

	"precedent/graph/storage"
	"precedent/model"
	"precedent/model/derive"
)

// TestMain seeds the property tests. Flags still override it, as in -rapid.seed=0 -rapid.checks=5000.
func TestMain(m *testing.M) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "30", "rapid.nofailfile": "true"} {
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
		kind, verbs := pick(t, wild, calm, odd), pick(t, true, false)
		shards, p := randomHistory(t, kind, verbs), newProjection(t, parent)
		check := func(events []*model.Event, at time.Time) {
			must(t, p.Read(t.Context(), func(r *Reader) error {
				listsAgree(t, r)
				if kind != odd {
					agrees(t, r.AsOf(at), plainReplay(events, datedBy(at)), verbs)
				}
				if kind != odd && at.IsZero() {
					rulesAgree(t, r, plainReplay(events, datedBy(at)), kind == calm)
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
		must(t, p.Check(t.Context()))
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
	timeline := r.Timeline(model.Query{}, 0, 0).Decisions
	for _, m := range timeline {
		d, _ := r.Find(r.Event(m.Serial).Decision.ID)
		same(t, "the standing in a list", m.Standing, r.Standing(&d))
	}
}

// agrees checks what every client derives. Branches are checked where no rule of Precedent's own changes them.
func agrees(t *rapid.T, r *Reader, o *oracle, verbs bool) {
	var export strings.Builder
	digests, err := r.WriteCanonical(&export)
	must(t, err)
	text, digest := o.export()
	same(t, "export", export.String(), fmt.Sprintf("%s,\"digest\":%q,\"state_digest\":%q}\n", text, digest, digests.StateDigest))
	branches := []model.ElementID{}
	for e := range r.allElements() {
		var heads []model.DecisionID
		for _, head := range r.Summary(e.ID).Heads {
			heads = append(heads, head.ID)
		}
		same(t, "heads of "+e.Name.Name, heads, o.heads(e.ID))
		values := map[model.ValueKey]string{}
		for k, last := range r.lastWritten(e.ID, allValues) {
			values[k] = last.Value
		}
		same(t, "values of "+e.Name.Name, values, o.values[e.ID])
		branch := r.Branch(e.ID)
		same(t, "whether the heads make a branch", len(r.Heads(e.ID)) > 1, branch != nil)
		same(t, "the stored outline", fmt.Sprint(r.Outline(e.ID)), fmt.Sprint(branch.Outline()))
		if branch != nil && r.Entity(e.ID).ID() == e.ID {
			branches = append(branches, e.ID)
		}
		if !verbs && !e.related && !o.repeatsAResolution(heads) {
			same(t, "whether there is a branch", branch != nil, len(heads) > 1)
			if branch != nil {
				branchAgrees(t, branch, o, e.ID)
			}
		}
	}
	if r.until == forever {
		same(t, "branches", slices.Collect(r.Branched()), branches)
		same(t, "the count of branches", r.Counts().Branches, len(branches))
	}
	if r.until == forever && !verbs {
		same(t, "the count of elements", r.Counts().Elements, len(o.values))
	}
}

func rulesAgree(t *rapid.T, r *Reader, o *oracle, calm bool) {
	listsAgreeWithOracle(t, r, o)
	if o.hasDuplicates() {
		return
	}
	visible := o.visible()
	for id := range o.values {
		familyAgrees(t, r, o, visible, id)
		if calm && r.Branch(id) == nil {
			standingsAgree(t, r, o, visible, id)
		}
	}
}

func branchAgrees(t *rapid.T, b *derive.Branch, o *oracle, element model.ElementID) {
	sides, results := o.sides(element)
	for i, side := range b.Sides {
		var ids []model.DecisionID
		for _, node := range side.Decisions {
			ids = append(ids, node.ID)
		}
		same(t, "side", slices.Sorted(slices.Values(ids)), sides[i])
		same(t, "the length of a side", b.Outline().Sides[i].Length, len(sides[i]))
	}
	if o.hasDuplicates() { // which may be passed over, and the plain replay never does that
		return
	}
	for j, k := range b.Keys {
		if k.IsState() || k.NamesSuccessor() { // the plain replay has the latter as a SUPERSEDES link of another element
			continue
		}
		same(t, "before", b.Contests[j].Before, results[len(b.Sides)][k])
		for i, side := range b.Contests[j].Sides.All() {
			same(t, "a side's result", side.Value, results[i][k])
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
	for e := range r.allElements() {
		family := r.Family(e.ID)
		links := slices.SortedFunc(r.InLinks(family), func(a, b InLink) int { return strings.Compare(fmt.Sprint(a), fmt.Sprint(b)) })
		fmt.Fprintln(&text, e.Name, family, links, r.LinksOut(family[0]), r.Summary(e.ID).Decisions, len(r.Heads(e.ID)), r.Branch(e.ID) != nil)
		for touch := range r.Touches(e.ID) {
			fmt.Fprintln(&text, " ", touch.ID, r.StandingOn(family[0], touch.Serial, touch.Authority))
		}
	}
	return text.String()
}

// factsWithoutSerials prints the rows of the largest tables, but not what depends on the order of arrival.
func factsWithoutSerials(r *Reader) string {
	var text strings.Builder
	for _, table := range []byte{tableDecision, tableTouch, tableValue, tableNote} {
		for key, value := range r.rows.Scan(storage.Key(table)) {
			if table != tableDecision {
				key = append(slices.Clip(key), value.Take(model.DecisionBytes)...)
			}
			if value.Serial(); table == tableTouch || table == tableNote {
				value.Int()
				value = value[:1] // its flags, which come before its place in the log
			}
			fmt.Fprintf(&text, "%x %x\n", key, value)
		}
	}
	return text.String()
}

func derived(r *Reader) string {
	text := onElements(r) + factsWithoutSerials(r) + fmt.Sprintf("%x\n", r.fingerprint().rest)
	timeline := r.Timeline(model.Query{}, 0, 0).Decisions
	found := r.Search(model.Query{Text: "redis cahce cart corected wording"}, nil, 10)
	for _, m := range append(timeline, found.Decisions...) {
		text += fmt.Sprintln(r.Event(m.Serial).Hash, m.Score, m.Standing)
	}
	return text + fmt.Sprintln(found.Elements)
}
