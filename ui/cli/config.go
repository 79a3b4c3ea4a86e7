package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"precedent/app"
	"precedent/app/settings"
	"precedent/model"
	"precedent/model/codes"
	"precedent/ui/cli/cmdline"
	"precedent/ui/cli/terminal"
	"precedent/ui/cli/view"
)

const maxSetting = 64 << 10

// configAnswer has the settings in kgai's shape as well.
type configAnswer struct {
	Settings  []settings.Setting        `json:"settings"`
	Root      string                    `json:"store_root"`
	Effective map[string]string         `json:"effective"`
	Sources   map[string]settings.Scope `json:"sources"`
}

func (c *cli) settings() (settings.Files, error) {
	w, err := c.workspace()
	return w.Settings(), err
}

func (c *cli) listSettings(draw func(*view.Page, []settings.Setting)) error {
	config, err := c.settings()
	if err != nil {
		return err
	}
	all, err := config.All(c.running.Context())
	if err != nil {
		return err
	}
	body := configAnswer{all, config.Dir, map[string]string{}, map[string]settings.Scope{}}
	for _, s := range all {
		body.Effective[s.Key], body.Sources[s.Key] = s.Value, s.Source
	}
	return answer(c, body, func(p *view.Page, a configAnswer) { draw(p, a.Settings) })
}

func (c *cli) config() *cobra.Command {
	list := func(*cobra.Command, []string) error { return c.listSettings(view.Settings) }
	cmd := &cobra.Command{
		Use:   "config",
		Short: "Show or change settings",
		Long: `Shows each setting and where its value comes from. The environment wins over the
store's settings, those over the project's .precedent.toml, and that over your
own. For review, the strictest wins: never, agents, branches or always.

    PRECEDENT_ACTOR      the name on your decisions
    PRECEDENT_AUTOSYNC   off stops background syncs
    PRECEDENT_SYNC_WAIT  how long to wait for fresh decisions; 0 for no wait
    PRECEDENT_STORE      the store's folder, as --store
    PRECEDENT_HOME       the folder of your own settings
    PRECEDENT_HOOKS      off silences the hooks of coding agents
    PRECEDENT_DEBUG      1 logs requests, locks and timings on standard error
    NO_COLOR             turns colour off`,
		Example: `  precedent config`,
		Args:    cmdline.NoSuchCommand,
		RunE:    list,
	}
	cmd.AddCommand(c.configGet(),
		c.configWrite(&cobra.Command{
			Use:   "set KEY VALUE",
			Short: "Change a setting",
			Long:  "Changes a setting. A VALUE of - is read from standard input.",
			Example: `  precedent config set autosync off
  precedent config set --user actor "Ada Lovelace"`,
		}),
		c.configWrite(&cobra.Command{Use: "unset KEY", Short: "Remove a setting", Example: `  precedent config unset autosync`}),
		&cobra.Command{Use: "show", Hidden: true, Example: cmd.Example, Args: cmdline.ArgsFromUse, RunE: list})
	return cmd
}

func (c *cli) configGet() *cobra.Command {
	var raw bool
	cmd := &cobra.Command{
		Use:     "get KEY",
		Short:   "Show one setting",
		Example: `  precedent config get actor --raw`,
		Args:    cmdline.ArgsFromUse,
		RunE: func(_ *cobra.Command, args []string) error {
			c.document = raw
			config, err := c.settings()
			if err != nil {
				return err
			}
			setting, err := config.Get(c.running.Context(), args[0])
			if err != nil {
				return err
			}
			if raw && !terminal.Is(c.Out) {
				_, err := fmt.Fprintln(c.Out, setting.Value)
				return err
			}
			return answer(c, setting, view.Setting)
		},
		ValidArgsFunction: c.completeSetting,
	}
	cmd.Flags().BoolVar(&raw, "raw", false, "print the value alone, even to a pipe")
	return cmd
}

// configWrite completes set and unset, which is set with no value.
func (c *cli) configWrite(cmd *cobra.Command) *cobra.Command {
	var user bool
	cmd.Args, cmd.ValidArgsFunction = cmdline.ArgsFromUse, c.completeSetting
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		key, value := args[0], append(args, "")[1]
		scope := settings.StoreScope
		if user {
			scope = settings.UserScope
		}
		if value == "-" {
			piped, err := io.ReadAll(io.LimitReader(model.DecodeText(c.In), maxSetting+1))
			if err != nil || len(piped) > maxSetting {
				return cmp.Or[error](err, model.Refuse(codes.TooLarge, "the value is longer than 64 KiB").Advise("keep it to what an agent needs to know"))
			}
			value = strings.TrimSpace(string(piped))
		}
		w, err := c.workspace()
		if err != nil {
			return err
		}
		config := w.Settings()
		if err := app.CheckMayChangeSettings(c.running.Context(), config, c.options(w)); err != nil {
			return err
		}
		if err = config.Set(c.running.Context(), scope, key, value); errors.Is(err, app.ErrNoStore) && value != "" {
			_, err = mayStart(c, false, func(a *app.App, _ bool) (struct{}, error) {
				return struct{}{}, a.Settings().Set(c.running.Context(), scope, key, value)
			})
		}
		if err != nil {
			return err
		}
		now, err := config.Get(c.running.Context(), key)
		if err != nil {
			return err
		}
		return c.listSettings(func(p *view.Page, _ []settings.Setting) { view.SettingChanged(p, now, scope, value) })
	}
	cmd.Flags().BoolVar(&user, "user", false, "for all your stores, not only this one")
	cmd.Flags().BoolVar(&user, "global", false, "the same as --user")
	cmd.Flags().Bool("session", false, "the default")
	cmdline.HideFlags(cmd, "global", "session")
	return cmd
}
