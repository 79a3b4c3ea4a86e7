// Package complete answers a shell that asks how the word being typed could go on.
package complete

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"precedent/app"
	"precedent/ui/text"
)

const maxCompletions = 200

// Opener opens the store. It must not make one, or start a sync.
type Opener func() (*app.App, error)

// Candidate is one completion. If it is partial, the shell adds no space after it.
type Candidate struct {
	word, about string
	partial     bool
}

// Source lists the completions of the word being typed, given the arguments before it.
type Source func(ctx context.Context, a *app.App, args []string, typed string) ([]Candidate, error)

// Flag sets how the value of a flag is completed.
func Flag(cmd *cobra.Command, name string, fn cobra.CompletionFunc) {
	_ = cmd.RegisterFlagCompletionFunc(name, fn) // fails only for an unknown flag
}

// FromStore completes from a source. Where there is no store it offers nothing.
func FromStore(open Opener, list Source) cobra.CompletionFunc {
	return func(cmd *cobra.Command, args []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
		directive := cobra.ShellCompDirectiveNoFileComp
		a, err := open()
		if err != nil {
			return nil, directive
		}
		candidates, err := list(cmd.Context(), a, args, typed)
		if err != nil {
			return nil, cobra.ShellCompDirectiveError
		}
		var words []cobra.Completion
		for _, c := range candidates {
			if strings.ContainsFunc(c.word, shellActsOn) || text.Line(c.word) != c.word {
				continue
			}
			if c.partial {
				directive |= cobra.ShellCompDirectiveNoSpace
			}
			words = append(words, cobra.CompletionWithDesc(c.word, text.Line(c.about)))
		}
		return words, directive
	}
}

// shellActsOn reports whether a shell gives r a meaning. A word with such a character is not offered,
// because the scripts for some shells expand it, or put it on the command line unquoted.
func shellActsOn(r rune) bool { return strings.ContainsRune("$`\\\"';&|<>(){}!*?[]", r) }

// Args completes each argument from its own source.
func Args(open Opener, sources ...Source) cobra.CompletionFunc {
	return func(cmd *cobra.Command, args []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
		if len(args) >= len(sources) {
			return nil, cobra.ShellCompDirectiveNoFileComp
		}
		return FromStore(open, sources[len(args)])(cmd, args, typed)
	}
}

// Commands completes the names of commands.
func Commands(cmd *cobra.Command, args []string, typed string) (names []cobra.Completion, _ cobra.ShellCompDirective) {
	if parent, rest, err := cmd.Root().Find(args); err == nil && len(rest) == 0 {
		for _, sub := range parent.Commands() {
			if sub.IsAvailableCommand() && startsWith(sub.Name(), typed) {
				names = append(names, cobra.CompletionWithDesc(sub.Name(), sub.Short))
			}
		}
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}

// Files lets the shell complete file names.
func Files(*cobra.Command, []string, string) ([]cobra.Completion, cobra.ShellCompDirective) {
	return nil, cobra.ShellCompDirectiveDefault
}

// Folders lets the shell complete folder names.
func Folders(*cobra.Command, []string, string) ([]cobra.Completion, cobra.ShellCompDirective) {
	return nil, cobra.ShellCompDirectiveFilterDirs
}
