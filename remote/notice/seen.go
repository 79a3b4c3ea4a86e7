package notice

import (
	"encoding/json"
	"errors"
	"io/fs"
	"time"

	"precedent/log"
	"precedent/model"
	"precedent/model/codes"
)

// seenFile holds the Seen of a store. It is outside sync/, since it must outlast a change of remote. A move removes it.
const seenFile = "purge-seen.json"

// Seen is a purge of which a store has seen a notice, and which it has yet to follow.
type Seen struct {
	Stamp
	// In is the URL of the remote that had the notice.
	In string `json:"in"`
}

// Pending returns the purge that the store has yet to follow, or nil.
func Pending(store *log.Store) *Seen {
	content, err := store.ReadFile(seenFile)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	seen := new(Seen)
	if err != nil || json.Unmarshal(content, seen) != nil {
		return new(Seen) // it still stops uploads, until the store sees the notice again
	}
	if Of(store).Includes(seen.Stamp) {
		return nil
	}
	return seen
}

// Remember notes a purge that the store has yet to follow, in place of any other.
func Remember(store *log.Store, seen Seen) error {
	if known := Pending(store); known != nil && known.ID == seen.ID || Of(store).Includes(seen.Stamp) {
		return nil
	}
	return store.WriteFile(seenFile, Encode(seen))
}

// Forget drops what Remember has noted, because the notice was false.
func Forget(store *log.Store) error { return store.Remove(seenFile) }

// CheckFollowedBy refuses to send anything to a log that has not been through this purge. p is the purge
// that wrote that log, or nil. A nil Seen refuses nothing.
func (s *Seen) CheckFollowedBy(p *Purge) error {
	switch {
	case s == nil || p.Includes(s.Stamp):
		return nil
	case s.ID == "" && p != nil: // the file is damaged, and does not say which purge it was
		return nil
	}
	return model.Refuse(codes.PurgedLogMissing, "%.40q purged decisions on %s, and this remote does not have the purged log: "+
		"this store still has the one from before, so nothing was uploaded", s.By, s.At.UTC().Format(time.DateOnly))
}
