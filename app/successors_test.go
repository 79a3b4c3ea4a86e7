package app_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"precedent/app"
	"precedent/app/answers"
	"precedent/model"
	"precedent/model/codes"
)

func addCartAndBasket(d *desk) {
	d.decide("redis", "Cart", "storage=redis")
	d.decide("new", "Basket", "storage=pg")
}

// cartAndBasket gives two people the same two elements. The one with the number later has the higher clock.
func cartAndBasket(t *testing.T, later int) (ann, bob *desk) {
	ann, bob = newDesk(t, "ann"), newDesk(t, "bob")
	addCartAndBasket(ann)
	meet(ann, bob)
	[]*desk{ann, bob}[later].raiseClock()
	return ann, bob
}

func TestSupersedingAnElementWhileATeammateDecidesOnItIsADispute(t *testing.T) {
	rule := func(d *desk) { d.decide("rule", "Cart") }
	for _, link := range [][2]string{{"Basket", "+SUPERSEDES:Cart"}, {"Cart", "+SUPERSEDED_BY:Basket"}} {
		eitherWay(t, "Cart", addCartAndBasket, func(d *desk) { d.decide("supersede", link[0], link[1]) }, rule, func(d *desk, b answers.Branch) {
			expect(t, "disputed", b.Disputed, []string{"SUPERSEDED_BY Basket"})
			now := d.standings("Cart")
			expect(t, "the standings", []model.Standing{now["supersede"], now["rule"]}, []model.Standing{model.Disputed, model.Disputed})
		})
	}
}

func TestKeepingAnElementClosedEndsTheOtherSidesRuleWhateverTheClocks(t *testing.T) {
	for _, closing := range [][3]string{{"Cart", "status=retired", "status=retired"}, {"Basket", "+SUPERSEDES:Cart", "SUPERSEDED_BY Basket=yes"}} {
		for later := range 2 {
			ann, bob := cartAndBasket(t, later)
			ann.decide("close", closing[0], closing[1])
			ann.decide("afterwards", "Cart")
			bob.decide("rule", "Cart")
			meet(ann, bob)
			sure(ann.Resolve(t.Context(), app.Resolution{Element: "Cart", Title: "settle", Why: "Gone.", KeepAll: true, Set: closing[2:]}, plainly))
			expect(t, fmt.Sprint("the standings after ", closing[1]), ann.standings("Cart"), map[string]model.Standing{
				"redis": model.Replaced, "rule": model.Replaced, "close": model.InForce, "afterwards": model.InForce, "settle": model.InForce,
			})
		}
	}
}

func TestADecisionThatSupersedesAnElementIsInForceThereWhileItsLinkHolds(t *testing.T) {
	d := newDesk(t, "ann")
	d.decide("redis", "Cart", "storage=redis")
	d.decide("first", "Basket", "+SUPERSEDES:Cart")
	d.decide("second", "Wishlist", "+SUPERSEDES:Cart")
	expect(t, "while both hold", d.standings("Cart"), map[string]model.Standing{"redis": model.Replaced, "first": model.InForce, "second": model.InForce})
	d.decide("undo first", "Basket", "-SUPERSEDES:Cart")
	d.decide("undo second", "Wishlist", "-SUPERSEDES:Cart")
	now := d.standings("Cart")
	expect(t, "afterwards", []model.Standing{now["redis"], now["first"], now["second"]}, []model.Standing{model.InForce, model.Replaced, model.Replaced})
}

