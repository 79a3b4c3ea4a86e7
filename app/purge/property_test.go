package purge_test

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"precedent/app"
	"precedent/log"
	"precedent/model"
	"precedent/model/codes"
)

var (
	seeds     = flag.Int("purge.seeds", 1, "how many random histories to purge")
	firstSeed = flag.Int("purge.first", 1, "the seed of the first history")
	nowadays  time.Time
)

// story is a random history, in which every text has a word that no other has.
type story struct {
	t      *testing.T
	random *rand.Rand
	// words has the words of each decision that may be purged.
	words map[string][]string
	made  int
}

func oneOf[T any](random *rand.Rand, from ...T) T { return from[random.IntN(len(from))] }

var anyWord = regexp.MustCompile(`zo.u.ex`)

// word is new each time, and looks like any other word, so that only its place gives it away.
func (s *story) word() string {
	s.made++
	return "zo" + string(rune('a'+s.made/26%26)) + "u" + string(rune('a'+s.made%26)) + "ex"
}

// act uses one verb. A refusal is a fair answer.
func (s *story) act(m *member) {
	ctx, random := s.t.Context(), s.random
	name, other := oneOf(random, "Cart", "Kart", "Bag", "Ship"), oneOf(random, "Cart", "Kart", "Bag", "Ship")
	e := app.Entry{Title: s.word(), On: name, Why: s.word()}
	words := []string{e.Title, e.Why}
	for range random.IntN(3) {
		value := s.word()
		if key := oneOf(random, "a", "b", "paths"); random.IntN(4) == 0 {
			e.Set = append(e.Set, key+"="+oneOf(random, "", "common"))
		} else {
			e.Set, words = append(e.Set, key+"="+value), append(words, value)
		}
	}
	subject := string(oneOf(random, sure(m.Log(ctx, "is:in_force is:replaced is:partly_replaced is:note is:disputed is:retracted", app.Page{Limit: 8})).Decisions...).ID)
	if waiting := sure(m.Proposals(ctx, app.Page{})); len(waiting) > 0 && random.IntN(2) == 0 {
		subject = string(waiting[0].ID)
	}
	var err error
	verb := oneOf(random, "record", "record", "record", "status", "link", "replace", "replace", "note", "propose", "propose", "accept", "accept",
		"reject", "comment", "amend", "retract", "revert", "revert", "rename", "merge", "retire", "resolve", "resolve", "resolve", "paths")
	switch verb {
	case "accept":
		_, err = m.Accept(ctx, subject, "", true, plainly)
	case "reject":
		_, err = m.Reject(ctx, subject, e.Why, plainly)
	case "comment":
		_, err = m.Comment(ctx, oneOf(random, subject, name), "See "+subject[:10], plainly)
	case "amend":
		if _, err = m.Amend(ctx, subject, app.Correction{Why: e.Why}, plainly); s.words[subject] != nil {
			s.words[subject] = append(s.words[subject], e.Why)
		}
	case "retract":
		_, err = m.Retract(ctx, subject, e.Why, plainly)
	case "revert":
		_, err = m.Revert(ctx, subject, e.Why, plainly)
	case "rename":
		_, err = m.Rename(ctx, name, other, e.Why, plainly)
	case "merge":
		_, err = m.Merge(ctx, name, other, e.Why, plainly)
	case "retire":
		_, err = m.Retire(ctx, name, e.Why, plainly)
	case "paths":
		_, err = m.EditPaths(ctx, []app.PathsEdit{{Element: name, Add: []string{e.Why}}}, plainly)
	case "resolve":
		if open := sure(m.Branches(ctx, app.BranchQuery{})).Branches; len(open) > 0 {
			resolution := app.Resolution{Element: string(open[0].ID), Why: e.Why}
			resolution.Take = oneOf(random, open[0].Heads...)
			_, err = m.Resolve(ctx, resolution, plainly)
		}
	default:
		switch verb {
		case "status":
			e.Set = []string{"status=" + oneOf(random, "proposed", "accepted", "rejected")}
		case "link":
			e.Link = []string{"USES:store:Redis"}
		case "replace":
			e.On, e.Replaces = "", []string{subject}
		case "note":
			e.Set, e.Note = nil, true
		case "propose":
			e.Propose = true
		}
		receipt, failure := m.Record(ctx, e, plainly)
		if err = failure; err == nil {
			s.words[string(receipt.Decisions[0].ID)] = words
		}
	}
	if model.CodeOf(err) == codes.Failed {
		s.t.Fatal(err)
	}
}

func (m *member) eventsInOrder() (events []*model.Event) {
	for _, shard := range sure(sure(log.Open(m.Dir())).Shards()) {
		for line, err := range shard.Lines(0) {
			must(m.t, err)
			event := new(model.Event)
			must(m.t, event.Decode(slices.Clone(line.Bytes)))
			events = append(events, event)
		}
	}
	slices.SortFunc(events, func(a, b *model.Event) int { return a.Order().Compare(b.Order()) })
	return events
}

