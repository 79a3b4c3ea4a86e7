// Precedent remembers why a team built things as it did. Run it with no arguments for its
// terminal UI, or with --help for its commands.
package main

import (
	"context"
	"errors"
	"os"
	"runtime"
	"runtime/debug"

	"precedent/ui/cli"
)

// version is stamped into a release by the linker.
var version string

func main() {
	delayFirstCollection()
	streams := cli.Streams{In: os.Stdin, Out: os.Stdout, Err: os.Stderr}
	os.Exit(exitCode(cli.Run(context.Background(), os.Args[1:], streams, version)))
}

// delayFirstCollection lets the heap reach 32 MB, not 4, before the collector first runs. Most
// commands finish before then, up to a third sooner. Longer ones go on with the usual setting.
func delayFirstCollection() {
	usual := debug.SetGCPercent(800)
	runtime.AddCleanup(new([64]byte), func(percent int) { debug.SetGCPercent(percent) }, usual)
}

func exitCode(err error) int {
	switch {
	case err == nil:
		return 0
	case errors.As(err, new(cli.UsageError)):
		return 2
	case errors.Is(err, cli.ErrInterrupted):
		return 130
	}
	return 1
}
