package cli

import (
	"context"

	"github.com/spf13/cobra"

	"precedent/app"
	"precedent/ui/cli/cmdline"
	"precedent/ui/cli/complete"
	"precedent/ui/cli/view"
)

// correction adds what revert, rename, merge and retire share to cmd: the required --why,
// the flags of a write, and a body that calls write and prints the receipt.
func (c *cli) correction(cmd *cobra.Command, write func(ctx context.Context, a *app.App, args []string, why string, o app.WriteOptions) (app.Receipt, error)) *cobra.Command {
	var why string
	var o app.WriteOptions
	cmd.Args, cmd.PreRunE = cmdline.ArgsFromUse, cmdline.NeedsReason
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		return use(c, func(ctx context.Context, a *app.App) (app.Receipt, error) { return write(ctx, a, args, why, o) }, view.Receipt)
	}
	whyFlag(cmd, &why)
	writeFlags(cmd, &o)
	return cmd
}

func (c *cli) revert() *cobra.Command {
	return c.correction(&cobra.Command{
		Use:        "revert DECISION --why TEXT",
		SuggestFor: []string{"undo"},
		Short:      "Put back what a decision changed",
		Long: `Records a new decision that puts back the values which that one still holds.
Values that have been changed again since are left alone. Nothing is deleted.
Reverting a rename gives the old name back, with all that was decided since.`,
		Example:           `  precedent revert d_5f1c09ab --why "Buyers do come back after a week"`,
		ValidArgsFunction: c.completingArgs(complete.Decisions),
	}, func(ctx context.Context, a *app.App, args []string, why string, o app.WriteOptions) (app.Receipt, error) {
		return a.Revert(ctx, args[0], why, o)
	})
}

func (c *cli) rename() *cobra.Command {
	return c.correction(&cobra.Command{
		Use:   "rename ELEMENT NEW --why TEXT",
		Short: "Give an element a new name",
		Long: `Renames an element. Its values, links and history follow, and the old name still
resolves. NEW is a name of the same kind, or kind:name.`,
		Example:           `  precedent rename service:Checkout Till --why "It is what the shops call it"`,
		ValidArgsFunction: c.completingArgs(complete.Elements),
	}, func(ctx context.Context, a *app.App, args []string, why string, o app.WriteOptions) (app.Receipt, error) {
		return a.Rename(ctx, args[0], args[1], why, o)
	})
}

func (c *cli) merge() *cobra.Command {
	return c.correction(&cobra.Command{
		Use:   "merge ELEMENT INTO --why TEXT",
		Short: "Fold one element into another",
		Long: `Merges an element into another, such as a misspelling into the real one. Its
history and links follow, and its name resolves to the other from then on.`,
		Example:           `  precedent merge service:Checkout service:Storefront --why "One deploy"`,
		ValidArgsFunction: c.completingArgs(complete.Elements, complete.Elements),
	}, func(ctx context.Context, a *app.App, args []string, why string, o app.WriteOptions) (app.Receipt, error) {
		return a.Merge(ctx, args[0], args[1], why, o)
	})
}

func (c *cli) retire() *cobra.Command {
	return c.correction(&cobra.Command{
		Use:        "retire ELEMENT --why TEXT",
		SuggestFor: []string{"delete", "remove", "rm"},
		Short:      "Mark an element as no longer in use",
		Long: `Sets an element's status to retired. Its earlier decisions stay in its history,
as replaced.`,
		Example:           `  precedent retire datastore:Redis --why "Nothing reads from it any more"`,
		ValidArgsFunction: c.completingArgs(complete.Elements),
	}, func(ctx context.Context, a *app.App, args []string, why string, o app.WriteOptions) (app.Receipt, error) {
		return a.Retire(ctx, args[0], why, o)
	})
}
