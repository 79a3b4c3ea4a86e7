package tui

import (
	"strings"
	"testing"

	"precedent/ui/tui/view"
)

// stall types keys, leaves the reads that they ask for unanswered, and lets enough time pass.
func (s *session) stall(typed string) *session {
	s.Helper()
	if s.send(parseKeys(typed)...); s.waiting.on == (view.Ticket{}) {
		s.Fatalf("%q waits for nothing", typed)
	}
	return s.send(view.Reply(func() { s.waiting.long = true }))
}

func TestWhileTheStoreIsBusy(t *testing.T) {
	for name, c := range map[string]struct {
		before, during string
		shows, after   []string
	}{
		"a letter meant for a form is not a command": {"4<enter>trA ", "q and 2", []string{"keys wait"}, []string{"A q and 2", "Settle"}},
		"a choice waits for the sides":               {"4", "jj<enter>lt", []string{"5 keys wait"}, []string{"Notifications", "Side B taken"}},
		"escape drops the keys that wait":            {"4<enter>t", "<esc>", []string{"not wait ·"}, []string{"open branches"}},
		"another tab replaces looking around":        {"4jj<enter>", "3", []string{"activity"}, []string{"1 of 65"}},
	} {
		t.Run(name, func(t *testing.T) {
			s := startSample(t, 100, 30).finish().stall(c.before).send(parseKeys(c.during)...).shows("waiting for the store").shows(c.shows...)
			if s.finish().shows(c.after...).shows("not waiting for the store"); s.input.closed {
				t.Error("it quit")
			}
		})
	}
}

func TestEscapeWithdrawsAConfirmationThatWaits(t *testing.T) {
	_, ada, _ := twoSides(t)
	openStore(t, ada.App, 80, 24).press("4<enter>trWhy.").stall("<ctrl+s><enter>").press("<esc>").shows("nothing is recorded until")
	must(ada.Branch(t.Context(), "Cart"))(t)
}

func TestReadsDoNotPileUpBehindABusyStore(t *testing.T) {
	s := startSample(t, 100, 30).finish().press("3").stall("4").send(parseKeys("3" + strings.Repeat("<enter><esc>", 200))...)
	before := len(s.emitted)
	if answers := len(s.finish().emitted) - before; answers > 20 {
		t.Errorf("%d reads were waiting", answers)
	}
	s.press("<enter>").shows("verified writer")
}
