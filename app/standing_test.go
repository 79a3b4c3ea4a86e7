package app_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"testing"

	"precedent/app"
	"precedent/app/answers"
	"precedent/model"
)

type standings = map[string]model.Standing

// why lists what context gives for a file, in its order.
func (d *desk) why(path string) (all []string) {
	for _, item := range sure(d.Context(d.t.Context(), app.ContextQuery{Paths: []string{path}, Dir: filepath.Dir(d.Dir())})).Items {
		for _, decision := range item.Why {
			all = append(all, fmt.Sprintf("%s: %s %s", item.Name, decision.Title, decision.Standing))
		}
	}
	return all
}

func (d *desk) logged(query string) (titles []string) {
	for _, decision := range sure(d.Log(d.t.Context(), query, app.Page{})).Decisions {
		titles = append(titles, decision.Title)
	}
	return titles
}

func (d *desk) replace(title string, replaced model.DecisionID, changes ...string) answers.Recorded {
	e := entry(title, "", changes...)
	e.Replaces = []string{string(replaced)}
	return sure(d.Record(d.t.Context(), e, plainly)).Decisions[0]
}

func overtaken(r answers.Recorded) (all []string) {
	for _, o := range r.Overtakes {
		all = append(all, fmt.Sprint(o.Title, " ", o.Standing, " ", changesOf(o.Changes), " kept ", changesOf(o.Kept)))
	}
	return all
}

func shipping(t *testing.T) *desk {
	d := newDesk(t, "ann")
	d.decide("alpha", "service:Ship", "carrier=alpha", "paths=src/ship")
	d.decide("beta", "Ship", "carrier=beta")
	return d
}

func TestBookkeepingHasNoSayInStanding(t *testing.T) {
	d := shipping(t)
	expect(t, "whether a decision with only paths is a rule", d.decide("move", "Ship", "paths=src/ship,lib", "tags=a").Rule, true)
	expect(t, "what changing the paths overtakes", overtaken(d.decide("move again", "Ship", "paths=src/ship")), nil)
	d.decide("never log addresses", "Ship")
	d.note("pigeons", "Ship")
	expect(t, "why", d.why("src/ship/a.go"), []string{
		"Ship: never log addresses in_force", "Ship: move again in_force", "Ship: move in_force", "Ship: beta in_force", "Ship: pigeons note",
	})
	expect(t, "what is replaced", d.logged("is:replaced"), []string{"alpha"})
}

func TestADecisionThatLostSomeValuesIsPartlyReplaced(t *testing.T) {
	d := newDesk(t, "ann")
	d.decide("redis", "service:Cart", "storage=redis", "ttl=7d", "owner=web", "paths=src")
	month := d.decide("month", "Cart", "ttl=30d")
	expect(t, "the receipt", overtaken(month), []string{"redis partly_replaced [ttl: 7d -> 30d] kept [storage: redis -> redis owner: web -> web]"})
	expect(t, "the next receipt", overtaken(d.decide("sre", "Cart", "owner=sre")), []string{"redis partly_replaced [owner: web -> sre] kept [storage: redis -> redis]"})
	expect(t, "why", d.why("src/a.go"), []string{"Cart: sre in_force", "Cart: month in_force", "Cart: redis partly_replaced"})
	expect(t, "in force", d.logged("is:in_force"), []string{"sre", "month"})
	lost := sure(d.Search(t.Context(), "is:partly_replaced", 0)).Hits[0].Overwritten[0]
	expect(t, "what changed", []string{lost.Key, lost.After, lost.Now, lost.OverwrittenBy.Title}, []string{"ttl", "7d", "30d", "month"})
}

func TestADecisionOnSeveralElementsIsInForceOnlyIfItIsSoOnAll(t *testing.T) {
	d := newDesk(t, "ann")
	d.ingest(`{"title":"both","mutations":[{"op":"set_prop","element":"A","key":"k","value":1},{"op":"set_prop","element":"B","key":"k","value":1}]}
		{"title":"link","mutations":[{"op":"upsert_element","name":"Redis"},{"op":"add_link","from":"A","link":"USES","to":"Redis"}]}`)
	d.decide("a", "A", "k=2", "-USES:Redis")
	expect(t, "on B", d.standings("B"), standings{"both": model.PartlyReplaced})
	expect(t, "on the element that the link led to", d.standings("Redis")["link"], model.Replaced)
	expect(t, "in force", d.logged("is:in_force"), []string{"a"})
}

