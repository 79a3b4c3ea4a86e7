// Package jsonout writes the command line's answers as JSON: one object on one line, in bounded memory.
package jsonout

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"

	"precedent/app/answers"
	"precedent/model/codes"
)

// Envelope is the keys that any answer may have.
type Envelope struct {
	OK    bool       `json:"ok"`
	Error string     `json:"error,omitempty"`
	Code  codes.Code `json:"code,omitempty"`
	Hint  string     `json:"hint,omitempty"`
	// Initialized is false, and Note says why, where an answer is empty because there is no store.
	Initialized *bool  `json:"initialized,omitempty"`
	Note        string `json:"note,omitempty"`
	Notices
}

// Notices are what any answer may have to add about its store.
type Notices struct {
	// Team says that the store is not the team's, or that the project's file cannot be read.
	Team *answers.Problem `json:"team,omitempty"`
	// SyncWarning says that the answer may be out of date, because syncs are failing or the last is old.
	SyncWarning string `json:"sync_warning,omitempty"`
	// StoreNote says that a store was moved, or could not be.
	StoreNote string `json:"store_note,omitempty"`
}

// Write writes the keys of head and then those of body, which is a struct, as one object.
// If body came from Spool, long holds its lists. Otherwise long is nil.
func Write[T any](w io.Writer, head Envelope, body T, long *Lists) error {
	envelope, err := encode(&head)
	if err != nil {
		return err
	}
	object, err := encode(&body)
	if err != nil {
		return err
	}
	out := NewInertWriter(w) // it keeps its first error for Flush
	fmt.Fprintf(out, "{%s", inside(envelope))
	if long != nil {
		if err := long.writeMembers(out, object); err != nil {
			return err
		}
	} else if members := inside(object); len(members) > 0 {
		fmt.Fprint(out, ",")
		_, _ = out.Write(members)
	}
	fmt.Fprint(out, "}\n")
	return out.Flush()
}

func encode[T any](value T) ([]byte, error) {
	var encoded bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return bytes.TrimSpace(encoded.Bytes()), err
}

// inside returns an encoded object or array without its braces or brackets.
func inside(encoded []byte) []byte { return encoded[1 : len(encoded)-1] }
