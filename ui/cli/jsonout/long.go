package jsonout

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"

	"precedent/app/answers"
	"precedent/internal/spool"
)

// A Mover moves each list out of one part of a long answer, by calling move with the list's JSON key.
// There is one for each answer that comes in answers.Parts. It must name every list of that answer.
type Mover[T any] func(part *T, to *Lists) error

// History is the Mover of an app.History.
func History(h *answers.History, to *Lists) error { return move(to, "decisions", &h.Decisions) }

// Log is the Mover of an app.Log.
func Log(l *answers.Log, to *Lists) error { return move(to, "decisions", &l.Decisions) }

// Branches is the Mover of an app.Branches.
func Branches(b *answers.Branches, to *Lists) error { return move(to, "conflicts", &b.Branches) }

// Snapshot is the Mover of an app.Snapshot.
func Snapshot(s *answers.Snapshot, to *Lists) error {
	return cmp.Or(move(to, "elements", &s.Names), move(to, "details", &s.Elements), move(to, "links", &s.Links))
}

// Diff is the Mover of an app.Diff.
func Diff(d *answers.Diff, to *Lists) error {
	return cmp.Or(move(to, "added", &d.Added), move(to, "changes", &d.Changes))
}

// Lists holds the lists of a long answer as JSON, in temporary files once they are large. The zero value is empty.
type Lists struct {
	// items has, for each JSON key, the encoded items with commas between them.
	items map[string]*spool.Buffer
}

// Spool reads all parts of an answer and moves their lists to lists. It returns the rest of the
// answer, whose lists are empty. Give both to Write, and close lists afterwards.
func Spool[T answers.Long[T]](lists *Lists, parts answers.Parts[T], mover Mover[T]) (rest T, err error) {
	err = parts(lists.Close, func(part T) error {
		rest = part
		return mover(&rest, lists)
	})
	return rest, err
}

// move appends items to the list that has this key, and leaves items empty.
func move[Item any](to *Lists, key string, items *[]Item) error {
	moved := *items
	if *items = []Item{}; len(moved) == 0 {
		return nil
	}
	encoded, err := encode(moved)
	if err != nil {
		return err
	}
	if to.items == nil {
		to.items = map[string]*spool.Buffer{}
	}
	if to.items[key] == nil {
		to.items[key] = new(spool.Buffer)
	} else if _, err := to.items[key].Write([]byte(",")); err != nil {
		return err
	}
	_, err = to.items[key].Write(inside(encoded))
	return err
}

// writeMembers copies each key and value of an encoded object to out, with a comma before each.
// Where a list was moved out of the object, it writes that list as the value.
func (l *Lists) writeMembers(out *InertWriter, object []byte) error {
	in := json.NewDecoder(bytes.NewReader(object))
	if _, err := in.Token(); err != nil { // the opening brace
		return err
	}
	for in.More() {
		token, err := in.Token()
		var value json.RawMessage
		if err = cmp.Or(err, in.Decode(&value)); err != nil {
			return err
		}
		key, _ := token.(string) // a key is always a string
		list := l.items[key]
		if list == nil {
			fmt.Fprintf(out, ",%q:%s", key, value)
			continue
		}
		fmt.Fprintf(out, ",%q:[", key)
		if _, err := list.WriteTo(out); err != nil {
			return err
		}
		fmt.Fprint(out, "]")
	}
	return nil
}

// Close removes the temporary files, and leaves the Lists empty. It does nothing to a nil Lists.
func (l *Lists) Close() {
	if l == nil {
		return
	}
	for _, list := range l.items {
		list.Close()
	}
	l.items = nil
}
