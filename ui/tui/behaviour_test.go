package tui

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"

	"precedent/app"
	"precedent/internal/slowtest"
	"precedent/model"
)

func twoSides(t *testing.T) (team, member, member) {
	team := newTeam(t, today)
	members := team.disagree([]string{"storage=memcached", "ttl=30d"}, []string{"storage=postgres"})
	return team, members[0].sync(), members[1]
}

func TestTakingASideUndoesTheOthers(t *testing.T) {
	_, ada, _ := twoSides(t)
	openStore(t, ada.App, 120, 36).press("4<enter>trOne transaction.<ctrl+s>").shows("Undoes", "30d → 7d", "Cart, by Ada", "Cart, by Bo").
		press("<enter>").shows("Recorded", "No open branches")
	ada.holds("Cart", "owner=web, storage=postgres, ttl=7d")
}

func TestKeepAllSettlesCompatibleSidesAndNoOthers(t *testing.T) {
	ada := newTeam(t, today).disagree([]string{"ttl=30d"}, []string{"storage=postgres"})[0].sync()
	openStore(t, ada.App, 80, 24).press("4").shows("compatible").press("<enter>brBoth.<ctrl+s><enter>").shows("No open branches")
	ada.holds("Cart", "owner=web, storage=postgres, ttl=30d")

	_, ada, _ = twoSides(t)
	openStore(t, ada.App, 80, 24).press("4<enter>br").shows("storage is disputed", "not Rationale")
}

func TestARationaleIsRequired(t *testing.T) {
	_, ada, _ := twoSides(t)
	openStore(t, ada.App, 80, 24).press("4<enter>tr <ctrl+s><enter>").shows("Settle service:Cart", "not Recorded").press("<ctrl+s>").shows("this decision needs a reason")
}

func TestAHeadThatLandsDuringTheFormIsShownAndNotSuperseded(t *testing.T) {
	for name, c := range map[string]struct {
		typed   string
		noticed bool
	}{
		"in the form":                {"", true},
		"in the preview":             {"<ctrl+s>", true},
		"just before the confirming": {"<ctrl+s>", false},
	} {
		t.Run(name, func(t *testing.T) {
			team, ada, _ := twoSides(t)
			cy := team.join("Cy")
			s := openStore(t, ada.App, 120, 36).press("4<enter>trMy long reason." + c.typed)
			cy.record(app.Entry{Title: "Carts in the browser", On: "service:Cart", Why: "No server state.", Set: []string{"storage=cookie"}}).sync()
			if ada.sync(); c.noticed {
				s.notice()
			} else {
				s.press("<enter>")
			}
			s.shows("a new head arrived", "My long reason.", "Carts in the browser", "No server state.").press("<ctrl+s>").shows("not Preview")
			if heads := must(ada.Branch(t.Context(), "Cart"))(t).Heads; len(heads) != 3 {
				t.Fatalf("%d heads, want all 3 still open", len(heads))
			}
			s.press("<esc>r").shows("is new. Read it").press("r").shows("My long reason.").press("<ctrl+s><enter>").shows("No open branches")
			ada.holds("Cart", "owner=web, storage=postgres, ttl=7d")
		})
	}
}

func TestABranchThatSomeoneElseSettlesSaysSo(t *testing.T) {
	_, ada, bo := twoSides(t)
	s := openStore(t, ada.App, 80, 24).press("4<enter>trMine.")
	must(bo.sync().Resolve(t.Context(), app.Resolution{Element: "Cart", Set: []string{"storage=disk"}, Why: "First."}, app.WriteOptions{}))(t)
	bo.sync()
	ada.sync()
	s.notice().shows("someone else has settled", "Mine.").press("<ctrl+s><esc>").shows("has been settled")
}

func TestADraftSurvivesEscapeARefusalAndARestart(t *testing.T) {
	ada := newTeam(t, today).join("Ada")
	openStore(t, ada.App, 80, 24).press("nHalf a thought<enter>topic:X<enter>no equals sign<shift+tab><shift+tab><shift+tab>Line one<enter>two<ctrl+s>").
		shows("✗", "Line one", "not Preview").press("<esc>n").shows("draft restored", "Half a thought")
	s := openStore(t, ada.App, 80, 24).press("n").shows("Half a thought", "no equals sign", "Line one", "two")
	s.press("<tab><tab><ctrl+u>k=v<ctrl+s><enter>").shows("Recorded").press("n").shows("not draft restored")
	s.press("Another<ctrl+x><enter><esc>n").shows("not Another")
}

