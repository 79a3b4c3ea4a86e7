package app_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"precedent/app"
	"precedent/app/answers"
	"precedent/model"
)

func chains(b answers.Branch) (all [][]string) {
	for _, side := range b.Sides {
		var titles []string
		for _, d := range side.Chain {
			titles = append(titles, d.Title)
		}
		all = append(all, titles)
	}
	return all
}

func TestABranchShowsEachSideWhole(t *testing.T) {
	ann, _ := parted(t)
	b := sure(ann.Branch(t.Context(), "Cart"))
	expect(t, "chains", chains(b), [][]string{{"month", "shard"}, {"postgres"}})
	expect(t, "where they parted", b.PartedAfter.Title, "week")
	expect(t, "mine", []bool{b.Sides[0].Mine, b.Sides[1].Mine}, []bool{true, false})
	rows := map[string]string{}
	for _, v := range b.Values {
		rows[v.Label()] = fmt.Sprintf("%s|%s|%s", v.Before, v.Sides.At(0).Value, v.Sides.At(1).Value)
	}
	expect(t, "values", rows, map[string]string{
		"storage": "redis|cluster|postgres", "ttl": "7d|30d|7d", "schema": "||carts", "USES Redis": "yes|yes|", "USES Postgres": "||yes",
	})
	expect(t, "disputed", b.Disputed, []string{"storage"})
	expect(t, "standings", ann.standings("Cart"), map[string]model.Standing{
		"redis": model.Replaced, "week": model.Replaced, "shard": model.Disputed, "month": model.InForce, "postgres": model.Disputed,
	})
	for _, side := range b.Sides {
		change := sure(ann.Decision(t.Context(), string(side.Chain[len(side.Chain)-1].ID))).Changes[0]
		if change.Before != "redis" || change.OverwrittenBy != nil {
			t.Errorf("a disputed change reads %+v", change)
		}
	}
}

func TestTakingASideUndoesTheOthersAndKeepsItsReasons(t *testing.T) {
	ann, bob := parted(t)
	take := app.Resolution{Element: "Cart", Title: "settle", Why: "Cheaper.", Choice: answers.Choice{Take: sure(ann.Branch(t.Context(), "Cart")).Heads[0][:8]}}
	settled := sure(ann.Resolve(t.Context(), take, plainly)).Decisions[0]
	expect(t, "how many changes it undid", len(settled.Undone), 4)
	meet(ann, bob)
	expect(t, "values", bob.values("Cart"), []string{"paths=src/cart/* by redis", "storage=cluster by shard", "ttl=30d by month", "USES Redis=yes by redis"})
	expect(t, "standings", bob.standings("Cart"), map[string]model.Standing{
		"redis": model.PartlyReplaced, "week": model.Replaced, "shard": model.InForce, "month": model.InForce, "postgres": model.Replaced, "settle": model.InForce,
	})
	expect(t, "digests", sure(bob.Digests(t.Context())), sure(ann.Digests(t.Context())))
	if _, err := bob.Resolve(t.Context(), take, plainly); !errors.Is(err, app.ErrNoBranch) {
		t.Errorf("settling it again gave %v", err)
	}
}

func TestTakingASideRevivesWhatOnlyTheOtherChanged(t *testing.T) {
	ann, _ := parted(t)
	sure(ann.Resolve(t.Context(), app.Resolution{Element: "Cart", Why: "Safer.", Choice: answers.Choice{Take: sure(ann.Branch(t.Context(), "Cart")).Heads[1]}}, plainly))
	expect(t, "values", ann.values("Cart"), []string{
		"paths=src/cart/* by redis", "schema=carts by postgres", "storage=postgres by postgres", "ttl=7d by week", "USES Postgres=yes by postgres",
	})
	expect(t, "the losers", []model.Standing{ann.standings("Cart")["shard"], ann.standings("Cart")["month"]}, []model.Standing{model.Replaced, model.Replaced})
}

func TestKeepingAllNeedsEveryDisputeDecided(t *testing.T) {
	ann, _ := parted(t)
	keep := app.Resolution{Element: "Cart", Title: "both", Why: "Both.", KeepAll: true}
	_, err := ann.Resolve(t.Context(), keep, plainly)
	refused(t, err, "dispute storage")
	keep.Set = []string{"storage=dynamo", "owner=sre"}
	sure(ann.Resolve(t.Context(), keep, plainly))
	expect(t, "values", ann.values("Cart"), []string{
		"owner=sre by both", "paths=src/cart/* by redis", "schema=carts by postgres", "storage=dynamo by both", "ttl=30d by month", "USES Postgres=yes by postgres",
	})
}

