package git

import (
	"os/exec"
	"syscall"

	"golang.org/x/sys/windows"
)

// detach gives git a hidden console, so that nothing it starts can use the user's or open a window.
func detach(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_NO_WINDOW}
}
