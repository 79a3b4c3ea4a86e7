package graph

import (
	"fmt"
	"strings"
	"testing"

	"precedent/model"
	"precedent/model/derive"
)

// story writes a shard by hand.
type story struct{ events []*model.Event }

func service(name string) model.ElementID { return model.NewElementID("service", name) }

// decide takes changes such as "Cart.ttl=7d" and "Cart.RENAMED_TO=Basket", and authority on what it changes and on a new name.
func (s *story) decide(above *model.Event, changes ...string) *model.Event {
	e := &model.Event{Header: model.Header{Op: model.OpAssert, Install: testInstall, Lamport: int64(len(s.events) + 1)}}
	d := &e.Decision
	d.Title = fmt.Sprint(e.Lamport, changes)
	upsert := func(name string) model.ElementID {
		d.Shapes = append(d.Shapes, service(name))
		d.Mutations = append(d.Mutations, model.Mutation{Op: model.UpsertElement, Element: service(name), Kind: "service", Name: name})
		return service(name)
	}
	for _, change := range changes {
		name, rest, _ := strings.Cut(change, ".")
		key, value, _ := strings.Cut(rest, "=")
		m := model.Mutation{Op: model.SetProp, Element: upsert(name), Key: key, Value: value}
		if key == model.RenamedTo || key == model.MergedInto {
			m = model.Mutation{Op: model.AddLink, Element: m.Element, From: m.Element, LinkKind: key, To: upsert(value)}
		}
		d.Mutations, d.Targets = append(d.Mutations, m), append(d.Targets, m.Element)
		if key == model.RenamedTo {
			d.Targets = append(d.Targets, m.To)
		}
	}
	if above != nil {
		d.Supersedes = []model.DecisionID{above.Decision.ID}
	}
	if len(s.events) > 0 {
		e.Parents = model.ParentsOf(s.events[len(s.events)-1].Hash)
	}
	d.ID = d.ContentID()
	e.Encode()
	s.events = append(s.events, e)
	return e
}

func (s *story) read(t *testing.T, check func(*Reader)) {
	must(t, loaded(t, s.events).Read(t.Context(), func(r *Reader) error {
		check(r)
		return nil
	}))
}

func standingOf(r *Reader, e *model.Event) model.Standing {
	d, _ := r.Decision(e.Decision.ID)
	return r.Standing(&d)
}

func valueBefore(r *Reader, e *model.Event, name, key string) string {
	d, _ := r.Decision(e.Decision.ID)
	return derive.Before(r, d.Node, model.Write{Element: service(name), Key: model.ValueKey{Key: key}}).Value
}

func TestAMergeDoesNotRewriteWhatCameBeforeIt(t *testing.T) {
	var s story
	reversed := s.decide(nil, "Invoices.owner=payments")
	keep := s.decide(nil, "Billing.owner=payments")
	gone := s.decide(reversed, "Invoices.owner=sre", "Invoices.ttl=1d")
	ttl := s.decide(keep, "Billing.ttl=7d")
	merge := s.decide(gone, "Invoices.MERGED_INTO=Billing", "Billing.owner=payments")
	merge.Decision.Supersedes = append(merge.Decision.Supersedes, ttl.Decision.ID)
	s.read(t, func(r *Reader) {
		same(t, "the owner before the merge", valueBefore(r, merge, "Billing", "owner"), "payments")
		same(t, "the ttl before Billing had one", valueBefore(r, ttl, "Billing", "ttl"), "")
		same(t, "standings", []model.Standing{standingOf(r, keep), standingOf(r, reversed), standingOf(r, gone)},
			[]model.Standing{model.InForce, model.Replaced, model.Replaced})
	})
}

func TestAValueKeepsOneHistoryThroughRenames(t *testing.T) {
	var s story
	first := s.decide(nil, "Cart.ttl=1d")
	rename := s.decide(s.decide(first, "Cart.ttl=7d"), "Cart.RENAMED_TO=Basket")
	back := s.decide(rename, "Basket.ttl=1d")
	s.decide(s.decide(back, "Basket.RENAMED_TO=Cart"), "Cart.RENAMED_TO=Trolley")
	s.read(t, func(r *Reader) {
		same(t, "the ttl before", valueBefore(r, back, "Basket", "ttl"), "7d")
		same(t, "the reason that was reversed", standingOf(r, first), model.Replaced)
	})
}

func TestASideGoesOnUnderTheNameThatItGave(t *testing.T) {
	for _, rival := range [][]string{{"Cart.storage=dynamo"}, {"Cart.storage=dynamo", "Cart.RENAMED_TO=Trolley"}} {
		var s story
		shared := s.decide(nil, "Cart.storage=redis")
		rename := s.decide(shared, "Cart.RENAMED_TO=Basket")
		theirs := s.decide(shared, rival...)
		ours := s.decide(rename, "Basket.storage=pg")
		s.read(t, func(r *Reader) {
			branch := r.Branch(service("Cart"))
			same(t, "the standing", standingOf(r, ours), model.Disputed)
			same(t, "the values", branch.Keys, []model.ValueKey{model.NameKey, {Key: "storage"}})
			same(t, "whether the name is disputed", branch.Contests[0].Disputed, len(rival) == 2)
			storage := branch.Contests[1]
			same(t, "storage before and now", []string{storage.Before, storage.Current}, []string{"redis", "pg"})
			same(t, "whether storage is disputed", storage.Disputed, true)
			same(t, "storage on the sides", storage.Sides.All(), []derive.SideValue{{Value: "pg", By: ours.Decision.ID}, {Value: "dynamo", By: theirs.Decision.ID}})
		})
	}
}

func TestABriefIsAnEventLessItsLists(t *testing.T) {
	var s story
	changes := make([]string, wide)
	for i := range changes {
		changes[i] = fmt.Sprint("Cart<", i, ">.ttl=7d")
	}
	want := *s.decide(s.decide(nil, "Cart.ttl=1d"), changes...)
	want.Parents, want.Decision.Mutations, want.Decision.Shapes, want.Decision.Targets = nil, nil, nil, nil
	s.read(t, func(r *Reader) { same(t, "the brief", r.Brief(1), &want) })
}
