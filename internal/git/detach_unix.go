//go:build !windows

package git

import (
	"os/exec"
	"syscall"
)

// detach gives git a session of its own, so that nothing it starts can open the terminal. A cancelled
// command ends together with its helpers, by a signal that lets git remove its lock files.
func detach(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGTERM) }
}
