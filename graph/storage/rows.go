package storage

import (
	"encoding/binary"
	"encoding/hex"
	"strings"

	"precedent/model"
)

// Row builds a key or a value. Each method appends one field and returns the longer row, as append does.
type Row []byte

// Key starts a key in a table.
func Key(table byte) Row { return append(make(Row, 0, 64), table) }

// Byte appends one byte.
func (r Row) Byte(b byte) Row { return append(r, b) }

// Uint appends a number in as few bytes as it needs.
func (r Row) Uint(n uint64) Row { return binary.AppendUvarint(r, n) }

// Count is Uint for an int.
func (r Row) Count(n int) Row { return r.Uint(uint64(n)) }

// Int is Uint for a number that may be negative.
func (r Row) Int(n int64) Row { return binary.AppendVarint(r, n) }

// Fixed appends a number in four bytes, so that keys sort as the numbers do.
func (r Row) Fixed(n uint32) Row { return binary.BigEndian.AppendUint32(r, n) }

// Text appends a string after its length.
func (r Row) Text(s string) Row { return append(r.Count(len(s)), s...) }

// Raw appends a string with nothing to mark its end.
func (r Row) Raw(s string) Row { return append(r, s...) }

// Order appends an event's order, so that the oldest event sorts first.
func (r Row) Order(o model.Order) Row { return append(r, o[:]...) }

// Serial appends an event's serial.
func (r Row) Serial(s model.Serial) Row { return r.Uint(uint64(s)) }

// Flags appends up to eight booleans as one byte.
func (r Row) Flags(flags ...bool) Row {
	var bits byte
	for i, set := range flags {
		if set {
			bits |= 1 << i
		}
	}
	return append(r, bits)
}

// NewestFirst appends an event's order with every bit inverted, so that the newest event sorts first.
func (r Row) NewestFirst(o model.Order) Row {
	be := binary.BigEndian
	return be.AppendUint32(be.AppendUint64(be.AppendUint64(r, ^be.Uint64(o[:])), ^be.Uint64(o[8:])), ^be.Uint32(o[16:]))
}

// Sorted appends a string so that keys sort as the strings do, and no encoded string is a prefix of another.
// It ends with the bytes 00 01, and a zero byte inside becomes 00 ff. So a scan for "cart" does not find
// "carts".
func (r Row) Sorted(s string) Row {
	return append(append(r, strings.ReplaceAll(s, "\x00", "\x00\xff")...), 0, 1)
}

// SortedEndBytes is the size of the mark that Sorted puts after a string. Without the mark, a key is the prefix of those for longer strings.
const SortedEndBytes = 2

// Hex appends the bytes that some hexadecimal digits stand for.
func (r Row) Hex(digits string) Row {
	r, _ = hex.AppendDecode(r, []byte(digits)) // ids are checked before they get here
	return r
}

// Element appends an element's id in binary.
func (r Row) Element(id model.ElementID) Row {
	return r.Hex(strings.TrimPrefix(string(id), model.ElementPrefix))
}

// Decision appends a decision's id in binary.
func (r Row) Decision(id model.DecisionID) Row {
	return r.Hex(strings.TrimPrefix(string(id), model.DecisionPrefix))
}

// Decisions appends a list of ids after its length.
func (r Row) Decisions(ids []model.DecisionID) Row {
	r = r.Count(len(ids))
	for _, id := range ids {
		r = r.Decision(id)
	}
	return r
}

// ValueKey appends the key of a property or a link. Properties sort before links.
func (r Row) ValueKey(k model.ValueKey) Row {
	if k.IsLink() {
		return r.Byte(LinkValue).Sorted(k.Key).Element(k.To)
	}
	return r.Byte(PropValue).Sorted(k.Key)
}

// After returns the least key that is greater than every key which starts with prefix.
func After(prefix []byte) []byte {
	end := len(prefix)
	for prefix[end-1] == 0xff { // the first byte, which names the table, is never 0xff
		end--
	}
	return append(append(make([]byte, 0, end), prefix[:end-1]...), prefix[end-1]+1)
}

// The byte that starts an encoded model.ValueKey, and says which type of value it is.
const (
	PropValue = 1
	LinkValue = 2
)
