package cmdline

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"precedent/ui/cli/complete"
)

// Count is the value of a flag that takes a whole number, 0 or more, and stores it in n.
func Count(n *int) pflag.Value { return (*count)(n) }

type count int

func (n *count) String() string { return strconv.Itoa(int(*n)) }
func (*count) Type() string     { return "N" }

func (n *count) Set(text string) error {
	parsed, err := strconv.ParseUint(text, 10, 31)
	if err != nil {
		return errors.New("it takes a whole number, 0 or more")
	}
	*n = count(parsed)
	return nil
}

// Positive is like Count, but refuses 0.
func Positive(n *int) pflag.Value { return positive{(*count)(n)} }

type positive struct{ *count }

func (n positive) Set(text string) error {
	if err := n.count.Set(text); err != nil || *n.count == 0 {
		return errors.New("it takes a whole number, 1 or more")
	}
	return nil
}

// singleValue is a flag for text that refuses a second, other value, which would silently replace the first.
type singleValue struct {
	pflag.Value
	flag *pflag.Flag
}

func (s singleValue) Set(text string) error {
	if s.flag.Changed && text != s.String() {
		return errRepeated
	}
	return s.Value.Set(text)
}

var errRepeated = errors.New("is given twice, and takes one value")

// RefuseRepeats makes each flag that takes text refuse a second, different value.
func RefuseRepeats(flags *pflag.FlagSet) {
	flags.VisitAll(func(f *pflag.Flag) {
		if f.Value.Type() == "string" && f.Name != "store" { // a shell alias may have given --store already
			f.Value = singleValue{f.Value, f}
		}
	})
}

// choice is a flag that takes one of a few words.
type choice struct {
	value   *string
	allowed []string
}

func (c choice) String() string { return *c.value }
func (choice) Type() string     { return "FORMAT" }

func (c choice) Set(text string) error {
	if !slices.Contains(c.allowed, text) {
		return errors.New("it takes one of " + strings.Join(c.allowed, ", "))
	}
	*c.value = text
	return nil
}

// FormatFlag adds --format, which takes one of the allowed words and completes them.
func FormatFlag(cmd *cobra.Command, value *string, allowed []string) {
	cmd.Flags().Var(choice{value, allowed}, "format", "one of "+strings.Join(allowed, ", "))
	complete.Flag(cmd, "format", cobra.FixedCompletions(allowed, cobra.ShellCompDirectiveNoFileComp))
}

// HideFlags keeps flags out of the help. They are those that only kgai's scripts pass.
func HideFlags(cmd *cobra.Command, names ...string) {
	for _, name := range names {
		cmd.Flag(name).Hidden = true
	}
}
