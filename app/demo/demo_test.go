package demo

import (
	"os"
	"slices"
	"testing"
	"time"

	"precedent/app"
	"precedent/app/answers"
)

func TestTheStory(t *testing.T) {
	t.Setenv("PRECEDENT_HOME", t.TempDir())
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	team, err := Start(t.Context(), time.Now)
	check(err)
	you := team.writers[You]

	found, err := you.Branches(t.Context(), app.BranchQuery{})
	check(err)
	type shape struct {
		sides      int
		compatible bool
	}
	want := map[string]shape{"Boarding": {2, false}, "Pricing": {3, false}, "Notifications": {2, true}}
	for _, b := range found.Branches {
		if got := (shape{len(b.Sides), b.Compatible}); got != want[b.Name] || found.Count != len(want) {
			t.Errorf("%s is %+v, among %d branches", b.Name, got, found.Count)
		}
	}
	inbox, err := you.Inbox(t.Context())
	check(err)
	for _, kind := range []answers.InboxKind{answers.InboxProposal, answers.InboxRemark, answers.InboxBranch, answers.InboxReplaced, answers.InboxWriter, answers.InboxArrived} {
		if !slices.ContainsFunc(inbox.Entries, func(e answers.InboxEntry) bool { return e.Kind == kind }) {
			t.Errorf("the inbox has no entry of kind %s", kind)
		}
	}

	for more := true; more; {
		more, err = team.Next(t.Context())
		check(err)
	}
	run, err := you.Sync(t.Context())
	if check(err); run.Pulled != len(team.story.Live) || run.Conflicts != len(want)+1 {
		t.Errorf("the teammates' work came to %+v", run)
	}
	check(team.Close())
	if _, err := os.Stat(team.root); err == nil {
		t.Errorf("%s is still there", team.root)
	}
}
