package cli

import (
	"context"
	"io"

	"github.com/spf13/cobra"

	"precedent/app"
	"precedent/ui/cli/cmdline"
	"precedent/ui/cli/complete"
	"precedent/ui/cli/jsonout"
	"precedent/ui/cli/terminal"
)

// This file gives short local names to parts of the subpackages. New code calls the subpackages directly.

var (
	takes           = cmdline.ArgsFromUse
	usage           = cmdline.WrongUsage
	noSuchCommand   = cmdline.NoSuchCommand
	needsSubcommand = cmdline.NeedsSubcommand
	hideFlags       = cmdline.HideFlags
	interruptibly   = cmdline.RunUntilSignal
	completeFlag    = complete.Flag
	completeFolders = complete.Folders
	write           = terminal.Print
)

func isTerminal[S any](stream S) bool { return terminal.Is(stream) }

func resultOf[T any](cmd *cobra.Command, work func(context.Context) (T, error)) (T, error) {
	return cmdline.ResultUntilSignal(cmd, work)
}

type envelope = jsonout.Envelope

func writeJSON[T any](w io.Writer, head envelope, body T) error {
	return jsonout.Write(w, head, body, nil)
}

type progress struct{ *terminal.Progress }

func (p progress) report(now app.Progress) { p.Report(now) }
func (p progress) begin(stage string)      { p.Begin(stage) }
func (p progress) stop()                   { p.Stop() }
