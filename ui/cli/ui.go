package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"precedent/app"
	"precedent/model"
	"precedent/ui/tui"
)

// onScreen runs the terminal UI, if there is a terminal for it.
func (c *cli) onScreen(cmd *cobra.Command, run func(context.Context) error) error {
	if !isTerminal(c.In) || !isTerminal(c.Out) || c.jsonFlag {
		return usage(cmd, model.WithHint(errors.New("the UI needs a terminal"),
			"in a script, give a command such as `precedent status`; `precedent --help` lists them"))
	}
	return interruptibly(cmd, run)
}

func (c *cli) openUI(cmd *cobra.Command, _ []string) error {
	dir, err := app.Locate(c.storeFlag)
	if err != nil {
		return err
	}
	if err := c.onScreen(cmd, func(ctx context.Context) error { return tui.Run(ctx, dir, app.Options{}) }); err != nil {
		return err
	}
	if _, err := c.open(); err == nil { // what was recorded just before quitting is still to be pushed
		c.warn(c.leaveStore())
	}
	return nil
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
