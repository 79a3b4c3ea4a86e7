package cli

import (
	"fmt"
	"runtime"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"

	"precedent/ui/cli/cmdline"
	"precedent/ui/cli/complete"
	"precedent/ui/cli/view"
)

// versionOr returns the version that a release was stamped with, or else the one that the Go
// tools worked out from the checkout.
func versionOr(stamped string) string {
	if stamped != "" {
		return stamped
	}
	if info, ok := debug.ReadBuildInfo(); ok && strings.HasPrefix(info.Main.Version, "v") {
		return info.Main.Version[1:]
	}
	return "devel"
}

type versionAnswer struct {
	Name     string `json:"name"`
	Version  string `json:"version"`
	Go       string `json:"go"`
	Platform string `json:"platform"`
}

func (c *cli) showVersion() *cobra.Command {
	return &cobra.Command{
		Use:     "version",
		Short:   "Show the version",
		Example: `  precedent version`,
		Args:    cmdline.ArgsFromUse,
		RunE: func(*cobra.Command, []string) error {
			body := versionAnswer{"precedent", c.version, runtime.Version(), runtime.GOOS + "/" + runtime.GOARCH}
			return answer(c, body, func(p *view.Page, v versionAnswer) {
				view.Say(p, fmt.Sprintf("%s %s (%s, %s)", v.Name, v.Version, v.Go, v.Platform))
			})
		},
	}
}

// help replaces cobra's own, which exits 0 for a command that does not exist.
func (c *cli) help() *cobra.Command {
	return &cobra.Command{
		Use:     "help [COMMAND...]",
		Short:   "Show a command's flags and examples",
		Example: `  precedent help record`,
		RunE: func(cmd *cobra.Command, args []string) error {
			topic, rest, err := cmd.Root().Find(args)
			if err == nil {
				err = cmdline.NoSuchCommand(topic, rest)
			}
			if err != nil {
				return err
			}
			topic.InitDefaultHelpFlag()
			return topic.Help()
		},
		ValidArgsFunction: complete.Commands,
	}
}
