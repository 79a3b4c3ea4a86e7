package remote

import (
	"errors"
	"fmt"

	"precedent/log"
	"precedent/model"
	"precedent/remote/listing"
)

// objectFault returns what is wrong with an object, given an error from reading it. It returns nil
// if the object is not to blame, as when the network fails.
func objectFault(err error) error {
	var rejected *log.RejectedError
	if errors.As(err, &rejected) {
		return err
	} else if errors.Is(err, ErrNotFound) {
		return errMissing
	}
	return nil
}

func reject(format string, args ...any) error {
	return &log.RejectedError{Err: fmt.Errorf(format, args...)}
}

// eachEvent passes a segment's lines to accept, and checks that they are as many as its key says.
func (d download) eachEvent(accept func(line []byte) error) error {
	if d.err != nil {
		return d.err
	}
	n := 0
	for line, err := range log.Scan(d.content) {
		if n++; errors.Is(err, log.ErrLongLine) {
			return reject("line %d: %w", n, err)
		} else if err != nil {
			return err
		} else if n > d.Count {
			return reject("the segment holds more than the %d events that its key counts", d.Count)
		}
		if err := accept(line); objectFault(err) != nil {
			return fmt.Errorf("line %d: %w", n, err)
		} else if err != nil {
			return err
		}
	}
	if n < d.Count {
		return reject("the segment is cut short: it holds %d of %d events", n, d.Count)
	}
	return nil
}

// inspectedSegment is the result of verifying a segment on its own, without the segments before it.
type inspectedSegment struct {
	listing.Entry
	// parent is the hash that its first event follows, and last is the hash of its last event.
	parent, last model.Hash
	// fault is nil if the segment is valid.
	fault error
}

// inspect verifies the segment's events, whatever the first one follows. It fails only if it cannot read them.
func (d download) inspect(install model.InstallID, local *lineMatcher) (inspectedSegment, error) {
	r := inspectedSegment{Entry: d.Entry}
	follower := log.Follower{Install: install}
	first := true
	err := d.eachEvent(func(line []byte) error {
		starts := first
		first = false
		if parent, hash, ok := local.match(line); ok && (starts || parent == follower.At.Hash) {
			if follower.At.Hash = hash; starts {
				r.parent = parent
			}
			return nil
		}
		err := follower.Accept(line)
		if chain, ok := errors.AsType[*model.ChainError](err); ok && starts {
			r.parent, follower.At.Hash = chain.Parent, chain.Parent
			err = follower.Accept(line)
		}
		if err != nil {
			return &log.RejectedError{Err: err}
		}
		local.seekAfter(follower.At.Hash)
		return nil
	})
	if r.last, r.fault = follower.At.Hash, objectFault(err); r.fault != nil {
		err = nil
	}
	return r, err
}
