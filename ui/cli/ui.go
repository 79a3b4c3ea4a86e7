package cli

import (
	"context"

	"github.com/spf13/cobra"

	"precedent/app"
	"precedent/app/project"
	"precedent/model"
	"precedent/model/codes"
	"precedent/ui/tui"
)

// onScreen runs the terminal UI, if there is a terminal for it.
func (c *cli) onScreen(cmd *cobra.Command, run func(context.Context) error) error {
	if !isTerminal(c.In) || !isTerminal(c.Out) || c.jsonFlag {
		return usage(cmd, model.Refuse(codes.Usage, "the UI needs a terminal").
			Advise("in a script, give a command such as `precedent status`; `precedent --help` lists them"))
	}
	return run(cmd.Context()) // the UI has its own way with signals
}

func (c *cli) openUI(cmd *cobra.Command, _ []string) error {
	dir, err := project.FindStore(c.storeFlag)
	if err != nil {
		return err
	}
	return c.onScreen(cmd, func(ctx context.Context) error { return tui.Run(ctx, dir, app.Options{Project: projectTop()}) })
}

func (c *cli) demo() *cobra.Command {
	return &cobra.Command{
		Use:   "demo",
		Short: "Try the UI on a sample team",
		Long: `Opens the UI on a sample team, whose members keep recording while you watch. It
lives in a temporary folder that is removed when you quit.`,
		Example: `  precedent demo`,
		Args:    takes,
		RunE:    func(cmd *cobra.Command, _ []string) error { return c.onScreen(cmd, tui.RunDemo) },
	}
}
