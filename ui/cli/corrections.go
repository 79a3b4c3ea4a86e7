package cli

import (
	"context"

	"github.com/spf13/cobra"

	"precedent/app"
	"precedent/app/answers"
	"precedent/ui/cli/cmdline"
	"precedent/ui/cli/complete"
	"precedent/ui/cli/view"
)

// writeCommand makes cmd a write to a store that exists. It adds the flags of a write, and a body
// that calls write and prints the receipt.
func (c *cli) writeCommand(cmd *cobra.Command, write func(ctx context.Context, a *app.App, args []string, o app.WriteOptions) (answers.Receipt, error)) *cobra.Command {
	var o app.WriteOptions
	cmd.Args = cmdline.ArgsFromUse
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		return use(c, func(ctx context.Context, a *app.App) (answers.Receipt, error) { return write(ctx, a, args, o) }, view.Receipt)
	}
	writeFlags(cmd, &o)
	return cmd
}

// correction is writeCommand for a write that needs --why.
func (c *cli) correction(cmd *cobra.Command, write func(ctx context.Context, a *app.App, args []string, why string, o app.WriteOptions) (answers.Receipt, error)) *cobra.Command {
	var why string
	cmd.PreRunE = cmdline.NeedsReason
	whyFlag(cmd, &why)
	return c.writeCommand(cmd, func(ctx context.Context, a *app.App, args []string, o app.WriteOptions) (answers.Receipt, error) {
		return write(ctx, a, args, why, o)
	})
}

func (c *cli) amend() *cobra.Command {
	var words app.Correction
	cmd := &cobra.Command{
		Use:        "amend DECISION",
		SuggestFor: []string{"edit", "reword", "fix"},
		Short:      "Correct a decision's title, reason or refs",
		Long: `Corrects the words of a decision or a comment. Its id, date, author and standing
stay. Every read then shows the new words, marked as amended and by whom. The
old ones stay in the log, and show --original prints them.

To change what was decided, use record --replaces.`,
		Example: `  precedent amend d_5f1c09ab --title "Keep carts for a week"
  precedent amend d_5f1c09ab --ref pr:https://example.com/pr/12`,
		ValidArgsFunction: c.completingArgs(complete.Decisions),
	}
	flags := cmd.Flags()
	flags.StringVar(&words.Title, "title", "", "the new `TITLE`")
	flags.StringVar(&words.Why, "why", "", "the new reason, as `TEXT` that replaces the old")
	flags.StringArrayVar(&words.Refs, "ref", nil, "add a `URL`, or system:URL")
	flags.StringArrayVar(&words.Unrefs, "unref", nil, "take out the ref with this `URL`")
	return c.writeCommand(cmd, func(ctx context.Context, a *app.App, args []string, o app.WriteOptions) (answers.Receipt, error) {
		return a.Amend(ctx, args[0], words, o)
	})
}

func (c *cli) retract() *cobra.Command {
	return c.correction(&cobra.Command{
		Use:        "retract DECISION --why TEXT",
		SuggestFor: []string{"delete", "remove", "rm", "withdraw"},
		Short:      "Take back what should never have been recorded",
		Long: `Retracts a decision, a note, a proposal or a comment. Its values are put back,
and it leaves context, search, log and exports. history and is:retracted still
show that it happened. Its text stays in the log, so this hides no secret.

For a decision that was right at the time, use revert or record --replaces.`,
		Example:           `  precedent retract d_5f1c09ab --why "It was meant for another project"`,
		ValidArgsFunction: c.completingArgs(complete.Decisions),
	}, func(ctx context.Context, a *app.App, args []string, why string, o app.WriteOptions) (answers.Receipt, error) {
		return a.Retract(ctx, args[0], why, o)
	})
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
	}, func(ctx context.Context, a *app.App, args []string, why string, o app.WriteOptions) (answers.Receipt, error) {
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
	}, func(ctx context.Context, a *app.App, args []string, why string, o app.WriteOptions) (answers.Receipt, error) {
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
	}, func(ctx context.Context, a *app.App, args []string, why string, o app.WriteOptions) (answers.Receipt, error) {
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
	}, func(ctx context.Context, a *app.App, args []string, why string, o app.WriteOptions) (answers.Receipt, error) {
		return a.Retire(ctx, args[0], why, o)
	})
}
