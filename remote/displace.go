package remote

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"

	"precedent/log"
	"precedent/remote/listing"
)

// Only the functions in this file overwrite or remove a segment or a seal, and they first copy it to the bucket's
// aside folder. The copy passes through a scratch file of the store.

// restore writes an object that is missing or, if exists, replaces one that is wrong.
func (c *client) restore(ctx context.Context, store *log.Store, right Upload, exists bool) (err error) {
	if !exists {
		if _, err = c.create(ctx, right); errors.Is(err, ErrExists) {
			return nil // somebody else was quicker, and the next look checks what they wrote
		}
	} else if err = c.copyAside(ctx, store, right.Key); err == nil {
		err = c.replace(ctx, right.Key, right.Content)
	}
	if err != nil {
		return fmt.Errorf("cannot restore %s: %w", right.Key, err)
	}
	return nil
}

// moveAside takes an object out of its place.
func (c *client) moveAside(ctx context.Context, store *log.Store, key string) error {
	err := c.copyAside(ctx, store, key)
	if err == nil {
		err = c.delete(ctx, key)
	}
	if err != nil {
		return fmt.Errorf("cannot move %s aside: %w", key, err)
	}
	return nil
}

// copyAside names the copy after its content, so that repeating it adds nothing.
func (c *client) copyAside(ctx context.Context, store *log.Store, key string) error {
	body, err := c.get(ctx, key)
	if errors.Is(err, ErrNotFound) {
		return nil
	} else if err != nil {
		return err
	}
	defer body.Close()
	temp, err := store.Scratch()
	if err != nil {
		return err
	}
	defer temp.Discard()
	sum := sha256.New()
	size, err := io.Copy(io.MultiWriter(temp, sum), body)
	if err != nil {
		return err
	}
	return withSection(temp.Path(), 0, size, func(content *io.SectionReader) error {
		return c.replace(ctx, fmt.Sprintf("%s%s.%x", listing.AsideDir, key, sum.Sum(nil)[:8]), content)
	})
}
