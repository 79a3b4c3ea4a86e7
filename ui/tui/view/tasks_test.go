package view

import (
	"context"
	"slices"
	"strings"
	"testing"
)

func TestAQueryCoalescesReadsAndDropsStaleReplies(t *testing.T) {
	tasks := Tasks{Ctx: t.Context()}
	var q Query[int, int]
	var fetched []int
	want := func(key int) Hold {
		return tasks.Holding(func() {
			q.Want(&tasks, key, func(context.Context) (int, error) { fetched = append(fetched, key); return key * 10, nil })
		})
	}
	reply := func() { tasks.Commands()().(Reply)() }

	want(1)
	want(2)
	want(3)
	if reply(); q.OK() || want(3) != HoldBlank {
		t.Fatalf("the answer for 1 was taken for 3: %d", q.Value)
	}
	if reply(); q.Value != 30 || want(3) != HoldNone || !slices.Equal(fetched, []int{1, 3}) {
		t.Fatalf("got %d after fetching %v", q.Value, fetched)
	}
	if tasks.Changed(); want(3) != HoldNone {
		t.Error("keys wait for a refresh")
	}
	if tasks.RequireFresh(); want(3) != HoldAll {
		t.Error("keys do not wait for data that is required")
	}
	if reply(); want(3) != HoldNone || tasks.Commands() != nil {
		t.Error("a current answer is read again")
	}
}

func TestAReadIsCancelledOnceItIsNotWanted(t *testing.T) {
	tasks := Tasks{Ctx: t.Context()}
	var q Query[string, int]
	var outcomes []error
	want := func(key string) {
		q.Want(&tasks, key, func(ctx context.Context) (int, error) {
			outcomes = append(outcomes, ctx.Err())
			return 1, ctx.Err()
		})
	}
	reply := func() { tasks.Commands()().(Reply)() }

	want("cart")
	want("carts")
	want("cart")
	if reply(); q.Ready() {
		t.Fatalf("a cancelled read was taken for the answer: %v", q.Err)
	}
	want("cart")
	tasks.CancelUnwanted()
	tasks.CancelUnwanted() // the view has been left
	reply()
	for range 2 {
		want("cart")
		tasks.CancelUnwanted()
	}
	if reply(); !q.OK() || !slices.Equal(outcomes, []error{context.Canceled, context.Canceled, nil}) {
		t.Errorf("the reads ended in %v", outcomes)
	}
}

func TestAPanicInTheBackgroundIsRaisedInUpdateWithItsStack(t *testing.T) {
	var tasks Tasks
	Run(&tasks, func() (Once, error) { panic("broken") }, func(Once, error) { t.Error("the work was taken for done") })
	reply := tasks.Commands()().(Reply)
	defer func() {
		if report, _ := recover().(string); !strings.Contains(report, "broken") || !strings.Contains(report, "tasks_test.go") {
			t.Errorf("the panic is %q", report)
		}
	}()
	reply()
}
