package model

import (
	"cmp"
	"errors"
)

// WithHint attaches advice to err. A nil err stays nil. New code calls Refuse.
func WithHint(err error, hint string) error {
	if err == nil {
		return nil
	}
	return Refuse(CodeOf(err), "%w", err).Advise(hint)
}

// Hint returns the advice of a refusal, or else its code. It is "" for any other error.
func Hint(err error) string {
	if r, ok := errors.AsType[*Refusal](err); ok {
		return cmp.Or(r.Advice, string(r.Code))
	}
	return ownHint(err)
}

func ownHint(err error) string {
	var h interface{ Hint() string }
	if errors.As(err, &h) {
		return h.Hint()
	}
	return ""
}
