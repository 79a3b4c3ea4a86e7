package form

import (
	"context"
	"errors"

	"precedent/app/answers"
	"precedent/model"
	"precedent/ui/draw"
	"precedent/ui/tui/keys"
	"precedent/ui/tui/present"
	"precedent/ui/tui/view"
)

// confirmation shows what a write would do, and makes that write on the confirming key. A yes counts only for what
// the user has had time to read: if that changes, the view says how, and asks again.
type confirmation struct {
	env   *view.Env
	title string
	// about, if set, is the decision that the write acts on.
	about model.DecisionID
	// dryRun tries the write, and describe writes its result for the user.
	dryRun   func(context.Context) (answers.Receipt, error)
	describe func(t *view.Text, f *forecast, width int)
	// write is given the forecast that the user said yes to.
	write func(ctx context.Context, agreed *forecast) (answers.Receipt, error)
	// written is called after the write, once this view has closed.
	written func(*answers.Receipt)
	// refused, if set, gets the error of the dry run or of the write, and this view closes. Otherwise the view shows it.
	refused func(error)
	// shown is the forecast on the screen. Before the first, it may hold the decision as an earlier screen showed it.
	shown forecast

	query view.Query[view.Once, forecast]
	doc   view.Doc
	// change says how the forecast last changed. While mustAskAgain is set, the confirming key only points that out.
	change       string
	mustAskAgain bool
}

// errChanged is the answer to a yes that may have been meant for an earlier forecast.
var errChanged = errors.New("this has changed, so nothing was recorded: read it again and press " + keys.For(keys.Confirm))

// ready connects the parts of a confirmation whose functions have been filled in.
func (c *confirmation) ready() view.View {
	c.doc.Build = func(t *view.Text, width int) { c.describe(t, &c.shown, width) }
	c.query.Arrived = func() {
		if c.query.Err == nil {
			c.show(c.query.Value)
		} else if c.refused != nil {
			c.fail(c.query.Err)
		}
	}
	return c
}

func (c *confirmation) readForecast(ctx context.Context) (f forecast, err error) {
	if c.about != "" {
		page, err := c.env.App.Decision(ctx, string(c.about))
		if err != nil {
			return f, err
		}
		f.decision = &page
	}
	f.receipt, err = c.dryRun(ctx)
	return f, err
}

func (c *confirmation) show(f forecast) {
	if change := f.changeSince(&c.shown); change != "" {
		c.change, c.mustAskAgain = change, true
	}
	c.shown = f
	c.doc.Stale()
}

func (c *confirmation) fail(err error) {
	if c.refused != nil {
		c.env.Close(c)
		c.refused(err)
		return
	}
	c.env.Fail(err)
	c.env.Changed() // a new dry run may show why
	c.env.RequireFresh()
}

func (*confirmation) Scopes() []keys.Scope {
	return []keys.Scope{keys.Checking, keys.Scroll, keys.Move}
}

func (c *confirmation) Offers(action keys.Action) bool {
	if action == keys.Confirm {
		return c.query.OK()
	}
	return !action.Moves() || c.doc.Scrolls()
}

func (c *confirmation) Load() { c.query.Want(c.env.Tasks, view.Once{}, c.readForecast) }

func (c *confirmation) Do(action keys.Action) {
	switch {
	case action != keys.Confirm:
		c.doc.Move(action)
	case c.mustAskAgain:
		c.askAgain()
	default:
		c.confirm()
	}
}

func (c *confirmation) askAgain() {
	c.mustAskAgain = false
	c.env.Fail(errChanged)
}

// confirm reads the forecast once more before it writes, since the screen may be a moment behind the log.
func (c *confirmation) confirm() {
	agreed := c.shown
	var latest forecast
	view.Write(c.env.Tasks, func(ctx context.Context) (_ answers.Receipt, err error) {
		if latest, err = c.readForecast(ctx); err != nil {
			return answers.Receipt{}, err
		} else if latest.changeSince(&agreed) != "" {
			return answers.Receipt{}, errChanged
		}
		return c.write(ctx, &agreed)
	}, func(receipt answers.Receipt, err error) {
		switch {
		case errors.Is(err, errChanged):
			c.show(latest)
			c.askAgain()
		case err != nil:
			c.fail(err)
		default:
			c.env.Close(c)
			c.env.Wrote()
			c.written(&receipt)
		}
	})
}

func (c *confirmation) Draw(canvas draw.Canvas) {
	inside := canvas.Panel(draw.Accent, draw.Bold.Text(c.title), NothingYet())
	if c.query.Err != nil {
		view.ShowError(inside, c.query.Err)
		return
	}
	if c.change != "" { // above the text, so that it is in sight however far that has been scrolled
		lines := draw.Head(present.Warning(c.change, inside.Width()-2), 3, inside.Width()-2)
		inside.Inset(1, 0).Lines(lines...)
		inside = inside.Below(len(lines) + 1)
	}
	if c.query.OK() {
		c.doc.Draw(inside, false)
	}
}

// NothingYet is the note on every screen from which a key writes to the log.
func NothingYet() draw.Line {
	return draw.Warn.Text("nothing is recorded until you press " + keys.For(keys.Confirm))
}
