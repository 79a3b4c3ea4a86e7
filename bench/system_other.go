//go:build !unix

package main

import "os"

// peakMB is 0, and so not shown, where a finished process does not report it.
func peakMB(*os.ProcessState) int64 { return 0 }

func flushDisks() {}
