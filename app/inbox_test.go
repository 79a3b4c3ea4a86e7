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
