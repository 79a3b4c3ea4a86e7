package storage

import (
	"encoding/binary"
	"encoding/hex"
	"strings"

	"precedent/model"
)

// Fields reads a key or a value. Each method takes one field off the front. Nothing is checked, because Pebble
// has already verified the checksum of the row.
type Fields []byte

// Take reads n bytes, without copying them.
func (f *Fields) Take(n int) []byte {
	taken := (*f)[:n]
	*f = (*f)[n:]
	return taken
}

// Uint reads what Row.Uint wrote.
func (f *Fields) Uint() uint64 {
	n, size := binary.Uvarint(*f)
	f.Take(size)
	return n
}

// Int reads what Row.Int wrote.
func (f *Fields) Int() int64 {
	n, size := binary.Varint(*f)
	f.Take(size)
	return n
}

// Count reads what Row.Count wrote.
func (f *Fields) Count() int { return int(f.Uint()) }

// Serial reads what Row.Serial wrote.
func (f *Fields) Serial() model.Serial { return model.Serial(f.Uint()) }

// Bytes reads what Row.Text wrote, without copying it.
func (f *Fields) Bytes() []byte {
	if length := int((*f)[0]); length < 0x80 { // which is nearly always, and takes one byte
		return f.Take(1 + length)[1:]
	}
	return f.Take(f.Count())
}

// Text reads what Row.Text wrote.
func (f *Fields) Text() string { return string(f.Bytes()) }

// Order reads what Row.Order wrote.
func (f *Fields) Order() model.Order { return model.Order(f.Take(len(model.Order{}))) }

// Flags reads what Row.Flags wrote.
func (f *Fields) Flags(flags ...*bool) {
	bits := f.Take(1)[0]
	for i, flag := range flags {
		*flag = bits&(1<<i) != 0
	}
}

// NewestFirst reads what Row.NewestFirst wrote.
func (f *Fields) NewestFirst() (o model.Order) {
	Row(o[:0]).NewestFirst(f.Order())
	return o
}

// Sorted reads what Row.Sorted wrote.
func (f *Fields) Sorted() string {
	end := 0
	for (*f)[end] != 0 || (*f)[end+1] != 1 {
		end++
	}
	return strings.ReplaceAll(string(f.Take(end + 2)[:end]), "\x00\xff", "\x00")
}

func (f *Fields) id(prefix string, size int) string {
	var text [32]byte
	return string(hex.AppendEncode(append(text[:0], prefix...), f.Take(size)))
}

// Element reads what Row.Element wrote.
func (f *Fields) Element() model.ElementID {
	return model.ElementID(f.id(model.ElementPrefix, model.ElementBytes))
}

// Decision reads what Row.Decision wrote.
func (f *Fields) Decision() model.DecisionID {
	return model.DecisionID(f.id(model.DecisionPrefix, model.DecisionBytes))
}

// Decisions reads what Row.Decisions wrote.
func (f *Fields) Decisions() []model.DecisionID {
	ids := make([]model.DecisionID, f.Count())
	for i := range ids {
		ids[i] = f.Decision()
	}
	return ids
}

// ValueKey reads what Row.ValueKey wrote.
func (f *Fields) ValueKey() model.ValueKey {
	if f.Take(1)[0] == LinkValue {
		return model.ValueKey{Key: f.Sorted(), To: f.Element()}
	}
	return model.ValueKey{Key: f.Sorted()}
}
