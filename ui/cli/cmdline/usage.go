// Package cmdline holds what every command needs from its command line and its process:
// checks of arguments, kinds of flag, errors of usage, and stopping at a signal.
package cmdline

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"precedent/model"
	"precedent/model/codes"
)

// UsageError means that a command was called wrongly, and did nothing.
type UsageError struct{ error }

func (e UsageError) Unwrap() error { return e.error }

// WrongUsage marks err as a mistake in the command line. If err has no advice, it gets the command's first example.
func WrongUsage(cmd *cobra.Command, err error) error {
	refusal := *model.RefusalOf(rewordFlagError(err))
	if refusal.Code == codes.Failed {
		refusal.Code = codes.Usage
	}
	if refusal.Advice == "" {
		example, _, _ := strings.Cut(strings.ReplaceAll(cmd.Example, "\\\n", ""), "\n")
		refusal.Advice = fmt.Sprintf("for example `%s`; see `%s --help`", strings.Join(strings.Fields(example), " "), cmd.CommandPath())
	}
	return UsageError{&refusal}
}

// rewordFlagError replaces the unclear messages of cobra and pflag with plain ones. Other errors pass through.
func rewordFlagError(err error) error {
	if invalid, ok := errors.AsType[*pflag.InvalidValueError](err); ok && errors.Is(err, errRepeated) {
		return fmt.Errorf("--%s %w", invalid.GetFlag().Name, errRepeated)
	}
	// Cobra has no type for flags that exclude each other.
	if _, set, ok := strings.Cut(err.Error(), "none of the others can be; ["); ok {
		names, _, _ := strings.Cut(set, "]")
		return fmt.Errorf("--%s exclude each other: give one", strings.ReplaceAll(names, " ", " and --"))
	}
	return err
}

// ArgsFromUse accepts the arguments that the command's Use line names: NAME is required, [NAME] is
// optional, and one that ends in ... may be repeated. Flags follow them there.
func ArgsFromUse(cmd *cobra.Command, args []string) error {
	named := strings.Fields(cmd.Use)[1:]
	if flag := slices.IndexFunc(named, func(word string) bool { return strings.Contains(word, "--") }); flag >= 0 {
		named = named[:flag]
	}
	for i, name := range named {
		switch {
		case (i >= len(args) || strings.TrimSpace(args[i]) == "") && !strings.HasPrefix(name, "["):
			return fmt.Errorf("%s needs %s", cmd.Name(), strings.TrimSuffix(name, "..."))
		case strings.Contains(name, "..."):
			return nil
		}
	}
	switch {
	case len(args) <= len(named):
		return nil
	case len(named) == 0:
		return fmt.Errorf("%s takes no arguments, and was given %q", cmd.Name(), args[0])
	}
	return fmt.Errorf("%s takes %s, and %q is one argument too many: put quotes around text that has spaces",
		cmd.Name(), strings.Join(named, " "), args[len(named)])
}

// NoSuchCommand refuses the arguments of a command that takes only subcommands.
func NoSuchCommand(cmd *cobra.Command, args []string) error {
	if len(args) == 0 {
		return nil
	}
	advice := fmt.Sprintf("`%s --help` lists the commands", cmd.CommandPath())
	if near := slices.Compact(cmd.SuggestionsFor(args[0])); len(near) > 0 {
		advice = fmt.Sprintf("did you mean %s? %s", strings.Join(near, " or "), advice)
	}
	return model.Refuse(codes.Usage, "%s has no command %q", cmd.CommandPath(), args[0]).Advise(advice)
}

// NeedsSubcommand is the body of a command that only groups others.
func NeedsSubcommand(cmd *cobra.Command, _ []string) error {
	var names []string
	for _, sub := range cmd.Commands() {
		names = append(names, sub.Name())
	}
	return WrongUsage(cmd, fmt.Errorf("%s needs a command: %s", cmd.Name(), strings.Join(names, " or ")))
}

// NeedsReason refuses a command whose --why is missing or blank, before the store is opened.
func NeedsReason(cmd *cobra.Command, _ []string) error {
	if err := model.CheckReason(cmd.Flag("why").Value.String()); err != nil {
		return model.Refuse(model.CodeOf(err), "%s needs --why", cmd.Name())
	}
	return nil
}
