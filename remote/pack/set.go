package pack

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"precedent/model"
	"precedent/remote/listing"
)

// Dir is the bucket's top folder for packs.
const Dir = "packs/"

// A shard has numbered packs that are full, and two that are rewritten as it grows. For example:
//
//	000001.zst  positions 1 to 4096      written once
//	older.zst   positions 4097 to 4480   rewritten when the newer pack has grown too large
//	newer.zst   positions 4481 to 4500   rewritten every few segments
//
// The names are fixed, so any number of packers fill the same few keys, and nothing ever has to be deleted.

// FullKey returns the key of a shard's n-th full pack, counted from 1.
func FullKey(install model.InstallID, n int) string {
	return fmt.Sprintf("%s%06d.zst", Folder(install), n)
}

// OlderKey returns the key of the pack that follows the full ones.
func OlderKey(install model.InstallID) string { return Folder(install) + "older.zst" }

// NewerKey returns the key of the pack that follows all others.
func NewerKey(install model.InstallID) string { return Folder(install) + "newer.zst" }

// Folder returns the folder of a shard's packs.
func Folder(install model.InstallID) string { return Dir + string(install) + "/" }

// Set is the packs that a bucket lists, by key.
type Set map[string]listing.Entry

// Add adds a listed object. An empty one stands for a pack that was removed.
func (s Set) Add(key string, size int64) {
	if size > 0 {
		s[key] = listing.Entry{Key: key, Size: size}
	}
}

// Full returns a shard's full packs in order, up to the first number that is missing.
func (s Set) Full(install model.InstallID) (full listing.Entries) {
	for {
		next, ok := s[FullKey(install, len(full)+1)]
		if !ok {
			return full
		}
		full = append(full, next)
	}
}

// InOrder returns a shard's packs in the order to read them. The last two may be out of date, so a reader
// skips a pack that does not start where the one before it ended.
func (s Set) InOrder(install model.InstallID) listing.Entries {
	packs := s.Full(install)
	for _, key := range []string{OlderKey(install), NewerKey(install)} {
		if e, ok := s[key]; ok {
			packs = append(packs, e)
		}
	}
	return packs
}

// Keys returns the keys of all of a shard's packs, including those that follow a missing number.
func (s Set) Keys(install model.InstallID) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(s)), func(key string) bool {
		return !strings.HasPrefix(key, Folder(install)) || !strings.HasSuffix(key, ".zst")
	})
}
