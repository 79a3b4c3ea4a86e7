package cli

import (
	"context"
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"precedent/app"
	"precedent/ui/text"
)

const maxCompletions = 200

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
		Args:      takes,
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
			return usage(cmd, errors.New("the shells are "+strings.Join(cmd.ValidArgs, ", ")))
		},
	}
}

// candidate is one completion. One that is partial takes no space after it.
type candidate struct {
	word, about string
	partial     bool
}

// source lists what may complete the word being typed, after these arguments.
type source func(ctx context.Context, a *app.App, args []string, typed string) ([]candidate, error)

func completeFlag(cmd *cobra.Command, name string, complete cobra.CompletionFunc) {
	_ = cmd.RegisterFlagCompletionFunc(name, complete) // fails only for an unknown flag
}

// completing completes from the store, and never makes one or starts a sync.
func (c *cli) completing(list source) cobra.CompletionFunc {
	return func(cmd *cobra.Command, args []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
		directive := cobra.ShellCompDirectiveNoFileComp
		a, err := c.open()
		if err != nil {
			return nil, directive
		}
		candidates, err := list(cmd.Context(), a, args, typed)
		if err != nil {
			return nil, cobra.ShellCompDirectiveError
		}
		var words []cobra.Completion
		for _, candidate := range candidates {
			if strings.ContainsFunc(candidate.word, shellActsOn) || text.Line(candidate.word) != candidate.word {
				continue
			}
			if candidate.partial {
				directive |= cobra.ShellCompDirectiveNoSpace
			}
			words = append(words, cobra.CompletionWithDesc(candidate.word, text.Line(candidate.about)))
		}
		return words, directive
	}
}

// shellActsOn holds for characters that keep a teammate's word out of the completions. The
// scripts for some shells expand what they are given, or put it on the command line unquoted.
func shellActsOn(r rune) bool { return strings.ContainsRune("$`\\\"';&|<>(){}!*?[]", r) }

// completingArgs completes each argument from its own source.
func (c *cli) completingArgs(sources ...source) cobra.CompletionFunc {
	return func(cmd *cobra.Command, args []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
		if len(args) >= len(sources) {
			return nil, cobra.ShellCompDirectiveNoFileComp
		}
		return c.completing(sources[len(args)])(cmd, args, typed)
	}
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

func completeCommands(cmd *cobra.Command, args []string, typed string) (names []cobra.Completion, _ cobra.ShellCompDirective) {
	if parent, rest, err := cmd.Root().Find(args); err == nil && len(rest) == 0 {
		for _, sub := range parent.Commands() {
			if sub.IsAvailableCommand() && startsWith(sub.Name(), typed) {
				names = append(names, cobra.CompletionWithDesc(sub.Name(), sub.Short))
			}
		}
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}

func completeFiles(*cobra.Command, []string, string) ([]cobra.Completion, cobra.ShellCompDirective) {
	return nil, cobra.ShellCompDirectiveDefault
}

func completeFolders(*cobra.Command, []string, string) ([]cobra.Completion, cobra.ShellCompDirective) {
	return nil, cobra.ShellCompDirectiveFilterDirs
}
