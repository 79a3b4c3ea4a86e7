//go:build unix

package main

import (
	"os"
	"runtime"
	"syscall"
)

func peakMB(state *os.ProcessState) int64 {
	peak := state.SysUsage().(*syscall.Rusage).Maxrss >> 10
	if runtime.GOOS == "darwin" { // bytes there, and kilobytes elsewhere
		peak >>= 10
	}
	return int64(peak) //nolint:unconvert // it is narrower on 32-bit systems
}

// flushDisks waits until all that has been written is on disk, so that no run pays for the writes of the one before it.
func flushDisks() { syscall.Sync() }
