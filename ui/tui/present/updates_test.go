package present

import (
	"strings"
	"testing"

	"precedent/app/answers"
	"precedent/model"
	"precedent/ui/tui/view"
)

func TestAValueThatWasSetAgainIsNotShownAsNew(t *testing.T) {
	ttl := answers.Slot{ValueKey: model.ValueKey{Key: "ttl"}}
	redis := answers.ElementRef{ID: "el_redis", Kind: "store", Name: "Redis"}
	link := answers.Slot{ValueKey: model.ValueKey{Key: "USES", To: redis.ID}, Target: &redis}
	by := &answers.DecisionRef{Title: "Go back"}
	for _, c := range []struct {
		slot                       answers.Slot
		after, now, inList, onPage string
	}{
		{ttl, "7d", "30d", "ttl changed by “Go back”, now 30d", "now 30d, set by Go back"},
		{ttl, "7d", "7d", "ttl changed, and later set to 7d again by “Go back”", "changed, and later set to 7d again, by Go back"},
		{ttl, "", "", "ttl set, and later unset again by “Go back”", "set, and later unset again, by Go back"},
		{link, "yes", "yes", "USES Redis retired, and later linked again by “Go back”", "retired, and later linked again, by Go back"},
		{link, "", "", "USES Redis linked, and later retired again by “Go back”", "linked, and later retired again, by Go back"},
	} {
		lost := answers.LostValue{Slot: c.slot, After: c.after, Now: c.now, OverwrittenBy: by}
		if got := Overwritten(&answers.Updates{Overwritten: []answers.LostValue{lost}}).String(); got != c.inList {
			t.Errorf("a list has %q, want %q", got, c.inList)
		}
		var page view.Text
		Changes(&page, []answers.Change{{Slot: c.slot, After: c.after, Now: c.now, OverwrittenBy: by}}, 100)
		if got := strings.TrimSpace(page.Lines[len(page.Lines)-1].String()); got != "╰ "+c.onPage {
			t.Errorf("the page has %q, want %q", got, c.onPage)
		}
	}
}
