package log

import "time"

const pinLock = "pin.lock"

// Pin lets a reader release the store's lock and go on reading. Until unpin is called, writers may add to
// the store but remove nothing from it. The caller holds RLock or Lock.
func (s *Store) Pin() (unpin func(), err error) {
	lock, asked := s.lockFile(pinLock), time.Now()
	if err := lock.RLock(); err != nil {
		return nil, cannotLock(err)
	}
	return taken(lock, shared, asked), nil
}

// Pinned reports whether any reader holds a pin. The caller holds Lock, so no new reader can take one.
func (s *Store) Pinned() bool {
	lock := s.lockFile(pinLock)
	free, _ := lock.TryLock()
	if free {
		release(lock)
	}
	return !free
}

// AwaitReaders returns once nothing is pinned. The caller holds Lock.
func (s *Store) AwaitReaders() error {
	lock, asked := s.lockFile(pinLock), time.Now()
	if err := lock.Lock(); err != nil {
		return cannotLock(err)
	}
	unlock := taken(lock, exclusive, asked)
	unlock()
	return nil
}
