package cli

import (
	"context"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"precedent/app"
	"precedent/ui/cli/cmdline"
	"precedent/ui/cli/jsonout"
	"precedent/ui/cli/view"
)

const dateHelp = `A bare date means the end of that day, UTC. One that could be read in two ways,
such as 03/04/2026, is refused.`

func (c *cli) asOf() *cobra.Command {
	return &cobra.Command{
		Use:     "as-of DATE...",
		Short:   "Show the graph as it stood on a date",
		Long:    "Shows every element and its values, from the decisions dated by then.\n\n" + dateHelp,
		Example: `  precedent as-of 2025-06-30`,
		Args:    cmdline.ArgsFromUse,
		RunE: func(_ *cobra.Command, args []string) error {
			empty := app.Snapshot{Names: []string{}, Elements: []app.ElementProps{}, Links: []app.Edge{}}
			return read(c, empty, func(ctx context.Context, a *app.App) (app.Snapshot, error) {
				at, err := a.ParseTime(strings.Join(args, " "))
				if err != nil {
					return empty, err
				}
				return gather(c, a.AsOfInParts(ctx, at), jsonout.Snapshot)
			}, view.Snapshot)
		},
	}
}

func (c *cli) diff() *cobra.Command {
	return &cobra.Command{
		Use:   "diff DATE [DATE]",
		Short: "Show what changed between two dates, and by which decisions",
		Long:  "Shows each value that differs between two dates, or between one and now.\n\n" + dateHelp,
		Example: `  precedent diff 2026-01-01
  precedent diff 2025-01-31 2025-06-30`,
		Args: cmdline.ArgsFromUse,
		RunE: func(_ *cobra.Command, args []string) error {
			return use(c, func(ctx context.Context, a *app.App) (_ app.Diff, err error) {
				var dates [2]time.Time // a zero one is now
				for i, arg := range args {
					if dates[i], err = a.ParseTime(arg); err != nil {
						return app.Diff{}, err
					}
				}
				return gather(c, a.DiffInParts(ctx, dates[0], dates[1]), jsonout.Diff)
			}, view.Diff)
		},
	}
}
