package tui

import (
	"slices"
	"strings"
	"testing"
	"time"

	"precedent/app"
	"precedent/app/answers"
	"precedent/model"
)

func TestChoicesWaitWhileTheUserLooksElsewhere(t *testing.T) {
	_, ada, bo := twoSides(t)
	s := openStore(t, ada.App, 100, 30).press("4<enter>esqlite<enter>").shows("sqlite typed")
	s.press("24<enter>").shows("sqlite typed").press("<enter><enter>b").shows("sqlite typed")
	s.press("<esc>").shows("open branches")

	bo.set("Bo again", "service:Cart", "storage=mysql").sync()
	ada.sync()
	s.notice().press("<enter>").shows("sqlite typed", "a new head arrived").press("<esc>")

	branch := must(ada.Branch(t.Context(), "Cart"))(t)
	must(ada.Resolve(t.Context(), app.Resolution{Element: "Cart", Heads: branch.Heads, Why: "Elsewhere.", Choice: answers.Choice{Take: branch.Heads[0]}}, app.WriteOptions{}))(t)
	ada.sync()
	bo.sync().set("One", "service:Cart", "storage=one").sync()
	ada.set("Two", "service:Cart", "storage=two").sync()
	s.notice().press("<enter>").shows("1 to decide", "not sqlite")
}

func TestLongValuesAreShownFromWhereTheyDiffer(t *testing.T) {
	long := "paths=" + strings.Repeat("src/予約/cart, ", 12)
	members := newTeam(t, today).disagree([]string{long + "src/one"}, []string{long + "src/two"})
	openStore(t, members[0].sync().App, 80, 24).press("4<enter>").shows("…one", "…two", "paths on A: …two")
}

func TestAFormSaysAtOnceThatItWillBeRefused(t *testing.T) {
	_, ada, _ := twoSides(t)
	ada.set("Blue", "topic:Logo", "colour=blue").set("Red", "topic:Logo", "colour=red")
	s := openStore(t, ada.App, 80, 24)
	s.press("2R").shows("has an open branch", "b opens it").press("<esc>M").shows("has an open branch").press("<esc>X").shows("not ✗")
	s.press("<esc>/blue<enter>u").shows("holds no change that could be put back")
	s.press("<esc>3<enter>u").shows("Why revert “Red”", "not ✗")
}

func TestAReplacementSaysWhichValuesStay(t *testing.T) {
	ada := newTeam(t, today).join("Ada").set("Blue", "topic:Logo", "colour=blue")
	s := openStore(t, ada.App, 80, 24).press("3<enter>rRed<shift+tab>Bolder.<ctrl+s>").shows("will be replaced", "stays  colour: blue")
	s.press("<esc><tab><tab><tab>colour=red<ctrl+s>").shows("blue → red", "not stays")
}

func TestARationaleOutlivesTheBranchThatSomeoneElseSettles(t *testing.T) {
	_, ada, bo := twoSides(t)
	s := openStore(t, ada.App, 80, 24).press("4<enter>trMind the backups.")
	heads := must(bo.sync().Branch(t.Context(), "Cart"))(t).Heads
	must(bo.Resolve(t.Context(), app.Resolution{Element: "Cart", Heads: heads, Why: "First.", Choice: answers.Choice{Take: heads[0]}}, app.WriteOptions{}))(t)
	bo.sync()
	ada.sync()
	s.notice().shows("someone else has settled").press("<esc>nA caveat<ctrl+s><enter>").shows("Recorded")
	if d := must(ada.History(t.Context(), "Cart", time.Time{}, app.Page{Limit: 1}))(t).Decisions[0]; d.Title != "A caveat" || d.Rationale != "Mind the backups." {
		t.Errorf("the cart's newest decision is %q, because %q", d.Title, d.Rationale)
	}
	s.press("3<enter>n").shows("Element    service:Cart", "not draft restored")
}

// takingAdasSide opens a branch on the cart and takes Ada's side. Bo's is side A, and has what more he does.
func takingAdasSide(t *testing.T, more func(bo member)) (*session, member) {
	team := newTeam(t, today)
	ada := team.join("Ada").set("Keep carts in Redis", "service:Cart", "storage=redis").
		record(app.Entry{Title: "Add a TTL", On: "Cart", Set: []string{"ttl=7d"}, Propose: true}).sync()
	bo := team.join("Bo").set("PG", "Cart", "storage=pg")
	more(bo)
	bo.sync()
	ada.set("Shard", "Cart", "storage=cluster").sync()
	return openStore(t, ada.App, 80, 24).press("4<enter>lt"), ada
}

// hasRow checks for a line with these cells, however much space is between them.
func (s *session) hasRow(cells string) *session {
	s.Helper()
	if !strings.Contains(strings.Join(strings.Fields(s.text()), " "), cells) {
		s.Fatalf("want the row %q on the screen:\n%s", cells, s.text())
	}
	return s
}

func TestTakingASideSaysThatItEndsTheOtherSidesRule(t *testing.T) {
	s, _ := takingAdasSide(t, func(bo member) { bo.record(app.Entry{Title: "Never log carts", On: "Cart"}) })
	s.hasRow("“Never log carts” none in force · ended").shows("● Never log carts", "◆ PG", "◆ Shard")
	s.press("rSimpler.").hasRow("“Never log carts” ended")
	s.press("<ctrl+s>").hasRow("“Never log carts” in force → ended")
}

func TestTheResultOfTakingASideIsHowTheDecisionThenStands(t *testing.T) {
	waiting := func(m member) string { return string(must(m.Proposals(m.t.Context(), app.Page{}))(m.t)[0].ID) }
	for _, c := range []struct {
		bo         func(member)
		title, row string
		want       model.Standing
	}{
		{func(bo member) { must(bo.Accept(t.Context(), waiting(bo), "", false, app.WriteOptions{}))(t) },
			"Add a TTL", "none in force · ended", model.Replaced},
		{func(bo member) { must(bo.Reject(t.Context(), waiting(bo), "No.", app.WriteOptions{}))(t) },
			"Add a TTL", "proposed rejected · ↩ proposed", model.Proposed},
		{func(bo member) { bo.record(app.Entry{Title: "No", Replaces: []string{string(bo.newest().ID)}}) },
			"PG", "none replaced by “No” · ended", model.Replaced},
	} {
		s, ada := takingAdasSide(t, c.bo)
		s.hasRow("“" + c.title + "” " + c.row).press("rSimpler.<ctrl+s><enter>").shows("No open branches")
		log := must(ada.Log(t.Context(), "", app.Page{}))(t).Decisions
		if got := log[slices.IndexFunc(log, func(d answers.Decision) bool { return d.Title == c.title })].Standing; got != c.want {
			t.Errorf("after the row %q the decision is %s, want %s", c.row, got, c.want)
		}
	}
}
