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
	"precedent/ui/cli/terminal"
	"precedent/ui/cli/view"
)

func (c *cli) propose() *cobra.Command {
	return c.entryCommand(&app.Entry{Propose: true}, &cobra.Command{
		Use:        "propose TITLE --on ELEMENT --why TEXT",
		SuggestFor: []string{"suggest"},
		Short:      "Propose a decision, for someone to accept or reject",
		Long: `Takes the arguments of record, and changes nothing until someone accepts it. The
receipt shows what accepting it would do.

To list the proposals that are waiting: precedent log is:proposed`,
		Example: `  precedent propose "Move carts" --on Cart --set storage=pg --why "One commit"
  precedent propose "Log postcodes only" --replaces d_5f1c09ab --why "For fraud"`,
	})
}

func (c *cli) accept() *cobra.Command {
	var gitBranch, why string
	var yes bool
	var o app.WriteOptions
	cmd := &cobra.Command{
		Use:        "accept [DECISION]",
		SuggestFor: []string{"approve"},
		Short:      "Put a proposal in force",
		Long: `Accepts a proposal. It is then one decision in force, with its own title, author
and reason. If the values that it rests on have moved since it was proposed,
accept shows them and asks. With no terminal it refuses, unless given --yes.

--branch accepts the waiting proposals that were made on a git branch: all of
them, or none. Run it in CI when that git branch is merged.`,
		Example: `  precedent accept d_a41e07c3
  precedent accept --branch feature/carts`,
		Args: cmdline.ArgsFromUse,
		PreRunE: func(cmd *cobra.Command, args []string) error {
			if (len(args) > 0) == cmd.Flags().Changed("branch") {
				return errors.New("accept needs either DECISION or --branch")
			}
			return nil
		},
		RunE: func(_ *cobra.Command, args []string) error {
			return c.acceptOrAsk(yes, o, func(ctx context.Context, a *app.App, yes bool, o app.WriteOptions) (answers.Receipt, error) {
				if len(args) == 0 {
					return a.AcceptBranch(ctx, gitBranch, why, yes, o)
				}
				return a.Accept(ctx, args[0], why, yes, o)
			})
		},
		ValidArgsFunction: c.completingArgs(complete.Proposals),
	}
	cmd.Flags().StringVar(&gitBranch, "branch", "", "accept all that was proposed on the git branch `NAME`")
	cmd.Flags().StringVar(&why, "why", "", "why you agree, as `TEXT` that is kept as a comment")
	cmd.Flags().BoolVar(&yes, "yes", false, "accept even if values have moved since")
	writeFlags(cmd, &o)
	complete.Flag(cmd, "branch", c.completing(complete.GitBranchesWithProposals))
	return cmd
}

// acceptance accepts one proposal, or those of a git branch.
type acceptance func(ctx context.Context, a *app.App, yes bool, o app.WriteOptions) (answers.Receipt, error)

// acceptOrAsk runs accept. If that is refused because values have moved, and somebody is there, it shows them and asks.
func (c *cli) acceptOrAsk(yes bool, o app.WriteOptions, accept acceptance) error {
	a, err := c.openForCheck()
	if err != nil {
		return err
	}
	write := func(ctx context.Context, a *app.App) (answers.Receipt, error) { return accept(ctx, a, yes, o) }
	receipt, err := query(c, a, write)
	if refused := err; model.CodeOf(refused) == codes.ValuesMoved && c.canAsk() {
		if err := c.showMoved(a, accept); err != nil {
			return err
		}
		if yes = c.confirm("Accepting overwrites the newer values.", "Accept all the same?"); !yes {
			return refused
		}
		receipt, err = query(c, a, write)
	}
	if err != nil {
		return err
	}
	return answer(c, receipt, view.Acceptance)
}

// showMoved prints what has moved under each proposal that accept covers. A refusal names only the first, so a dry run finds them.
func (c *cli) showMoved(a *app.App, accept acceptance) error {
	proposals, err := query(c, a, func(ctx context.Context, a *app.App) (pages []answers.DecisionPage, err error) {
		preview, err := accept(ctx, a, true, app.WriteOptions{DryRun: true})
		for _, d := range preview.Decisions {
			page, err := a.Decision(ctx, string(d.ID))
			if err != nil {
				return nil, err
			}
			pages = append(pages, page)
		}
		return pages, err
	})
	if err != nil {
		return err
	}
	c.progress.Stop()
	return terminal.Print(c.Err, func(p *view.Page) { view.Moved(p, proposals) })
}

func (c *cli) reject() *cobra.Command {
	return c.correction(&cobra.Command{
		Use:        "reject DECISION --why TEXT",
		SuggestFor: []string{"decline"},
		Short:      "Turn a proposal down",
		Long: `Closes a proposal. It stays among the dead ends of its element, with your
reason, so that nobody proposes it again without knowing.`,
		Example:           `  precedent reject d_a41e07c3 --why "We cannot run a second database"`,
		ValidArgsFunction: c.completingArgs(complete.Proposals),
	}, func(ctx context.Context, a *app.App, args []string, why string, o app.WriteOptions) (answers.Receipt, error) {
		return a.Reject(ctx, args[0], why, o)
	})
}

func (c *cli) comment() *cobra.Command {
	return c.writeCommand(&cobra.Command{
		Use:   "comment DECISION|ELEMENT TEXT",
		Short: "Say something about a decision or an element",
		Long: `Adds a comment, which is shown wherever its subject is and changes nothing. A
comment has an id of its own, which amend and retract take. A TEXT that starts
with a dash goes last, after --.`,
		Example: `  precedent comment d_5f1c09ab "Have we measured this under load?"
  precedent comment service:Cart "Payments takes this over in March"`,
		ValidArgsFunction: c.completingArgs(complete.ElementsOrDecisions),
	}, func(ctx context.Context, a *app.App, args []string, o app.WriteOptions) (answers.Receipt, error) {
		return a.Comment(ctx, args[0], args[1], o)
	})
}
