package app_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"precedent/app"
	"precedent/app/answers"
	"precedent/internal/slowtest"
	"precedent/model"
	"precedent/model/codes"
)

// These tests are about two people who work at the same time, on stores that have not met.

func (d *desk) takeMine(element string) answers.Recorded {
	b := sure(d.Branch(d.t.Context(), element))
	mine := slices.IndexFunc(b.Sides, func(s answers.Side) bool { return s.Mine })
	return sure(d.Resolve(d.t.Context(), app.Resolution{Element: element, Why: "Mine.", Choice: answers.Choice{Take: b.Heads[mine]}}, plainly)).Decisions[0]
}

func (d *desk) rename(element, to string) {
	sure(d.Rename(d.t.Context(), element, to, "Clearer.", plainly))
}

// raiseClock makes what the desk records next come after what a teammate records meanwhile.
func (d *desk) raiseClock() {
	d.ingest(`{"decisions":[{"title":"later 1"},{"title":"later 2"},{"title":"later 3"},{"title":"later 4"}]}`)
}

// eitherWay runs a story four times: each of two people has the higher clock, and each takes their own side.
// The graph must then be what that person saw. check looks at the branch while it is open.
func eitherWay(t *testing.T, element string, shared, annDoes, bobDoes func(*desk), check func(d *desk, b answers.Branch)) {
	for i := range 4 {
		if winnerTakes := i/2 == i%2; winnerTakes && !slowtest.Wanted() { // a plain run keeps the two harder cases
			continue
		}
		desks := []*desk{newDesk(t, "ann"), newDesk(t, "bob")}
		shared(desks[0])
		meet(desks...)
		desks[i/2].raiseClock()
		annDoes(desks[0])
		bobDoes(desks[1])
		taker := desks[i%2]
		saw := taker.facts()
		meet(desks...)
		check(taker, sure(taker.Branch(t.Context(), element)))
		for sure(taker.Status(t.Context())).Conflicts > 0 {
			taker.takeMine(string(sure(taker.Branches(t.Context(), app.BranchQuery{})).Branches[0].ID))
		}
		meet(desks...)
		expect(t, fmt.Sprint("the graph in run ", i), desks[1-i%2].facts(), saw)
	}
}

func disputes(labels ...string) func(*desk, answers.Branch) {
	return func(d *desk, b answers.Branch) { expect(d.t, "disputed", b.Disputed, labels) }
}

func TestABranchReadsEveryNameOfItsElement(t *testing.T) {
	eitherWay(t, "Basket", func(d *desk) {
		d.decide("redis", "Cart", "storage=redis")
		d.rename("Cart", "Basket")
	}, func(d *desk) { d.decide("pg", "Basket", "storage=pg") }, func(d *desk) { d.decide("week", "Basket", "ttl=7") }, disputes())
}

func TestAMergeAgainstAChangeToTheMergedElement(t *testing.T) {
	shared := func(d *desk) {
		d.decide("cart", "Cart", "storage=redis", "paths=src/cart")
		d.decide("kart", "Kart", "ttl=7", "paths=src/kart")
	}
	merge := func(d *desk) { sure(d.Merge(t.Context(), "Kart", "Cart", "A typo.", plainly)) }
	for label, change := range map[string]string{"status": "status=retired", "paths": "paths=lib", "storage": "storage=pg"} {
		eitherWay(t, "Kart", shared, merge, func(d *desk) { d.decide("change", "Kart", change) }, func(d *desk, b answers.Branch) {
			expect(t, "disputed", b.Disputed, []string{label})
			expect(t, "Cart meanwhile", d.facts(), []string{"Cart paths=src/cart,src/kart", "Cart storage=redis", "Cart ttl=7"})
			expect(t, "its decision meanwhile", d.standings("Cart")["cart"], model.InForce)
		})
	}
	eitherWay(t, "Cart", shared, merge, func(d *desk) { d.decide("change", "Cart", "ttl=1") }, disputes("ttl"))
}

func TestRenamesAtOnce(t *testing.T) {
	shared := func(d *desk) {
		d.decide("cart", "Cart", "storage=redis")
		d.decide("trolley", "Trolley", "wheels=4")
	}
	toBasket := func(d *desk) {
		d.rename("Cart", "Basket")
		d.decide("pg", "Basket", "storage=pg")
	}
	eitherWay(t, "Basket", shared, toBasket, func(d *desk) { d.rename("Cart", "Bag") }, disputes("name"))
	eitherWay(t, "Basket", shared, toBasket, func(d *desk) { d.rename("Trolley", "Basket") }, disputes("name"))
	eitherWay(t, "Basket", shared, toBasket, func(d *desk) { d.decide("new", "Basket", "wicker=yes") }, disputes("name"))
	eitherWay(t, "Basket", shared, toBasket, func(d *desk) { d.decide("week", "Cart", "ttl=7") }, disputes())
	eitherWay(t, "Basket", shared, toBasket, func(d *desk) { d.rename("Cart", "Basket") }, disputes())
}