func TestOppositeResolutionsDisputeTheLinkOnTheOldElementAlone(t *testing.T) {
	for later := range 2 {
		ann, bob := cartAndBasket(t, 0)
		ann.decide("supersede", "Basket", "+SUPERSEDES:Cart")
		bob.decide("rule", "Cart")
		meet(ann, bob)
		[]*desk{ann, bob}[later].ingest(`{"title":"to be later"}`)
		resolution := ann.takeMine("Cart")
		bob.takeMine("Cart")
		_, err := ann.Revert(t.Context(), string(resolution.ID), "No.", plainly)
		expect(t, "the refusal to revert", model.CodeOf(err), codes.SettledBranch)
		meet(ann, bob)
		expect(t, "open branches", sure(ann.Status(t.Context())).Conflicts, 1)
		ann.takeMine("Cart")
		bob.takeMine("Cart")
		expect(t, "for Ann", []model.Standing{ann.standings("Cart")["redis"], ann.standings("Cart")["rule"]}, []model.Standing{model.Replaced, model.Replaced})
		expect(t, "for Bob", []model.Standing{bob.standings("Cart")["redis"], bob.standings("Cart")["rule"]}, []model.Standing{model.InForce, model.InForce})
	}
}

func TestSupersedingInOppositeDirectionsCanBeSettled(t *testing.T) {
	eitherWay(t, "Cart", addCartAndBasket, func(d *desk) { d.decide("basket wins", "Basket", "+SUPERSEDES:Cart") },
		func(d *desk) { d.decide("cart wins", "Cart", "+SUPERSEDES:Basket") }, disputes("SUPERSEDED_BY Basket"))
}

func TestTakingTheSideThatKeepsARecordUndoesTheLinksOfBothRecords(t *testing.T) {
	ann, bob := cartAndBasket(t, 0)
	ann.decide("new record", "Basket", "text_revision=1", "+SUPERSEDES:Cart")
	ann.decide("close", "Cart", "status=superseded", "+SUPERSEDED_BY:Basket")
	bob.decide("rule", "Cart")
	meet(ann, bob)
	bob.takeMine("Cart")
	expect(t, "the rule", bob.standings("Cart")["rule"], model.InForce)
}

func TestAProposedSuccessorClosesAnElementWhenItIsAccepted(t *testing.T) {
	for later := range 2 {
		ann, bob := cartAndBasket(t, later)
		ann.decide("proposal", "Trolley", "status=proposed", "+SUPERSEDES:Cart")
		bob.decide("while it waits", "Cart")
		meet(ann, bob)
		expect(t, "open branches while it waits", sure(ann.Status(t.Context())).Conflicts, 0)
		ann.decide("accept", "Trolley", "status=accepted")
		now := ann.standings("Cart")
		expect(t, "once it is accepted", []model.Standing{now["redis"], now["while it waits"]}, []model.Standing{model.Replaced, model.Replaced})
		bob.decide("at the same time", "Cart")
		meet(ann, bob)
		expect(t, "a rule that crosses it", ann.standings("Cart")["at the same time"], model.Disputed)
	}
}

func TestRetiringASuccessorNeitherStartsNorEndsItsSuperseding(t *testing.T) {
	for status, want := range map[string]model.Standing{"proposed": model.InForce, "accepted": model.Replaced} {
		d := newDesk(t, "ann")
		d.decide("redis", "Cart", "storage=redis")
		d.decide("successor", "Basket", "status="+status, "+SUPERSEDES:Cart")
		d.decide("retire", "Basket", "status=retired")
		expect(t, "after it was "+status, d.standings("Cart")["redis"], want)
	}
}

func TestTwoWaysOfClosingAnElementAtOnceBothStand(t *testing.T) {
	for later := range 2 {
		ann, bob := cartAndBasket(t, later)
		ann.decide("supersede", "Basket", "+SUPERSEDES:Cart")
		bob.decide("retire", "Cart", "status=retired")
		meet(ann, bob)
		expect(t, "the standings", ann.standings("Cart"), map[string]model.Standing{"redis": model.Replaced, "supersede": model.InForce, "retire": model.InForce})
	}
}

func TestAProposalToSupersedeAnElementShowsOnIt(t *testing.T) {
	ann, _ := cartAndBasket(t, 0)
	ann.propose("supersede", "Basket", "+SUPERSEDES:Cart")
	expect(t, "the standings", ann.standings("Cart"), map[string]model.Standing{"redis": model.InForce, "supersede": model.Proposed})
}

