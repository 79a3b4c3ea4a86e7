package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"precedent/app"
	"precedent/app/answers"
	"precedent/ui/cli/cmdline"
	"precedent/ui/cli/jsonout"
	"precedent/ui/cli/view"
)

const queryHelp = `QUERY is words, "a phrase", a OR b, -word, parentheses, and these filters:

  path:FILE  tag:TAG  status:STATUS  PROPERTY:VALUE  links:KIND:ELEMENT
  kind:KIND  element:ELEMENT  author:NAME  repo:NAME  since:DATE  until:DATE
  is:in_force, or disputed, partly_replaced, proposed, rejected, replaced,
  note or retracted. Only is:retracted finds what was retracted.

Put the query in single quotes, so that the shell keeps its quotes and
parentheses, and put -- before one that starts with a hyphen.`

func (c *cli) search() *cobra.Command {
	limit := 20
	cmd := &cobra.Command{
		Use:        "search QUERY...",
		SuggestFor: []string{"find", "grep", "query"},
		Short:      "Search decisions and elements, best match first",
		Long: `Searches titles, reasons, names, values, authors and refs. It finds other forms
of a word and forgives typos, and ranks what is in force above the rest. It says
which words it did not find, and when nothing recorded seems to answer.
To also find what says the same in other words, run: precedent meaning on

` + queryHelp,
		Example: `  precedent search redis
  precedent search 'cache -redis (tag:storage OR owner:"Dev Patel")'
  precedent search '"one transaction" author:Grace since:2026-01-01'`,
		Args: cmdline.ArgsFromUse,
		RunE: func(_ *cobra.Command, args []string) error {
			return read(c, answers.Results{Hits: []answers.Hit{}, Confidence: answers.Confidence{Match: answers.MatchNone}}, func(ctx context.Context, a *app.App) (answers.Results, error) {
				return a.Search(ctx, strings.Join(args, " "), limit)
			}, view.Results)
		},
	}
	cmd.Flags().Var(cmdline.Count(&limit), "limit", "show at most N hits")
	return cmd
}

func (c *cli) log() *cobra.Command {
	page := app.Page{Limit: 50}
	cmd := &cobra.Command{
		Use:        "log [QUERY...]",
		SuggestFor: []string{"list", "ls", "timeline"},
		Short:      "List decisions, newest first",
		Long:       "Lists every decision, or those that match a query, newest first.\n\n" + queryHelp,
		Example: `  precedent log --limit 10
  precedent log element:service:Cart is:in_force
  precedent log is:proposed`,
		Args: cmdline.ArgsFromUse,
		RunE: func(_ *cobra.Command, args []string) error {
			return read(c, answers.Log{Decisions: []answers.Decision{}}, func(ctx context.Context, a *app.App) (answers.Log, error) {
				return gather(c, a.LogInParts(ctx, strings.Join(args, " "), page), jsonout.Log)
			}, view.Log)
		},
	}
	cmd.Flags().Var(cmdline.Count(&page.Limit), "limit", "list at most N; 0 for all")
	cmd.Flags().Var(cmdline.Count(&page.Offset), "offset", "skip the newest N")
	return cmd
}
