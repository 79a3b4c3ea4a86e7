package cli

import (
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"precedent/ui/cli/cmdline"
	"precedent/ui/cli/complete"
)

func (c *cli) completion() *cobra.Command {
	return &cobra.Command{
		Use:   "completion SHELL",
		Short: "Print the completion script for bash, zsh, fish or powershell",
		Long: `Prints a script that completes commands and flags, and the store's own element
names, decision ids, property keys and link kinds. Load it from your shell's
start-up file. The deb and rpm packages install it for you.

    bash        source <(precedent completion bash)
    zsh         source <(precedent completion zsh)
    fish        precedent completion fish | source
    powershell  precedent completion powershell | Out-String | Invoke-Expression`,
		Example:   `  precedent completion bash > precedent.bash`,
		Args:      cmdline.ArgsFromUse,
		ValidArgs: []string{"bash", "zsh", "fish", "powershell"},
		RunE: func(cmd *cobra.Command, args []string) error {
			root := cmd.Root()
			switch args[0] {
			case "bash":
				return root.GenBashCompletionV2(c.Out, true)
			case "zsh":
				return root.GenZshCompletion(c.Out)
			case "fish":
				return root.GenFishCompletion(c.Out, true)
			case "powershell":
				return root.GenPowerShellCompletionWithDesc(c.Out)
			}
			return cmdline.WrongUsage(cmd, errors.New("the shells are "+strings.Join(cmd.ValidArgs, ", ")))
		},
	}
}

// completing completes a flag from the store.
func (c *cli) completing(source complete.Source) cobra.CompletionFunc {
	return complete.FromStore(c.open, source)
}

// completingArgs completes each argument from the store, each from its own source.
func (c *cli) completingArgs(sources ...complete.Source) cobra.CompletionFunc {
	return complete.Args(c.open, sources...)
}

func (c *cli) completeSetting(cmd *cobra.Command, args []string, _ string) (keys []cobra.Completion, _ cobra.ShellCompDirective) {
	if config, err := c.settings(); err == nil && len(args) == 0 {
		all, _ := config.All(cmd.Context()) // a broken file is reported by the command itself
		for _, s := range all {
			keys = append(keys, cobra.CompletionWithDesc(s.Key, s.About))
		}
	}
	return keys, cobra.ShellCompDirectiveNoFileComp
}
