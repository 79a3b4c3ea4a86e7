package cli

import (
	"cmp"
	"context"
	"strings"

	"github.com/spf13/cobra"

	"precedent/app"
	"precedent/app/answers"
	"precedent/app/settings"
	"precedent/ui/cli/cmdline"
	"precedent/ui/cli/view"
)

func actorFlag(cmd *cobra.Command, actor *string) {
	cmd.Flags().StringVar(actor, "actor", "", "the `NAME` on your decisions (default: git's user.name)")
}

func nameActor(ctx context.Context, a *app.App, actor string) error {
	if actor = strings.TrimSpace(actor); actor == "" {
		return nil
	}
	return a.Settings().Set(ctx, settings.StoreScope, "actor", actor)
}

// statusOf is the store's status, with the fixes for the last sync's problems.
func statusOf(ctx context.Context, a *app.App) (answers.Status, error) {
	status, err := a.Status(ctx)
	if run := status.LastSync; run != nil {
		run.Problems = withFixes(run.Problems)
	}
	return status, err
}

type initAnswer struct {
	answers.Status
	Created bool `json:"created"`
}

func (c *cli) initStore() *cobra.Command {
	var actor, root string
	cmd := &cobra.Command{
		Use:   "init",
		Short: "Make the store",
		Long: `Makes the store: inside the repository's .git folder, where git clean cannot
reach it, or outside git in .precedent here. The first record makes it too, so
init is optional, and running it again does no harm.`,
		Example: `  precedent init --actor "Ada Lovelace"`,
		Args:    cmdline.ArgsFromUse,
		RunE: func(*cobra.Command, []string) error {
			c.storeFlag = cmp.Or(c.storeFlag, root)
			a, made, err := c.create()
			if err == nil {
				err = nameActor(c.running.Context(), a, actor)
			}
			if err != nil {
				return err
			}
			status, err := query(c, a, statusOf)
			if err != nil {
				return err
			}
			return answer(c, initAnswer{status, made}, func(p *view.Page, i initAnswer) { view.Started(p, i.Status, i.Created) })
		},
	}
	actorFlag(cmd, &actor)
	cmd.Flags().StringVar(&root, "root", "", "the same as --store")
	cmdline.HideFlags(cmd, "root")
	return cmd
}

// statusAnswer adds the keys that kgai's scripts read.
type statusAnswer struct {
	answers.Status
	Version          string `json:"version"`
	RemoteConfigured bool   `json:"remote_configured"`
}

func (c *cli) status() *cobra.Command {
	return &cobra.Command{
		Use:   "status",
		Short: "Show the store at a glance, and how syncing is going",
		Long: `Shows what the store holds, its open branches and waiting proposals, what is not
yet pushed, and how the last sync went, with the fix if it failed. It does not
ask the remote.`,
		Example: `  precedent status`,
		Args:    cmdline.ArgsFromUse,
		RunE: func(*cobra.Command, []string) error {
			c.showsSync = true
			return read(c, statusAnswer{Version: c.version}, func(ctx context.Context, a *app.App) (statusAnswer, error) {
				status, err := statusOf(ctx, a)
				return statusAnswer{status, c.version, status.Remote != ""}, err
			}, func(p *view.Page, s statusAnswer) { view.Status(p, s.Status) })
		},
	}
}
