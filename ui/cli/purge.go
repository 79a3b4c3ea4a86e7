package cli

import (
	"context"
	"errors"
	"slices"
	"sync/atomic"

	"github.com/spf13/cobra"

	"precedent/app"
	"precedent/app/purge"
	"precedent/app/team"
	"precedent/app/workspace"
	"precedent/model"
	"precedent/model/codes"
	"precedent/ui/cli/cmdline"
	"precedent/ui/cli/complete"
	"precedent/ui/cli/terminal"
	"precedent/ui/cli/view"
)

func (c *cli) purge() *cobra.Command {
	var request purge.Request
	var to string
	var yes bool
	cmd := &cobra.Command{
		Use:   "purge DECISION... --to NEW_REMOTE",
		Short: "Get a secret out of the log, by writing a new log",
		Long: `For a secret or a person's data that must really go. It writes the log to an
empty remote, with a marker in place of each DECISION and without the text that
other decisions copied from it. This store then moves there, and keeps no copy.
It shows all that first, and changes nothing until you agree.

Each teammate's next sync tells them to move. Nothing is deleted in the old
remote: the team must empty it, apart from the purge's notice, and replace the
credential. If a purge is cut short, run it again. For a mere mistake, use
retract or amend.`,
		Example: `  precedent purge d_5f1c09ab --to s3://acme-decisions/shop-2
  precedent purge d_5f1c09ab --to ../team-2 --also "Jane Roe" --yes`,
		Args: cmdline.ArgsFromUse,
		PreRunE: func(*cobra.Command, []string) error {
			if to == "" {
				return errors.New("purge needs --to, with an empty remote for the new log")
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			c.ownsSync, request.Decisions = true, args // a background sync might push the very secret
			a, err := c.openForCheck()
			// A purge that was cut short may have changed the project's file, and a remote that is gone must be unset first.
			if code := model.CodeOf(err); err != nil && code != codes.RemoteChanged && (code != codes.NotJoined || !a.HasSynced()) {
				return err
			}
			target, err := team.FromText(cmd.Context(), a.Settings(), to)
			if err != nil {
				return err
			}
			if warning := target.Warning(); warning != "" {
				c.tell(view.Warning, warning)
			}
			return c.answerPurge(cmd, yes, "Purge?", view.Purge, view.StepsAfterPurge, func(ctx context.Context, confirm purge.Confirm) (purge.Result, error) {
				return purge.Purge(ctx, a, c.options(*c.located), target, request, confirm)
			})
		},
		ValidArgsFunction: c.completing(complete.Decisions),
	}
	cmd.Flags().StringVar(&to, "to", "", "the `NEW_REMOTE`: an empty bucket, repository or folder")
	cmd.Flags().StringArrayVar(&request.Also, "also", nil, "remove this `TEXT` too, from every decision")
	cmd.Flags().StringArrayVar(&request.Keep, "keep", nil, "leave this `TEXT` in the other decisions")
	cmd.Flags().BoolVarP(&yes, "yes", "y", false, "go ahead without asking")
	complete.Flag(cmd, "to", complete.Folders)
	return cmd
}

// moveIfPurged is the join of a remote with a purged log by a store that has the old one. It reports false for any other join.
func (c *cli) moveIfPurged(cmd *cobra.Command, w workspace.Workspace, target team.Target, r joinRequest) (moved bool, err error) {
	a, err := app.Open(w.Dir, c.options(w))
	if err == nil {
		c.progress.Begin("contacting the remote")
		// The user's own profile is tried first. The new remote may be in an account where it has no rights.
		for _, target = range slices.Compact([]team.Target{target.WithOwnParts(a.Settings()), target}) {
			moved, err = cmdline.ResultUntilSignal(cmd, func(ctx context.Context) (bool, error) { return purge.IsNeeded(ctx, a, target.URL) })
			if err == nil || errors.Is(err, ErrInterrupted) {
				break
			}
		}
	}
	if !moved { // the ordinary join meets any other error again, and its sync never admits a stale store
		return errors.Is(err, ErrInterrupted), err
	}
	return true, c.answerPurge(cmd, r.yes, "Move?", view.Move, view.StepsAfterMove, func(ctx context.Context, confirm purge.Confirm) (purge.Result, error) {
		result, err := purge.Move(ctx, a, c.options(w), target.URL, confirm)
		if err == nil && r.save {
			err = team.Save(ctx, a.Settings(), target)
		}
		if err == nil {
			err = nameActor(ctx, a, r.actor)
		}
		return result, err
	})
}

// purgeAnswer adds what people must still do.
type purgeAnswer struct {
	purge.Result
	Steps []string `json:"still_to_do"`
}

// answerPurge runs a purge or a move. Without yes it shows the preview, and asks if somebody is there to answer.
func (c *cli) answerPurge(cmd *cobra.Command, yes bool, question string, draw func(*view.Page, purge.Result), steps func(purge.Result) []string,
	work func(context.Context, purge.Confirm) (purge.Result, error),
) error {
	var asked atomic.Bool
	confirm := func(preview purge.Result) bool {
		if yes || !c.canAsk() {
			return yes
		}
		asked.Store(true)
		c.progress.Stop()
		shown := terminal.Print(c.Err, func(p *view.Page) { draw(p, preview) }) == nil
		agreed := shown && c.confirm("This cannot be undone.", question)
		c.progress.Begin("moving")
		return agreed
	}
	c.progress.Begin("reading the log")
	result, err := cmdline.ResultUntilSignal(cmd, func(ctx context.Context) (purge.Result, error) { return work(ctx, confirm) })
	if err != nil && (asked.Load() || model.CodeOf(err) != codes.NotConfirmed) {
		return err
	}
	return answerWith(c, purgeAnswer{result, steps(result)}, func(p *view.Page, a purgeAnswer) {
		if !asked.Load() {
			draw(p, a.Result)
		}
		view.StillToDo(p, a.Result, a.Steps)
	}, err)
}