func TestGivingTwoThingsOneNameReplacesNeithersDecisions(t *testing.T) {
	eitherWay(t, "Bag", func(d *desk) {
		d.decide("cart", "Cart", "storage=redis")
		d.decide("trolley", "Trolley", "storage=shed")
		d.decide("wheels", "Trolley", "wheels=4")
	}, func(d *desk) { d.rename("Cart", "Bag") }, func(d *desk) { d.rename("Trolley", "Bag") }, func(d *desk, _ answers.Branch) {
		now := d.standings("Bag")
		expect(t, "cart, trolley and wheels", []model.Standing{now["cart"], now["trolley"], now["wheels"]}, []model.Standing{model.Disputed, model.Disputed, model.InForce})
	})
}

func TestAWriteDuringADisputeOverANameStaysOnItsSide(t *testing.T) {
	ann, bob := newDesk(t, "ann"), newDesk(t, "bob")
	ann.decide("redis", "Cart", "storage=redis")
	meet(ann, bob)
	ann.rename("Cart", "Basket")
	bob.rename("Cart", "Bag")
	meet(ann, bob)
	ann.decide("ann's", "Cart", "ttl=1")
	bob.decide("bob's", "Cart", "size=2")
	meet(ann, bob)
	expect(t, "sides", len(sure(ann.Branch(t.Context(), "Cart")).Sides), 2)
	sure(ann.Resolve(t.Context(), app.Resolution{Element: "Cart", Why: "So.", KeepAll: true, Set: []string{"name=Bag"}}, plainly))
	expect(t, "the graph", ann.facts(), []string{"Bag size=2", "Bag storage=redis", "Bag ttl=1"})
}

func TestANameThatWasGivenUpCanBeGivenToAnother(t *testing.T) {
	d := newDesk(t, "ann")
	d.decide("redis", "service:Cart", "storage=redis")
	d.decide("wheels", "service:Trolley", "wheels=4")
	d.rename("Cart", "Basket")
	d.rename("Trolley", "Cart")
	d.decide("size", "Cart", "size=2")
	d.decide("rule", "service:Cart")
	d.decide("web", "Web", "+CALLS:service:cart")
	expect(t, "the graph", d.facts(), []string{"Basket storage=redis", "Cart size=2", "Cart wheels=4", "Web CALLS Cart"})
	expect(t, "its history", len(d.standings("Cart")), 5)
	d.rename("Cart", "Wagon")
	d.rename("Basket", "Cart")
	expect(t, "once it has come back", d.values("Cart"), []string{"storage=redis by redis"})
}

func TestALateCopyOfADecisionDoesNotUndoItsSuccessor(t *testing.T) {
	ann, bob := newDesk(t, "ann"), newDesk(t, "bob")
	x := `{"title":"x","author":"adr","mutations":[{"op":"set_prop","element":"Db","key":"engine","value":"mysql"}]}`
	ann.ingest(x)
	ann.decide("successor", "Db", "engine=pg")
	bob.ingest(`{"title":"one"}{"title":"two"}{"title":"three"}` + x)
	meet(ann, bob)
	expect(t, "values", bob.values("Db"), []string{"engine=pg by successor"})
	expect(t, "standings", bob.standings("Db"), standings{"x": model.Replaced, "successor": model.InForce})
}

func TestSwitchingBackAndForthStaysSmall(t *testing.T) {
	d := newDesk(t, "ann")
	input := ""
	for i := range 1000 {
		input += fmt.Sprintf(`{"title":"use %d","mutations":[{"op":"set_prop","element":"X","key":"k","value":%[1]d}]}`, i%2)
	}
	d.ingest(input)
	d.ingest(input)
	expect(t, "events", d.events(), 1000)
	shard := sure(os.Stat(filepath.Join(d.Dir(), "log", string(sure(d.Status(t.Context())).Install)+".ndjson")))
	if shard.Size() > 1000*1000 {
		t.Errorf("1,000 switches take %d bytes", shard.Size())
	}
	for _, value := range []string{"a", "b", "a"} {
		expect(t, "a retry under one date", d.decide(value, "Y", "k="+value, "@2026-03-04").Retry, false)
	}
	d.decide("c", "Y", "k=c", "@2026-03-05")
	old := d.decide("a", "Y", "k=a", "@2026-03-04")
	expect(t, "an old decision that is read again", []bool{old.Retry, old.Standing == model.Replaced}, []bool{true, true})
}

