package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"precedent/app"
	"precedent/app/answers"
	"precedent/app/autosync"
	"precedent/model"
	"precedent/model/codes"
	"precedent/ui/cli/cmdline"
	"precedent/ui/cli/view"
)

// syncAnswer adds the keys that kgai's scripts read.
type syncAnswer struct {
	answers.SyncRun
	Branches []answers.BranchHeads `json:"conflicts"`
	Applied  int                   `json:"applied"`
	Sync     syncSummary           `json:"sync"`
	Misdated int                   `json:"future_dated,omitempty"`
}

type syncSummary struct {
	Pulled bool   `json:"pulled"`
	Pushed bool   `json:"pushed"`
	Detail string `json:"detail"`
}

func (c *cli) sync() *cobra.Command {
	var auto bool
	cmd := &cobra.Command{
		Use:        "sync",
		SuggestFor: []string{"push", "pull", "fetch"},
		Short:      "Push your decisions and pull the team's",
		Long: `Pushes, pulls, and says what arrived. It exits 1 if anything was left undone,
and keeps all that was sound.

You seldom need it: once a remote is set, other commands start a sync in the
background. Turn that off with: precedent config set autosync off`,
		Example: `  precedent sync`,
		Args:    cmdline.ArgsFromUse,
		RunE: func(cmd *cobra.Command, _ []string) error {
			c.ownsSync, c.left = true, auto // a hook gets no notices
			a, err := c.open()
			if _, ok := c.unstarted(err); ok && auto {
				return answer(c, struct{}{}, silent)
			} else if err != nil {
				return err
			}
			if err := c.checkTeam(); !auto && model.CodeOf(err) == codes.NotJoined {
				return err
			}
			if auto {
				run, err := cmdline.ResultUntilSignal(cmd, func(ctx context.Context) (answers.SyncRun, error) { return autosync.Run(ctx, a) })
				return answerWith(c, syncAnswerOf(answers.ReviewedSync{SyncRun: run}), silent, err)
			}
			c.progress.Begin("syncing")
			return c.answerSync(cmdline.ResultUntilSignal(cmd, a.SyncAndReview))
		},
	}
	cmd.Flags().BoolVar(&auto, "auto", false, "for hooks: be quiet, and sync only if one is due")
	cmd.Flags().Int("cooldown", 0, "ignored")
	cmdline.HideFlags(cmd, "cooldown")
	return cmd
}

func syncAnswerOf(run answers.ReviewedSync) syncAnswer {
	run.Problems = withFixes(run.Problems)
	detail := fmt.Sprintf("pushed %d, pulled %d", run.Pushed, run.Pulled)
	return syncAnswer{
		SyncRun: run.SyncRun, Branches: append([]answers.BranchHeads{}, run.FirstBranches...), Misdated: run.FutureDated,
		Applied: run.Pulled, Sync: syncSummary{run.Pulled > 0, run.Pushed > 0, detail},
	}
}

func (c *cli) answerSync(run answers.ReviewedSync, failure error) error {
	if errors.Is(failure, ErrInterrupted) || failure != nil && len(run.Problems) == 0 {
		return failure
	}
	body := syncAnswerOf(run)
	if run.Remote == "" {
		body.Sync.Detail = "no remote is set"
	}
	return answerWith(c, body, func(p *view.Page, s syncAnswer) {
		view.Sync(p, s.SyncRun, s.Branches)
		view.FutureDates(p, s.Misdated)
	}, failure)
}

type writersAnswer struct {
	Writers []answers.Writer `json:"writers"`
}

func (c *cli) writers() *cobra.Command {
	return &cobra.Command{
		Use:   "writers",
		Short: "List who writes to this log, and who is verified",
		Long: `Lists each install, with how many of its decisions are here and in the remote.
Verified means that one key signed all of them. It proves a key, not a name.
kgai does not sign, so its installs are shown as unsigned.`,
		Example: `  precedent writers`,
		Args:    cmdline.ArgsFromUse,
		RunE: func(*cobra.Command, []string) error {
			return read(c, writersAnswer{[]answers.Writer{}}, func(ctx context.Context, a *app.App) (writersAnswer, error) {
				writers, err := a.Writers(ctx)
				for i, w := range writers {
					if w.HeldBack != nil {
						writers[i].HeldBack = new(withFix(*w.HeldBack))
					}
				}
				return writersAnswer{writers}, err
			}, func(p *view.Page, w writersAnswer) { view.Writers(p, w.Writers) })
		},
	}
}
