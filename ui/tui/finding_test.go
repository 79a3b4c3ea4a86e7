package tui

import (
	"fmt"
	"strings"
	"testing"

	"precedent/app"
	"precedent/model"
)

func TestThePaletteRunsWhatAppliesNow(t *testing.T) {
	s := startSample(t, 100, 30).finish().press(":").shows("Accept the proposal", "not Retract").press("<esc>j:").shows("not Accept the proposal")
	s.press("zzz").shows("Nothing here matches").press("<enter><ctrl+u>timel<enter>").shows("activity")
	s.send(parseKeys("<enter>:amend<enter>")...).finish().shows("Amend “")
}

func TestListsFilterAsTheUserTypes(t *testing.T) {
	s := startSample(t, 120, 36).finish()
	s.press("fpricing").shows("service:Pricing is branched", "not Boarding is branched").press("<esc>").shows("Boarding is branched")
	s.press("2fseat").shows("service:Seat holds", "not Gate scanner").press("<enter><esc>").shows("▌   Seat holds", "Gate scanner")
	s.press("fzzz").shows("No element matches").press("<esc>3fkafka").shows("1 of 1", "Dead end: Kafka").press("<esc>").shows("not 1 of 1 ")
	s.press("4fnotif").shows("Notifications", "not Boarding")
}

func TestRecordsAreListedAndFoundByTitle(t *testing.T) {
	ada := newTeam(t, today).join("Ada").set("Use Nomad", "adr:2022-10-01-run", "text_revision=a").set("Drop cron", "adr:2022-10-02-run", "text_revision=b")
	openStore(t, ada.App, 80, 24).press("2").shows("▌   Use Nomad", "│    Drop cron").press("fcron").shows("adr:Drop cron", "not Use Nomad")
}

func TestALongPageOpensAtTheMatchAndHasAnOutlineAndAFind(t *testing.T) {
	filler := strings.Repeat("Nothing to see.\n\n", 30)
	why := "## Context\n\n" + filler + "## Options\n\nWe tried **walruses** first.\n\n" + filler + "## Outcome\n\nNo walruses after all.\n\n" + filler
	ada := newTeam(t, today).join("Ada").record(app.Entry{Title: "Pick a mascot", On: "topic:Logo", Why: why})
	s := openStore(t, ada.App, 120, 24).press("/walruses").shows("We tried walruses first", "not **", "not ##")
	s.press("<enter>").shows("▸We tried walruses", "match 1 of 2").press("]").shows("▸No walruses", "not We tried").press("]").shows("▸We tried")
	s.press("t").shows("Context", "Outcome").press("outc<enter>").shows("No walruses", "not We tried")
	s.press("fMASCOT<enter>").shows("▸Pick a mascot", "match 1 of 1").press("fzebra<enter>").shows("no match for zebra")
}

func TestANewcomerStartsWithWhatIsInForceAndWhatIsDisputed(t *testing.T) {
	team := newTeam(t, today)
	bo := team.disagree([]string{"storage=disk"}, []string{"storage=postgres"})[1].set("Blue", "topic:Logo", "colour=blue").set("Red", "topic:Logo", "colour=red").sync()
	cy := team.join("Cy")
	s := openStore(t, cy.App, 120, 36).shows("Start here", "Disputed", "◆ Cart, by Ada", "In force", "● Red", "Cart is branched", "not Blue", "not new writer")
	s.press("<enter><enter>").shows("Because of Cart, by").press("1x").shows("not Start here", "Cart is branched", "not Red")
	bo.set("Green", "topic:Logo", "colour=green").sync()
	cy.sync()
	s.notice().shows("● Green", "1 new").press("w").shows("where things stand", "◆ Cart, by Ada", "● Green")
}

func TestChoicesSurviveARestartAndANewHeadIsStillShown(t *testing.T) {
	_, ada, bo := twoSides(t)
	reopen := func() *session { return openStore(t, ada.App, 100, 30).press("4<enter>") }
	reopen().press("esqlite<enter>")
	reopen().shows("sqlite typed", "not a new head")
	bo.set("Bo again", "service:Cart", "storage=mysql").sync()
	ada.sync()
	reopen().shows("sqlite typed", "a new head arrived").press("u")
	reopen().shows("not sqlite")
}

func TestLongListsAreReadAsTheCursorGoesDownThem(t *testing.T) {
	members := newTeam(t, today).disagree([]string{"storage=disk"}, []string{"storage=postgres"})
	var steps []model.Draft
	for i := range 40 {
		set := model.DraftMutation{Op: model.SetProp, Element: "service:Cart", Key: fmt.Sprint("key", i), Value: "v"}
		steps = append(steps, model.Draft{Title: fmt.Sprintf("Step %02d", i), Rationale: "So.", Mutations: []model.DraftMutation{set}})
	}
	must(members[0].Ingest(t.Context(), steps, app.WriteOptions{}))(t)
	s := openStore(t, members[0].sync().App, 120, 36)
	s.press("4<enter>").shows("41 decisions", "Step 39").press(strings.Repeat("J", 40)).shows("Step 00", "Cart, by Ada")
	s.press("1wG").shows("not Step 00").press("G").shows("Step 00", "Partly replaced")
}

func TestAFilterOfBranchesFollowsTheLog(t *testing.T) {
	members := newTeam(t, today).disagree([]string{"storage=disk"}, []string{"storage=postgres"})
	ada, bo := members[0], members[1]
	ada.set("Blue", "topic:Logo", "colour=blue")
	bo.set("Red", "topic:Logo", "colour=red").sync()
	s := openStore(t, ada.sync().App, 120, 36).press("4fLOGO red").shows("1 of 1", "topic:Logo", "not service:Cart").press("<enter>")
	bo.set("Green", "topic:Logo", "colour=green").sync()
	ada.sync()
	s.notice().shows("No branch matches").press("<esc>").shows("of 2", "service:Cart")
}
