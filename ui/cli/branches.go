package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"precedent/app"
	"precedent/app/answers"
	"precedent/model"
	"precedent/model/codes"
	"precedent/ui/cli/cmdline"
	"precedent/ui/cli/complete"
	"precedent/ui/cli/jsonout"
	"precedent/ui/cli/view"
	"precedent/ui/text"
)

// A screen shows this much of the open branches unless asked for more. JSON has them all.
const (
	branchesOnScreen = 10
	chainOnScreen    = 10
)

func (c *cli) conflicts() *cobra.Command {
	var q app.BranchQuery
	var check bool
	cmd := &cobra.Command{
		Use:     "conflicts",
		Aliases: []string{"branches"},
		Short:   "List the open branches, where decisions disagree",
		Long: `Lists the elements that have two or more heads: decisions that were made without
knowledge of each other. Each side is shown with its chain of decisions and what
it makes of each value. A dot means that the side left the value alone.`,
		Example: `  precedent conflicts --about cart
  precedent conflicts --check || echo "Settle these first"`,
		Args: cmdline.ArgsFromUse,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if c.forPeople() && !cmd.Flags().Changed("limit") {
				q.Page.Limit, q.MaxChain = branchesOnScreen, chainOnScreen
			}
			list := func(ctx context.Context, a *app.App) (answers.Branches, error) {
				return gather(c, a.BranchesInParts(ctx, q), jsonout.Branches)
			}
			if check {
				return c.checkBranches(list)
			}
			return read(c, answers.Branches{Branches: []answers.Branch{}}, list, view.Branches)
		},
	}
	cmd.Flags().StringVar(&q.About, "about", "", "only where the element or a head's title has this `TEXT`")
	cmd.Flags().BoolVar(&check, "check", false, "exit 1 while a branch is open, or the log is not here")
	cmd.Flags().Var(cmdline.Count(&q.Page.Limit), "limit", "at most N; 0 for all (default: 10 as text, all as JSON)")
	return cmd
}

func (c *cli) checkBranches(list func(context.Context, *app.App) (answers.Branches, error)) error {
	open, err := queryTeamLog(c, list)
	if err != nil {
		return err
	}
	if open.Count > 0 {
		err = model.Refuse(codes.OpenBranch, "%s still open", text.Count(open.Count, "branch")).
			Advise("settle each with `precedent resolve ELEMENT`")
	}
	return answerWith(c, open, view.Branches, err)
}

func (c *cli) resolve() *cobra.Command {
	var r app.Resolution
	var heads []string
	var o app.WriteOptions
	resolves := func(cmd *cobra.Command) (changed bool) {
		for _, name := range []string{"why", "take", "keep-all", "set", "title", "heads"} {
			changed = changed || cmd.Flags().Changed(name)
		}
		return changed
	}
	cmd := &cobra.Command{
		Use:        "resolve ELEMENT",
		SuggestFor: []string{"settle"},
		Short:      "Look at an element's branch, or settle it",
		Long: `With no flags, gives an element's id and heads, and shows its branch if one is
open. With --why, records the decision that settles the branch.

--take leaves the element as that side left it, and undoes what only the other
sides did. --keep-all keeps every side's changes, and needs a --set for each
disputed value. --set also goes with --take, to change the result further. A
link is set by its label, as in --set 'DEPENDS_ON Redis=no'.`,
		Example: `  precedent resolve service:Cart
  precedent resolve service:Cart --take d_36df6d9e --why "One transaction wins"
  precedent resolve Cart --keep-all --set storage=postgres --why "Both hold"`,
		Args: cmdline.ArgsFromUse,
		PreRunE: func(cmd *cobra.Command, args []string) error {
			if !resolves(cmd) {
				return nil
			}
			if r.Take == "" && !r.KeepAll && len(r.Set) == 0 {
				return model.Refuse(codes.ChoiceRequired, "resolve needs --take or --keep-all to settle a branch").
					Advise("with no flags, `precedent resolve ELEMENT` shows the sides and the command for each")
			}
			if err := cmdline.NeedsReason(cmd, args); err != nil {
				return model.RefusalOf(err).Advise(`say why this is the outcome, with --why "…"`)
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			r.Element = args[0]
			if !resolves(cmd) {
				return c.lookUp(r.Element)
			}
			for _, head := range heads {
				r.Heads = append(r.Heads, model.DecisionID(head))
			}
			return use(c, func(ctx context.Context, a *app.App) (answers.Receipt, error) { return a.Resolve(ctx, r, o) }, view.Receipt)
		},
		ValidArgsFunction: c.completingArgs(complete.BranchedElements),
	}
	flags := cmd.Flags()
	whyFlag(cmd, &r.Why)
	flags.StringVar((*string)(&r.Take), "take", "", "take the side whose head is this `DECISION`")
	flags.BoolVar(&r.KeepAll, "keep-all", false, "keep every side's changes")
	flags.StringArrayVar(&r.Set, "set", nil, "settle one value, as `KEY=VALUE`")
	flags.StringVar(&r.Title, "title", "", "the decision's `TITLE` (default: one is suggested)")
	flags.StringSliceVar(&heads, "heads", nil, "refuse unless the heads are still these `IDS`")
	writeFlags(cmd, &o)
	cmd.MarkFlagsMutuallyExclusive("take", "keep-all")
	complete.Flag(cmd, "take", c.completing(complete.HeadsOfBranch))
	complete.Flag(cmd, "set", c.completing(complete.Assignments))
	return cmd
}

func (c *cli) lookUp(element string) error {
	var branch *answers.Branch
	return read(c, answers.Resolved{Heads: []model.DecisionID{}}, func(ctx context.Context, a *app.App) (answers.Resolved, error) {
		resolved, err := a.Lookup(ctx, element)
		if err != nil || !resolved.Existed || !c.forPeople() {
			return resolved, err
		}
		open, err := a.Branch(ctx, element)
		if errors.Is(err, app.ErrNoBranch) {
			return resolved, nil
		}
		branch = new(open.Abridged())
		return resolved, err
	}, func(p *view.Page, r answers.Resolved) { view.Resolved(p, r, branch) })
}