func TestSupersedingAnElementWhileATeammateMergesItIsADispute(t *testing.T) {
	shared := func(d *desk) {
		addCartAndBasket(d)
		d.decide("sessions", "Session", "ttl=1")
	}
	for _, link := range [][2]string{{"Basket", "+SUPERSEDES:Cart"}, {"Cart", "+SUPERSEDED_BY:Basket"}} {
		for _, pair := range [][2]string{{"Cart", "Session"}, {"Session", "Cart"}} {
			merge := func(d *desk) { sure(d.Merge(t.Context(), pair[0], pair[1], "One thing.", plainly)) }
			var last *desk
			eitherWay(t, "Cart", shared, func(d *desk) { d.decide("supersede", link[0], link[1]) }, merge, func(d *desk, b answers.Branch) {
				expect(t, "disputed", b.Disputed, []string{"SUPERSEDED_BY Basket"})
				if last != nil {
					expect(t, "the other element's decision, once it was settled", last.standings("Session")["sessions"], model.InForce)
				}
				last = d
			})
		}
	}
}

func (d *desk) tries(title, on string, changes ...string) error {
	_, err := d.Record(d.t.Context(), entry(title, on, changes...), plainly)
	return err
}

func (d *desk) successors(element string) (names []string) {
	for _, e := range sure(d.Element(d.t.Context(), element, nowadays, 0)).SupersededBy {
		names = append(names, e.Name)
	}
	return names
}

func TestElementsCannotSupersedeEachOtherInARing(t *testing.T) {
	d := newDesk(t, "ann")
	addCartAndBasket(d)
	waiting := d.propose("waiting", "Cart", "+SUPERSEDES:Basket")
	d.decide("first", "Basket", "+SUPERSEDES:Cart")
	d.decide("second", "Basket", "+SUPERSEDED_BY:Trolley")
	d.rename("Cart", "Kart")
	_, accepting := d.Accept(t.Context(), string(waiting.ID), "", true, plainly)
	d.decide("by status", "Kart", "status=proposed", "+SUPERSEDES:Trolley")
	for how, err := range map[string]error{
		"two": d.tries("back", "Basket", "+SUPERSEDED_BY:Kart"), "three": d.tries("back", "Trolley", "+SUPERSEDED_BY:Kart"),
		"a proposal": accepting, "a status": d.tries("back", "Kart", "status=accepted"),
	} {
		refused(t, err, "Kart is superseded by concept:Basket", "would close both")
		expect(t, "the link to end, for "+how, model.RefusalOf(err).Link, "SUPERSEDES concept:Kart")
	}
	d.decide("back", "Kart", "status=accepted", "-SUPERSEDED_BY:Basket")
	expect(t, "the successors", [][]string{d.successors("Kart"), d.successors("Basket"), d.successors("Trolley")}, [][]string{nil, {"Trolley"}, {"Kart"}})

	_, err := d.Ingest(t.Context(), sure(model.ReadDrafts(strings.NewReader(`{"decisions":[
		{"title":"x","mutations":[{"op":"add_link","from":"a:X","link":"SUPERSEDES","to":"a:Y"}]},
		{"title":"y","mutations":[{"op":"add_link","from":"a:Y","link":"SUPERSEDES","to":"a:X"}]}]}`))), plainly)
	expect(t, "within a batch", model.CodeOf(err), codes.StillSuperseded)
}

func TestEndingItsLinkFromEitherEndReopensAnElementAndAStatusDoesNot(t *testing.T) {
	forward, backward := [2]string{"Basket", "SUPERSEDES:Cart"}, [2]string{"Cart", "SUPERSEDED_BY:Basket"}
	for _, links := range [][][2]string{{forward}, {backward}, {forward, backward}} {
		for _, end := range [][2]string{forward, backward} {
			d := newDesk(t, "ann")
			addCartAndBasket(d)
			for _, link := range links {
				d.decide("supersede", link[0], "+"+link[1])
			}
			refused(t, d.tries("reopen", "Cart", "status=accepted"), "a status does not reopen it")
			d.decide("back", end[0], "-"+end[1])
			expect(t, fmt.Sprint("the old decision, after ", links, end), d.standings("Cart")["redis"], model.InForce)
			expect(t, "a retry", d.decide("back", end[0], "-"+end[1]).Retry, true)
			expect(t, "ending it twice", model.CodeOf(d.tries("again", end[0], "-"+end[1])), codes.NoSuchLink)
		}
	}
}

