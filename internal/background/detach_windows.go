package background

import (
	"syscall"

	"golang.org/x/sys/windows"
)

// waysToDetach lists how to start a child, best first. It gets a hidden console and a group of its own, where
// neither closing the window nor Ctrl+C ends it. With no console at all, a credential helper would open a window.
//
// An MCP client may run this process in a job object, and end the whole job when it is done. The child
// leaves the job if the job allows that. If it does not, the first way fails.
func waysToDetach() []*syscall.SysProcAttr {
	const flags = windows.CREATE_NO_WINDOW | windows.CREATE_NEW_PROCESS_GROUP
	return []*syscall.SysProcAttr{{CreationFlags: flags | windows.CREATE_BREAKAWAY_FROM_JOB}, {CreationFlags: flags}}
}
