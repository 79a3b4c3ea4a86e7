package cli

import (
	"context"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"precedent/app"
	"precedent/app/answers"
	"precedent/ui/cli/cmdline"
	"precedent/ui/cli/jsonout"
	"precedent/ui/cli/view"
	"precedent/ui/export"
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
			empty := answers.Snapshot{Names: []string{}, Elements: []answers.ElementProps{}, Links: []answers.Edge{}}
			return read(c, empty, func(ctx context.Context, a *app.App) (answers.Snapshot, error) {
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
	var format string
	cmd := &cobra.Command{
		Use:   "diff DATE [DATE]",
		Short: "Show what changed between two dates, and by which decisions",
		Long: `Shows each value that differs between two dates, or between one and now.
--format md writes a digest of the period's decisions, to paste into an email.

` + dateHelp,
		Example: `  precedent diff 2026-01-01
  precedent diff 2025-01-31 2025-06-30
  precedent diff "2 weeks ago" --format md`,
		Args:    cmdline.ArgsFromUse,
		PreRunE: func(*cobra.Command, []string) error { return c.checkFormat(format) },
		RunE: func(_ *cobra.Command, args []string) error {
			if format == "md" {
				return c.digest(args)
			}
			return use(c, func(ctx context.Context, a *app.App) (answers.Diff, error) {
				dates, err := parsePeriod(a, args)
				if err != nil {
					return answers.Diff{}, err
				}
				return gather(c, a.DiffInParts(ctx, dates[0], dates[1]), jsonout.Diff)
			}, view.Diff)
		},
	}
	cmdline.FormatFlag(cmd, &format, []string{"md"})
	return cmd
}

// parsePeriod reads one date or two. If there is no second, it is zero, which means now.
func parsePeriod(a *app.App, args []string) (dates [2]time.Time, err error) {
	for i, arg := range args {
		if dates[i], err = a.ParseTime(arg); err != nil {
			break
		}
	}
	return dates, err
}

func (c *cli) digest(args []string) error {
	c.document = true
	markdown, err := queryTeamLog(c, func(ctx context.Context, a *app.App) (string, error) {
		dates, err := parsePeriod(a, args)
		if err != nil {
			return "", err
		}
		return export.Digest(ctx, a, dates[0], dates[1])
	})
	if err != nil {
		return err
	}
	return c.writeMarkdown(markdown)
}
