package vectors

import (
	"bytes"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"math"
	"os"
	"unsafe"

	"github.com/natefinch/atomic"
	"github.com/rogpeppe/go-internal/robustio"
)

// A file is a run of records, one for each Entry. Numbers are little-endian.
//
//	record  = checksum of the rest (4 bytes), event (16), text (8), passages (2), width (2), vector...
//	vector  = scale (4), one byte for each of its width values
//
// Records are appended without a flush, so a crash can leave a broken one. Reading stops there, and the
// vectors after it are made again.
const (
	eventAt    = 4
	textAt     = eventAt + len(EventKey{})
	passagesAt = textAt + 8
	widthAt    = passagesAt + 2
	headerSize = widthAt + 2
	scaleSize  = 4
)

// Set is the vectors that are in one file. Any number of processes may read it while one changes it.
type Set struct {
	path    string
	entries []Entry
	places  map[EventKey]int // in entries
	damaged bool
}

// Load reads a file of vectors. One that is missing is empty.
func Load(path string) (*Set, error) {
	data, err := robustio.ReadFile(path)
	if err != nil && !errors.Is(err, os.ErrNotExist) {
		return nil, err
	}
	s := &Set{path: path}
	for len(data) > 0 && !s.damaged {
		if entry, size := decode(data); size > 0 {
			s.entries, data = append(s.entries, entry), data[size:]
		} else {
			s.damaged = true
		}
	}
	s.index()
	return s, nil
}

func (s *Set) index() {
	s.places = make(map[EventKey]int, len(s.entries))
	for i := range s.entries {
		s.places[s.entries[i].Event] = i
	}
}

// decode reads the record that data starts with. The entry points into data. size is 0 if the record is broken.
func decode(data []byte) (entry Entry, size int) {
	if len(data) < headerSize {
		return entry, 0
	}
	passages, width := int(binary.LittleEndian.Uint16(data[passagesAt:])), int(binary.LittleEndian.Uint16(data[widthAt:]))
	size = headerSize + passages*(scaleSize+width)
	if size > len(data) || crc32.ChecksumIEEE(data[eventAt:size]) != binary.LittleEndian.Uint32(data) {
		return entry, 0
	}
	entry = Entry{EventKey(data[eventAt:]), TextHash(binary.LittleEndian.Uint64(data[textAt:])), make([]Vector, passages)}
	for i := range entry.Passages {
		stored := data[headerSize+i*(scaleSize+width):]
		values := unsafe.Slice((*int8)(unsafe.Pointer(unsafe.SliceData(stored[scaleSize:]))), width)
		entry.Passages[i] = Vector{math.Float32frombits(binary.LittleEndian.Uint32(stored)), values}
	}
	return entry, size
}

func encode(entries []Entry) (data []byte) {
	for _, entry := range entries {
		start := len(data)
		data = append(append(data, make([]byte, eventAt)...), entry.Event[:]...)
		data = binary.LittleEndian.AppendUint64(data, uint64(entry.Text))
		data = binary.LittleEndian.AppendUint16(data, uint16(len(entry.Passages)))
		data = binary.LittleEndian.AppendUint16(data, uint16(len(entry.Passages[0].values)))
		for _, v := range entry.Passages {
			data = binary.LittleEndian.AppendUint32(data, math.Float32bits(v.scale))
			for _, value := range v.values {
				data = append(data, byte(value))
			}
		}
		binary.LittleEndian.PutUint32(data[start:], crc32.ChecksumIEEE(data[start+eventAt:]))
	}
	return data
}

// Len is how many decisions have vectors.
func (s *Set) Len() int { return len(s.entries) }

// IsDamaged reports whether the file has a broken record. It may also be one that is being written just now.
func (s *Set) IsDamaged() bool { return s.damaged }

// Get returns the vectors of a decision.
func (s *Set) Get(event EventKey) (entry Entry, ok bool) {
	place, ok := s.places[event]
	if ok {
		entry = s.entries[place]
	}
	return entry, ok
}

// Keep removes from the set, and from its file, the vectors of all but these events. Call it before the first
// Add, since it also removes a broken record.
func (s *Set) Keep(wanted map[EventKey]bool) error {
	var kept []Entry
	for _, entry := range s.entries {
		if wanted[entry.Event] {
			kept = append(kept, entry)
		}
	}
	if len(kept) == len(s.entries) && !s.damaged {
		return nil
	}
	s.entries, s.damaged = kept, false
	s.index()
	return atomic.WriteFile(s.path, bytes.NewReader(encode(kept)))
}

// Add appends the vectors of decisions that have none yet. Each entry must have at least one.
func (s *Set) Add(entries []Entry) error {
	file, err := os.OpenFile(s.path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o666)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		s.places[entry.Event], s.entries = len(s.entries), append(s.entries, entry)
	}
	_, err = file.Write(encode(entries))
	return errors.Join(err, file.Close())
}