// shape says all that a purge must keep. It names a decision by the place of its first event in the replay.
// It leaves out the author and the standing of the decisions at the places in markers.
func (m *member) shape(markers map[int]bool) (facts []string) {
	ctx, events, place := m.t.Context(), m.eventsInOrder(), map[model.DecisionID]int{}
	for i, e := range slices.Backward(events) {
		place[e.Decision.ID] = i
	}
	places := func(ids []model.DecisionID) (all []int) {
		for _, id := range ids {
			all = append(all, place[id])
		}
		slices.Sort(all)
		return all
	}
	for i, e := range events {
		statement, _ := e.Decision.Statement()
		fact := fmt.Sprintln(i, e.Lamport, e.RecordedAt, e.Actor, e.Applies(), statement.Verb, "first at", place[e.Decision.ID], "above", places(e.Decision.Supersedes))
		if !markers[i] {
			id := string(e.Decision.ID)
			if statement.Verb == model.Propose {
				id = statement.Subject
			}
			page := sure(m.Decision(ctx, id))
			var standings []string
			for _, on := range page.Standings {
				standings = append(standings, string(on.Standing))
			}
			slices.Sort(standings)
			fact += fmt.Sprint(" ", page.Author, " ", page.Standing, standings, len(page.Comments))
		}
		facts = append(facts, fact)
	}
	var branches []string
	for _, b := range sure(m.Branches(ctx, app.BranchQuery{})).Branches {
		branches = append(branches, fmt.Sprint("branch ", places(b.Heads)))
	}
	slices.Sort(branches)
	return append(facts, branches...)
}

// tracesOf lists what was derived from old events that are gone: their hashes, ids and digests.
func tracesOf(old, now []*model.Event) (traces []string) {
	for i, e := range old {
		before, after := &e.Decision, &now[i].Decision
		if traces = append(traces, string(e.Hash)); before.ID != after.ID {
			traces = append(traces, string(before.ID[:10]))
		}
		if before.Title != after.Title || before.Rationale != after.Rationale {
			traces = append(traces, model.StateReplacedBy(before.Title, before.Rationale))
		}
	}
	return traces
}

func TestAPurgeKeepsOrderStandingAndBranchesAndLeavesNoTrace(t *testing.T) {
	for seed := *firstSeed; seed < *firstSeed+*seeds; seed++ {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			s := &story{t: t, random: rand.New(rand.NewPCG(uint64(seed), 0)), words: map[string][]string{}}
			old, fresh := folder(t), folder(t)
			ann, bob := join(t, "ann", old), join(t, "bob", old)
			ann.decide("Start", "Cart", "So.", "a=common")
			bob.decide("Start too", "Ship", "So.", "b=common")
			for range 4 {
				meet(ann, bob)
				for _, m := range []*member{ann, bob} {
					for range 1 + s.random.IntN(6) {
						s.act(m)
					}
				}
			}
			// Bob has all that Ann has, and the events of his last round are his alone.
			sure(ann.Sync(t.Context()))
			sure(bob.Pull(t.Context()))
			var ids, gone []string
			for _, id := range slices.Sorted(maps.Keys(s.words)) {
				if _, err := ann.DecisionID(t.Context(), id); err == nil && (len(ids) == 0 || s.random.IntN(4) == 0) {
					ids, gone = append(ids, id), append(gone, s.words[id]...)
				}
			}
			if len(ids) == 0 {
				t.Skip("nothing to purge")
			}
			witness := &member{sure(app.Init(t.TempDir(), bob.options)), t, bob.options}
			copyShards(t, bob, witness)

			ann.purge(fresh, ids...)
			bob.move(fresh)
			checkHealthy(ann, bob)
			checkGone(t, append(gone, compare(t, witness, ann, gone)...), fresh, ann, bob)
		})
	}
}

// compare demands that moved has the log of witness but for the words that are gone. It returns the traces to look for.
func compare(t *testing.T, witness, moved *member, gone []string) []string {
	before, after, markers := witness.eventsInOrder(), moved.eventsInOrder(), map[int]bool{}
	if len(before) != len(after) {
		t.Fatalf("%d events became %d", len(before), len(after))
	}
	for i, e := range after {
		markers[i] = strings.HasPrefix(e.Decision.Title, "Purged by ann")
		was, is := fmt.Sprint(before[i].Decision), fmt.Sprint(e.Decision)
		for _, word := range anyWord.FindAllString(was, -1) {
			if !markers[i] && !strings.Contains(is, word) && !slices.Contains(gone, word) {
				t.Errorf("%s has lost %s, which was not purged: %s", was, word, is)
			}
		}
	}
	want, got := witness.shape(markers), moved.shape(markers)
	for i := range max(len(want), len(got)) {
		if i >= min(len(want), len(got)) || want[i] != got[i] {
			t.Fatalf("before: %v\nafter:  %v", want[min(i, len(want)):], got[min(i, len(got)):])
		}
	}
	return tracesOf(before, after)
}

func copyShards(t *testing.T, from, to *member) {
	must(t, os.RemoveAll(filepath.Join(to.Dir(), "log")))
	must(t, os.CopyFS(filepath.Join(to.Dir(), "log"), os.DirFS(filepath.Join(from.Dir(), "log"))))
}
