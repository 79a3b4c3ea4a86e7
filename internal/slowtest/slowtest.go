// Package slowtest keeps the slowest tests out of a plain `go test`. They are those that drive a real terminal, wait
// for real timers, or repeat one story for many faults or on another back end. .ci/run runs them all.
package slowtest

import (
	"os"
	"testing"
)

const variable = "PRECEDENT_TEST_SLOW"

// Wanted reports whether the slow tests are to run.
func Wanted() bool { return os.Getenv(variable) != "" }

// Mark skips a test unless the slow tests are wanted.
func Mark(t testing.TB) {
	t.Helper()
	if !Wanted() {
		t.Skip("slow: set " + variable + "=1 to run it")
	}
}
