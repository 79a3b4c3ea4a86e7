//go:build unix

package autosync

import "syscall"

// detached puts a child in a session of its own, where closing the terminal does not end it.
func detached() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }
