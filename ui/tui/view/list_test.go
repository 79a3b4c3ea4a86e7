package view

import (
	"context"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"precedent/app"
)

// numbers is a list of the numbers from total down to 1, which counts the rows that are read of it.
type numbers struct {
	List[Once, int]
	tasks       Tasks
	total, read int
}

func (n *numbers) page(_ context.Context, page app.Page) (rows []int, total int, err error) {
	for i := page.Offset; i < min(page.Offset+page.Limit, n.total); i++ {
		rows = append(rows, n.total-i)
	}
	n.read += len(rows)
	return rows, n.total, nil
}

func (n *numbers) goTo(t *testing.T, index int) {
	t.Helper()
	n.Index = index
	for {
		n.Want(&n.tasks, Once{}, Source[int]{Page: n.page, ID: strconv.Itoa})
		fetch := n.tasks.Commands()
		if fetch == nil {
			break
		}
		fetch().(Reply)()
	}
	rows, offset := n.Loaded()
	read := n.read
	want, _, _ := n.page(n.tasks.Ctx, app.Page{Offset: offset, Limit: len(rows)})
	if n.read = read; !slices.Equal(rows, want) || offset > max(n.Index-2*block, 0) || offset+len(rows) < min(n.Index+2*block, n.total) {
		t.Fatalf("at %d it holds %v from %d", n.Index, rows, offset)
	}
}

func TestAListReadsEachRowOnceAsItScrolls(t *testing.T) {
	n := &numbers{tasks: Tasks{Ctx: t.Context()}, total: 500}
	for i := range n.total {
		n.goTo(t, i)
	}
	if n.read != n.total {
		t.Errorf("it read %d rows of %d", n.read, n.total)
	}
}

func TestAListHoldsTheRowsAroundItsCursorAfterAnyJump(t *testing.T) {
	n, random := &numbers{tasks: Tasks{Ctx: t.Context()}, total: 500}, rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		n.goTo(t, min(max(n.Index+random.IntN(241)-120, 0), n.total-1))
	}
}

func TestAListDoesNotJoinRowsFromBeforeAndAfterAChange(t *testing.T) {
	n := &numbers{tasks: Tasks{Ctx: t.Context()}, total: 500}
	n.goTo(t, 100)
	n.total++ // and nobody has said so
	n.goTo(t, 100+block)
	if row, _ := n.Selected(); row != 400-block {
		t.Errorf("the cursor is on %d", row)
	}
}
