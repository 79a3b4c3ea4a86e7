// Package hook answers the events that coding agents send to `precedent hook`. It tells an agent what is in
// force when a conversation starts and what governs each file that it touches, and now and then asks
// whether something should be recorded.
//
// A hook runs inside the agent's turn. So it never waits for the store, never makes one, and says nothing
// when anything goes wrong.
package hook

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"time"

	"precedent/model"
)

const (
	// timeLimit ends a hook that is stuck, as on input that never ends. An answer takes a few milliseconds.
	timeLimit = 2 * time.Second
	// maxEventBytes is generous, since an event carries the whole of a file that was read or written.
	maxEventBytes = 64 << 20
)

// Answer reads one of the client's events, and returns what to print, which is often nothing.
// store names the store's folder, and is "" for the project's own. The error is only for the debug log.
func (c Client) Answer(ctx context.Context, in io.Reader, store string) ([]byte, error) {
	ctx, stop := context.WithTimeout(ctx, timeLimit)
	defer stop()
	type result struct {
		output []byte
		err    error
	}
	done := make(chan result, 1)
	go func() {
		var r result
		defer func() {
			// A panic would exit with code 2, which the clients take as an order to block the agent.
			if cause := recover(); cause != nil {
				r.err = fmt.Errorf("panic: %v", cause)
			}
			done <- r
		}()
		r.output, r.err = c.answer(ctx, in, store)
	}()
	select {
	case r := <-done:
		return r.output, r.err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (c Client) answer(ctx context.Context, in io.Reader, store string) ([]byte, error) {
	var e event
	if err := json.NewDecoder(model.DecodeText(io.LimitReader(in, maxEventBytes))).Decode(&e); err != nil {
		return nil, err
	}
	kind, known := c.kindOf(&e)
	if !known {
		return nil, nil
	}
	// Cursor may have several projects open. The first that has something to say answers.
	for _, folder := range e.folders() {
		message, err := c.respond(ctx, kind, &e, folder, store)
		if err != nil {
			return nil, err
		} else if message != "" {
			return encode(c.reply(kind, e.Name, message)), nil
		}
	}
	return nil, nil
}
