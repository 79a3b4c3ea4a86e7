package tui

import (
	"fmt"
	"slices"
	"testing"

	tea "charm.land/bubbletea/v2"

	"precedent/app"
	"precedent/model"
)

func TestTheInboxShowsEachStandingAndCountsADecisionOnce(t *testing.T) {
	members := newTeam(t, today).disagree([]string{"ttl=1d"}, []string{"storage=postgres"}, []string{"storage=sqlite"})
	members[1].record(app.Entry{Title: "A dead end", On: "service:Cart", Note: true}).sync()
	openStore(t, members[0].sync().App, 120, 60).shows("◆ Cart, by Bo", "□ A dead end", "● Aside 2 1", "○ Aside 2 0", "1 of yours overtaken")
}

func TestAPhraseThatIsNotCountedToTheEndSaysSoAndScrollsThere(t *testing.T) {
	ada := newTeam(t, today).join("Ada")
	drafts := make([]model.Draft, 2300)
	for i := range drafts {
		drafts[i] = model.Draft{Title: fmt.Sprintf("Number %d.", i), Rationale: "The cache is Redis."}
		if i%10 == 0 {
			drafts[i].Rationale = "The Redis cache."
		}
	}
	must(ada.Ingest(t.Context(), drafts, app.WriteOptions{}))(t)
	s := openStore(t, ada.App, 80, 24).press(`/"redis cache"`).shows("at least 230 results")
	s.press(`<esc>3f"redis cache"<enter>`).shows("1 of 200 or more").press("GG").shows("230 of 230", "Number 0.", "not or more")
	s.press("g").shows("1 of 200 or more", "Number 2290.")
}

func TestEscapeClearsAFilter(t *testing.T) {
	s := startSample(t, 100, 30).finish()
	s.press("3").shows("not show all").press("fzzzz<enter>").shows("No decision matches", "esc show all").press("<esc>").shows("1 of 65")
	s.press("4fBoarding<enter>").shows("not Pricing").press("<enter><esc>").shows("not Pricing").press("<esc>").shows("Pricing")
}

func TestTheCursorFollowsARenameAndAMerge(t *testing.T) {
	ada := newTeam(t, today).join("Ada").set("A", "service:Basket", "k=v").set("B", "service:Cart", "k=v").set("C", "service:Mail", "k=v").set("D", "topic:Shop", "j=w")
	s := openStore(t, ada.App, 80, 24).press("2RTrolley<tab>Clearer.<ctrl+s><enter>").shows("▌   Trolley")
	must(ada.Merge(t.Context(), "Trolley", "topic:Shop", "One thing.", app.WriteOptions{}))(t)
	s.notice().shows("▌   Shop", "formerly", "Basket", "Trolley")
}

func TestTravellingInTimeComesBackToTheElement(t *testing.T) {
	ada := newTeam(t, today).join("Ada")
	for date, name := range map[string]string{"2026-09-10": "Auth", "2026-10-10": "Basket", "2026-10-11": "Cart"} {
		ada.record(app.Entry{Title: name, On: "service:" + name, Date: date, Set: []string{"k=v"}})
	}
	must(ada.Rename(t.Context(), "Basket", "Trolley", "Clearer.", app.WriteOptions{}))(t)
	s := openStore(t, ada.App, 80, 24).press("2G").shows("▌   Trolley")
	s.press("[").shows("▌   Basket").press("[").shows("▌   Auth").press("[").shows("Nothing had been decided").press("0").shows("▌   Trolley")
	s.press("[[l<esc>0").shows("▌   Auth")
	s.press("/trolley<enter>[").shows("no element of this name", "not el_").press("3[[").shows("Nothing had been decided")
}

func TestTheWheelReachesEverySearchResult(t *testing.T) {
	ada := newTeam(t, today).join("Ada")
	for i := range 40 {
		ada.set(fmt.Sprint("Tune it, ", i), "service:Cart", fmt.Sprint("n=", i))
	}
	s := openStore(t, ada.App, 80, 24).press("/tune")
	for _, turn := range slices.Repeat([]tea.Msg{tea.MouseWheelMsg{X: 5, Y: 6, Button: tea.MouseWheelDown}}, 45) {
		s.send(turn).finish()
	}
	byWheel := s.text()
	if s.send(slices.Repeat(parseKeys("<down>"), 45)...).finish(); s.text() != byWheel {
		t.Errorf("the wheel stopped short of the end:\n%s", byWheel)
	}
}
