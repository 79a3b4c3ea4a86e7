package app_test

import (
	"context"
	"testing"
)

func (d *desk) unread() (all []string) {
	for _, e := range sure(d.Inbox(context.Background())).Entries {
		all = append(all, string(e.Kind)+" "+e.Decision.Title+" "+e.Replaced.Title)
	}
	return all
}

func TestAFirstVisitEndsWithAWriteOrWithMarkingThePastRead(t *testing.T) {
	ann, bob, cy := newDesk(t, "ann"), newDesk(t, "bob"), newDesk(t, "cy")
	isFirst := func(d *desk) bool { return sure(d.Inbox(t.Context())).FirstVisit }
	expect(t, "with an empty log", isFirst(bob), false)
	ann.decide("redis", "Cart", "storage=redis")
	meet(ann, bob)
	meet(ann, cy)
	expect(t, "once the past has arrived", []bool{isFirst(ann), isFirst(bob), isFirst(cy)}, []bool{false, true, true})
	bob.decide("blue", "Logo", "colour=blue")
	sure(0, cy.MarkAllRead(t.Context(), sure(cy.Inbox(t.Context()))))
	meet(bob, cy)
	expect(t, "afterwards", []bool{isFirst(bob), isFirst(cy)}, []bool{false, false})
}

func TestTheInboxHoldsWhatIsUnread(t *testing.T) {
	ann, bob := parted(t)
	expect(t, "at first", ann.unread(), []string{"branch month ", "replaced postgres redis", "writer postgres ", "arrived postgres "})
	inbox := sure(ann.Inbox(t.Context()))
	sure(0, ann.MarkRead(t.Context(), inbox.Entries[1].Key, inbox.Entries[3].Key))
	expect(t, "with two read", ann.unread(), []string{"branch month ", "writer postgres "})

	bob.decide("elsewhere", "Other", "k=v")
	meet(ann, bob)
	sure(0, ann.MarkAllRead(t.Context(), inbox))
	expect(t, "what came after the inbox was shown", ann.unread(), []string{"arrived elsewhere "})

	sure(0, ann.MarkAllRead(t.Context(), sure(ann.Inbox(t.Context()))))
	bob.decide("owner", "Cart", "owner=bob")
	meet(ann, bob)
	sure(ann.Rebuild(t.Context()))
	expect(t, "after the branch grew", ann.unread(), []string{"branch owner ", "arrived owner "})
}
