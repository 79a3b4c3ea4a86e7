// Package seal makes and verifies seals. A seal is a writer's signature over one position of its shard.
// It names the hash of the last event at that position, and every event names the hash of the one
// before it, so a seal also proves all earlier events. docs/format.md describes the bytes.
package seal

import (
	"bytes"
	"crypto/ed25519"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"precedent/log"
	"precedent/model"
)

const (
	version = 1
	// MaxSize is the size of the largest seal that is read, in bytes.
	MaxSize = 4 << 10
)

// ErrNewer means that the seal has a version which this program does not know.
var ErrNewer = errors.New("the seal was written by a newer version")

// Seal reserves one position of a shard for one segment. The zero Seal stands for no seal.
type Seal struct {
	Version int             `json:"version"`
	Install model.InstallID `json:"install_id"`
	// Seq is the position, counted from 1.
	Seq int `json:"seq"`
	// Count is the number of events in the segment, and Total the number in the shard up to its end.
	Count int `json:"count"`
	Total int `json:"total"`
	// Last is the hash of the segment's last event.
	Last      model.Hash `json:"last_hash"`
	PublicKey string     `json:"public_key"`
	Signature string     `json:"signature"`
}

// New signs the segment at position seq, which holds count events and ends at end.
func New(key ed25519.PrivateKey, seq, count int, end log.Mark) Seal {
	public := key.Public().(ed25519.PublicKey)
	s := Seal{version, log.InstallOf(public), seq, count, end.Events, end.Hash, hex.EncodeToString(public), ""}
	s.Signature = hex.EncodeToString(ed25519.Sign(key, s.message()))
	return s
}

// message returns the bytes that are signed.
func (s Seal) message() []byte {
	return fmt.Appendf(nil, "precedent seal\n%d\n%s\n%d\n%d\n%d\n%s\n%s\n",
		s.Version, s.Install, s.Seq, s.Count, s.Total, s.Last, s.PublicKey)
}

// Content returns the seal as it is stored in a bucket.
func (s Seal) Content() *io.SectionReader {
	text, _ := json.Marshal(s) // strings and numbers always encode
	text = append(text, '\n')
	return io.NewSectionReader(bytes.NewReader(text), 0, int64(len(text)))
}

// Parse decodes a seal and verifies that it belongs to position seq of this install.
func Parse(content []byte, install model.InstallID, seq int) (Seal, error) {
	var s Seal
	if err := json.Unmarshal(content, &s); s.Version > version {
		return Seal{}, ErrNewer
	} else if err != nil {
		return Seal{}, fmt.Errorf("it is not a seal: %w", err)
	}
	if err := s.Verify(install, seq); err != nil {
		return Seal{}, err
	}
	return s, nil
}

// Verify returns nil if the install's key signed the seal for position seq. Otherwise it says what is wrong.
func (s Seal) Verify(install model.InstallID, seq int) error {
	public, keyErr := hex.DecodeString(s.PublicKey)
	signature, signatureErr := hex.DecodeString(s.Signature)
	switch {
	case s.Version != version || keyErr != nil || signatureErr != nil || len(public) != ed25519.PublicKeySize:
		return errors.New("it is not a seal")
	case s.Install != install || s.Seq != seq:
		return errors.New("it is the seal of another position")
	case log.InstallOf(public) != install:
		return errors.New("it was signed with a key that is not this install's")
	case !ed25519.Verify(public, s.message(), signature):
		return errors.New("its signature is false")
	case !s.Span().Possible() || !s.Last.Valid():
		return errors.New("its numbers cannot be true")
	}
	return nil
}

// EndsAt reports whether the sealed segment ends exactly at this mark of a shard.
func (s Seal) EndsAt(mark log.Mark) bool { return s.Total == mark.Events && s.Last == mark.Hash }

// CanFollow reports whether s and an earlier seal could be in one shard. That takes a later position,
// and at least one more event for each position between them.
func (s Seal) CanFollow(earlier Seal) bool {
	return s.Seq > earlier.Seq && s.Total-earlier.Total >= s.Seq-earlier.Seq
}

// Span returns which events the seal puts at its position.
func (s Seal) Span() Span { return Span{s.Seq, s.Count, s.Total} }

// Span says which events of a shard are at one position. Span{Seq: 2, Count: 3, Total: 5} means that
// the second segment holds events 3, 4 and 5.
type Span struct{ Seq, Count, Total int }

// Possible reports whether the numbers can be true: every earlier position needs at least one event,
// and no event comes before the first position.
func (s Span) Possible() bool {
	before := s.Total - s.Count
	return s.Count > 0 && s.Total > 0 && before >= s.Seq-1 && (s.Seq > 1 || before == 0)
}