func TestALinkThatSupersedesNothingIsMarkedFromBothEnds(t *testing.T) {
	d := newDesk(t, "ann")
	d.decide("redis", "Cart", "storage=redis")
	for _, status := range []string{"proposed", "accepted", "rejected", "withdrawn"} {
		d.decide(status, "Basket", "status="+status, "+SUPERSEDES:Cart")
		cart, basket := sure(d.Element(t.Context(), "Cart", nowadays, 0)), sure(d.Element(t.Context(), "Basket", nowadays, 0))
		walk, want := sure(d.Walk(t.Context(), app.WalkQuery{Element: "Cart"})), status != "accepted"
		marked := []bool{cart.Links[0].NotInEffect, basket.Links[0].NotInEffect, basket.Values[1].NotInEffect, walk.Links[0].NotInEffect, walk.Steps[1].NotInEffect}
		expect(t, "the marks while it is "+status, marked, []bool{want, want, want, want, want})
	}
}

// acceptedAndRejected has a branch on Cart and one on Basket, about one proposal. Before Ann accepts it, she may do more.
func acceptedAndRejected(t *testing.T, later int, annDoes func(*desk)) (ann, bob *desk, proposal model.DecisionID) {
	ann, bob = newDesk(t, "ann"), newDesk(t, "bob")
	ann.decide("redis", "Cart", "storage=redis")
	proposal = ann.propose("pg", "Basket", "storage=pg", "+SUPERSEDES:Cart").ID
	meet(ann, bob)
	[]*desk{ann, bob}[later].raiseClock()
	annDoes(ann)
	ann.accept(proposal)
	bob.reject(proposal)
	meet(ann, bob)
	return ann, bob, proposal
}

// verdict is the number of open branches, a proposal's standing on Cart and on Basket, and that of the decision which it would end.
func (d *desk) verdict() string {
	return fmt.Sprintln(sure(d.Status(d.t.Context())).Conflicts, d.standings("Cart")["pg"], d.standings("Basket")["pg"], d.standings("Cart")["redis"])
}

const accepted, rejected = "0 in_force in_force replaced\n", "0 rejected rejected in_force\n"

func TestOneResolutionSettlesAProposalOnAllItsElements(t *testing.T) {
	for later, elements := range [][2]string{{"Cart", "Basket"}, {"Basket", "Cart"}} {
		ann, bob, proposal := acceptedAndRejected(t, later, func(*desk) {})
		ann.takeMine(elements[0])
		expect(t, "for Ann", ann.verdict(), accepted)
		bob.takeMine(elements[0])
		expect(t, "for Bob", bob.verdict(), rejected)
		meet(ann, bob)
		bob.takeMine(elements[1])
		expect(t, "after opposite resolutions", bob.verdict(), rejected)
		expect(t, "accepted after all", bob.accept(proposal).Standing, model.InForce)
		expect(t, "the successors", bob.successors("Cart"), []string{"Basket"})

		ann, bob, proposal = acceptedAndRejected(t, later, func(*desk) {})
		for i, d := range []*desk{ann, bob} {
			sure(d.Resolve(t.Context(), app.Resolution{Element: elements[i], Why: "No.", KeepAll: true, Set: []string{string(proposal) + "=rejected"}}, plainly))
		}
		meet(ann, bob)
		expect(t, "after both rejected it by name", ann.verdict(), rejected)
		expect(t, "its values", ann.values("Basket"), nil)
	}
}

