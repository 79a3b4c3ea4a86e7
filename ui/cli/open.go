package cli

import (
	"context"
	"errors"

	"precedent/app"
	"precedent/app/autosync"
	"precedent/app/workspace"
	"precedent/model"
	"precedent/model/codes"
	"precedent/ui/agent"
	"precedent/ui/cli/cmdline"
	"precedent/ui/cli/jsonout"
	"precedent/ui/cli/terminal"
	"precedent/ui/cli/view"
	"precedent/ui/fix"
)

// storeUse is what a command has done with its store so far.
type storeUse struct {
	located   *workspace.Workspace
	opened    *app.App
	freshness autosync.Freshness
	// left is set by leaveStore.
	left bool
}

// workspace finds the project and its store, once for each command.
func (c *cli) workspace() (workspace.Workspace, error) {
	if c.located == nil {
		w, err := workspace.Find(context.Background(), "", c.storeFlag) // a move is safe to kill at any point
		if err != nil {
			return w, err
		}
		c.located = &w
	}
	return *c.located, nil
}

func (c *cli) options(w workspace.Workspace) app.Options {
	o := w.Options()
	o.Progress = c.progress.Report
	if !terminal.Is(c.In) { // an editor may pass an agent's variables on to a person's terminal
		o.ShellAgent = agent.RunningThisShell()
	}
	return o
}

// open opens the store, which must exist, and brings it up to date if its last sync is old.
func (c *cli) open() (*app.App, error) {
	w, err := c.workspace()
	if err != nil {
		return nil, err
	}
	a, err := app.Open(w.Dir, c.options(w))
	if errors.Is(err, app.ErrNoStore) && c.running != nil {
		if notJoined := c.checkTeam(); model.CodeOf(notJoined) == codes.NotJoined {
			return nil, model.Refuse(codes.NotJoined, "%w yet: %w", app.ErrNoStore, notJoined)
		}
	}
	if err != nil {
		return nil, err
	}
	c.opened = a
	return a, c.freshen(a)
}

// openForCheck is open for a command whose answer could pass for "all clear". It fails unless the store is the team's.
func (c *cli) openForCheck() (*app.App, error) {
	a, err := c.open()
	if err != nil {
		return nil, err
	}
	return a, c.checkTeam()
}

// freshen waits a moment for the pull that the command would start in any case. Shell completion, which
// has no running command, never waits.
func (c *cli) freshen(a *app.App) (err error) {
	if c.running != nil && !c.ownsSync && !c.showsSync {
		c.freshness, err = autosync.Freshen(c.running.Context(), a)
	}
	return err
}

// create opens the store, and makes it first if there is none.
func (c *cli) create() (a *app.App, made bool, err error) {
	w, err := c.workspace()
	if err != nil {
		return nil, false, err
	}
	made = !app.Exists(w.Dir)
	c.opened, err = app.Init(w.Dir, c.options(w))
	return c.opened, made, err
}

// mayStart runs a write that makes the store if there is none, and says so when it does.
func mayStart[T any](c *cli, dryRun bool, work func(a *app.App, dryRun bool) (T, error)) (result T, err error) {
	w, err := c.workspace()
	if err != nil {
		return result, err
	}
	return app.Write[T]{Do: work, DryRun: dryRun, Opened: func(a *app.App, made bool) error {
		if c.opened = a; made {
			c.aside(view.Say, "Started a store in "+a.Dir())
		}
		return c.freshen(a)
	}}.In(w.Dir, c.options(w))
}

// writeTo is mayStart for decisions, and prints its answer. stage names the work while it lasts.
func writeTo[T any](c *cli, stage string, o app.WriteOptions, work func(context.Context, *app.App, app.WriteOptions) (T, error), draw func(*view.Page, T)) error {
	body, err := mayStart(c, o.DryRun, func(a *app.App, dryRun bool) (T, error) {
		c.progress.Begin(stage)
		o.DryRun = dryRun
		return cmdline.ResultUntilSignal(c.running, func(ctx context.Context) (T, error) { return work(ctx, a, o) })
	})
	if err != nil {
		return err
	}
	return answer(c, body, draw)
}

// query runs work on a store, with a context that an interrupt ends.
func query[T any](c *cli, a *app.App, work func(context.Context, *app.App) (T, error)) (T, error) {
	return cmdline.ResultUntilSignal(c.running, func(ctx context.Context) (T, error) { return work(ctx, a) })
}

// queryTeamLog is query on the store that openForCheck opens.
func queryTeamLog[T any](c *cli, work func(context.Context, *app.App) (T, error)) (result T, err error) {
	a, err := c.openForCheck()
	if err != nil {
		return result, err
	}
	return query(c, a, work)
}

// use runs work on the store, which must exist, and prints its answer.
func use[T any](c *cli, work func(context.Context, *app.App) (T, error), draw func(*view.Page, T)) error {
	a, err := c.open()
	if err != nil {
		return err
	}
	c.progress.Begin("working")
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
	if !ok {
		return err
	}
	head := jsonout.Envelope{OK: true, Initialized: new(false), Note: note, Notices: c.leaveStore()}
	defer c.warn(head.Notices, err)
	if c.forPeople() {
		return terminal.Print(c.Out, func(p *view.Page) { view.Say(p, note) })
	}
	return jsonout.Write(c.Out, head, empty, nil)
}

// unstarted reports whether err only means that this project has no store yet, and how to say
// so. A store that was asked for by name is expected to exist: it may be a typo or a lost mount.
func (c *cli) unstarted(err error) (note string, ok bool) {
	if !errors.Is(err, app.ErrNoStore) || c.located.Named {
		return "", false
	}
	if notJoined := c.checkTeam(); model.CodeOf(notJoined) == codes.NotJoined {
		return view.Sentences(notJoined.Error(), fix.For(notJoined).CLI), true
	}
	return "Nothing is recorded here: this project has no store. `precedent join URL` fetches a team's decisions, " +
		"and `precedent record` starts a new store.", true
}
