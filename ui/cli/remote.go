package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"precedent/app"
	"precedent/app/answers"
	"precedent/app/team"
	"precedent/model"
	"precedent/model/codes"
	"precedent/ui/cli/cmdline"
	"precedent/ui/cli/complete"
	"precedent/ui/cli/view"
)

const urlHelp = `URL is s3://bucket/prefix, with ?profile=, region= and endpoint= if needed, a
folder, as a path or as file:///path, git+ and a repository's URL, or git: and
the name of a git remote. S3 credentials are found as the AWS tools find them.
If the store holds a team's history that the remote does not, you are asked
before it is sent there.`

func yesFlag(cmd *cobra.Command, yes *bool) {
	cmd.Flags().BoolVarP(yes, "yes", "y", false, "send this store's history to another remote without asking")
}

// connect points the store at a remote. If that would hand it another team's history it asks
// first, and where nobody can answer it fails.
func (c *cli) connect(cmd *cobra.Command, yes bool, attempt func(ctx context.Context, yes bool) error) error {
	try := func(yes bool) error {
		c.progress.Begin("contacting the remote")
		return cmdline.RunUntilSignal(cmd, func(ctx context.Context) error { return attempt(ctx, yes) })
	}
	err := try(yes)
	if !errors.Is(err, app.ErrOtherTeam) || !c.canAsk() {
		return err
	}
	if !c.confirm(err.Error(), "Use it all the same?") {
		return model.Refuse(codes.OtherTeam, "the remote was not changed").Advise("to keep two teams apart, give each a store of its own with --store")
	}
	return try(true)
}

// remoteAnswer has the URL under kgai's key as well.
type remoteAnswer struct {
	Remote    string `json:"remote"`
	Effective string `json:"effective"`
	// Purge is set after a change of remote, if the store has seen a purge that it has yet to follow.
	Purge *answers.Problem `json:"purge,omitempty"`
}

func currentRemote(_ context.Context, a *app.App) (remoteAnswer, error) {
	url, err := a.Remote()
	return remoteAnswer{Remote: url, Effective: url}, err
}

// changedRemote is the answer to a change of remote.
func changedRemote(ctx context.Context, a *app.App) (remoteAnswer, error) {
	now, err := currentRemote(ctx, a)
	if refusal := a.CheckPurgeFollowed(ctx); refusal != nil {
		now.Purge = new(withFix(app.ProblemOf(refusal)))
	}
	return now, err
}

func drawChangedRemote(p *view.Page, r remoteAnswer) {
	switch {
	case r.Remote == "":
		view.Done(p, "The remote is unset. Nothing leaves this machine.")
	case r.Purge == nil:
		view.Done(p, "The remote is "+r.Remote+". Run `precedent sync` to exchange decisions now.")
	default:
		view.Done(p, "The remote is "+r.Remote+".")
	}
	if r.Purge != nil {
		view.Warning(p, view.Sentences(r.Purge.Error, r.Purge.Hint))
	}
}

// remoteTarget is the remote that the user has typed.
func (c *cli) remoteTarget(ctx context.Context, text string) (team.Target, error) {
	w, err := c.workspace()
	if err != nil {
		return team.Target{}, err
	}
	return team.FromText(ctx, w.Settings(), text)
}

func (c *cli) remote() *cobra.Command {
	var unset, yes bool
	cmd := &cobra.Command{
		Use:   "remote [URL]",
		Short: "Show or set where this store syncs",
		Long:  "Shows or sets the remote. With none, nothing leaves this machine.\n\n" + urlHelp,
		Example: `  precedent remote s3://acme-decisions/shop
  precedent remote 's3://decisions/shop?endpoint=http://localhost:9000'
  precedent remote ../team
  precedent remote --unset`,
		Args: cmdline.ArgsFromUse,
		PreRunE: func(_ *cobra.Command, args []string) error {
			if unset && len(args) > 0 {
				return errors.New("remote takes a URL or --unset, not both")
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			c.showsSync = true
			switch {
			case unset:
				return use(c, func(ctx context.Context, a *app.App) (remoteAnswer, error) {
					if err := a.UnsetRemote(ctx); err != nil {
						return remoteAnswer{}, err
					}
					return changedRemote(ctx, a)
				}, drawChangedRemote)
			case len(args) == 0:
				return read(c, remoteAnswer{}, currentRemote, func(p *view.Page, r remoteAnswer) { view.Remote(p, r.Remote) })
			}
			target, err := c.remoteTarget(cmd.Context(), args[0])
			if err != nil {
				return err
			}
			if warning := target.Warning(); warning != "" {
				c.tell(view.Warning, warning)
			}
			c.ownsSync = true // leaves time to correct the URL before anything is sent
			now, err := mayStart(c, false, func(a *app.App, _ bool) (remoteAnswer, error) {
				err := c.connect(cmd, yes, func(ctx context.Context, yes bool) error { return a.SetRemote(ctx, target.URL, yes) })
				if err != nil {
					return remoteAnswer{}, err
				}
				return cmdline.ResultUntilSignal(cmd, func(ctx context.Context) (remoteAnswer, error) { return changedRemote(ctx, a) })
			})
			if err != nil {
				return err
			}
			return answer(c, now, drawChangedRemote)
		},
		ValidArgsFunction: complete.Folders,
	}
	cmd.Flags().BoolVar(&unset, "unset", false, "stop syncing")
	yesFlag(cmd, &yes)
	return cmd
}
