package cli

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"precedent/app"
	"precedent/app/answers"
	"precedent/app/settings"
	"precedent/app/team"
	"precedent/app/workspace"
	"precedent/model"
	"precedent/model/codes"
	"precedent/ui/cli/cmdline"
	"precedent/ui/cli/complete"
	"precedent/ui/cli/view"
	"precedent/ui/fix"
	"precedent/ui/text"
)

// joinRequest is what the command line says about a join. With no remote and no git, the project's file or the store names it.
type joinRequest struct {
	remote, actor  string
	git, save, yes bool
}

func (c *cli) join() *cobra.Command {
	var r joinRequest
	cmd := &cobra.Command{
		Use:        "join [URL]",
		SuggestFor: []string{"clone"},
		Short:      "Join a team: make the store, set its remote and sync",
		Long: `Makes the store, sets its remote, and fetches the team's decisions. With no URL
it joins the remote that the project's .precedent.toml names, or else the
store's own. --save writes that file: commit it, and a bare join is all that
each teammate needs.

--git keeps the log in a git repository, outside its branches and tags: origin,
or the git remote or address that you name. Whoever can read the repository can
read the log.

After a purge, a join of the new remote shows what will change. With --yes it
takes your unpushed decisions along, and removes your copy of the old log.

` + urlHelp,
		Example: `  precedent join
  precedent join --git --save
  precedent join s3://acme-decisions/shop --save
  precedent join ../team`,
		Args: cmdline.ArgsFromUse,
		RunE: func(cmd *cobra.Command, args []string) error {
			if r.remote = append(args, "")[0]; len(args) > 0 && r.remote == "" {
				return model.Refuse(codes.BadRemoteURL, "the remote's URL is empty")
			}
			return c.joinTeam(cmd, r)
		},
		ValidArgsFunction: complete.Folders,
	}
	cmd.Flags().BoolVar(&r.git, "git", false, "use a git repository: origin, or the one named")
	cmd.Flags().BoolVar(&r.save, "save", false, "name the remote in .precedent.toml, for the team")
	actorFlag(cmd, &r.actor)
	cmd.Flags().BoolVarP(&r.yes, "yes", "y", false, "send this store's history, or move it, without asking")
	return cmd
}

func (r joinRequest) target(ctx context.Context, s settings.Files) (team.Target, error) {
	switch {
	case r.git:
		return team.FromGit(ctx, s, cmp.Or(r.remote, team.Origin))
	case r.remote == "":
		return team.FromProjectOrStore(ctx, s)
	}
	return team.FromText(ctx, s, r.remote)
}

func (c *cli) joinTeam(cmd *cobra.Command, r joinRequest) error {
	w, err := c.workspace()
	if err != nil {
		return err
	}
	target, err := r.target(cmd.Context(), w.Settings())
	if err == nil && r.save {
		_, err = w.Settings().ProjectFile() // find out now that it cannot be changed
	}
	if err == nil {
		err = c.announce(w, target, r)
	}
	if err != nil {
		return err
	}
	if moved, err := c.moveIfPurged(cmd, w, target, r); moved {
		return err
	}
	var a *app.App
	var run answers.ReviewedSync
	err = c.connect(cmd, r.yes, func(ctx context.Context, yes bool) (err error) {
		a, run, err = app.Join(ctx, w.Dir, target.URL, yes, c.options(w))
		return err
	})
	if a == nil {
		return c.refusedJoin(cmd.Context(), w, target, err)
	}
	if err != nil && len(run.Problems) == 0 {
		return err
	}
	if r.save {
		if err := team.Save(cmd.Context(), a.Settings(), target); err != nil {
			return err
		}
		run.Notes = append(slices.DeleteFunc(run.Notes, func(note string) bool { return note == app.EmptyRemoteNote }),
			"Commit "+settings.ProjectFileName+". In a clone, `precedent join` is then all that a teammate needs.")
	}
	return c.answerSync(run, errors.Join(err, nameActor(cmd.Context(), a, r.actor)))
}

// refusedJoin fits the hints to a join that has changed nothing.
func (c *cli) refusedJoin(ctx context.Context, w workspace.Workspace, target team.Target, refusal error) error {
	named, err := team.FromProject(ctx, w.Settings())
	c.teamJoinFailed = err == nil && named.URL == target.URL
	if model.CodeOf(refusal) != codes.LogMoved {
		return refusal
	}
	if a, err := app.Open(w.Dir, c.options(w)); err == nil && a.HasSynced() {
		return refusal
	}
	details := model.RefusalOf(refusal).Details
	return model.Refuse(codes.LogMoved, "%w", refusal).About(details).Advise(fix.MovedBeforeFirstJoin(details))
}

// announce shows a remote that the user did not type, and any warning about it, before it is contacted.
// If the store has decisions that would go there at once, a person is asked first.
func (c *cli) announce(w workspace.Workspace, target team.Target, r joinRequest) error {
	warning := target.Warning()
	if warning == "" && r.remote != "" {
		return nil
	}
	c.tell(view.Say, "Joining "+target.URL)
	if warning != "" {
		c.tell(view.Warning, warning)
	}
	a, err := app.Open(w.Dir, c.options(w))
	if err != nil || r.yes || !c.canAsk() {
		return nil //nolint:nilerr // the join itself reports a store that cannot be opened
	}
	status, err := query(c, a, statusOf)
	if err != nil || status.Decisions == 0 || status.Remote == target.URL {
		return err
	}
	if !c.confirm("This store holds "+text.Count(status.Decisions, "decision")+" already. Yours will be sent there.", "Join?") {
		return model.Refuse(codes.NotJoined, "nothing was joined, and nothing was sent").Advise("to keep these decisions apart, give the team a store of its own with --store")
	}
	return nil
}
