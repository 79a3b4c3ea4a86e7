package app_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"precedent/app"
	"precedent/model"
)

func (d *desk) governing(q app.ContextQuery) (names []string) {
	for _, item := range sure(d.Context(d.t.Context(), q)).Items {
		names = append(names, item.Name)
	}
	return names
}

func TestContextGivesReasonsDeadEndsAndAWarning(t *testing.T) {
	ann, _ := parted(t)
	ann.note("tried cookies", "Cart")
	ann.decide("only links to it", "service:Web", "+CALLS:Cart")
	item := sure(ann.Context(t.Context(), app.ContextQuery{Paths: []string{"src/cart/db/store.go"}, Dir: filepath.Dir(ann.Dir())})).Items[0]
	why := map[string]model.Standing{}
	for _, d := range item.Why {
		why[d.Title] = d.Standing
	}
	expect(t, "why", why, map[string]model.Standing{
		"month": model.InForce, "shard": model.Disputed, "postgres": model.Disputed, "tried cookies": model.Note,
	})
	if !strings.Contains(item.Warning, "open branch with 2 sides, which dispute storage") {
		t.Errorf("the warning is %q", item.Warning)
	}
	expect(t, "no question", ann.governing(app.ContextQuery{Max: 1}), []string{"Web"})
	expect(t, "a topic", ann.governing(app.ContextQuery{About: "cookies"}), []string{"Cart"})
}

func TestContextReadsPathsFromAnyFolder(t *testing.T) {
	d := newDesk(t, "ann")
	d.decide("cart", "Cart", "paths=src/cart/*")
	d.decide("all", "Shop", "paths=src")
	top := filepath.Dir(d.Dir())
	inside := filepath.Join(top, "src", "cart")
	sure(0, os.MkdirAll(inside, 0o700))
	for _, path := range []string{"store.go", ".", "../cart/x.go", "src/cart/store.go", filepath.Join(inside, "store.go")} {
		expect(t, path, d.governing(app.ContextQuery{Dir: inside, Paths: []string{path}}), []string{"Cart", "Shop"})
	}
	expect(t, "a neighbour", d.governing(app.ContextQuery{Dir: top, Paths: []string{"src/cartography/map.go"}}), []string{"Shop"})
	_, err := d.Context(t.Context(), app.ContextQuery{Dir: top, Paths: []string{"../elsewhere"}})
	refused(t, err, "outside the project")

	if exec.CommandContext(t.Context(), "git", "init", "-q", top).Run() != nil {
		t.Skip("the rest needs git")
	}
	expect(t, "no change", d.governing(app.ContextQuery{Dir: inside, Diff: true}), nil)
	sure(0, os.WriteFile(filepath.Join(inside, "new, odd é.go"), nil, 0o600))
	expect(t, "a new file", d.governing(app.ContextQuery{Dir: inside, Diff: true}), []string{"Cart", "Shop"})
	_, err = d.Context(t.Context(), app.ContextQuery{Dir: top, Diff: true, Rev: "--output=x"})
	refused(t, err, "git cannot list")
}

func TestContextIsBoundedAndSaysWhatItLeftOut(t *testing.T) {
	d := newDesk(t, "ann")
	sure(d.Record(t.Context(), app.Entry{Title: "the oldest reason", On: "Hub", Set: []string{"paths=**"}, Why: strings.Repeat("é", 5000)}, plainly))
	input := ""
	for i := range 100 {
		input += fmt.Sprintf(`{"title":"link %d","mutations":[{"op":"add_link","from":"Hub","link":"USES","to":"n%[1]d"}]}`, i)
		input += fmt.Sprintf(`{"title":"path %d","mutations":[{"op":"set_prop","element":"n%[1]d","key":"paths","value":"src/x/deep"}]}`, i)
	}
	d.ingest(input)
	found := sure(d.Context(t.Context(), app.ContextQuery{Dir: filepath.Dir(d.Dir()), Paths: []string{"src/x/"}, Max: 3}))
	hub := found.Items[0]
	expect(t, "elements", []int{found.Shown, found.Omitted, found.Total}, []int{3, 98, 101})
	expect(t, "reasons and links", []int{len(hub.Why), hub.OmittedWhy, len(hub.Links), hub.OmittedLinks}, []int{40, 61, 25, 75})
	expect(t, "a long rationale", hub.Why[39].Rationale, strings.Repeat("é", 4000)+"… (2000 more bytes: show "+string(hub.Why[39].ID)+")")
	expect(t, "the reason for its property", hub.Why[39].Title, "the oldest reason")
}

func TestDisputedDecisionsAndRulesComeBeforeTheCut(t *testing.T) {
	ann, bob := cartAndBasket(t, 0)
	ann.decide("first", "Cart", "storage=cluster")
	ann.decide("rule", "Cart")
	ann.decide("paths", "Cart", "paths=src")
	var keys []string
	for i := range 60 {
		keys = append(keys, fmt.Sprintf(`{"title":"key %d","mutations":[{"op":"set_prop","element":"Cart","key":"k%[1]d","value":"1"}]}`, i))
	}
	ann.ingest(strings.Join(keys, "\n"))
	bob.decide("second", "Cart", "storage=pg")
	meet(ann, bob)
	shown := map[string]model.Standing{}
	for _, d := range sure(ann.Context(t.Context(), app.ContextQuery{Paths: []string{"src"}})).Items[0].Why {
		shown[d.Title] = d.Standing
	}
	expect(t, "how many", len(shown), 40)
	expect(t, "the standings", []model.Standing{shown["first"], shown["second"], shown["rule"]}, []model.Standing{model.Disputed, model.Disputed, model.InForce})
}

func TestALargeDisputeLeavesRoomForTheRules(t *testing.T) {
	ann, bob := cartAndBasket(t, 0)
	ann.decide("rule", "Cart")
	ann.decide("second rule", "Cart", "paths=src")
	meet(ann, bob)
	for value, d := range []*desk{ann, bob} {
		var keys []string
		for i := range 25 {
			keys = append(keys, fmt.Sprintf(`{"title":"key %d is %d","mutations":[{"op":"set_prop","element":"Cart","key":"k%[1]d","value":"%[2]d"}]}`, i, value))
		}
		d.ingest(strings.Join(keys, "\n"))
	}
	meet(ann, bob)
	shown := map[model.Standing][]string{}
	for _, d := range sure(ann.Context(t.Context(), app.ContextQuery{Paths: []string{"src"}})).Items[0].Why {
		shown[d.Standing] = append(shown[d.Standing], d.Title)
	}
	expect(t, "in force", shown[model.InForce], []string{"second rule", "rule"})
	expect(t, "how many are disputed", len(shown[model.Disputed]), 38)
}
