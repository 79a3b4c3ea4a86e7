package app_test

import (
	"context"
	"strings"
	"testing"

	"precedent/app"
	"precedent/app/answers"
	"precedent/model"
)

func (d *desk) links(element string) (all []string) {
	for _, link := range sure(d.Element(context.Background(), element, nowadays, 0)).Links {
		all = append(all, string(link.Dir)+" "+link.Kind+" "+link.Neighbor)
	}
	return all
}

func TestRevertPutsBackOnlyWhatStillHolds(t *testing.T) {
	d := newDesk(t, "ann")
	d.decide("base", "X", "a=1", "b=1", "+USES:Old")
	target := d.decide("change", "X", "a=2", "b=2", "c=2", "-USES:Old", "+USES:New")
	d.decide("later", "X", "b=3")
	page := sure(d.Decision(t.Context(), string(target.ID[:7])))
	expect(t, "what overwrote b", page.Changes[1].OverwrittenBy.Title+" "+page.Changes[1].Now, "later 3")

	reverted := sure(d.Revert(t.Context(), string(target.ID), "Slow.", plainly)).Decisions[0]
	expect(t, "changes", changesOf(reverted.Changes), []string{"a: 2 -> 1", "c: 2 -> ", "USES Old:  -> yes", "USES New: yes -> "})
	expect(t, "its standing", d.standings("X")["change"], model.Replaced)
	_, err := d.Revert(t.Context(), string(target.ID), "Slow.", plainly)
	refused(t, err, "holds no change")
	_, err = d.Revert(t.Context(), string(reverted.ID), " ", plainly)
	refused(t, err, "needs a reason")
}

func TestAStatusSpeaksForTheElementsDecisions(t *testing.T) {
	d := newDesk(t, "ann")
	d.decide("build", "service:Fax", "protocol=t38")
	retired := sure(d.Retire(t.Context(), "Fax", "Nobody sends any.", plainly)).Decisions[0]
	expect(t, "retired", d.standings("Fax"), map[string]model.Standing{"build": model.Replaced, "Retire service:Fax": model.InForce})
	sure(d.Revert(t.Context(), string(retired.ID), "One customer does.", plainly))
	expect(t, "revived", d.standings("Fax")["build"], model.InForce)

	d.decide("link", "Fax", "+USES:Modem")
	sure(d.Retire(t.Context(), "Modem", "Gone.", plainly))
	expect(t, "retired, with no decision of its own before", d.standings("Modem")["Retire concept:Modem"], model.InForce)

	d.decide("born rejected", "adr:1", "status=Rejected")
	expect(t, "rejected", d.standings("adr:1")["born rejected"], model.Rejected)
	d.decide("idea", "adr:2", "status=proposed")
	expect(t, "proposed", d.standings("adr:2")["idea"], model.Proposed)
}

func TestHistoryValuesAndLinksFollowARename(t *testing.T) {
	ann, bob := newDesk(t, "ann"), newDesk(t, "bob")
	ann.decide("redis", "service:Cart", "storage=redis", "ttl=7d", "+USES:store:Redis", "@2026-01-01")
	ann.decide("web", "service:Web", "+CALLS:Cart", "@2026-01-01")
	meet(ann, bob)
	sure(ann.Rename(t.Context(), "Cart", "Basket", "Shoppers say basket.", plainly))
	ann.decide("month", "Cart", "ttl=30d")
	for _, name := range []string{"Cart", "service:Basket"} {
		expect(t, name, ann.values(name), []string{"storage=redis by redis", "ttl=30d by month", "USES Redis=yes by redis"})
		expect(t, name, ann.links(name), []string{"out USES Redis", "in CALLS Web"})
		expect(t, name, len(ann.standings(name)), 4)
	}
	expect(t, "the caller's links", ann.links("Web"), []string{"out CALLS Basket"})
	expect(t, "names then", sure(ann.AsOfInParts(t.Context(), sure(ann.ParseTime("2026-02"))).Whole()).Names, []string{"Cart", "Redis", "Web"})
	expect(t, "names now", sure(ann.AsOfInParts(t.Context(), deskNow).Whole()).Names, []string{"Basket", "Redis", "Web"})

	ann.decide("cut", "Web", "-CALLS:Basket")
	ann.decide("postgres", "Basket", "storage=postgres", "-USES:Redis")
	expect(t, "links once retired", ann.links("Basket"), nil)
	expect(t, "the old reason", ann.standings("Basket")["redis"], model.Replaced)

	// Bob has not heard of the rename. His write, under the old name, makes a branch.
	bob.decide("owner", "Cart", "owner=bob")
	meet(ann, bob)
	expect(t, "the branch", sure(ann.Branch(t.Context(), "Basket")).Name, "Basket")
	_, err := ann.Rename(t.Context(), "Basket", "Cart", "Back.", plainly)
	refused(t, err, "open branch")
	sure(ann.Resolve(t.Context(), app.Resolution{Element: "Basket", KeepAll: true, Why: "Both."}, plainly))
	sure(ann.Rename(t.Context(), "Basket", "Cart", "Back.", plainly))
	expect(t, "the name", sure(ann.Lookup(t.Context(), "Basket")).Name, "Cart")
	expect(t, "values", ann.values("Cart"), []string{"owner=bob by owner", "storage=postgres by postgres", "ttl=30d by month"})
}