func TestReplacingOutright(t *testing.T) {
	d := newDesk(t, "ann")
	rule, values := d.decide("tabs", "Style"), d.decide("wide", "Style", "width=120", "indent=4")
	spaces := d.replace("spaces", rule.ID)
	expect(t, "the rule's receipt", overtaken(spaces), []string{"tabs replaced [] kept []"})
	expect(t, "the other receipt", overtaken(d.replace("narrow", values.ID, "width=80")), []string{"wide replaced [width: 120 -> 80] kept [indent: 4 -> 4]"})
	d.replace("cookies after all", d.note("no cookies", "Style").ID)
	expect(t, "standings", d.standings("Style"), standings{
		"tabs": model.Replaced, "wide": model.Replaced, "no cookies": model.Replaced, "spaces": model.InForce, "narrow": model.InForce, "cookies after all": model.InForce,
	})
	expect(t, "values", d.values("Style"), []string{"indent=4 by wide", "width=80 by narrow"})
	expect(t, "what replaced it", sure(d.Decision(t.Context(), string(rule.ID))).ReplacedBy.Title, "spaces")
	expect(t, "a retry", d.replace("spaces", rule.ID).Retry, true)

	sure(d.Revert(t.Context(), string(spaces.ID), "No.", plainly))
	expect(t, "after a revert", []model.Standing{d.standings("Style")["tabs"], d.standings("Style")["spaces"]}, []model.Standing{model.InForce, model.Replaced})
	again := d.replace("spaces", rule.ID)
	expect(t, "the same words once more", []bool{again.Retry, again.Standing == model.InForce}, []bool{false, true})
	_, err := d.Record(t.Context(), entry("forge", "Style", model.StateKey(rule.ID).Key+"=in force"), plainly)
	refused(t, err, "Precedent's own use")
}

func TestTwoReplacementsOfOneRuleAreDisputed(t *testing.T) {
	ann, bob := newDesk(t, "ann"), newDesk(t, "bob")
	rule := ann.decide("tabs", "Style")
	meet(ann, bob)
	two := ann.replace("two spaces", rule.ID)
	bob.replace("four spaces", rule.ID)
	meet(ann, bob)
	expect(t, "disputed", sure(ann.Branch(t.Context(), "Style")).Disputed, []string{"“tabs”"})
	expect(t, "standings", ann.standings("Style"), standings{"tabs": model.Replaced, "two spaces": model.Disputed, "four spaces": model.Disputed})
	sure(bob.Resolve(t.Context(), app.Resolution{Element: "Style", Title: "settle", Why: "So.", Choice: answers.Choice{Take: two.ID}}, plainly))
	expect(t, "afterwards", bob.standings("Style"), standings{"tabs": model.Replaced, "two spaces": model.InForce, "four spaces": model.Replaced, "settle": model.InForce})
	expect(t, "what replaced it", sure(bob.Decision(t.Context(), string(rule.ID))).ReplacedBy.Title, "two spaces")
}

func TestALostValueNamesTheDecisionThatSetItsPresentValue(t *testing.T) {
	d := newDesk(t, "ann")
	first := d.decide("first", "Ship", "carrier=alpha", "ttl=7d")
	d.decide("second", "Ship", "ttl=14d")
	d.decide("third", "Ship", "ttl=30d")
	lost := d.page(first.ID).Overwritten[0]
	expect(t, "what it lost", []string{lost.After, lost.Now, lost.OverwrittenBy.Title}, []string{"7d", "30d", "third"})

	fateOfTTL := func() []string {
		changes := d.page(first.ID).Changes
		ttl := changes[slices.IndexFunc(changes, func(c answers.Change) bool { return c.Key == "ttl" })]
		return []string{ttl.Now, ttl.OverwrittenBy.Title}
	}
	expect(t, "among its changes", fateOfTTL(), []string{"30d", "third"})
	d.decide("fourth", "Ship", "ttl=7d")
	expect(t, "once its value is back", fateOfTTL(), []string{"7d", "fourth"})
}

func TestReplacingADecisionTwiceWarnsOfItsSuccessor(t *testing.T) {
	d := newDesk(t, "ann")
	first := d.decide("first", "Ship")
	second := d.replace("second", first.ID)
	warnings := func(title string) []string {
		e := entry(title, "")
		e.Replaces = []string{string(first.ID)}
		return sure(d.Record(t.Context(), e, plainly)).Warnings
	}
	expect(t, "a retry", warnings("second"), []string{})
	expect(t, "another", warnings("third"), []string{`"first" was already replaced by "second" (` + string(second.ID) + "), which this does not replace"})
}