func TestABranchWithMoreOnItStaysOpenAndCannotGiveAProposalAnotherAnswer(t *testing.T) {
	ann, bob, proposal := acceptedAndRejected(t, 0, func(d *desk) { d.decide("week", "Cart", "ttl=7") })
	bob.takeMine("Basket")
	meet(ann, bob)
	_, err := ann.Resolve(t.Context(), app.Resolution{Element: "Cart", Why: "Yes.", Choice: answers.Choice{Take: proposal}}, plainly)
	refused(t, err, "was rejected when the branch on concept:Basket was settled")
	sure(ann.Resolve(t.Context(), app.Resolution{Element: "Cart", Why: "No.", Set: []string{string(proposal) + "=rejected"}}, plainly))
	expect(t, "the verdict", ann.verdict(), rejected)
	expect(t, "the values", ann.values("Cart"), []string{"storage=redis by redis", "ttl=7 by week"})
}

func TestAResolutionDoesNotSayThatItEndsADecisionWhichStandsElsewhere(t *testing.T) {
	for standing, changes := range map[model.Standing][]string{model.PartlyReplaced: {"+SUPERSEDES:Cart", "storage=pg"}, model.Replaced: {"+SUPERSEDES:Cart"}} {
		ann, bob := cartAndBasket(t, 0)
		proposal := ann.accept(ann.propose("pg", "Basket", changes...).ID).ID
		cluster := bob.decide("cluster", "Cart", "storage=cluster").ID
		meet(ann, bob)
		b := sure(bob.Branch(t.Context(), "Cart"))
		foretold := slices.ContainsFunc(b.Outcomes(answers.Choice{Take: cluster}), func(o answers.Outcome) bool { return o.Ends })
		listed := slices.ContainsFunc(bob.takeMine("Cart").Undone, func(c answers.Change) bool { return c.IsState() })
		expect(t, "its standing", bob.page(proposal).Standing, standing)
		expect(t, "whether it is said to end", []bool{foretold, listed}, []bool{standing.HasEnded(), standing.HasEnded()})
	}
}

func TestADisputeOverASuccessorShowsOnTheElementThatItWouldClose(t *testing.T) {
	for other, want := range map[string]int{"status=withdrawn": 1, "status=retired": 1, "status=active": 0, "ttl=1": 0} {
		for later := range 2 {
			ann, bob := newDesk(t, "ann"), newDesk(t, "bob")
			ann.decide("redis", "Cart", "storage=redis", "paths=src/cart")
			ann.decide("pg", "Basket", "status=proposed", "+SUPERSEDES:Cart")
			meet(ann, bob)
			[]*desk{ann, bob}[later].raiseClock()
			ann.decide("go", "Basket", "status=accepted")
			bob.decide("other", "Basket", other)
			meet(ann, bob)
			cart := sure(ann.Element(t.Context(), "Cart", nowadays, 0))
			expect(t, "disputed successors after "+other, len(cart.DisputedSuccessors), want)
			if want == 0 {
				continue
			}
			item := sure(ann.Context(t.Context(), app.ContextQuery{Paths: []string{"src/cart"}})).Items[0]
			expect(t, "the branch to settle", item.Branches, cart.DisputedSuccessors)
			expect(t, "the warning", strings.Contains(item.Warning, "concept:Basket disputes whether it supersedes concept:Cart"), true)
			if len(cart.SupersededBy) > 0 {
				expect(t, "the acceptance", ann.standings("Cart")["go"], model.Disputed)
			}
			ann.takeMine("Basket")
			expect(t, "once it is settled", sure(ann.Element(t.Context(), "Cart", nowadays, 0)).DisputedSuccessors, nil)
			expect(t, "its successors", ann.successors("Cart"), []string{"Basket"})
		}
	}
}

