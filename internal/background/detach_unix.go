//go:build unix

package background

import "syscall"

// waysToDetach puts a child in a session of its own, where closing the terminal does not end it.
func waysToDetach() []*syscall.SysProcAttr { return []*syscall.SysProcAttr{{Setsid: true}} }
