//go:build !windows

package log

// restrictToOwner has nothing to do where a file's mode keeps other users out.
func restrictToOwner(string) error { return nil }
