package cli

import (
	"reflect"
	"strings"

	"github.com/segmentio/encoding/json"

	"precedent/app"
	"precedent/internal/spool"
)

// spooledList is the items of one of an answer's lists, as JSON.
type spooledList struct {
	key     string
	items   spool.Buffer
	started bool
}

// gather takes in an answer that may be too long for memory. For JSON it comes back with its
// lists empty, and they wait in c.lists. Text, which shows a screenful by default, gets it whole.
func gather[T app.Long[T]](c *cli, parts app.Parts[T]) (rest T, err error) {
	if c.forPeople() {
		return parts.Whole()
	}
	var text []byte
	err = parts(c.dropLists, func(part T) (err error) {
		n := 0 // which of the part's lists
		for field, items := range reflect.ValueOf(&part).Elem().Fields() {
			if items.Kind() != reflect.Slice {
				continue
			}
			if n == len(c.lists) {
				key, _, _ := strings.Cut(field.Tag.Get("json"), ",")
				c.lists = append(c.lists, &spooledList{key: key})
			}
			if text, err = c.lists[n].add(items, text[:0]); err != nil {
				return err
			}
			items.Set(reflect.MakeSlice(items.Type(), 0, 0))
			n++
		}
		rest = part
		return nil
	})
	return rest, err
}

// add encodes in text, which it returns for the next call.
func (l *spooledList) add(items reflect.Value, text []byte) ([]byte, error) {
	if items.Len() == 0 {
		return text, nil
	}
	text, err := json.Append(text, items.Interface(), json.SortMapKeys)
	if err != nil {
		return text, err
	}
	inner := text[1 : len(text)-1] // without its brackets
	if l.started {
		text[0] = ','
		inner = text[:len(text)-1]
	}
	l.started = true
	_, err = l.items.Write(inner)
	return text, err
}

func (c *cli) dropLists() {
	for _, list := range c.lists {
		list.items.Close()
	}
	c.lists = nil
}