func TestRevertingAMergeGivesLinksBack(t *testing.T) {
	d := newDesk(t, "ann")
	d.decide("a", "A", "+USES:Redis")
	d.decide("b", "B", "k=v")
	merged := sure(d.Merge(t.Context(), "A", "B", "Same.", plainly)).Decisions[0]
	expect(t, "while merged", d.links("Redis"), []string{"in USES B"})
	sure(d.Revert(t.Context(), string(merged.ID), "Not the same.", plainly))
	expect(t, "afterwards", d.links("Redis"), []string{"in USES A"})
}

func TestMergesInACircleLeaveOneElement(t *testing.T) {
	ann, bob := newDesk(t, "ann"), newDesk(t, "bob")
	ann.decide("a", "A", "a=1")
	ann.decide("b", "B", "b=1")
	meet(ann, bob)
	sure(ann.Merge(t.Context(), "A", "B", "Same.", plainly))
	sure(bob.Merge(t.Context(), "B", "A", "Same.", plainly))
	meet(ann, bob)
	expect(t, "the survivor", sure(ann.Lookup(t.Context(), "A")).ID, sure(bob.Lookup(t.Context(), "B")).ID)
	expect(t, "values", ann.values("A"), []string{"a=1 by a", "b=1 by b"})
	expect(t, "kinds", sure(ann.Kinds(t.Context(), nowadays)), []answers.KindCount{{Kind: "concept", Count: 1}})
}

func TestAMergeKeepsTheTargetsValues(t *testing.T) {
	d := newDesk(t, "ann")
	d.decide("keep", "Billing", "owner=payments", "paths=src/billing", "+CALLS:Invoices")
	d.decide("gone", "Invoices", "owner=sre", "format=pdf", "status=beta", "paths=src/invoices", "+CALLS:Billing", "+USES:S3")
	receipt := sure(d.Merge(t.Context(), "Invoices", "Billing", "One team.", plainly))
	expect(t, "warnings", len(receipt.Warnings), 2)
	expect(t, "properties", sure(d.AsOfInParts(t.Context(), deskNow).Whole()).Elements[0].Props, map[string]string{"owner": "payments", "format": "pdf", "paths": "src/billing,src/invoices"})
	expect(t, "links", d.links("Billing"), []string{"out USES S3"})
	_, err := d.Rename(t.Context(), "S3", "Billing", "Typo.", plainly)
	refused(t, err, "is taken")
}

func TestRevertingARenameKeepsWhatWasDecidedUnderTheNewName(t *testing.T) {
	d := newDesk(t, "ann")
	d.decide("redis", "service:Cart", "storage=redis")
	renamed := sure(d.Rename(t.Context(), "Cart", "Basket", "Shoppers say so.", plainly)).Decisions[0]
	d.decide("postgres", "Basket", "storage=postgres")
	d.decide("web", "Web", "+CALLS:Basket")
	again := sure(d.Rename(t.Context(), "Basket", "Trolley", "Some do.", plainly)).Decisions[0]
	_, err := d.Revert(t.Context(), string(renamed.ID), "No.", plainly)
	refused(t, err, "has since become service:Trolley")

	sure(d.Revert(t.Context(), string(again.ID), "Few do.", plainly))
	reverted := sure(d.Revert(t.Context(), string(renamed.ID), "The code says cart.", plainly)).Decisions[0]
	expect(t, "names", sure(d.AsOfInParts(t.Context(), deskNow).Whole()).Names, []string{"Cart", "Web"})
	expect(t, "values", d.values("Cart"), []string{"storage=postgres by postgres"})
	expect(t, "links", d.links("Web"), []string{"out CALLS Cart"})

	sure(d.Revert(t.Context(), string(reverted.ID), "It no longer does.", plainly))
	expect(t, "names once that is reverted", sure(d.AsOfInParts(t.Context(), deskNow).Whole()).Names, []string{"Basket", "Web"})
}

