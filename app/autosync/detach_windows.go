package autosync

import (
	"syscall"

	"golang.org/x/sys/windows"
)

// detached gives a child a hidden console and a group of its own, where neither closing the window nor
// Ctrl+C ends it. With no console at all, a credential helper that it ran would open a window.
func detached() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: windows.CREATE_NO_WINDOW | windows.CREATE_NEW_PROCESS_GROUP}
}
