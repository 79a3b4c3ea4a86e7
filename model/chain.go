package model

import (
	"fmt"
	"strings"
)

// Chain checks that events follow one another in one shard.
type Chain struct {
	Install InstallID
	Last    Hash // of the event before, or empty at the start of the shard
}

// Extend accepts a decoded event as the next one, or says why it is not.
func (c *Chain) Extend(h *Header) error {
	var parent Hash
	if len(h.Parents) > 0 {
		parent = h.Parents[0]
	}
	switch {
	case h.Install != c.Install:
		return fmt.Errorf("the event was written by install %q, not %q", h.Install, c.Install)
	case parent != c.Last || len(h.Parents) > 1:
		return &ChainError{Parent: Hash(strings.Clone(string(parent))), Last: c.Last}
	}
	c.Last = Hash(strings.Clone(string(h.Hash)))
	return nil
}

// ChainError means that an event is sound but does not follow the one before it.
type ChainError struct{ Parent, Last Hash }

func (e *ChainError) Error() string {
	return fmt.Sprintf("the event follows %s, but the one before it is %s", orStart(e.Parent), orStart(e.Last))
}

func orStart(h Hash) string {
	if h == "" {
		return "the start of the shard"
	}
	return fmt.Sprintf("%.19q", string(h))
}