func TestOnlyAResolutionSettlesABranch(t *testing.T) {
	ann, bob := parted(t)
	cat := newDesk(t, "cat")
	meet(ann, bob, cat)
	seen := sure(ann.Branch(t.Context(), "Cart")).Heads

	receipt := sure(bob.Record(t.Context(), entry("owner", "Cart", "owner=payments"), plainly))
	expect(t, "open branches", receipt.OpenBranches[0].Name, "Cart")
	meet(ann, bob, cat)
	cat.decide("tier", "Cart", "tier=1")
	cat.decide("region", "Cart", "region=eu")
	meet(ann, bob, cat)
	b := sure(ann.Branch(t.Context(), "Cart"))
	expect(t, "chains", chains(b), [][]string{{"region", "tier"}, {"owner", "postgres"}, {"month", "shard"}})
	expect(t, "where they parted", b.PartedAfter.Title, "week")

	_, err := ann.Resolve(t.Context(), app.Resolution{Element: "Cart", Heads: seen, Why: "Mine.", Choice: answers.Choice{Take: seen[0]}}, plainly)
	if !errors.Is(err, app.ErrHeadsMoved) {
		t.Errorf("settling heads that have moved gave %v", err)
	}
}

func TestTheSameResolutionTwiceIsNoBranch(t *testing.T) {
	ann, bob := parted(t)
	take := app.Resolution{Element: "Cart", Why: "Agreed.", Choice: answers.Choice{Take: sure(ann.Branch(t.Context(), "Cart")).Heads[0]}}
	sure(ann.Resolve(t.Context(), take, plainly))
	sure(bob.Resolve(t.Context(), take, plainly))
	meet(ann, bob)
	expect(t, "branches", sure(ann.Status(t.Context())).Conflicts, 0)
	expect(t, "the reason for storage", ann.values("Cart")[1], "storage=cluster by shard")
	expect(t, "what the next decision supersedes", len(ann.decide("next", "Cart", "ttl=1d").Supersedes), 2)
	expect(t, "branches afterwards", sure(ann.Status(t.Context())).Conflicts, 0)
}

func TestAWriteOnSeveralElementsCannotSettleOneByAccident(t *testing.T) {
	ann, bob := newDesk(t, "ann"), newDesk(t, "bob")
	on := func(title string, elements ...string) []model.Draft {
		draft := model.Draft{Title: title}
		for _, element := range elements {
			draft.Mutations = append(draft.Mutations, model.DraftMutation{Op: model.SetProp, Element: element, Key: "k", Value: model.Scalar(title)})
		}
		return []model.Draft{draft}
	}
	sure(ann.Ingest(t.Context(), on("ann", "A", "Shared"), plainly))
	sure(bob.Ingest(t.Context(), on("bob", "B", "Shared"), plainly))
	meet(ann, bob)
	_, err := ann.Ingest(t.Context(), on("all", "A", "B", "Shared"), plainly)
	refused(t, err, "would settle the branch on concept:Shared")
	sure(ann.Ingest(t.Context(), on("some", "B", "Shared"), plainly))
	expect(t, "branches", sure(ann.Status(t.Context())).Conflicts, 1)
}

func TestASideOfHundredsOfDecisionsIsReadWhole(t *testing.T) {
	ann, bob := newDesk(t, "ann"), newDesk(t, "bob")
	ann.decide("base", "X", "k=base", "other=base")
	meet(ann, bob)
	input := ""
	for i := range 400 {
		input += fmt.Sprintf(`{"title":"step %d","mutations":[{"op":"set_prop","element":"X","key":"k","value":%[1]d}]}`, i)
		input += fmt.Sprintf(`{"title":"note %d","mutations":[{"op":"upsert_element","name":"X"}]}`, i)
	}
	ann.ingest(input)
	bob.decide("late", "X", "k=late")
	meet(ann, bob)
	b := sure(bob.Branches(t.Context(), app.BranchQuery{MaxChain: 3})).Branches[0]
	expect(t, "chains", chains(b), [][]string{{"step 399", "step 398", "step 397"}, {"late"}})
	expect(t, "the rest", []string{fmt.Sprint(b.Sides[0].Omitted), b.PartedAfter.Title}, []string{"397", "base"})
	expect(t, "values", len(b.Values), 1)
	expect(t, "the contest", []string{b.Values[0].Before, b.Values[0].Sides.At(0).Value, b.Values[0].Sides.At(1).Value}, []string{"base", "399", "late"})
}