func TestARetractionOrALinkToItselfMakesNoRing(t *testing.T) {
	d := newDesk(t, "ann")
	addCartAndBasket(d)
	d.decide("supersede", "Basket", "+SUPERSEDES:Cart")
	reopen := string(d.decide("reopen", "Basket", "-SUPERSEDES:Cart").ID)
	d.decide("back", "Cart", "+SUPERSEDES:Basket")
	_, err := d.Retract(t.Context(), reopen, "A slip.", plainly)
	expect(t, "the link to end", model.RefusalOf(err).Link, "SUPERSEDES concept:Basket")
	d.decide("end it", "Cart", "-SUPERSEDES:Basket")
	sure(d.Retract(t.Context(), reopen, "A slip.", plainly))
	expect(t, "the successors", [][]string{d.successors("Cart"), d.successors("Basket")}, [][]string{{"Basket"}, nil})
	for _, link := range []string{"+SUPERSEDES:Trolley", "+SUPERSEDED_BY:Trolley"} {
		refused(t, d.tries("self", "Trolley", link), "concept:Trolley cannot supersede itself")
	}
}

func TestAResolutionMakesNoRingAndIsToldWhichLinkToEnd(t *testing.T) {
	for first, want := range map[string][][]string{"yes": {{"Basket"}, nil}, "no": {nil, {"Cart"}}} {
		for later := range 2 {
			ann, bob := cartAndBasket(t, later)
			ann.decide("cart wins", "Cart", "+SUPERSEDES:Basket")
			bob.decide("basket wins", "Basket", "+SUPERSEDES:Cart")
			meet(ann, bob)
			settle := func(element string, set ...string) error {
				_, err := ann.Resolve(t.Context(), app.Resolution{Element: element, Why: "So.", KeepAll: true, Set: set}, plainly)
				return err
			}
			sure(0, settle("Cart", "SUPERSEDED_BY Basket="+first))
			err := settle("Basket", "SUPERSEDED_BY Cart=yes")
			if first == "yes" {
				expect(t, "the refusal", model.CodeOf(err), codes.SupersedesInRing)
				err = settle("Basket", model.RefusalOf(err).Link+"=no")
			}
			sure(0, err)
			expect(t, "the successors after "+first, [][]string{ann.successors("Cart"), ann.successors("Basket")}, want)
		}
	}
}

func TestKeepingAllOnASuccessorKeepsWhatWasSettledOnTheOldElement(t *testing.T) {
	for answer, successors := range map[string][]string{"yes": {"Basket"}, "no": nil} {
		ann, bob := cartAndBasket(t, 0)
		ann.decide("supersede", "Basket", "+SUPERSEDES:Cart")
		bob.decide("cart rule", "Cart")
		bob.decide("basket rule", "Basket")
		meet(ann, bob)
		sure(ann.Resolve(t.Context(), app.Resolution{Element: "Cart", Why: "Agreed.", KeepAll: true, Set: []string{"SUPERSEDED_BY Basket=" + answer}}, plainly))
		sure(ann.Resolve(t.Context(), app.Resolution{Element: "Basket", Why: "Both fit.", KeepAll: true}, plainly))
		expect(t, "the successors after "+answer, ann.successors("Cart"), successors)
	}
}

func TestTakingBackOneOfTwoLinksSaysThatTheOtherStillClosesTheElement(t *testing.T) {
	for first := range 2 {
		d := newDesk(t, "ann")
		addCartAndBasket(d)
		links := []answers.Recorded{d.decide("new record", "Basket", "+SUPERSEDES:Cart"), d.decide("close", "Cart", "+SUPERSEDED_BY:Basket")}
		other := links[1-first].ID
		expect(t, "after one", sure(d.Retract(t.Context(), string(links[first].ID), "Wrong.", plainly)).Warnings, []string{
			fmt.Sprintf("concept:Cart stays superseded by concept:Basket, because %s says so too: to reopen it, take that back as well", other),
		})
		expect(t, "after both", sure(d.Retract(t.Context(), string(other), "Wrong.", plainly)).Warnings, nil)
		expect(t, "the successors", d.successors("Cart"), nil)
	}
}
