package meaning

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"log/slog"
	"os"

	"precedent/internal/bert"
	"precedent/internal/files"
	"precedent/model"
	"precedent/model/codes"
)

// hashedFile holds a hashed. It saves a search from reading the whole model.
const hashedFile = "hashed.json"

// hashed is the hash that the model's files were last found to have, right or wrong, and their stamp at that time.
type hashed struct {
	Stamp string `json:"stamp"`
	Hash  string `json:"hash"`
}

// Verify hashes the installed model, and refuses it if it is damaged. on is false if there is none.
func (d ModelDir) Verify() (on bool, err error) {
	m, on := d.installed()
	if !on {
		return false, nil
	}
	return true, d.check(m, d.freshHash)
}

// check refuses a model whose files are not those of its manifest. hash is freshHash or cachedHash.
func (d ModelDir) check(m manifest, hash func() (string, error)) error {
	if !m.isValid() {
		return d.damaged(fmt.Errorf("its %s cannot be read", manifestFile))
	}
	found, err := hash()
	if err == nil && found != m.Hash {
		err = errors.New("its files have changed since it was installed")
	}
	return d.damaged(err)
}

// open opens the model if it passes check.
func (d ModelDir) open(m manifest, hash func() (string, error)) (*bert.Model, error) {
	if err := d.check(m, hash); err != nil {
		return nil, err
	}
	opened, err := bert.Open(string(d))
	return opened, d.damaged(err)
}

// damaged words what is wrong with the model. It returns nil for nil.
func (d ModelDir) damaged(err error) error {
	if err == nil {
		return nil
	}
	return model.Refuse(codes.DamagedModel, "the model in %s is damaged: %w", d, err)
}

// hash returns the SHA-256 of the model's files, one after the other.
func (d ModelDir) hash() (string, error) {
	slog.Debug("hashing the model")
	sum := sha256.New()
	for _, name := range modelFiles {
		if err := copyFrom(sum, d.path(name)); err != nil {
			return "", err
		}
	}
	return hex.EncodeToString(sum.Sum(nil)), nil
}

// freshHash is hash, and saves the result for cachedHash.
func (d ModelDir) freshHash() (_ string, err error) {
	found := hashed{Stamp: d.stamp()} // first, so that a write during the hashing outdates the result
	if found.Hash, err = d.hash(); err != nil {
		return "", err
	}
	// The lock keeps the file out of a folder that is being removed. If it is not saved, the next call hashes again.
	lock := d.lockFile()
	defer func() { _ = lock.Close() }() // the lock ends with the process in any case
	if locked, _ := lock.TryLock(); locked && found != d.lastHashed() {
		_ = files.WriteJSON(d.path(hashedFile), found)
	}
	return found.Hash, nil
}

// cachedHash is freshHash, but it reads the files only if their stamp has changed since they were last hashed.
func (d ModelDir) cachedHash() (string, error) {
	if last := d.lastHashed(); last.Hash != "" && last.Stamp == d.stamp() {
		return last.Hash, nil
	}
	return d.freshHash()
}

func (d ModelDir) lastHashed() (last hashed) {
	_ = files.ReadJSON(d.path(hashedFile), &last) // without it the model is hashed again
	return last
}

// stamp gives the size, modification time and mode of each of the model's files that exists.
func (d ModelDir) stamp() (stamp string) {
	for _, name := range modelFiles {
		if info, err := os.Stat(d.path(name)); err == nil {
			stamp += fmt.Sprintf("%d %d %v;", info.Size(), info.ModTime().UnixNano(), info.Mode())
		}
	}
	return stamp
}