func TestABranchTooLargeForOneDecisionIsStillSettled(t *testing.T) {
	const links = 4500
	ann, bob := newDesk(t, "ann"), newDesk(t, "bob")
	ann.decide("start", "service:Hub", "tier=1")
	meet(ann, bob)
	for part := range 3 {
		var changes []string
		for i := range links / 3 {
			changes = append(changes, fmt.Sprintf("+CALLS:service:spoke <%d>", part*links+i))
		}
		ann.decide(fmt.Sprint("wire ", part), "Hub", changes...)
	}
	kept := bob.decide("alone", "Hub", "tier=2")
	meet(ann, bob)
	receipt := sure(bob.Resolve(t.Context(), app.Resolution{Element: "Hub", Why: "No.", Title: "settle", Choice: answers.Choice{Take: kept.ID}}, plainly))
	expect(t, "the first title", receipt.Decisions[0].Title, fmt.Sprintf("settle (1 of %d)", len(receipt.Decisions)))
	expect(t, "changes undone", len(receipt.Decisions[0].Undone), links)
	meet(ann, bob)
	expect(t, "values", ann.values("Hub"), []string{"tier=2 by alone"})
	expect(t, "branches", sure(ann.Status(t.Context())).Conflicts, 0)
}

func TestAResolutionPicksTheLinkThatItNames(t *testing.T) {
	ann, bob := newDesk(t, "ann"), newDesk(t, "bob")
	ann.decide("base", "service:Cart", "+USES:db:Old")
	meet(ann, bob)
	ann.decide("both", "Cart", "+USES:db:Redis", "+USES:service:Redis")
	bob.decide("try", "Cart", "+USES:db:Redis")
	bob.decide("give up", "Cart", "-USES:db:Redis")
	meet(ann, bob)
	settle := func(set ...string) (answers.Receipt, error) {
		return ann.Resolve(t.Context(), app.Resolution{Element: "Cart", Why: "So.", KeepAll: true, Set: set}, app.WriteOptions{DryRun: true})
	}
	for set, cause := range map[string]string{
		"USES Redis=no": "several links", "USES db:Rdis=no": "has no link", "USES=no": "has no link", "USES db:Redis=never": "is a link",
	} {
		_, err := settle(set)
		refused(t, err, cause)
	}
	for _, set := range []string{"USES db:Redis=no", "uses:db:redis=false", "USES db:Redis="} {
		settled := sure(settle(set)).Decisions[0]
		expect(t, set, settled.Title, "Settle Cart: no USES Redis")
		expect(t, set, changesOf(settled.Undone), []string{"USES Redis: yes -> "})
		expect(t, set, settled.Undone[0].Target.Kind, "db")
	}
	sure(ann.Resolve(t.Context(), app.Resolution{Element: "Cart", Title: "settle", Why: "So.", Set: []string{"USES db:Redis=yes", "USES Old=no", "uses=lots"}}, plainly))
	expect(t, "links", ann.links("Cart"), []string{"out USES Redis", "out USES Redis"})
	expect(t, "the one property", ann.values("Cart")[0], "uses=lots by settle")
}

func TestHeadsMayBeNamedAsTheyAreShown(t *testing.T) {
	ann, _ := parted(t)
	heads := sure(ann.Branch(t.Context(), "Cart")).Heads
	take := app.Resolution{Element: "Cart", Why: "So.", Choice: answers.Choice{Take: heads[0]}, Heads: []model.DecisionID{heads[0][:10], heads[0]}}
	if _, err := ann.Resolve(t.Context(), take, plainly); !errors.Is(err, app.ErrHeadsMoved) {
		t.Errorf("naming one head twice gave %v", err)
	}
	take.Heads[1] = heads[1][:10]
	sure(ann.Resolve(t.Context(), take, plainly))
	expect(t, "branches", sure(ann.Status(t.Context())).Conflicts, 0)
}