func TestADateInTheFutureIsNotBelieved(t *testing.T) {
	ann := newDesk(t, "ann")
	ann.decide("first", "X", "k=first", "@2026-01-01")
	tenYearsOn := func() time.Time { return deskNow.AddDate(10, 0, 0) }
	bob := &desk{sure(app.Init(filepath.Join(t.TempDir(), "store"), app.Options{Actor: "bob", Now: tenYearsOn})), t}
	meet(ann, bob)
	wrong := bob.decide("wrong clock", "X", "k=bob", "+USES:New")
	meet(ann, bob)
	expect(t, "as of today", sure(ann.AsOfInParts(t.Context(), sure(ann.ParseTime("today"))).Whole()).Names, []string{"New", "X"})
	ann.decide("dated", "X", "k=ann", "@2026-05-01")
	expect(t, "the log", ann.logged(""), []string{"dated", "wrong clock", "first"})
	expect(t, "the warnings", []bool{ann.page(wrong.ID).FutureDate, sure(ann.Status(t.Context())).Misdated == 1}, []bool{true, true})
}

func TestEndingAnElementWhileATeammateDecidesOnItIsADispute(t *testing.T) {
	shared := func(d *desk) { d.decide("redis", "Cart", "storage=redis", "paths=src/cart") }
	retire := func(d *desk) { sure(d.Retire(t.Context(), "Cart", "Gone.", plainly)) }
	for _, changes := range [][]string{nil, {"ttl=7"}} {
		decide := func(d *desk) { d.decide("new", "Cart", changes...) }
		eitherWay(t, "Cart", shared, retire, decide, func(d *desk, b answers.Branch) {
			expect(t, "disputed", b.Disputed, []string{"status"})
			expect(t, "the teammate's decision", d.standings("Cart")["new"], model.Disputed)
		})
		eitherWay(t, "Cart", shared, func(d *desk) { d.decide("nowhere", "Cart", "paths=") }, decide, disputes("paths"))
	}
	eitherWay(t, "Cart", shared, retire, func(d *desk) {
		d.decide("pay", "Pay")
		sure(d.Merge(t.Context(), "Pay", "Cart", "One team.", plainly))
	}, disputes("status"))
	eitherWay(t, "Cart", shared, retire, func(d *desk) { d.decide("unset", "Cart", "storage=") }, disputes())
}

func TestAResolutionOfADisputeCannotBeReverted(t *testing.T) {
	ann, bob := newDesk(t, "ann"), newDesk(t, "bob")
	ann.decide("redis", "Cart", "storage=redis")
	ann.decide("web", "Web", "lang=go")
	meet(ann, bob)
	ann.decide("pg", "Cart", "storage=pg")
	bob.decide("cluster", "Cart", "storage=cluster")
	ann.decide("cache", "Web", "cache=yes")
	bob.decide("tls", "Web", "tls=yes")
	meet(ann, bob)
	for _, d := range []*desk{ann, bob} {
		_, err := d.Revert(t.Context(), string(d.takeMine("Cart").ID), "No.", plainly)
		expect(t, "the refusal", model.CodeOf(err), codes.SettledBranch)
	}
	sure(ann.Revert(t.Context(), string(ann.takeMine("Web").ID), "Both, after all.", plainly))
	expect(t, "after a compatible branch", ann.facts(), []string{"Cart storage=pg", "Web cache=yes", "Web lang=go", "Web tls=yes"})
}

func TestReplacingARecordWhileATeammateImportsAnEditOfItIsADispute(t *testing.T) {
	var record answers.Recorded
	eitherWay(t, "Cart", func(d *desk) { record = d.decide("redis", "Cart", "text_revision=1") },
		func(d *desk) { d.replace("postgres", record.ID) }, func(d *desk) { d.decide("redis, edited", "Cart", "text_revision=2") },
		func(d *desk, _ answers.Branch) {
			now := d.standings("Cart")
			expect(t, "the standings", []model.Standing{now["postgres"], now["redis, edited"]}, []model.Standing{model.Disputed, model.Disputed})
		})
}

func TestANoteThatArrivesAfterItsReplacementIsReplaced(t *testing.T) {
	ann, bob, cat := newDesk(t, "ann"), newDesk(t, "bob"), newDesk(t, "cat")
	bob.decide("redis", "Cart", "storage=redis")
	meet(ann, bob)
	note := ann.note("tried cookies", "Cart")
	meet(ann, bob)
	bob.replace("cookies work after all", note.ID)
	meet(bob, cat)
	expect(t, "before the note arrives", len(cat.standings("Cart")), 2)
	meet(ann, cat)
	expect(t, "the note", cat.standings("Cart")["tried cookies"], model.Replaced)
}
