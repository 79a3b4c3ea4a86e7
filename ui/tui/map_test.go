package tui

import (
	"fmt"
	"testing"

	"precedent/app"
)

func TestTheMapIsWalkedNarrowedAndFolded(t *testing.T) {
	ada := newTeam(t, today).join("Ada")
	link := func(date, from string, links ...string) {
		ada.record(app.Entry{Title: "Link " + from, On: "part:" + from, Link: links, Date: date})
	}
	link("2026-01-01", "Cart", "USES:part:Redis")
	link("2026-01-02", "Shop", "USES:part:Cart")
	link("2026-01-03", "Phone", "USES:part:Shop")
	link("2026-01-04", "Watch", "USES:part:Phone")
	link("2026-11-05", "Alarm", "WATCHES:part:Cart")
	for i := range 13 {
		link("2026-11-06", fmt.Sprint("Pager", i), "READS:part:Alarm")
	}
	s := openStore(t, ada.App, 120, 24).press("2fcart<enter>v").shows("Redis", "Phone +1", "Alarm +13", "not Watch", "not Pager")
	s.press("+").shows("● Watch").press("hG").shows("part:Alarm WATCHES Cart", "13 links folded").press("gh").shows("part:Phone USES Shop")
	s.press("[").shows("as of", "part:Phone USES Shop", "not Alarm").press("0<tab>").shows("what leads here", "Alarm", "not Redis")
	s.press("fwatch<enter>").shows("Alarm", "not Shop").press("fevery<enter>hG ").shows("Pager0", "Pager8").press("<enter>").shows("history")
}
