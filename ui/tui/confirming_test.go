package tui

import (
	"testing"

	"precedent/app"
)

func TestAPreviewSaysFollowsOfADecisionThatStays(t *testing.T) {
	ada := newTeam(t, today).join("Ada").set("Keep carts in Redis", "service:Cart", "storage=redis").
		record(app.Entry{Title: "Never log carts", On: "Cart", Propose: true})
	openStore(t, ada.App, 80, 24).press("1a").shows("Follows", "Keep carts in Redis", "not Supersedes", "not Overtakes")

	s, _ := takingAdasSide(t, func(bo member) { bo.set("TTL", "Cart", "ttl=1d") })
	s.resize(140, 40).press("rSimpler.<ctrl+s>").shows("Follows", "Shard · Ada", "TTL · Bo · will be replaced", "not TTL · Bo · 20", "not Supersedes")
}

func TestAYesCountsOnlyForTheWordsThatWereRead(t *testing.T) {
	for name, c := range map[string]struct {
		propose bool
		// before and after are the keys on either side of the amendment, up to the preview.
		before, after, done string
		correction          app.Correction
		// unnoticed has the yes come before the UI has seen the amendment.
		unnoticed bool
	}{
		"accept":            {propose: true, before: "1a", done: "Accepted", correction: app.Correction{Title: "Never retry"}},
		"accept, unnoticed": {propose: true, before: "1a", done: "Accepted", correction: app.Correction{Why: "Unsafe."}, unnoticed: true},
		"reject":            {propose: true, before: "1dNo.<ctrl+s>", done: "Rejected", correction: app.Correction{Why: "Unsafe."}},
		"revert, in a form": {before: "3<enter>uNo.", after: "<ctrl+s>", done: "Recorded", correction: app.Correction{Title: "Never retry"}},
		"retract":           {before: "3<enter>XNo.<ctrl+s>", done: "Retracted", correction: app.Correction{Title: "Never retry"}, unnoticed: true},
	} {
		t.Run(name, func(t *testing.T) {
			ada := newTeam(t, today).join("Ada").record(app.Entry{Title: "Retry twice", On: "service:Cart", Propose: c.propose})
			s := openStore(t, ada.App, 80, 24).press(c.before)
			must(ada.Amend(t.Context(), string(ada.newest().ID), c.correction, app.WriteOptions{}))(t)
			if !c.unnoticed {
				s.notice().press(c.after).shows("The words changed")
			}
			s.press("<enter>").shows("The words changed", c.correction.Title+c.correction.Why, "read it again", "not "+c.done+":")
			s.notice().press("<enter>").shows(c.done + ":")
		})
	}
}

func TestAPreviewAsksAgainOnlyIfWhatItShowsHasChanged(t *testing.T) {
	ada, _ := proposed(t)
	id := string(ada.newest().ID)
	s := openStore(t, ada.App, 80, 24).press("a")
	ada.set("On disk", "Cart", "storage=disk")
	s.notice().shows("A value moved").press("<enter>").shows("read it again")
	must(ada.Reject(t.Context(), id, "Too slow.", app.WriteOptions{}))(t)
	s.notice().shows("from proposed to rejected", "Ada has rejected it: Too slow.").press("<enter>").shows("read it again")
	ada.set("Blue", "topic:Logo", "colour=blue")
	must(ada.Comment(t.Context(), id, "On second thoughts, yes.", app.WriteOptions{}))(t)
	s.notice().press("<enter>").shows("Accepted")

	s.press("nRed<enter>topic:Logo<enter>colour=red<shift+tab><shift+tab><shift+tab>Bolder.<ctrl+s>").shows("blue → red")
	ada.set("Green", "topic:Logo", "colour=green")
	s.press("<enter>").shows("What this would do changed", "green → red").press("<enter>").shows("Recorded: Red")
}
