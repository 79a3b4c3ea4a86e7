//go:build !linux

package log

import "os"

// startWriteback does nothing, since only Linux has a call for it.
func startWriteback(*os.File) {}
