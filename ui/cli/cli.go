// Package cli is the command line. It owns the commands and their flags, the choice between
// text and JSON, and when a background sync is started. Each file holds one command or a few
// related ones. What they share is in the subpackages: view and jsonout write answers, cmdline checks
// arguments and flags, complete serves the shell's completion, and terminal handles the streams.
package cli

import (
	"context"
	"io"
	"log/slog"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"precedent/internal/debuglog"
	"precedent/model"
	"precedent/ui/cli/cmdline"
	"precedent/ui/cli/jsonout"
	"precedent/ui/cli/terminal"
)

// UsageError means that a command was called wrongly, and did nothing.
type UsageError = cmdline.UsageError

// ErrInterrupted means that a signal stopped the command.
var ErrInterrupted = cmdline.ErrInterrupted

// Streams are a process's standard input, output and error.
type Streams struct {
	In       io.Reader
	Out, Err io.Writer
}

// cli is one run of one command.
type cli struct {
	Streams
	version string

	storeFlag          string
	jsonFlag, textFlag bool

	// running is the command, once cobra has accepted its arguments. Any error before is one of usage.
	running *cobra.Command
	// document is set while standard output carries something other than an answer, such as CSV.
	document bool
	// answered is set once the JSON object is out, so that no second one follows.
	answered bool
	// ownsSync is set by commands that talk to the remote themselves, so that no background sync follows.
	// showsSync is set by commands that show the state of sync. Neither kind warns of a failed sync.
	ownsSync, showsSync bool
	// teamJoinFailed is set if a join of the project's remote has failed, so that no notice suggests that join.
	teamJoinFailed bool

	storeUse
	progress *terminal.Progress
	// lists holds the lists of a long answer from gather until the answer is printed. It is nil for any other answer.
	lists *jsonout.Lists
}

// Run carries out one command line. It has already reported the error that it returns.
func Run(ctx context.Context, args []string, streams Streams, version string) error {
	c := &cli{Streams: streams, version: versionOr(version), progress: terminal.NewProgress(streams.Err)}
	debuglog.To(streams.Err)
	start := time.Now()
	root := c.root()
	root.SetArgs(append([]string{}, args...)) // cobra takes nil to mean os.Args
	cmd, err := root.ExecuteContextC(ctx)
	c.progress.Stop()
	c.lists.Close()
	if err != nil && c.running == nil {
		// Parsing stops at the first bad flag, perhaps before these.
		c.jsonFlag = c.jsonFlag || slices.Contains(args, "--json")
		c.textFlag = c.textFlag || slices.Contains(args, "--text")
		err = cmdline.WrongUsage(cmd, err)
	}
	if err != nil {
		c.report(err)
	}
	logCommand(cmd, time.Since(start), err)
	return err
}

// logCommand names the flags that were given. It leaves out all values, since any may be a secret.
func logCommand(cmd *cobra.Command, took time.Duration, err error) {
	var flags []string
	cmd.Flags().Visit(func(f *pflag.Flag) { flags = append(flags, f.Name) })
	slog.Debug("command", "name", cmd.CommandPath(), "flags", strings.Join(flags, ","), "took", took, "code", model.CodeOf(err))
}

// Commands is the tree of commands, for generating the manual.
func Commands() *cobra.Command { return (&cli{}).root() }

func (c *cli) root() *cobra.Command {
	cobra.EnableCommandSorting = false
	cobra.MousetrapHelpText = "" // a double click on Windows opens the UI
	root := &cobra.Command{
		Use:   "precedent",
		Short: "Remember why your team built things as it did",
		Long: `Precedent remembers why your team built things as it did. With no command it
opens the terminal UI.

A terminal gets text, and a pipe gets one JSON object. ELEMENT is kind:name, an
id, or a bare name if that is unique. DECISION is an id, or the start of one.`,
		Example: `  precedent demo
  precedent record "Queue emails" --on service:Mail --why "SMTP stalls checkout"
  precedent context src/cart`,
		Version:           c.version,
		Args:              cmdline.NoSuchCommand,
		RunE:              c.openUI,
		SilenceErrors:     true,
		SilenceUsage:      true,
		DisableAutoGenTag: true,
	}
	root.SetIn(c.In)
	root.SetOut(c.Out)
	root.SetErr(c.Err)
	flags := root.PersistentFlags()
	flags.StringVar(&c.storeFlag, "store", "", "the store's `FOLDER` (default: the project's own)")
	flags.BoolVar(&c.jsonFlag, "json", false, "answer in JSON, even to a terminal")
	flags.BoolVar(&c.textFlag, "text", false, "answer in text, even to a pipe")
	root.MarkFlagsMutuallyExclusive("json", "text")
	_ = root.MarkPersistentFlagDirname("store") // fails only for an unknown flag

	group := func(title string, commands ...*cobra.Command) {
		root.AddGroup(&cobra.Group{ID: title, Title: title + ":"})
		for _, cmd := range commands {
			cmd.GroupID = title
			root.AddCommand(cmd)
		}
	}
	group("Start", c.demo(), c.ui(), c.initStore(), c.join())
	group("Record", c.record(), c.ingest(), c.revert(), c.rename(), c.merge(), c.retire())
	group("Review and correct", c.propose(), c.accept(), c.reject(), c.comment(), c.amend(), c.retract())
	group("Ask", c.context(), c.check(), c.search(), c.log(), c.show(), c.history(), c.graph(), c.asOf(), c.diff())
	group("Share and settle", c.remote(), c.sync(), c.status(), c.writers(), c.conflicts(), c.resolve())
	group("Import, export and agents", c.imports(), c.export(), c.agent(), c.mcp(), c.hook())
	group("Maintain", c.paths(), c.meaning(), c.config(), c.doctor(), c.rebuild(), c.rotate(), c.purge(), c.completion(), c.showVersion())
	root.SetHelpCommand(c.help())
	root.SetHelpCommandGroupID("Maintain")
	c.prepare(root)
	return root
}

// prepare gives every command what they all share.
func (c *cli) prepare(cmd *cobra.Command) {
	run := cmd.RunE
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		c.running = cmd
		return run(cmd, args)
	}
	if cmd.ValidArgsFunction == nil && cmd.ValidArgs == nil {
		cmd.ValidArgsFunction = cobra.NoFileCompletions
	}
	cmd.Flags().SortFlags = false
	cmdline.RefuseRepeats(cmd.Flags())
	cmd.SuggestionsMinimumDistance = 2
	for _, sub := range cmd.Commands() {
		c.prepare(sub)
	}
}