func TestRevertingAMergeGivesEachItsLinkToTheOtherBack(t *testing.T) {
	d := newDesk(t, "ann")
	d.decide("a", "A", "+CALLS:B")
	d.decide("b", "B", "+FEEDS:A")
	merged := sure(d.Merge(t.Context(), "A", "B", "Same.", plainly)).Decisions[0]
	sure(d.Revert(t.Context(), string(merged.ID), "Not the same.", plainly))
	expect(t, "links", d.links("A"), []string{"out CALLS B", "in FEEDS B"})
}

func TestRevertingAMergeLeavesTheTargetAsItWas(t *testing.T) {
	d := newDesk(t, "ann")
	d.decide("keep", "Billing", "owner=payments", "paths=src/billing")
	d.decide("gone", "Invoices", "owner=sre", "status=beta", "paths=src/invoices")
	merged := sure(d.Merge(t.Context(), "Invoices", "Billing", "One team.", plainly)).Decisions[0]
	sure(d.Revert(t.Context(), string(merged.ID), "Two after all.", plainly))
	expect(t, "the graph", d.facts(), []string{
		"Billing owner=payments", "Billing paths=src/billing", "Invoices owner=sre", "Invoices paths=src/invoices", "Invoices status=beta",
	})
}

func TestADiffAcrossAMergeStartsFromTheTargetsOwnValues(t *testing.T) {
	d := newDesk(t, "ann")
	d.decide("keep", "Billing", "owner=payments", "paths=src/billing", "@2026-01-01")
	d.decide("gone", "Invoices", "owner=sre", "status=beta", "paths=src/invoices", "@2026-01-02")
	sure(d.Rename(t.Context(), "Billing", "Money", "Shorter.", plainly))
	sure(d.Merge(t.Context(), "Invoices", "Money", "One team.", plainly))
	expect(t, "changes", changesOf(sure(d.Diff(t.Context(), sure(d.ParseTime("2026-02")), nowadays)).Changes),
		[]string{"paths: src/billing -> src/billing,src/invoices", "MERGED_INTO Money:  -> yes", "RENAMED_TO Money:  -> yes"})
	expect(t, "what is new since Go's zero time", len(sure(d.Diff(t.Context(), sure(d.ParseTime("0001-01-01T00:00:00Z")), nowadays)).Added), 1)
}

func TestALongReasonLeavesRoomForTheChanges(t *testing.T) {
	d := newDesk(t, "ann")
	value := strings.Repeat("x", 350<<10)
	d.decide("fill", "X", "a="+value, "b="+value)
	emptied := d.decide("empty", "X", "a=", "b=")
	expect(t, "parts", len(sure(d.Revert(t.Context(), string(emptied.ID), strings.Repeat("<", 60<<10), plainly)).Decisions), 2)
	expect(t, "values", len(d.values("X")), 2)
}

func TestOnlyItsOwnSideRevertsADisputedDecision(t *testing.T) {
	ann, bob := newDesk(t, "ann"), newDesk(t, "bob")
	ann.decide("redis", "Cart", "storage=redis")
	meet(ann, bob)
	cluster := ann.decide("cluster", "Cart", "storage=cluster")
	bob.decide("to be later", "Other", "k=1")
	postgres := bob.decide("postgres", "Cart", "storage=postgres")
	meet(ann, bob)
	_, err := ann.Revert(t.Context(), string(postgres.ID), "No.", plainly)
	refused(t, err, "teammate's side")
	sure(ann.Revert(t.Context(), string(cluster.ID), "I withdraw it.", plainly))
	sides := sure(ann.Branch(t.Context(), "Cart")).Values[0].Sides.All()
	expect(t, "the sides", []string{sides[0].Value, sides[1].Value}, []string{"redis", "postgres"})
}

func TestNeitherAMergeNorAnOldDecisionRevivesAClosedElement(t *testing.T) {
	for cause, end := range map[string]func(*desk){
		"is retired":    func(d *desk) { sure(d.Retire(t.Context(), "Old", "Gone.", plainly)) },
		"superseded by": func(d *desk) { d.decide("end", "Cart", "+SUPERSEDES:Old") },
	} {
		d := newDesk(t, "ann")
		d.decide("redis", "Cart", "storage=redis")
		d.decide("plain", "Old", "cards=plain")
		end(d)
		for _, pair := range [][2]string{{"Old", "Cart"}, {"Cart", "Old"}} {
			_, err := d.Merge(t.Context(), pair[0], pair[1], "Tidy.", plainly)
			refused(t, err, cause)
		}
		old := entry("an old rule", "Old")
		old.Date = "2001-03-02"
		_, err := d.Record(t.Context(), old, plainly)
		refused(t, err, "was closed on")
		expect(t, "as history", sure(d.Record(t.Context(), old, app.WriteOptions{Policy: model.Policy{AsHistory: true}})).Decisions[0].Note, true)
	}
}
