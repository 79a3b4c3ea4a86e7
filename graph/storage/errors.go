package storage

import (
	"errors"
	"slices"
	"syscall"

	"precedent/log"
)

// Error is a failure of the database, and not of the log that it is made from.
type Error struct{ Cause error }

func (e Error) Error() string { return e.Cause.Error() }

func (e Error) Unwrap() error { return e.Cause }

// RebuildMayHelp reports whether err is an Error that making the database again could fix. A full or read-only
// disk is not: a rebuild would fail too, and would throw away what can still be read.
func RebuildMayHelp(err error) bool {
	return errors.As(err, new(Error)) && !log.IsDiskFull(err) && !slices.ContainsFunc(
		[]error{syscall.EFBIG, syscall.EMFILE, syscall.EROFS},
		func(cause error) bool { return errors.Is(err, cause) })
}

// Failed wraps err in an Error. A nil err stays nil.
func Failed(err error) error {
	if err == nil {
		return nil
	}
	return Error{err}
}
