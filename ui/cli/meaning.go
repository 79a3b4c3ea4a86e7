package cli

import (
	"context"

	"github.com/spf13/cobra"

	"precedent/app"
	"precedent/app/answers"
	"precedent/app/meaning"
	"precedent/ui/cli/cmdline"
	"precedent/ui/cli/view"
)

func (c *cli) meaning() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "meaning",
		Short: "Show or change whether search also goes by meaning",
		Long: `With meaning on, search and context --about also find a decision that says the
same in other words, in the UI and for agents too. It holds for all your stores.
The model runs on this machine, and no recorded text leaves it.

Alone, this command says whether it is on, and how many decisions it covers.`,
		Example: `  precedent meaning on
  precedent meaning`,
		Args: cmdline.NoSuchCommand,
		RunE: func(*cobra.Command, []string) error { return c.answerMeaning(nil, nil) },
	}
	cmd.AddCommand(c.meaningOn(), c.meaningOff(), c.meaningUpdate())
	return cmd
}

func (c *cli) meaningOn() *cobra.Command {
	return &cobra.Command{
		Use:   "on [FOLDER]",
		Short: "Install a model, and search by meaning from now on",
		Long: `Downloads all-MiniLM-L6-v2 (91 MB) from Hugging Face once, and checks its hash.
Given a FOLDER, it copies the model from there and uses no network. The folder
needs config.json, vocab.txt and model.safetensors.

The vectors of your decisions are then made in the background. Search works
meanwhile, and says how far they are.`,
		Example: `  precedent meaning on
  precedent meaning on ~/models/all-MiniLM-L6-v2`,
		Args:              cmdline.ArgsFromUse,
		ValidArgsFunction: cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs),
		RunE: func(_ *cobra.Command, args []string) error {
			return c.answerMeaning(func(dir meaning.ModelDir, ctx context.Context) error {
				c.progress.Begin("installing the model")
				if len(args) > 0 {
					return dir.CopyFrom(ctx, args[0])
				}
				return dir.Fetch(ctx, meaning.StandardSource(), c.progress.Report)
			}, nil)
		},
	}
}

func (c *cli) meaningOff() *cobra.Command {
	return &cobra.Command{
		Use:   "off",
		Short: "Remove the model, and search by words alone",
		Long: `Removes the model and this store's vectors. Those of your other stores are
removed when you next use them. No decision is lost.`,
		Example: `  precedent meaning off`,
		Args:    cmdline.ArgsFromUse,
		RunE: func(*cobra.Command, []string) error {
			return c.answerMeaning(meaning.ModelDir.Remove, meaning.Index.Remove)
		},
	}
}

func (c *cli) meaningUpdate() *cobra.Command {
	var auto bool
	cmd := &cobra.Command{
		Use:   "update",
		Short: "Make the missing vectors now, and show the progress",
		Long: `Returns when every decision has its vectors. You seldom need it, since other
commands start this work in the background.`,
		Example: `  precedent meaning update`,
		Args:    cmdline.ArgsFromUse,
		RunE: func(*cobra.Command, []string) error {
			if !auto {
				return c.answerMeaning(nil, func(x meaning.Index, ctx context.Context) error { return x.Update(ctx, c.progress.Report) })
			}
			c.ownsSync, c.left = true, true // it starts no further work in the background
			return use(c, func(ctx context.Context, a *app.App) (struct{}, error) {
				_, err := a.Meaning().UpdateUnlessBusy(ctx, c.progress.Report)
				return struct{}{}, err
			}, silent)
		},
	}
	cmd.Flags().BoolVar(&auto, "auto", false, "end at once if another process is making them")
	cmdline.HideFlags(cmd, "auto")
	return cmd
}

// answerMeaning changes the user's model, works on the store's vectors if there is a store, and prints the state of
// search by meaning. Either step may be nil. A store that cannot be opened is refused before anything changes.
func (c *cli) answerMeaning(change func(meaning.ModelDir, context.Context) error, work func(meaning.Index, context.Context) error) error {
	a, err := c.open()
	if _, noStore := c.unstarted(err); err != nil && !noStore {
		return err
	}
	c.progress.Begin("working")
	status, err := cmdline.ResultUntilSignal(c.running, func(ctx context.Context) (answers.Meaning, error) {
		dir := meaning.UserModelDir()
		if change != nil {
			if err := change(dir, ctx); err != nil {
				return answers.Meaning{}, err
			}
		}
		if a == nil {
			return dir.Status()
		}
		if work != nil {
			if err := work(a.Meaning(), ctx); err != nil {
				return answers.Meaning{}, err
			}
		}
		return a.Meaning().Status(ctx)
	})
	if err != nil {
		return err
	}
	return answer(c, status, view.Meaning)
}
