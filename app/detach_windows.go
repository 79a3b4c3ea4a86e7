package app

import "syscall"

// detached gives a child no console and a group of its own, where neither closing the window nor Ctrl+C ends it.
func detached() *syscall.SysProcAttr {
	const detachedProcess = 0x00000008
	return &syscall.SysProcAttr{CreationFlags: detachedProcess | syscall.CREATE_NEW_PROCESS_GROUP, HideWindow: true}
}
