package cli

import (
	"context"
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"precedent/app"
	"precedent/app/answers"
	"precedent/ui/cli/cmdline"
	"precedent/ui/cli/complete"
	"precedent/ui/cli/view"
)

func (c *cli) context() *cobra.Command {
	var q app.ContextQuery
	var lists []string
	var format string
	cmd := &cobra.Command{
		Use:        "context [PATH...]",
		SuggestFor: []string{"why", "blame"},
		Short:      "Show the decisions that govern some files, a change or a topic",
		Long: `Shows the elements whose paths property matches these files, or that are about a
topic: their values and links, every decision still in force, the dead ends, and
a warning where a branch is open. Paths are relative to the working folder. With
nothing to go on, it shows what was decided on most recently.

--diff asks about uncommitted changes, or with REV about all changes since it.
--format md writes Markdown that is safe to post on a pull request.`,
		Example: `  precedent context src/cart/store.go
  precedent context --about "where carts are kept"
  precedent context --diff main --format md > comment.md`,
		Args: cmdline.ArgsFromUse,
		PreRunE: func(cmd *cobra.Command, args []string) error {
			q.Diff = cmd.Flags().Changed("diff")
			if q.Diff && len(args) > 0 {
				if len(args) > 1 || q.Rev != cmd.Flag("diff").NoOptDefVal {
					return errors.New("--diff takes one revision: name further files with --paths")
				}
				q.Rev, args = args[0], nil
			}
			q.Paths = slices.Concat(args, lists)
			return c.checkFormat(format)
		},
		RunE: func(*cobra.Command, []string) error {
			ask := func(ctx context.Context, a *app.App) (answers.Context, error) { return a.Context(ctx, q) }
			if format == "md" {
				return c.contextMarkdown(ask)
			}
			return read(c, answers.Context{Items: []answers.ContextItem{}}, ask, view.Context)
		},
		ValidArgsFunction: complete.Files,
	}
	flags := cmd.Flags()
	flags.StringArrayVar(&lists, "paths", nil, "files, folders or globs, as a `LIST` with commas")
	flags.StringVar(&q.About, "about", "", "a topic, as `TEXT`")
	flags.StringVar(&q.Rev, "diff", "", "the files changed since `REV`")
	flags.Lookup("diff").NoOptDefVal = "HEAD"
	flags.Var(cmdline.Count(&q.Max), "max", "show at most N elements (default: 15)")
	cmdline.FormatFlag(cmd, &format, []string{"md"})
	return cmd
}

// contextMarkdown needs a store: a comment that nothing governs a change must be true.
func (c *cli) contextMarkdown(ask func(context.Context, *app.App) (answers.Context, error)) error {
	c.document = true
	found, err := queryTeamLog(c, ask)
	if err != nil {
		return err
	}
	return c.writeMarkdown(view.ContextMarkdown(found))
}
