package cli

import (
	"bytes"
	"io"
	"reflect"
	"strings"

	"github.com/segmentio/encoding/json"
)

// envelope is the keys that any answer may have.
type envelope struct {
	OK    bool   `json:"ok"`
	Error string `json:"error,omitempty"`
	Hint  string `json:"hint,omitempty"`
	// Initialized is false, and Note says why, where an answer is empty because there is no store.
	Initialized *bool  `json:"initialized,omitempty"`
	Note        string `json:"note,omitempty"`
	// SyncWarning says that syncing is failing, so the answer may be out of date.
	SyncWarning string `json:"sync_warning,omitempty"`
}

// longList is how many items make a list worth encoding one at a time. Growing one buffer for
// them all costs several times what the encoding does.
const longList = 256

// writeJSON writes the keys of head and of body, which is a struct, as one object on one line.
func writeJSON[T any](w io.Writer, head envelope, body T) error {
	lists := takeLongLists(reflect.ValueOf(&body).Elem())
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

	// out keeps its first error for Flush.
	out := newInertJSON(w)
	var item []byte
	object = object[:len(object)-1]
	for _, list := range lists {
		object = bytes.Replace(object, []byte(`,"`+list.key+`":null`), nil, 1)
	}
	_, _ = out.Write(object)
	for _, list := range lists {
		before := `,"` + list.key + `":[`
		for i := range list.items.Len() {
			if item, err = json.Append(append(item[:0], before...), list.items.Index(i).Addr().Interface(), json.SortMapKeys); err != nil {
				return err
			}
			_, _ = out.Write(item)
			before = ","
		}
		_, _ = out.Write([]byte("]"))
	}
	_, _ = out.Write([]byte("}\n"))
	return out.Flush()
}

type keyedList struct {
	key   string
	items reflect.Value
}

// takeLongLists takes a struct's long lists out of it, leaving nil in their place.
func takeLongLists(body reflect.Value) (lists []keyedList) {
	for _, field := range reflect.VisibleFields(body.Type()) {
		key, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if list := body.FieldByIndex(field.Index); list.Kind() == reflect.Slice && list.Len() >= longList && key != "-" {
			lists = append(lists, keyedList{key, list.Slice(0, list.Len())})
			list.SetZero()
		}
	}
	return lists
}
