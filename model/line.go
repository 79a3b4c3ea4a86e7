package model

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	fastjson "github.com/goccy/go-json"
)

// Size limits of one line of a shard.
const (
	MaxWrittenLine = 1 << 20
	MaxReadLine    = 16 << 20
)

const lineStart = `{"hash":"`

// hashEnd is where the hash stops in every line.
const hashEnd = len(lineStart) + len(HashPrefix) + 2*sha256.Size

// ErrBadHash means that a line's bytes are not those that its hash was made from.
var ErrBadHash = errors.New("the line does not match its hash")

// Encode sets the event's hash and returns its line, without a newline.
func (e *Event) Encode() []byte {
	e.Hash = ""
	bare, _ := json.Marshal(e) // strings, numbers and string maps always encode
	line, hash := withHash(bare)
	e.Hash = hash
	return line
}

func withHash(bare []byte) ([]byte, Hash) {
	sum := sha256.Sum256(bare)
	hash := HashPrefix + hex.EncodeToString(sum[:])
	return slices.Concat([]byte(lineStart), []byte(hash), bare[len(lineStart):]), Hash(hash)
}

// Rerecord returns the event on line as the next one of another shard, and its new hash.
// It keeps its clock, date, actor and the bytes of its decision. An empty parent starts a shard.
func Rerecord(line []byte, install InstallID, parent Hash) ([]byte, Hash, error) {
	var e struct {
		Header
		Decision json.RawMessage `json:"decision"`
	}
	if err := json.Unmarshal(line, &e); err != nil {
		return nil, "", fmt.Errorf("the line is not an event: %w", err)
	}
	e.Hash = ""
	e.Install = install
	e.Parents = ParentsOf(parent)
	bare, err := json.Marshal(e)
	if err != nil {
		return nil, "", fmt.Errorf("the line is not an event: %w", err)
	}
	moved, hash := withHash(bare)
	return moved, hash, nil
}

// ParentsOf is the parents field of the event that follows last, which is empty for a new shard.
func ParentsOf(last Hash) []Hash {
	if last == "" {
		return nil
	}
	return []Hash{last}
}

// ClaimedHash is the hash that a line says it has, unchecked, or "" if it names none.
func ClaimedHash(line []byte) Hash {
	if len(line) <= hashEnd || !bytes.HasPrefix(line, []byte(lineStart)) {
		return ""
	}
	return Hash(line[len(lineStart):hashEnd])
}

// CheckHash verifies the bytes of a line, without its newline, against the hash it carries.
func CheckHash(line []byte) error {
	if len(line) <= hashEnd || !bytes.HasPrefix(line, []byte(lineStart+HashPrefix)) || line[hashEnd] != '"' {
		return errors.New("the line is not an event")
	}
	h := sha256.New()
	h.Write(line[:len(lineStart)])
	h.Write(line[hashEnd:])
	var sum [sha256.Size]byte
	var digits [2 * sha256.Size]byte
	hex.Encode(digits[:], h.Sum(sum[:0]))
	if !bytes.Equal(digits[:], line[hashEnd-len(digits):hashEnd]) {
		return ErrBadHash
	}
	return nil
}

// Decode verifies a line's hash and reads its header, reusing h's memory.
// The strings point into line: clone what must outlive it.
func (h *Header) Decode(line []byte) error {
	if err := CheckHash(line); err != nil {
		return err
	}
	*h = Header{Parents: emptied(h.Parents)}
	return h.parsed(line, fastjson.UnmarshalWithOption(line, h, noCopy))
}

var noCopy = fastjson.DecodeNoCopyString()

func (h *Header) parsed(line []byte, err error) error {
	switch {
	case err != nil:
		return fmt.Errorf("the line is not an event: %w", err)
	case string(h.Hash) != string(line[len(lineStart):hashEnd]):
		return errors.New("the line carries two hashes")
	case h.Lamport < 0:
		return fmt.Errorf("the event's clock, %d, is negative", h.Lamport)
	}
	return nil
}

// Decode verifies a line's hash and reads the event, reusing e's memory. It accepts exactly
// the lines that Header.Decode does: one whose decision is unreadable comes back without it,
// so that it is kept but not applied. The strings point into line: clone what must outlive it.
func (e *Event) Decode(line []byte) error {
	if err := CheckHash(line); err != nil {
		return err
	}
	d := &e.Decision
	*d = Decision{Supersedes: emptied(d.Supersedes), Shapes: emptied(d.Shapes), Targets: emptied(d.Targets), Mutations: emptiedMutations(d.Mutations)}
	e.Header = Header{Parents: emptied(e.Parents)}
	err := fastjson.UnmarshalWithOption(line, e, noCopy)
	if err == nil && len(d.Mutations) == 0 { // the id tells an empty list from none, which reused memory hides
		d.Mutations = nil
		err = fastjson.UnmarshalWithOption(line, e, noCopy)
	}
	if err != nil {
		*d = Decision{}
		return e.Header.Decode(line)
	}
	return e.parsed(line, nil)
}

// DecodeBrief is Decode for a caller that needs no parents, shapes, targets or mutations. The event does not point into line.
func DecodeBrief(line []byte) (*Event, error) {
	if err := CheckHash(line); err != nil {
		return nil, err
	}
	var brief struct {
		Header
		Parents  skipped `json:"parents"`
		Decision struct {
			Decision
			Shapes    skipped `json:"shapes"`
			Targets   skipped `json:"targets"`
			Mutations skipped `json:"mutations"`
		} `json:"decision"`
	}
	err := fastjson.Unmarshal(line, &brief)
	e := &Event{brief.Header, brief.Decision.Decision}
	if err != nil {
		e.Decision = Decision{}
		return e, e.Header.Decode(bytes.Clone(line))
	}
	return e, e.parsed(line, nil)
}

type skipped struct{}

func (*skipped) UnmarshalJSON([]byte) error { return nil }

// longestReused is the capacity above which a list is dropped, since every later line would pay for clearing it.
const longestReused = 32

// emptied makes a list ready to be decoded into. The decoder leaves an item as it is where the line has null.
func emptied[S ~[]E, E any](list S) S {
	if cap(list) > longestReused {
		return nil
	}
	clear(list[:cap(list)])
	return list[:0]
}

// emptiedMutations also gives each a map for its props, where the decoder would make one of five kilobytes.
func emptiedMutations(mutations []Mutation) []Mutation {
	const few = 4
	if cap(mutations) == 0 || cap(mutations) > longestReused {
		mutations = make([]Mutation, few)
	}
	mutations = mutations[:cap(mutations)]
	for i := range mutations {
		props := mutations[i].Props
		if props == nil || len(props) > few {
			props = map[string]string{}
		}
		clear(props)
		mutations[i] = Mutation{Props: props}
	}
	return mutations[:0]
}
