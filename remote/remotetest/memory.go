package remotetest

import (
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"iter"
	"maps"
	"slices"
	"strings"
	"sync"

	"precedent/remote"
)

// Memory is a bucket in memory. Its zero value is empty and ready.
type Memory struct {
	// Overwrites makes Create ignore its condition, as some servers do.
	Overwrites bool

	mutex   sync.Mutex
	objects map[string][]byte
}

// Keys lists the keys with a prefix, in order.
func (m *Memory) Keys(prefix string) []string {
	return slices.Sorted(maps.Keys(m.matching(prefix, "")))
}

// Objects is a snapshot of the content.
func (m *Memory) Objects() map[string][]byte { return m.matching("", "") }

func (m *Memory) matching(prefix, after string) map[string][]byte {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	found := map[string][]byte{}
	for key, content := range m.objects {
		if strings.HasPrefix(key, prefix) && key > after {
			found[key] = content
		}
	}
	return found
}

// Set writes an object, or removes it if content is nil.
func (m *Memory) Set(key string, content []byte) { m.set(key, content, true) }

func (m *Memory) set(key string, content []byte, overwrite bool) bool {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if _, taken := m.objects[key]; taken && !overwrite {
		return false
	}
	if m.objects == nil {
		m.objects = map[string][]byte{}
	}
	if m.objects[key] = content; content == nil {
		delete(m.objects, key)
	}
	return true
}

func tag(content []byte) string { return fmt.Sprintf("%x", sha256.Sum256(content)) }

// List implements remote.Bucket, in no order.
func (m *Memory) List(_ context.Context, dir, after string) iter.Seq2[remote.Object, error] {
	return func(yield func(remote.Object, error) bool) {
		for key, content := range m.matching(dir, dir+after) {
			if !yield(remote.Object{Key: key, Size: int64(len(content)), Tag: tag(content)}, nil) {
				return
			}
		}
	}
}

// Folders implements remote.Bucket, with repeats.
func (m *Memory) Folders(_ context.Context, dir string) ([]string, error) {
	var names []string
	for key := range m.matching(dir, "") {
		if name, _, ok := strings.Cut(key[len(dir):], "/"); ok {
			names = append(names, name)
		}
	}
	return names, nil
}

// Get implements remote.Bucket.
func (m *Memory) Get(_ context.Context, key string) (io.ReadCloser, error) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	content, ok := m.objects[key]
	if !ok {
		return nil, remote.ErrNotFound
	}
	return io.NopCloser(bytes.NewReader(content)), nil
}

// Billed is a Memory that implements remote.BilledBucket.
type Billed struct{ *Memory }

// GetIfChanged implements remote.BilledBucket.
func (b Billed) GetIfChanged(ctx context.Context, key, known string) (io.ReadCloser, string, error) {
	body, err := b.Get(ctx, key)
	if err != nil {
		return nil, "", err
	}
	content, _ := io.ReadAll(body) // it is in memory
	if tag(content) == known {
		return nil, "", remote.ErrNotChanged
	}
	return io.NopCloser(bytes.NewReader(content)), tag(content), nil
}

// Create implements remote.Bucket.
func (m *Memory) Create(_ context.Context, key string, content *io.SectionReader) (string, error) {
	all, err := io.ReadAll(content)
	if err == nil && !m.set(key, all, m.Overwrites) {
		err = remote.ErrExists
	}
	return tag(all), err
}

// Replace implements remote.Bucket.
func (m *Memory) Replace(_ context.Context, key string, content *io.SectionReader) error {
	all, err := io.ReadAll(content)
	if err == nil {
		m.Set(key, all)
	}
	return err
}

// Delete implements remote.Bucket.
func (m *Memory) Delete(_ context.Context, key string) error {
	m.Set(key, nil)
	return nil
}
