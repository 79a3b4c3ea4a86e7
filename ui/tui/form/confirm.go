package form

import (
	"context"

	"precedent/app/answers"
	"precedent/ui/draw"
	"precedent/ui/tui/keys"
	"precedent/ui/tui/view"
)

// confirmation shows what a write would do, and makes that write on the confirming key. T is what it shows.
type confirmation[T any] struct {
	env   *view.Env
	title string
	// forecast makes a dry run, and describe writes its result for the user.
	forecast func(context.Context) (T, error)
	describe func(t *view.Text, forecast *T, width int)
	// write is given the forecast that was on the screen when the user said yes.
	write func(ctx context.Context, shown T) (answers.Receipt, error)
	// written is called after the write, once this view has closed.
	written func(*answers.Receipt)
	// refused, if set, gets the error of the dry run or of the write, and this view closes. Otherwise the view shows it.
	refused func(error)

	dryRun view.Query[view.Once, T]
	doc    view.Doc
}

// ready connects the parts of a confirmation whose functions have been filled in.
func (c *confirmation[T]) ready() view.View {
	c.doc.Build = func(t *view.Text, width int) { c.describe(t, &c.dryRun.Value, width) }
	c.dryRun.Arrived = func() {
		if c.doc.Stale(); c.dryRun.Err != nil && c.refused != nil {
			c.fail(c.dryRun.Err)
		}
	}
	return c
}

func (c *confirmation[T]) fail(err error) {
	if c.refused != nil {
		c.env.Close(c)
		c.refused(err)
		return
	}
	c.env.Fail(err)
	c.env.Changed() // a new dry run may show why
	c.env.RequireFresh()
}

func (*confirmation[T]) Scopes() []keys.Scope {
	return []keys.Scope{keys.Checking, keys.Scroll, keys.Move}
}

func (c *confirmation[T]) Offers(action keys.Action) bool {
	if action == keys.Confirm {
		return c.dryRun.OK()
	}
	return !action.Moves() || c.doc.Scrolls()
}

func (c *confirmation[T]) Load() { c.dryRun.Want(c.env.Tasks, view.Once{}, c.forecast) }

func (c *confirmation[T]) Do(action keys.Action) {
	if action != keys.Confirm {
		c.doc.Move(action)
		return
	}
	shown := c.dryRun.Value
	view.Write(c.env.Tasks, func(ctx context.Context) (answers.Receipt, error) { return c.write(ctx, shown) }, func(receipt answers.Receipt, err error) {
		if err != nil {
			c.fail(err)
			return
		}
		c.env.Close(c)
		c.env.Wrote()
		c.written(&receipt)
	})
}

func (c *confirmation[T]) Draw(canvas draw.Canvas) {
	if inside := canvas.Panel(draw.Accent, draw.Bold.Text(c.title), NothingYet()); c.dryRun.Err != nil {
		view.ShowError(inside, c.dryRun.Err)
	} else if c.dryRun.OK() {
		c.doc.Draw(inside, false)
	}
}

// NothingYet is the note on every screen from which a key writes to the log.
func NothingYet() draw.Line {
	return draw.Warn.Text("nothing is recorded until you press " + keys.For(keys.Confirm))
}
