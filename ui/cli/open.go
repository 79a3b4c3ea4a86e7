package cli

import (
	"context"
	"errors"
	"fmt"
	"os"

	"precedent/app"
	"precedent/app/autosync"
	"precedent/app/project"
	"precedent/ui/cli/view"
)

func (c *cli) options() app.Options {
	return app.Options{Project: projectTop(), Progress: c.progress.report}
}

func projectTop() string {
	here, err := os.Getwd()
	if err != nil {
		return ""
	}
	return project.Top(here)
}

// open opens the store, which must exist.
func (c *cli) open() (*app.App, error) {
	dir, err := project.FindStore(c.storeFlag)
	if err == nil {
		c.opened, err = app.Open(dir, c.options())
	}
	return c.opened, err
}

// create opens the store, and makes it first if there is none.
func (c *cli) create() (a *app.App, made bool, err error) {
	if a, err := c.open(); !errors.Is(err, app.ErrNoStore) {
		return a, false, err
	}
	dir, err := project.FindStore(c.storeFlag)
	if err == nil {
		c.opened, err = app.Init(dir, c.options())
	}
	return c.opened, true, err
}

// mayStart runs a write that makes the store if there is none, and says so when it does.
func mayStart[T any](c *cli, dryRun bool, work func(a *app.App, dryRun bool) (T, error)) (result T, err error) {
	dir, err := project.FindStore(c.storeFlag)
	if err != nil {
		return result, err
	}
	return app.Write[T]{Do: work, DryRun: dryRun, Opened: func(a *app.App, made bool) {
		if c.opened = a; made {
			c.aside(view.Say, "Started a store in "+a.Dir())
		}
	}}.In(dir, c.options())
}

// writeTo is mayStart for decisions, and prints its answer. stage names the work while it lasts.
func writeTo[T any](c *cli, stage string, o app.WriteOptions, work func(context.Context, *app.App, app.WriteOptions) (T, error), draw func(*view.Page, T)) error {
	body, err := mayStart(c, o.DryRun, func(a *app.App, dryRun bool) (T, error) {
		c.progress.begin(stage)
		o.DryRun = dryRun
		return resultOf(c.running, func(ctx context.Context) (T, error) { return work(ctx, a, o) })
	})
	if err != nil {
		return err
	}
	return answer(c, body, draw)
}

// query runs work on a store, with a context that an interrupt ends.
func query[T any](c *cli, a *app.App, work func(context.Context, *app.App) (T, error)) (T, error) {
	return resultOf(c.running, func(ctx context.Context) (T, error) { return work(ctx, a) })
}

// use runs work on the store, which must exist, and prints its answer.
func use[T any](c *cli, work func(context.Context, *app.App) (T, error), draw func(*view.Page, T)) error {
	a, err := c.open()
	if err != nil {
		return err
	}
	c.progress.begin("working")
	body, err := query(c, a, work)
	if err != nil {
		return err
	}
	return answer(c, body, draw)
}

// read is use for a question that has an answer, empty, in a project with no store.
func read[T any](c *cli, empty T, work func(context.Context, *app.App) (T, error), draw func(*view.Page, T)) error {
	err := use(c, work, draw)
	note, ok := c.unstarted(err)
	switch {
	case !ok:
		return err
	case c.forPeople():
		return write(c.Out, func(p *view.Page) { view.Say(p, note) })
	}
	return writeJSON(c.Out, envelope{OK: true, Initialized: new(false), Note: note}, empty)
}

// unstarted reports whether err only means that this project has no store yet, and how to say
// so. A store that was asked for by name is expected to exist: it may be a typo or a lost mount.
func (c *cli) unstarted(err error) (note string, ok bool) {
	if !errors.Is(err, app.ErrNoStore) || c.storeFlag != "" || os.Getenv("PRECEDENT_STORE") != "" {
		return "", false
	}
	return "Nothing is recorded here: this project has no store. `precedent join URL` fetches a team's decisions, " +
		"and `precedent record` starts a new store.", true
}

// leaveStore ends a command's work on the store. It starts a background sync if one is due, and
// returns a warning if syncs are failing. It comes before the answer, since a closed pipe ends
// the process there, and what was recorded must still be pushed.
func (c *cli) leaveStore() (warning string) {
	c.progress.stop()
	a := c.opened
	c.opened = nil
	if a == nil || c.ownsSync {
		return ""
	}
	state, err := a.SyncState()
	if err == nil {
		err = autosync.Start(a)
	}
	switch run := state.LastSync; {
	case err != nil:
		return fmt.Sprintf("A background sync could not start: %v. Run `precedent sync`.", err)
	case !c.showsSync && state.Remote != "" && run != nil && len(run.Problems) > 0:
		return fmt.Sprintf("The last sync failed: %s. `precedent status` has the fix.", run.Problems[0].Error)
	}
	return ""
}
