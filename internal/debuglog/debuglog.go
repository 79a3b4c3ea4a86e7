// Package debuglog turns on the log that PRECEDENT_DEBUG=1 asks for. Any package writes to it with
// slog.Debug, which does nothing while the log is off. A line must hold no credential and no recorded text.
package debuglog

import (
	"io"
	"log/slog"
	"os"
	"strconv"
)

// To sends the log to w, if the user has asked for one.
func To(w io.Writer) {
	if on, _ := strconv.ParseBool(os.Getenv("PRECEDENT_DEBUG")); on {
		slog.SetDefault(slog.New(slog.NewTextHandler(w, &slog.HandlerOptions{Level: slog.LevelDebug})))
	}
}
