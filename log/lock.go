package log

import (
	"cmp"
	"context"
	"errors"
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

type lockMode string

const (
	shared    lockMode = "shared"
	exclusive lockMode = "exclusive"
)

// ErrBusy means that an Impatient store gave up waiting for a lock.
var ErrBusy = errors.New("the store is busy")

// Impatient returns the same store, for a caller that would rather get ErrBusy than wait for a lock. It waits only
// as long as other readers take to pass.
func (s *Store) Impatient() *Store {
	impatient := *s
	impatient.impatient = true
	return &impatient
}

// RLock takes the store's lock, shared with other readers. It is not re-entrant.
func (s *Store) RLock() (unlock func(), err error) { return s.lock(shared) }

// Lock takes the store's lock, excluding other goroutines and processes. It is not re-entrant.
func (s *Store) Lock() (unlock func(), err error) { return s.lock(exclusive) }

// Locked runs change under Lock.
func (s *Store) Locked(change func() error) error {
	unlock, err := s.Lock()
	if err != nil {
		return err
	}
	defer unlock()
	return change()
}

// lock takes the store's lock while it holds a second one, the gate. A writer that waits for readers keeps
// the gate shut, so new readers queue behind it and cannot keep it waiting for ever.
func (s *Store) lock(mode lockMode) (func(), error) {
	asked := time.Now()
	gate, lock := s.lockFile(gateLock), s.lockFile(storeLock)
	err := s.take(gate, exclusive)
	if err == nil {
		err = s.take(lock, mode)
		release(gate)
	}
	if err != nil {
		return nil, err
	}
	return taken(lock, mode, asked), nil
}

// take waits for one lock file.
func (s *Store) take(lock *flock.Flock, mode lockMode) error {
	const patience, pause = 10 * time.Millisecond, 200 * time.Microsecond
	wait, try := lock.Lock, lock.TryLockContext
	if mode == shared {
		wait, try = lock.RLock, lock.TryRLockContext
	}
	if !s.impatient {
		return cannotLock(wait())
	}
	ctx, stop := context.WithTimeout(context.Background(), patience)
	defer stop()
	if _, err := try(ctx, pause); !errors.Is(err, context.DeadlineExceeded) {
		return cannotLock(err)
	}
	return ErrBusy
}

// LockJob takes the lock of a named job, such as "sync", and holds it until done is called. It waits while
// another goroutine or process has that lock. The store's readers and writers are not affected.
func (s *Store) LockJob(ctx context.Context, job string) (done func(), err error) {
	if s.impatient {
		if done, err = s.TryLockJob(job); done == nil {
			return nil, cmp.Or(err, ErrBusy)
		}
		return done, nil
	}
	lock, asked := s.lockFile(job+".lock"), time.Now()
	if _, err := lock.TryLockContext(ctx, 10*time.Millisecond); err != nil {
		if ctx.Err() != nil {
			return nil, fmt.Errorf("waiting for another %s: %w", job, err)
		}
		return nil, cannotLock(err)
	}
	return taken(lock, exclusive, asked), nil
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
	return taken(lock, exclusive, asked), nil
}

// JobIsRunning reports whether somebody has the lock of a job at this moment.
func (s *Store) JobIsRunning(job string) bool {
	lock := s.lockFile(job + ".lock")
	free, err := lock.TryRLock()
	if free {
		release(lock)
	}
	return !free && err == nil
}

// taken writes to the debug log how long a lock was waited for. It returns the function that releases
// the lock, and logs how long it was held.
func taken(lock *flock.Flock, mode lockMode, asked time.Time) (unlock func()) {
	name, since := filepath.Base(lock.Path()), time.Now()
	slog.Debug("lock taken", "name", name, "mode", mode, "waited", since.Sub(asked))
	return func() {
		release(lock)
		slog.Debug("lock released", "name", name, "held", time.Since(since))
	}
}

// cannotLock turns a failure to lock into a refusal. A nil err stays nil.
func cannotLock(err error) error {
	if err == nil {
		return nil
	}
	return model.Refuse(codes.StoreUnusable, "cannot lock the store: %w", err)
}

func (s *Store) lockFile(name string) *flock.Flock {
	return flock.New(s.Path(name), flock.SetPermissions(0o666))
}

func release(lock *flock.Flock) {
	_ = lock.Unlock() // the lock ends with the process in any case
}
