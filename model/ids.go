package model

import (
	"crypto/sha256"
	"encoding/hex"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/goccy/go-json"
)

// DefaultKind is the kind of an element that was named without one.
const DefaultKind = "concept"

// Prefixes and digest lengths, in bytes, of the ids in the log.
const (
	ElementPrefix  = "el_"
	ElementBytes   = 10
	DecisionPrefix = "d_"
	DecisionBytes  = 12
	HashPrefix     = "sha256:"
)

// ElementID identifies an element by its normalised kind and name.
type ElementID string

// DecisionID identifies a decision by its content.
type DecisionID string

// Hash identifies an event by its bytes.
type Hash string

// InstallID names the one writer of a shard.
type InstallID string

// Valid reports whether the id is well formed.
func (id ElementID) Valid() bool { return isHexID(string(id), ElementPrefix, ElementBytes) }

// Valid reports whether the id is well formed.
func (id DecisionID) Valid() bool { return isHexID(string(id), DecisionPrefix, DecisionBytes) }

// Valid reports whether the hash is well formed.
func (h Hash) Valid() bool { return isHexID(string(h), HashPrefix, sha256.Size) }

var isHexDigit = func() (table [256]bool) {
	for _, c := range "0123456789abcdef" {
		table[c] = true
	}
	return table
}()

func isHexID(s, prefix string, size int) bool {
	digits, ok := strings.CutPrefix(s, prefix)
	if !ok || len(digits) != 2*size {
		return false
	}
	for i := range len(digits) {
		if !isHexDigit[digits[i]] {
			return false
		}
	}
	return true
}

// Norm lower-cases s, trims it and collapses its white space.
func Norm(s string) string { return string(appendNorm(make([]byte, 0, 64), s)) }

func appendNorm(dst []byte, s string) []byte {
	start, gap := len(dst), false
	for _, r := range s {
		if 'a' <= r && r <= 'z' && !gap {
			dst = append(dst, byte(r))
			continue
		}
		if unicode.IsSpace(r) {
			gap = len(dst) > start
			continue
		}
		if gap {
			dst = append(dst, ' ')
			gap = false
		}
		dst = utf8.AppendRune(dst, unicode.ToLower(r))
	}
	return dst
}

// NewElementID derives an element's id from its kind and name.
func NewElementID(kind, name string) ElementID {
	text := append(appendNorm(make([]byte, 0, 128), kind), 0)
	sum := sha256.Sum256(appendNorm(text, name))
	return ElementID(ElementPrefix + hex.EncodeToString(sum[:ElementBytes]))
}

var scratch = sync.Pool{New: func() any { return new([]byte) }}

// ContentID derives the id that the decision's content gives it.
func (d *Decision) ContentID() DecisionID {
	buffer := scratch.Get().(*[]byte)
	defer scratch.Put(buffer)
	text := append(appendNorm((*buffer)[:0], d.Title), 0)
	text = append(append(text, d.Rationale...), 0)
	text = append(appendNorm(text, d.Author), 0)
	// These are encoding/json's bytes, as a test makes sure. Strings and string maps always encode.
	mutations, _ := json.Marshal(&d.Mutations)
	*buffer = append(text, mutations...)
	sum := sha256.Sum256(*buffer)
	return DecisionID(DecisionPrefix + hex.EncodeToString(sum[:DecisionBytes]))
}
