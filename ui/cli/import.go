package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"precedent/app"
	"precedent/app/answers"
	"precedent/app/importing"
	"precedent/model"
	"precedent/ui/cli/cmdline"
	"precedent/ui/cli/complete"
	"precedent/ui/cli/view"
)

func (c *cli) imports() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "import",
		Short:   "Bring in architecture decision records, or a kgai store",
		Example: `  precedent import adr docs/adr`,
		Args:    cmdline.NoSuchCommand,
		RunE:    cmdline.NeedsSubcommand,
	}
	cmd.AddCommand(c.importADR(), c.importKgai())
	return cmd
}

func (c *cli) importADR() *cobra.Command {
	var o app.WriteOptions
	var statuses []string
	cmd := &cobra.Command{
		Use:   "adr PATH",
		Short: "Import a folder of architecture decision records",
		Long: `Records each decision record in a folder or a file with its date, its status and
what superseded it, and lists what it skipped. It reads Markdown, AsciiDoc,
reStructuredText and CSV, with one record to a file or many. Run it again after
the files change: it records only what is new, and leaves out a version that the
store has moved past.`,
		Example: `  precedent import adr docs/adr --dry-run
  precedent import adr docs/adr
  precedent import adr docs/adr --status Stagnant=deprecated`,
		Args: cmdline.ArgsFromUse,
		RunE: func(_ *cobra.Command, args []string) error {
			return writeTo(c, "importing", o, func(ctx context.Context, a *app.App, o app.WriteOptions) (importing.Result, error) {
				return importing.ADR(ctx, a, args[0], importing.Options{WriteOptions: o, Statuses: statusMapping(statuses)})
			}, view.ADRImport)
		},
	}
	writeFlags(cmd, &o)
	cmd.Flags().StringArrayVar(&statuses, "status", nil, "read a word as a status: `WORD=STATUS`, repeatable")
	cmd.Flags().BoolVar(&o.Override, "override", false, "import a version that is outdated or was purged")
	return cmd
}

// statusMapping splits each WORD=STATUS. The import refuses one without a status.
func statusMapping(pairs []string) map[string]string {
	mapping := map[string]string{}
	for _, pair := range pairs {
		word, status, _ := strings.Cut(pair, "=")
		mapping[word] = status
	}
	return mapping
}

func (c *cli) importKgai() *cobra.Command {
	var policy model.Policy
	cmd := &cobra.Command{
		Use:   "kgai DIR",
		Short: "Adopt the shards of a kgai store",
		Long: `Copies in every shard of a kgai store, whether it was pushed or not, and checks
each decision on the way. The kgai store is only read. A team that shares a
bucket with kgai needs no import: join that bucket.

Nothing is imported if a decision that this store lacks seems to hold a
credential, since the next sync would send it to the team.`,
		Example: `  precedent import kgai .kgai/store`,
		Args:    cmdline.ArgsFromUse,
		RunE: func(cmd *cobra.Command, args []string) error {
			c.progress.Begin("importing")
			source, err := cmdline.ResultUntilSignal(cmd, func(ctx context.Context) (importing.Kgai, error) { return importing.OpenKgai(ctx, args[0], policy) })
			if err != nil {
				return err
			}
			adopted, err := mayStart(c, false, func(a *app.App, scratch bool) (answers.Adoption, error) {
				c.progress.Begin("importing")
				if scratch && source.StartsWell() { // something will be adopted, so once is enough
					return answers.Adoption{}, nil
				}
				return cmdline.ResultUntilSignal(cmd, func(ctx context.Context) (answers.Adoption, error) { return source.Import(ctx, a) })
			})
			if err != nil && adopted.Events == 0 {
				return err
			}
			return answerWith(c, adopted, view.Adoption, err)
		},
		ValidArgsFunction: complete.Folders,
	}
	allowSecretFlag(cmd, &policy)
	return cmd
}
