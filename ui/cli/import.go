package cli

import (
	"context"

	"github.com/spf13/cobra"

	"precedent/app"
	"precedent/app/importing"
	"precedent/ui/cli/view"
)

func (c *cli) imports() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "import",
		Short:   "Bring in architecture decision records, or a kgai store",
		Example: `  precedent import adr docs/adr`,
		Args:    noSuchCommand,
		RunE:    needsSubcommand,
	}
	cmd.AddCommand(c.importADR(), c.importKgai())
	return cmd
}

func (c *cli) importADR() *cobra.Command {
	var o app.WriteOptions
	cmd := &cobra.Command{
		Use:   "adr DIR",
		Short: "Import a folder of architecture decision records",
		Long: `Records each Markdown ADR under DIR with its date, its status and what
superseded it, and lists the files that it skipped. Run it again after the files
change: it records only what is new.`,
		Example: `  precedent import adr docs/adr --dry-run
  precedent import adr docs/adr`,
		Args: takes,
		RunE: func(_ *cobra.Command, args []string) error {
			return writeTo(c, "importing", o, func(ctx context.Context, a *app.App, o app.WriteOptions) (importing.ADRImport, error) {
				return importing.ADR(ctx, a, args[0], o)
			}, view.ADRImport)
		},
		ValidArgsFunction: completeFolders,
	}
	writeFlags(cmd, &o)
	return cmd
}

func (c *cli) importKgai() *cobra.Command {
	return &cobra.Command{
		Use:   "kgai DIR",
		Short: "Adopt the shards of a kgai store",
		Long: `Copies in every shard of a kgai store, whether it was pushed or not, and checks
each decision on the way. The kgai store is only read. A team that shares a
bucket with kgai needs no import: join that bucket.`,
		Example: `  precedent import kgai .kgai/store`,
		Args:    takes,
		RunE: func(cmd *cobra.Command, args []string) error {
			adopted, err := mayStart(c, false, func(a *app.App, scratch bool) (app.Adoption, error) {
				c.progress.begin("importing")
				if scratch && importing.KgaiStartsWell(args[0]) { // something will be adopted, so once is enough
					return app.Adoption{}, nil
				}
				return resultOf(cmd, func(ctx context.Context) (app.Adoption, error) { return importing.Kgai(ctx, a, args[0]) })
			})
			if err != nil && adopted.Events == 0 {
				return err
			}
			return answerWith(c, adopted, view.Adoption, err)
		},
		ValidArgsFunction: completeFolders,
	}
}
