package remote

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
)

// These are the only steps that overwrite or remove an object, and each copies it aside first.

// restore writes an object that is missing or, if taken, wrong.
func (p *pass) restore(key string, content *io.SectionReader, taken bool) (err error) {
	if !taken {
		if _, err = p.Bucket.Create(p.ctx, key, content); errors.Is(err, ErrExists) {
			return nil // somebody else was quicker, and the next look checks what they wrote
		}
	} else if err = p.copyAside(key); err == nil {
		err = p.Bucket.Replace(p.ctx, key, content)
	}
	if err != nil {
		return fmt.Errorf("cannot restore %s: %w", key, err)
	}
	return nil
}

func (p *pass) withdraw(object entry) error {
	err := p.copyAside(object.Key)
	if err == nil {
		err = p.Bucket.Delete(p.ctx, object.Key)
	}
	if err != nil {
		return fmt.Errorf("cannot move %s aside: %w", object.Key, err)
	}
	return nil
}

func (p *pass) copyAside(key string) error {
	body, err := p.Bucket.Get(p.ctx, key)
	if errors.Is(err, ErrNotFound) {
		return nil
	} else if err != nil {
		return err
	}
	defer body.Close()
	temp, err := p.Store.Scratch()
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
		return p.Bucket.Replace(p.ctx, fmt.Sprintf("%s%s.%x", asideDir, key, sum.Sum(nil)[:8]), content)
	})
}