func TestAFailedWriteKeepsTheForm(t *testing.T) {
	ada := newTeam(t, today).join("Ada")
	s := openStore(t, ada.App, 80, 24).press("nKept<enter>topic:X<shift+tab><shift+tab>A reason<ctrl+s>").shows("Preview")
	logs := filepath.Join(ada.Dir(), "log")
	if err := os.RemoveAll(logs); err != nil {
		t.Fatal(err)
	} else if err := os.WriteFile(logs, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	s.press("<enter>").shows("✗", "Kept", "A reason", "not Recorded")
}

func TestAPasteIsOnlyEverText(t *testing.T) {
	_, ada, _ := twoSides(t)
	paste := tea.PasteMsg{Content: "4\rtrwhy\x13\rq"}
	s := openStore(t, ada.App, 80, 24)
	before := s.text()
	if s.send(paste).finish(); s.text() != before || s.input.closed {
		t.Fatalf("a paste acted as keys:\n%s", s.text())
	}
	long := strings.Repeat("A\tline.\r\n", 12_000) + "The end."
	s.press("4<enter>tr").send(tea.PasteMsg{Content: long}).press("<ctrl+s>").send(tea.PasteMsg{Content: "\r"}).finish().shows("Preview").press("<enter>")
	if got := must(ada.Log(t.Context(), "", app.Page{Limit: 1}))(t).Decisions[0].Rationale; got != strings.ReplaceAll(long, "\r", "") {
		t.Errorf("a pasted rationale of %d bytes was recorded as %d", len(long), len(got))
	}
}

func TestEscapeAndAKeyInOneBurstAreTwoKeys(t *testing.T) {
	startSample(t, 80, 24).finish().press("/x<alt+4>").shows("open branches")
}

func manyDecisions(m member, from, to int) {
	var drafts []model.Draft
	for i := from; i < to; i++ {
		drafts = append(drafts, model.Draft{Title: fmt.Sprintf("Decision %04d", i), Mutations: []model.DraftMutation{
			{Op: model.SetProp, Element: fmt.Sprintf("part:P%04d", 9999-i), Key: "n", Value: model.Scalar(fmt.Sprint(i))},
		}})
	}
	must(m.Ingest(m.t.Context(), drafts, app.WriteOptions{}))(m.t)
}

func TestListsPageAndKeepTheirCursorWhenDecisionsArrive(t *testing.T) {
	for _, tab := range []string{"2", "3"} {
		ada := newTeam(t, today).join("Ada")
		manyDecisions(ada, 0, 400)
		s := openStore(t, ada.App, 80, 24).press(tab + "G").shows("Decision 0000").press("<ctrl+u><ctrl+u><ctrl+u><ctrl+u><ctrl+u><ctrl+u><ctrl+u>kk")
		selected, row := s.selection(), s.cursorRow()
		for _, arrived := range [][2]int{{400, 403}, {403, 700}} { // within the rows that are loaded, and far beyond
			manyDecisions(ada, arrived[0], arrived[1])
			if s.notice(); s.selection() != selected || s.cursorRow() != row {
				t.Fatalf("tab %s: the cursor went from %v on row %d to %v on row %d", tab, selected, row, s.selection(), s.cursorRow())
			}
		}
		s.press("gj").shows("Decision 0699")
	}
}

func (s *session) cursorRow() int {
	return slices.IndexFunc(strings.Split(s.text(), "\n"), func(line string) bool { return strings.Contains(line, "▌") })
}

// click clicks on a text.
func (s *session) click(text string) *session {
	s.Helper()
	s.shows(text)
	before, _, _ := strings.Cut(s.text(), text)
	line := before[strings.LastIndex(before, "\n")+1:]
	return s.send(tea.MouseClickMsg{X: len([]rune(line)), Y: strings.Count(before, "\n"), Button: tea.MouseLeft}).finish()
}

func TestTheMouseSelectsOpensAndScrolls(t *testing.T) {
	s := startSample(t, 120, 36).finish().click("Graph").click("Seat holds").shows("service:Seat holds")
	s.click("Redis").click("Redis").shows("datastore:Redis").press("<esc>").click("Timeline").shows("1 of")
	s.send(tea.MouseWheelMsg{X: 9, Y: 20, Button: tea.MouseWheelDown}).finish().shows("2 of")
}

func TestCopyPutsTheIDOnTheClipboard(t *testing.T) {
	s := startSample(t, 80, 24).finish().press("2y")
	want := tea.SetClipboard(string(s.selection().Element.ID))()
	if !s.selection().Element.ID.Valid() || !slices.ContainsFunc(s.emitted, func(msg tea.Msg) bool { return fmt.Sprintf("%#v", msg) == fmt.Sprintf("%#v", want) }) {
		t.Errorf("%#v was not sent", want)
	}
}

func TestItOpensOnGraphOnceTheInboxIsRead(t *testing.T) {
	team := newTeam(t, today)
	ada := team.join("Ada").set("Mine", "topic:B", "k=0")
	team.join("Bo").set("One", "topic:A", "k=1").set("Two", "topic:A", "k=2").sync()
	openStore(t, ada.sync().App, 80, 24).shows("inbox", "2 new").press("Gx").shows("1 new").press("X").shows("up to date")
	openStore(t, ada.App, 80, 24).shows("elements", "topic:A")
}

func TestWithAutosyncOffOnlyTheKeySyncs(t *testing.T) {
	ada := newTeam(t, today).join("Ada")
	openStore(t, ada.App, 100, 24).press("nA<enter>topic:X<shift+tab><shift+tab>B<ctrl+s><enter>").shows("1 waiting to push", "autosync off").
		press("s").shows("pushed 1", "nothing to push")
}

func TestCtrlCComesAfterTheKeysBeforeIt(t *testing.T) {
	_, ada, _ := twoSides(t)
	if s := openStore(t, ada.App, 80, 24).send(parseKeys("4<enter>trDone.<ctrl+s><enter><ctrl+c>2")...).finish().shows("No open branches"); !s.input.closed {
		t.Error("it did not quit")
	}
}

func TestSyncOffersRotateAfterAFork(t *testing.T) {
	team := newTeam(t, today)
	ada := team.join("Ada").set("One", "topic:A", "k=1").sync()
	shard := must(filepath.Glob(filepath.Join(ada.Dir(), "log", "*.ndjson")))(t)[0]
	backup := must(os.ReadFile(shard))(t)
	ada.set("Two", "topic:B", "k=2").sync()
	if err := os.WriteFile(shard, backup, 0o600); err != nil {
		t.Fatal(err)
	}
	ada.set("Three", "topic:C", "k=3")
	openStore(t, ada.App, 100, 30).press("5sj").shows("sync failed", "Press R to rotate").press("R<enter>").shows("not sync failed", "nothing to push")
	bo := team.join("Bo")
	bo.holds("topic:B", "k=2")
	bo.holds("topic:C", "k=3")
}

func TestSyncOffersRepairOnlyWhenItIsTheFix(t *testing.T) {
	team := newTeam(t, today)
	ada := team.join("Ada").set("One", "topic:A", "k=1").sync().set("Two", "topic:A", "k=2").sync()
	s := openStore(t, ada.App, 100, 30).press("5F").shows("not F repair", "not Repair the")
	if err := os.Remove(must(filepath.Glob(filepath.Join(team.remote, "segments", "*", "*")))(t)[0]); err != nil {
		t.Fatal(err)
	}
	s.press("sj").shows("sync failed", "Press F to repair").press("F").shows("Repair the bucket?").press("<enter>").shows("not sync failed")
	team.join("Bo").holds("topic:A", "k=2")
}

func TestAFormThatWasOnlyLookedAtLeavesNoDraft(t *testing.T) {
	ada := newTeam(t, today).join("Ada").set("One", "topic:A", "k=1").set("Two", "topic:B", "k=2")
	openStore(t, ada.App, 80, 24).press("2nx<backspace><left><esc>jn").shows("Element    topic:B", "not draft restored")
}

func TestASideLongerThanItsListSaysHowLong(t *testing.T) {
	slowtest.Mark(t)
	members := newTeam(t, today).disagree([]string{"storage=disk"}, []string{"storage=postgres"})
	var drafts []model.Draft
	for i := range 1004 {
		drafts = append(drafts, model.Draft{Title: fmt.Sprint("Step ", i), Mutations: []model.DraftMutation{
			{Op: model.SetProp, Element: "service:Cart", Key: "n", Value: model.Scalar(fmt.Sprint(i))},
		}})
	}
	must(members[0].Ingest(t.Context(), drafts, app.WriteOptions{}))(t)
	s := openStore(t, members[0].sync().App, 84, 24).press("4<enter>").shows("1,005 decisions")
	s.press(strings.Repeat("J", 1001)).shows("1000 of 1005", "5 older, in the element's history")
}

func TestTheCursorKeepsItsElementWhenTheGraphGrowsLarge(t *testing.T) {
	ada := newTeam(t, today).join("Ada").set("One", "service:Cart", "k=1").set("Two", "service:Search", "k=2")
	s := openStore(t, ada.App, 80, 24).press("2j").shows("service:Search")
	manyDecisions(ada, 0, 400)
	s.notice().shows("▌   Search", "service:Search")
}

func TestAnotherTeamsRemoteNeedsAYesEachTime(t *testing.T) {
	team, other := newTeam(t, today), t.TempDir()
	ada := team.join("Ada").set("One", "topic:A", "k=1").sync()
	before := must(ada.Remote())(t)
	s := openStore(t, ada.App, 100, 30).press("5e").send(tea.PasteMsg{Content: other}).press("<enter>").shows("Send this store's history there?")
	if s.press("<esc>").shows("has not been changed").press("<enter>").shows("Send this store's"); must(ada.Remote())(t) != before {
		t.Fatal("the remote changed with no yes")
	}
	if s.press("<enter>").shows("pushed 1", "not Set the remote"); must(ada.Remote())(t) == before {
		t.Error("the remote did not change")
	}
}

func TestSidesWithOneAuthorAreToldApart(t *testing.T) {
	team := newTeam(t, today)
	ada, bo := team.join("Ada"), team.join("Bo")
	for i, m := range []member{bo, ada} {
		must(m.Ingest(t.Context(), []model.Draft{{Title: fmt.Sprint("Edit ", i), Author: "adr", Mutations: []model.DraftMutation{
			{Op: model.SetProp, Element: "adr:One", Key: "n", Value: model.Scalar(fmt.Sprint(i))},
		}}}, app.WriteOptions{}))(t)
		m.sync()
	}
	openStore(t, ada.App, 100, 24).press("4<enter>").shows("adr via Ada (yours)", "adr via Bo")
}

func TestAGuardCanBeOverruledOnlyAfterItHasSpoken(t *testing.T) {
	ada := newTeam(t, today).join("Ada")
	madeUp := "AKIA" + "Q7RT2MZ4" + "K5WB3NHD"
	s := openStore(t, ada.App, 80, 24).press("nSample key<enter>topic:X<shift+tab><shift+tab>Docs use "+madeUp+"<ctrl+g>").shows("not Preview", "not insist")
	s.press("<ctrl+s>").shows("an AWS access key", "ctrl+g", "not --allow-secret")
	s.press(".<ctrl+g>").shows("not Preview") // the text is no longer what was refused
	s.press("<ctrl+s><ctrl+g>").shows("Preview", "looks like a credential").press("<enter>").shows("Recorded: Sample key")
}

func TestLinksToTwoElementsOfOneNameAreToldApart(t *testing.T) {
	team := newTeam(t, today)
	ada := team.join("Ada").set("Start", "service:Cart", "k=v").sync()
	bo := team.join("Bo")
	ada.record(app.Entry{Title: "One", On: "service:Cart", Link: []string{"USES:db:Redis", "USES:db:Kafka"}}).sync()
	bo.record(app.Entry{Title: "Two", On: "service:Cart", Link: []string{"USES:cache:Redis"}}).sync()
	openStore(t, bo.App, 120, 36).press("4<enter>").shows("USES db:Redis", "USES cache:Redis", "USES Kafka")
}