func TestALargeResolutionHoldsWhenItIsMadeASecondTime(t *testing.T) {
	long := func(letter string) []string {
		return []string{"a=" + strings.Repeat(letter, 400<<10), "b=" + strings.Repeat(letter, 400<<10)}
	}
	ann, bob := newDesk(t, "ann"), newDesk(t, "bob")
	ann.decide("ann", "X", long("a")...)
	bob.decide("bob", "X", long("b")...)
	takeMine := func(d *desk) {
		b := sure(d.Branch(t.Context(), "X"))
		mine := slices.IndexFunc(b.Sides, func(s answers.Side) bool { return s.Mine })
		sure(d.Resolve(t.Context(), app.Resolution{Element: "X", Title: "settle", Why: "Mine.", Choice: answers.Choice{Take: b.Heads[mine]}}, plainly))
	}
	meet(ann, bob)
	takeMine(ann)
	bob.decide("to be later", "Y", "k=1")
	takeMine(bob)
	meet(ann, bob)
	takeMine(ann)
	for _, value := range sure(ann.Element(t.Context(), "X", nowadays, 0)).Values {
		expect(t, value.Key, value.Value[:1], "a")
	}
}

func TestWhatASideDecidedUnderANewNameIsOnThatSide(t *testing.T) {
	ann, bob := newDesk(t, "ann"), newDesk(t, "bob")
	ann.decide("redis", "service:Cart", "storage=redis")
	meet(ann, bob)
	sure(ann.Rename(t.Context(), "Cart", "Basket", "Shoppers say so.", plainly))
	head := ann.decide("postgres", "Basket", "storage=postgres")
	bob.decide("dynamo", "Cart", "storage=dynamo")
	meet(ann, bob)
	expect(t, "disputed", sure(ann.Branch(t.Context(), "Basket")).Disputed, []string{"storage"})
	sure(ann.Resolve(t.Context(), app.Resolution{Element: "Basket", Why: "Mine.", Choice: answers.Choice{Take: head.ID}}, plainly))
	expect(t, "storage", sure(ann.Element(t.Context(), "Basket", nowadays, 0)).Values[0].Value, "postgres")
}

func TestAResolutionUndoesOnlyWhatWasSetAndIsNoRule(t *testing.T) {
	ann, bob, ctx := newDesk(t, "ann"), newDesk(t, "bob"), t.Context()
	ann.decide("cart", "Cart", "a=1")
	ann.decide("mail", "Mail", "a=1", "paths=src")
	meet(ann, bob)
	retired := sure(ann.Retire(ctx, "Cart", "Gone.", plainly)).Decisions[0]
	bob.decide("never log", "Cart")
	web := sure(ann.EditPaths(ctx, []app.PathsEdit{{Element: "Mail", Add: []string{"web"}}}, plainly)).Decisions[0]
	sure(bob.EditPaths(ctx, []app.PathsEdit{{Element: "Mail", Add: []string{"lib"}}}, plainly))
	meet(ann, bob)
	_, err := ann.Rename(ctx, "Cart", "Basket", "Clearer.", plainly)
	expect(t, "the element that a refusal names", model.RefusalOf(err).ElementName.Name, "Cart")

	take := func(element string, head model.DecisionID) answers.Recorded {
		return sure(ann.Resolve(ctx, app.Resolution{Element: element, Choice: answers.Choice{Take: head}, Why: "Agreed."}, plainly)).Decisions[0]
	}
	expect(t, "undone on Cart", changesOf(take("Cart", retired.ID).Undone), []string{"“never log”: in force -> "})
	settled := take("Mail", web.ID)
	expect(t, "undone on Mail", changesOf(settled.Undone), []string{"paths: src,lib -> src,web"})
	expect(t, "a rule in the receipt and on its page", []bool{settled.Rule, ann.page(settled.ID).Rule}, []bool{false, false})
}

func TestTakingASideRestoresARevertedMergeWithTheValuesThatItSaw(t *testing.T) {
	ctx, ann, bob := t.Context(), newDesk(t, "ann"), newDesk(t, "bob")
	ann.decide("basket", "Basket", "own=yes")
	ann.decide("cart", "Cart", "from=cart", "unset=later")
	ann.decide("kart", "Kart", "from=kart")
	first := sure(ann.Merge(ctx, "Cart", "Basket", "One thing.", plainly)).Decisions[0]
	ann.decide("unset", "Basket", "unset=")
	meet(ann, bob)
	second := sure(ann.Merge(ctx, "Kart", "Basket", "One thing.", plainly)).Decisions[0]
	sure(bob.Revert(ctx, string(first.ID), "Two things.", plainly))
	meet(ann, bob)
	sure(ann.Resolve(ctx, app.Resolution{Element: "Basket", Choice: answers.Choice{Take: second.ID}, Why: "So."}, plainly))
	expect(t, "the values", ann.view().values, map[string]map[string]string{"Basket": {"own": "yes", "from": "cart"}})
}
