package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"precedent/app"
	"precedent/app/answers"
	"precedent/app/check"
	"precedent/app/paths"
	"precedent/ui/cli/cmdline"
	"precedent/ui/cli/complete"
	"precedent/ui/cli/terminal"
	"precedent/ui/cli/view"
)

func (c *cli) check() *cobra.Command {
	var q check.Request
	var format string
	cmd := &cobra.Command{
		Use:        "check [REV]",
		SuggestFor: []string{"pr", "review"},
		Short:      "Check a change against the decisions that govern its files",
		Long: `Looks at the files that changed since this git branch left REV, committed or
not. REV is the default git branch unless you name one, or a range such as a..b.

It lists the decisions that govern those files and the proposals that were made
on this git branch. It exits 1 if the change touches a disputed element, and
warns if it leaves a pattern with no file. A dispute elsewhere does not fail it.

--format md writes a comment for a pull request.`,
		Example: `  precedent check
  precedent check HEAD --branch redis-cluster --format md > comment.md`,
		Args:    cmdline.ArgsFromUse,
		PreRunE: func(*cobra.Command, []string) error { return c.checkFormat(format) },
		RunE: func(_ *cobra.Command, args []string) error {
			q.Rev, c.document = append(args, "")[0], format == "md"
			report, err := queryTeamLog(c, func(ctx context.Context, a *app.App) (check.Report, error) { return check.Run(ctx, a, q) })
			if err != nil {
				return err
			} else if format == "md" {
				return errors.Join(c.writeMarkdown(view.CheckMarkdown(report)), report.Refusal())
			}
			return answerWith(c, report, view.Check, report.Refusal())
		},
	}
	cmd.Flags().StringVar(&q.GitBranch, "branch", "", "the change's git `BRANCH` (default: the one checked out)")
	cmdline.FormatFlag(cmd, &format, []string{"md"})
	return cmd
}

func (c *cli) paths() *cobra.Command {
	var edit app.PathsEdit
	var o app.WriteOptions
	var findDead, fix, suggest bool
	cmd := &cobra.Command{
		Use:        "paths [ELEMENT]",
		SuggestFor: []string{"coverage", "files"},
		Short:      "Show and maintain which files the elements govern",
		Long: `With no element, shows which folders are governed, and which busy ones are not.
With one, lists its patterns or changes them. That is upkeep: it needs no
reason, and replaces no decision. A pattern is a file, a folder or a glob, from
the top of the project.

--check exits 1 if a pattern matches no file, and says where its files went.
--fix records those moves. --suggest proposes patterns for the elements that
have none, and at a terminal asks which of them to add.`,
		Example: `  precedent paths
  precedent paths service:Cart --add web/cart --remove 'src/cart/*'
  precedent paths --check || precedent paths --fix`,
		Args: cmdline.ArgsFromUse,
		PreRunE: func(_ *cobra.Command, args []string) error {
			switch {
			case len(args) == 0 && len(edit.Add)+len(edit.Remove) > 0:
				return errors.New("--add and --remove need an element")
			case len(args) > 0 && (findDead || fix || suggest):
				return errors.New("--check, --fix and --suggest look at every element, so name none")
			}
			return nil
		},
		RunE: func(_ *cobra.Command, args []string) error {
			switch edit.Element = append(args, "")[0]; {
			case findDead:
				report, err := queryTeamLog(c, paths.Check)
				if err != nil {
					return err
				}
				return answerWith(c, report, view.PathsChecked, report.Refusal())
			case suggest:
				return c.suggestPaths(o)
			case fix:
				return use(c, func(ctx context.Context, a *app.App) (paths.Fixed, error) { return paths.Fix(ctx, a, o) }, view.PathsFixed)
			case len(edit.Add)+len(edit.Remove) > 0:
				return use(c, func(ctx context.Context, a *app.App) (answers.Receipt, error) {
					return a.EditPaths(ctx, []app.PathsEdit{edit}, o)
				}, view.PathsEdited)
			case len(args) > 0:
				return use(c, func(ctx context.Context, a *app.App) (paths.Listing, error) { return paths.Of(ctx, a, edit.Element) }, view.PathsOf)
			}
			return read(c, paths.Coverage{Folders: []paths.Folder{}, Ungoverned: []paths.Folder{}}, paths.Cover, view.Coverage)
		},
		ValidArgsFunction: c.completingArgs(complete.Elements),
	}
	flags := cmd.Flags()
	flags.StringArrayVar(&edit.Add, "add", nil, "let the element govern this `PATTERN` too")
	flags.StringArrayVar(&edit.Remove, "remove", nil, "take this `PATTERN` from it")
	flags.BoolVar(&findDead, "check", false, "exit 1 if a pattern matches no file")
	flags.BoolVar(&fix, "fix", false, "let the patterns follow the files that moved")
	flags.BoolVar(&suggest, "suggest", false, "propose patterns for elements that have none")
	writeFlags(cmd, &o)
	cmd.MarkFlagsMutuallyExclusive("check", "fix", "suggest")
	return cmd
}

// suggestPaths asks a person about each suggestion, and records those that they confirm. With nobody to ask, it only lists them.
func (c *cli) suggestPaths(o app.WriteOptions) error {
	a, err := c.open()
	if err != nil {
		return err
	}
	c.progress.Begin("reading the history")
	found, err := query(c, a, paths.Suggest)
	if err != nil {
		return err
	} else if !c.canAsk() || !c.forPeople() || len(found.Suggestions) == 0 {
		return answer(c, found, view.PathsSuggested)
	}
	for _, s := range found.Suggestions {
		if !c.confirm(view.Suggestion(s), "Add it?") {
			continue
		}
		// Each is recorded at once, so that stopping halfway loses no answer.
		edit := app.PathsEdit{Element: string(s.ID), Add: []string{s.Pattern}}
		receipt, err := query(c, a, func(ctx context.Context, a *app.App) (answers.Receipt, error) {
			return a.EditPaths(ctx, []app.PathsEdit{edit}, o)
		})
		if err == nil {
			err = terminal.Print(c.Out, func(p *view.Page) { view.PathsEdited(p, receipt) })
		}
		if err != nil {
			return err
		}
	}
	return answer(c, found, silent)
}

// deadPatternsWarning is for doctor. It is "" if there is no dead pattern, or no checkout to compare with.
func deadPatternsWarning(ctx context.Context, a *app.App) string {
	if report, err := paths.Check(ctx, a); err == nil && len(report.Dead) > 0 {
		return view.DeadPatternsWarning(len(report.Dead))
	}
	return ""
}
