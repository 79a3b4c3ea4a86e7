package cli

import (
	"context"
	"errors"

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
		RunE: func(*cobra.Command, []string) error { return c.answerMeaning(nil) },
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
			c.progress.Begin("installing the model")
			return c.changeModel(nil, func(ctx context.Context, dir meaning.ModelDir) error {
				if len(args) > 0 {
					return dir.CopyFrom(ctx, args[0])
				}
				return dir.Fetch(ctx, meaning.StandardSource(), c.progress.Report)
			})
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
			return c.changeModel(meaning.Index.Remove, func(ctx context.Context, dir meaning.ModelDir) error { return dir.Remove(ctx) })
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
				return c.answerMeaning(func(x meaning.Index, ctx context.Context) error { return x.Update(ctx, c.progress.Report) })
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

// indexWork is something to do to the vectors of a store.
type indexWork = func(meaning.Index, context.Context) error

// changeModel changes the user's model, and then calls answerMeaning.
func (c *cli) changeModel(then indexWork, change func(context.Context, meaning.ModelDir) error) error {
	_, err := cmdline.ResultUntilSignal(c.running, func(ctx context.Context) (struct{}, error) {
		return struct{}{}, change(ctx, meaning.UserModelDir())
	})
	if err != nil {
		return err
	}
	return c.answerMeaning(then)
}

// answerMeaning does work, unless that is nil or there is no store, and prints the state of search by meaning.
func (c *cli) answerMeaning(work indexWork) error {
	err := use(c, func(ctx context.Context, a *app.App) (answers.Meaning, error) {
		if work != nil {
			if err := work(a.Meaning(), ctx); err != nil {
				return answers.Meaning{}, err
			}
		}
		return a.Meaning().Status(ctx)
	}, view.Meaning)
	if errors.Is(err, app.ErrNoStore) && !c.located.Named {
		return answer(c, meaning.UserModelDir().Status(), view.Meaning)
	}
	return err
}
