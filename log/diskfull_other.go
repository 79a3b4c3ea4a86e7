//go:build !windows

package log

import "syscall"

var diskFullErrors = []error{syscall.ENOSPC, syscall.EDQUOT}
