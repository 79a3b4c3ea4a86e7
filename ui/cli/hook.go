package cli

import (
	"log/slog"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"precedent/ui/cli/terminal"
	"precedent/ui/cli/view"
	"precedent/ui/hook"
)

// hook exits 0 even when it is called wrongly, since a client takes exit code 2 as an order to block the agent.
func (c *cli) hook() *cobra.Command {
	var clients []string
	for _, client := range hook.Clients() {
		clients = append(clients, client.Name)
	}
	return &cobra.Command{
		Use:   "hook CLIENT",
		Short: "Answer a coding agent's hook",
		Long: `Reads one event of a coding agent on standard input, and answers in that
client's format: with an index at the start, with what governs a file that is
read or edited, and now and then with a question about what to record. An agent
runs it: see agent setup. The clients are ` + strings.Join(clients, ", ") + `.

It always exits 0, and prints nothing if there is no store or the store is busy.
PRECEDENT_HOOKS=off silences it, and PRECEDENT_DEBUG=1 says what went wrong.`,
		Example:            `  echo '{"hook_event_name": "SessionStart"}' | precedent hook claude`,
		Args:               cobra.ArbitraryArgs,
		FParseErrWhitelist: cobra.FParseErrWhitelist{UnknownFlags: true},
		ValidArgs:          clients,
		RunE: func(cmd *cobra.Command, args []string) error {
			c.document = true
			switch client, known := hook.Named(strings.Join(args, " ")); {
			case strings.EqualFold(strings.TrimSpace(os.Getenv("PRECEDENT_HOOKS")), "off"):
			case !known:
				c.tell(view.Warning, "`precedent hook` needs one client: "+strings.Join(clients, ", ")+".")
			case terminal.Is(c.In):
				c.tell(view.Say, "This command reads an agent's event on standard input. To install it, run `precedent agent setup`.")
			default:
				output, err := client.Answer(cmd.Context(), c.In, c.storeFlag)
				if len(output) > 0 {
					_, err = c.Out.Write(output)
				}
				slog.Debug("answering a hook", "bytes", len(output), "error", err)
			}
			return nil
		},
	}
}
