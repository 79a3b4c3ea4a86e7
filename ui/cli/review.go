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
	var q acceptance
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
			q.proposal, q.wholeBranch = append(args, "")[0], len(args) == 0
			return c.acceptOrAsk(q)
		},
		ValidArgsFunction: c.completingArgs(complete.Proposals),
	}
	cmd.Flags().StringVar(&q.gitBranch, "branch", "", "accept all that was proposed on the git branch `NAME`")
	cmd.Flags().StringVar(&q.why, "why", "", "why you agree, as `TEXT` that is kept as a comment")
	cmd.Flags().BoolVar(&q.yes, "yes", false, "accept even if values have moved since")
	writeFlags(cmd, &q.options)
	complete.Flag(cmd, "branch", c.completing(complete.GitBranchesWithProposals))
	return cmd
}

// acceptance asks to accept one proposal, or those of a git branch.
type acceptance struct {
	proposal, gitBranch, why string
	wholeBranch, yes         bool
	options                  app.WriteOptions
}

func (q acceptance) write(ctx context.Context, a *app.App) (answers.Receipt, error) {
	if q.wholeBranch {
		return a.AcceptBranch(ctx, q.gitBranch, q.why, q.yes, q.options)
	}
	return a.Accept(ctx, q.proposal, q.why, q.yes, q.options)
}

// proposals lists what write would accept. It is never nil.
func (q acceptance) proposals(ctx context.Context, a *app.App) ([]answers.DecisionPage, error) {
	if q.wholeBranch {
		found, err := a.ProposalsFrom(ctx, q.gitBranch)
		return append([]answers.DecisionPage{}, found.Own...), err
	}
	page, err := a.Decision(ctx, q.proposal)
	return []answers.DecisionPage{page}, err
}

// acceptOrAsk accepts. If that is refused because values have moved, and somebody is there, it shows the proposals and asks.
func (c *cli) acceptOrAsk(q acceptance) error {
	a, err := c.openForCheck()
	if err != nil {
		return err
	}
	receipt, err := query(c, a, q.write)
	if refused := err; model.CodeOf(refused) == codes.ValuesMoved && c.canAsk() {
		if q.options.Shown, err = query(c, a, q.proposals); err != nil {
			return err
		}
		c.progress.Stop()
		if err := terminal.Print(c.Err, func(p *view.Page) { view.ToAccept(p, q.options.Shown) }); err != nil {
			return err
		}
		if q.yes = c.confirm("Accepting overwrites the newer values.", "Accept all the same?"); !q.yes {
			return refused
		}
		receipt, err = query(c, a, q.write)
	}
	if err != nil {
		return err
	}
	return answer(c, receipt, view.Acceptance)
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
