package cli

import (
	"context"

	"github.com/spf13/cobra"

	"precedent/app/project"
	"precedent/model"
	"precedent/model/codes"
	"precedent/ui/cli/cmdline"
	"precedent/ui/cli/complete"
	"precedent/ui/cli/terminal"
	"precedent/ui/cli/view"
	"precedent/ui/tui"
)

// onScreen runs the terminal UI, if there is a terminal for it.
func (c *cli) onScreen(cmd *cobra.Command, run func(context.Context) error) error {
	if !terminal.Is(c.In) || !terminal.Is(c.Out) || c.jsonFlag {
		return cmdline.WrongUsage(cmd, model.Refuse(codes.Usage, "the UI needs a terminal").
			Advise("in a script, give a command such as `precedent status`; `precedent --help` lists them"))
	}
	return run(cmd.Context()) // the UI has its own way with signals
}

func (c *cli) openUI(cmd *cobra.Command, args []string) error {
	return c.onScreen(cmd, func(ctx context.Context) error {
		w, err := c.workspace()
		if err != nil {
			return err
		}
		var path *model.Place
		if len(args) > 0 {
			place, err := project.PlaceOf(w.Folder, args[0])
			if err != nil {
				return err
			}
			path = &place
		}
		for _, note := range w.Notes {
			c.tell(view.Warning, note) // it is on the screen again when the UI ends
		}
		c.left = true
		return tui.Run(ctx, w.Dir, w.Options(), path)
	})
}

func (c *cli) ui() *cobra.Command {
	return &cobra.Command{
		Use:        "ui [PATH]",
		SuggestFor: []string{"tui", "browse"},
		Short:      "Open the UI, on what governs a path if you give one",
		Long: `Opens the UI, as precedent with no command does. With a file or a folder, it
opens the Files tab there, beside the decisions that govern it.`,
		Example:           `  precedent ui src/cart/store.go`,
		Args:              cmdline.ArgsFromUse,
		RunE:              c.openUI,
		ValidArgsFunction: complete.Files,
	}
}

func (c *cli) demo() *cobra.Command {
	return &cobra.Command{
		Use:   "demo",
		Short: "Try the UI on a sample team",
		Long: `Opens the UI on a sample team, whose members keep recording while you watch. It
lives in a temporary folder that is removed when you quit.`,
		Example: `  precedent demo`,
		Args:    cmdline.ArgsFromUse,
		RunE:    func(cmd *cobra.Command, _ []string) error { return c.onScreen(cmd, tui.RunDemo) },
	}
}
