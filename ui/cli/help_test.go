package cli

import (
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"
	"github.com/spf13/cobra"
)

func TestHelpFitsEightyColumns(t *testing.T) {
	var visit func(*cobra.Command)
	visit = func(cmd *cobra.Command) {
		var out strings.Builder
		args := append(strings.Fields(cmd.CommandPath())[1:], "--help")
		if err := Run(t.Context(), args, Streams{Out: &out, Err: &out}, ""); err != nil || !strings.Contains(out.String(), "Examples:") {
			t.Errorf("%v: %v\n%s", args, err, &out)
		}
		for line := range strings.SplitSeq(out.String(), "\n") {
			if width := ansi.StringWidth(line); width > 80 {
				t.Errorf("%s: %d columns: %s", cmd.Name(), width, line)
			}
		}
		for _, sub := range cmd.Commands() {
			visit(sub)
		}
	}
	visit(Commands())
}
