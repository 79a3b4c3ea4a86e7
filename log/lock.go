package log

import (
	"context"
	"fmt"
	"log/slog"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"precedent/model"
	"precedent/model/codes"
)

const (
	gateLock  = "gate.lock"
	storeLock = "store.lock"
)

// RLock takes the store's lock, shared with other readers. It is not re-entrant.
func (s *Store) RLock() (unlock func(), err error) { return s.lock("shared", (*flock.Flock).RLock) }

// Lock takes the store's lock, excluding other goroutines and processes. It is not re-entrant.
func (s *Store) Lock() (unlock func(), err error) { return s.lock("exclusive", (*flock.Flock).Lock) }

// Locked runs change under Lock.
func (s *Store) Locked(change func() error) error {
	unlock, err := s.Lock()
	if err != nil {
		return err
	}
	defer unlock()
	return change()
}

// IsLocked reports whether a writer holds the store's lock at this moment. It does not wait.
func (s *Store) IsLocked() (bool, error) {
	lock := s.lockFile(storeLock)
	free, err := lock.TryRLock()
	if err != nil {
		return false, cannotLock(err)
	} else if free {
		release(lock)
	}
	return !free, nil
}

// lock takes the store's lock while it holds a second one, the gate. A writer that waits for readers keeps
// the gate shut, so new readers queue behind it and cannot keep it waiting for ever.
func (s *Store) lock(mode string, take func(*flock.Flock) error) (func(), error) {
	asked := time.Now()
	gate, lock := s.lockFile(gateLock), s.lockFile(storeLock)
	err := gate.Lock()
	if err == nil {
		err = take(lock)
		release(gate)
	}
	if err != nil {
		return nil, cannotLock(err)
	}
	return taken(lock, mode, asked), nil
}

// LockJob takes the lock of a named job, such as "sync", and holds it until done is called. It waits while
// another goroutine or process has that lock. The store's readers and writers are not affected.
func (s *Store) LockJob(ctx context.Context, job string) (done func(), err error) {
	lock, asked := s.lockFile(job+".lock"), time.Now()
	if _, err := lock.TryLockContext(ctx, 10*time.Millisecond); err != nil {
		if ctx.Err() != nil {
			return nil, fmt.Errorf("waiting for another %s: %w", job, err)
		}
		return nil, cannotLock(err)
	}
	return taken(lock, "exclusive", asked), nil
}

// TryLockJob is LockJob without the wait: done is nil if somebody else has the lock.
func (s *Store) TryLockJob(job string) (done func(), err error) {
	lock, asked := s.lockFile(job+".lock"), time.Now()
	if ok, err := lock.TryLock(); err != nil {
		return nil, cannotLock(err)
	} else if !ok {
		slog.Debug("lock busy", "name", job+".lock")
		return nil, nil
	}
	return taken(lock, "exclusive", asked), nil
}

// taken writes to the debug log how long a lock was waited for. It returns the function that releases
// the lock, and logs how long it was held.
func taken(lock *flock.Flock, mode string, asked time.Time) (unlock func()) {
	name, since := filepath.Base(lock.Path()), time.Now()
	slog.Debug("lock taken", "name", name, "mode", mode, "waited", since.Sub(asked))
	return func() {
		release(lock)
		slog.Debug("lock released", "name", name, "held", time.Since(since))
	}
}

func cannotLock(err error) error {
	return model.Refuse(codes.StoreUnusable, "cannot lock the store: %w", err)
}

func (s *Store) lockFile(name string) *flock.Flock {
	return flock.New(s.Path(name), flock.SetPermissions(0o666))
}

func release(lock *flock.Flock) {
	_ = lock.Unlock() // the lock ends with the process in any case
}
