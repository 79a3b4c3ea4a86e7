package cli

import (
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"precedent/app"
	"precedent/model"
	"precedent/ui/cli/view"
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
			switch root := cmd.Root(); args[0] {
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
type source func(a *app.App, args []string, typed string) ([]candidate, error)

func completeFlag(cmd *cobra.Command, name string, complete cobra.CompletionFunc) {
	_ = cmd.RegisterFlagCompletionFunc(name, complete) // fails only for an unknown flag
}

// completing completes from the store, and never makes one or starts a sync.
func (c *cli) completing(list source) cobra.CompletionFunc {
	return func(_ *cobra.Command, args []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
		directive := cobra.ShellCompDirectiveNoFileComp
		a, err := c.open()
		if err != nil {
			return nil, directive
		}
		candidates, err := list(a, args, typed)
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

func startsWith(word, typed string) bool {
	return strings.HasPrefix(strings.ToLower(word), strings.ToLower(typed))
}

// named offers each element in the form that is being typed, since shells drop any other.
func named(refs []app.ElementRef, typed string) (found []candidate) {
	for _, e := range refs {
		if startsWith(e.String(), typed) {
			found = append(found, candidate{word: e.String()})
		} else if startsWith(e.Name, typed) {
			found = append(found, candidate{word: e.Name, about: e.Kind})
		}
	}
	return found
}

func elements(a *app.App, _ []string, typed string) ([]candidate, error) {
	refs, err := a.CompleteElement(typed, maxCompletions)
	return named(refs, typed), err
}

func branchedElements(a *app.App, _ []string, typed string) ([]candidate, error) {
	open, err := a.Branches(app.BranchQuery{About: typed, Page: app.Page{Limit: maxCompletions}, MaxChain: 1})
	refs := make([]app.ElementRef, len(open.Branches))
	for i := range refs {
		refs[i] = open.Branches[i].ElementRef
	}
	if found := named(refs, typed); len(found) > 0 || err != nil {
		return found, err
	}
	return elements(a, nil, typed)
}

func decisionCandidate(id model.DecisionID, title, typed string) candidate {
	if short := view.ShortID(id); len(typed) <= len(short) {
		return candidate{word: short, about: title}
	}
	return candidate{word: string(id), about: title}
}

func decisions(a *app.App, _ []string, typed string) (found []candidate, err error) {
	refs, err := a.CompleteDecision(typed, maxCompletions)
	for _, d := range refs {
		found = append(found, decisionCandidate(d.ID, d.Title, typed))
	}
	return found, err
}

func elementsOrDecisions(a *app.App, args []string, typed string) ([]candidate, error) {
	if strings.HasPrefix(typed, model.DecisionPrefix) {
		return decisions(a, args, typed)
	}
	return elements(a, args, typed)
}

func headsOfBranch(a *app.App, args []string, typed string) (found []candidate, err error) {
	if len(args) == 0 {
		return nil, nil
	}
	branch, err := a.Branch(args[0])
	for i, head := range branch.Heads {
		if startsWith(string(head), typed) {
			found = append(found, decisionCandidate(head, branch.Titles[i], typed))
		}
	}
	return found, err
}

// words offers those that start as typed, each with a suffix after which more is to come.
func words(all []string, typed, suffix string) (found []candidate) {
	for _, word := range all {
		if startsWith(word, typed) {
			found = append(found, candidate{word: word + suffix, partial: suffix != ""})
		}
	}
	return found
}

func propertyKeys(a *app.App, _ []string, typed string) ([]candidate, error) {
	keys, _, err := a.Vocabulary()
	return words(keys, typed, ""), err
}

func assignments(a *app.App, _ []string, typed string) ([]candidate, error) {
	keys, _, err := a.Vocabulary()
	return words(keys, typed, "="), err
}

func linkKinds(a *app.App, _ []string, typed string) ([]candidate, error) {
	_, kinds, err := a.Vocabulary()
	return words(kinds, typed, ""), err
}

func links(a *app.App, args []string, typed string) ([]candidate, error) {
	kind, target, ok := strings.Cut(typed, ":")
	if !ok {
		_, kinds, err := a.Vocabulary()
		return words(kinds, typed, ":"), err
	}
	found, err := elements(a, args, target)
	for i := range found {
		found[i].word = kind + ":" + found[i].word
	}
	return found, err
}

func (c *cli) completeSetting(_ *cobra.Command, args []string, _ string) (keys []cobra.Completion, _ cobra.ShellCompDirective) {
	if settings, err := c.settings(); err == nil && len(args) == 0 {
		all, _ := settings.All() // a broken file is reported by the command itself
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