func TestABranchShowsThatAReplacedDecisionWasInForce(t *testing.T) {
	ann, bob := newDesk(t, "ann"), newDesk(t, "bob")
	alpha := ann.decide("alpha", "Ship", "carrier=alpha")
	meet(ann, bob)
	ann.replace("by hand", alpha.ID)
	bob.decide("week", "Ship", "ttl=7d")
	meet(ann, bob)
	values := sure(bob.Branch(t.Context(), "Ship")).Values
	expect(t, "before", values[slices.IndexFunc(values, func(v answers.BranchValue) bool { return v.Label() == "“alpha”" })].Before, "in force")
	bob.takeMine("Ship")
	expect(t, "once the other side is taken", bob.standings("Ship")["alpha"], model.InForce)
}

func TestASupersedingLinkClosesTheOlderElement(t *testing.T) {
	for _, link := range [][2]string{{"New", "+SUPERSEDES:Old"}, {"Old", "+SUPERSEDED_BY:New"}} {
		d := newDesk(t, "ann")
		d.decide("old", "adr:Old", "db=mysql", "paths=src")
		d.decide("new", "adr:New", "db=pg")
		linked := d.decide("link", link[0], link[1])
		expect(t, "the receipt", overtaken(linked), []string{"old replaced [] kept []"})
		expect(t, link[1], d.standings("Old")["old"], model.Replaced)
		items := sure(d.Context(t.Context(), app.ContextQuery{Paths: []string{"src/a.go"}, Dir: filepath.Dir(d.Dir())})).Items
		expect(t, "the warning", items[0].Warning, "adr:Old is superseded by adr:New, so its values are not in force.")
		expect(t, "the successor", []string{items[1].Name, items[1].SuccessorOf.Name}, []string{"New", "Old"})
		sure(d.Revert(t.Context(), string(linked.ID), "Not yet.", plainly))
		expect(t, "once the link is gone", d.standings("Old")["old"], model.InForce)
	}
}

func TestAProposalByStatusSpeaksOnlyForItself(t *testing.T) {
	for status, want := range (standings{"accepted": model.InForce, "rejected": model.Rejected, "withdrawn": model.Replaced}) {
		d := shipping(t)
		expect(t, "what proposing overtakes", overtaken(d.decide("gamma", "Ship", "status=proposed")), nil)
		expect(t, "while proposed", d.standings("Ship"), standings{"alpha": model.Replaced, "beta": model.InForce, "gamma": model.Proposed})
		d.decide("verdict", "Ship", "status="+status)
		d.decide("later", "Ship", "ttl=1d")
		expect(t, status, d.standings("Ship"), standings{
			"alpha": model.Replaced, "beta": model.InForce, "gamma": want, "verdict": model.InForce, "later": model.InForce,
		})
		if why := d.why("src/ship"); status == "rejected" {
			expect(t, "the dead end", why[len(why)-1], "Ship: gamma rejected")
		}
	}
}

func TestANewElementThatIsProposedSharesOneFate(t *testing.T) {
	d := newDesk(t, "ann")
	d.decide("queue", "infra:Queue", "status=proposed", "broker=nats")
	d.decide("size", "Queue", "size=3")
	expect(t, "while proposed", d.standings("Queue"), standings{"queue": model.Proposed, "size": model.Proposed})
	yes := d.decide("yes", "Queue", "status=accepted")
	expect(t, "once accepted", d.standings("Queue"), standings{"queue": model.InForce, "size": model.InForce, "yes": model.InForce})
	sure(d.Retract(t.Context(), string(yes.ID), "A slip.", plainly))
	d.decide("no", "Queue", "status=rejected")
	expect(t, "once rejected", d.standings("Queue"), standings{"queue": model.Rejected, "size": model.Rejected, "yes": model.Retracted, "no": model.InForce})
}

func TestASecondProposalByStatusOnTwoElementsIsNoResolution(t *testing.T) {
	d := newDesk(t, "ann")
	d.decide("cart", "Cart", "a=1")
	d.decide("mail", "Mail", "b=1")
	d.decide("first idea", "Cart", "status=proposed")
	d.ingest(`{"title":"second idea","mutations":[{"op":"set_prop","element":"Cart","key":"status","value":"proposed"},{"op":"set_prop","element":"Mail","key":"b","value":"2"}]}`)
	expect(t, "its standing", d.standings("Cart")["second idea"], model.Proposed)
}
