package cli

import (
	"bytes"
	"io"

	"github.com/segmentio/encoding/json"

	"precedent/model/codes"
)

// envelope is the keys that any answer may have.
type envelope struct {
	OK    bool       `json:"ok"`
	Error string     `json:"error,omitempty"`
	Code  codes.Code `json:"code,omitempty"`
	Hint  string     `json:"hint,omitempty"`
	// Initialized is false, and Note says why, where an answer is empty because there is no store.
	Initialized *bool  `json:"initialized,omitempty"`
	Note        string `json:"note,omitempty"`
	// SyncWarning says that syncing is failing, so the answer may be out of date.
	SyncWarning string `json:"sync_warning,omitempty"`
}

// writeJSON writes the keys of head and of body, which is a struct, as one object on one line.
// Each of lists goes in place of the empty one that body has under its key.
func writeJSON[T any](w io.Writer, head envelope, body T, lists ...*spooledList) error {
	object, err := json.Append(nil, &head, 0)
	if err != nil {
		return err
	}
	rest, err := json.Append(nil, &body, json.SortMapKeys)
	if err != nil {
		return err
	}
	if len(rest) > len("{}") {
		object = append(append(object[:len(object)-1], ','), rest[1:]...)
	}
	out := newInertJSON(w) // it keeps its first error for Flush
	for _, list := range lists {
		start := `,"` + list.key + `":[`
		at := bytes.Index(object, []byte(start)) + len(start)
		_, _ = out.Write(object[:at])
		if _, err := list.items.WriteTo(out); err != nil {
			return err
		}
		object = object[at:]
	}
	_, _ = out.Write(append(object, '\n'))
	return out.Flush()
}
