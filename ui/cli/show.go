package cli

import (
	"context"
	"time"

	"github.com/spf13/cobra"

	"precedent/app"
	"precedent/app/answers"
	"precedent/ui/cli/cmdline"
	"precedent/ui/cli/complete"
	"precedent/ui/cli/jsonout"
	"precedent/ui/cli/view"
)

const historyOnScreen = 50

func (c *cli) show() *cobra.Command {
	var original bool
	cmd := &cobra.Command{
		Use:   "show DECISION|ELEMENT",
		Short: "Show one decision or one element",
		Long: `Shows a decision with its reason, where it was made, its comments, each value
before and after, and which have been overwritten since. Or shows an element,
with each of its values beside the decision that set it.`,
		Example: `  precedent show service:Cart
  precedent show d_5f1c09ab
  precedent show d_5f1c09ab --original`,
		Args: cmdline.ArgsFromUse,
		RunE: func(_ *cobra.Command, args []string) error {
			return use(c, func(ctx context.Context, a *app.App) (answers.Shown, error) {
				if original {
					page, err := a.Original(ctx, args[0])
					return answers.Shown{Decision: &page}, err
				}
				return a.Show(ctx, args[0])
			}, view.Shown)
		},
		ValidArgsFunction: c.completingArgs(complete.ElementsOrDecisions),
	}
	cmd.Flags().BoolVar(&original, "original", false, "show a decision's words from before any amendment")
	return cmd
}

func (c *cli) history() *cobra.Command {
	var page app.Page
	cmd := &cobra.Command{
		Use:     "history ELEMENT",
		Short:   "Show an element's decisions, each with its standing",
		Long:    "Shows every decision that touched an element, oldest first, with its standing:\n\n" + view.StandingsHelp(),
		Example: `  precedent history service:Cart`,
		Args:    cmdline.ArgsFromUse,
		RunE: func(cmd *cobra.Command, args []string) error {
			if c.forPeople() && !cmd.Flags().Changed("limit") {
				page.Limit = historyOnScreen
			}
			var now answers.Element
			return read(c, answers.History{Decisions: []answers.Decision{}}, func(ctx context.Context, a *app.App) (answers.History, error) {
				history, err := gather(c, a.HistoryInParts(ctx, args[0], time.Time{}, page), jsonout.History)
				if err == nil && c.forPeople() {
					now, err = a.Element(ctx, args[0], time.Time{}, 1)
				}
				return history, err
			}, func(p *view.Page, h answers.History) { view.History(p, h, now.BranchesToSettle()) })
		},
		ValidArgsFunction: c.completingArgs(complete.Elements),
	}
	cmd.Flags().Var(cmdline.Count(&page.Limit), "limit", "the newest N; 0 for all (default: 50 as text, all as JSON)")
	return cmd
}

func (c *cli) graph() *cobra.Command {
	var q app.WalkQuery
	var in, out bool
	cmd := &cobra.Command{
		Use:   "graph ELEMENT",
		Short: "Walk an element's links, as a tree",
		Long: `Walks the links around an element. --in answers "what depends on this?", and
--out "what does this depend on?". For a picture, see export --format mermaid.`,
		Example: `  precedent graph datastore:Postgres --in --depth 3
  precedent graph Storefront --link CALLS`,
		Args: cmdline.ArgsFromUse,
		RunE: func(_ *cobra.Command, args []string) error {
			q.Element = args[0]
			if in {
				q.Dir = answers.In
			} else if out {
				q.Dir = answers.Out
			}
			return use(c, func(ctx context.Context, a *app.App) (answers.Walk, error) { return a.Walk(ctx, q) }, view.Walk)
		},
		ValidArgsFunction: c.completingArgs(complete.Elements),
	}
	flags := cmd.Flags()
	flags.Var(cmdline.Positive(&q.Depth), "depth", "follow at most N links from the element (default: 2)")
	flags.StringVar(&q.Link, "link", "", "follow only links of this `KIND`")
	flags.BoolVar(&in, "in", false, "follow only links that lead to it")
	flags.BoolVar(&out, "out", false, "follow only links that lead from it")
	cmd.MarkFlagsMutuallyExclusive("in", "out")
	complete.Flag(cmd, "link", c.completing(complete.LinkKinds))
	return cmd
}
