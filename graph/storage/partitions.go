package storage

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/cockroachdb/pebble/v2"
)

// partitioner is the Writer of a tableSink. It splits rows into partitions by the start of their keys.
type partitioner struct {
	// prefix starts the path of each partition's file.
	prefix     string
	textTable  byte
	partitions []*partition
	// waiting has the rows that are in no partition yet.
	waiting Row
	// err is the first failure to spill, after which some rows are missing.
	err error
}

// partitionCount allows for every start of a key: an ASCII byte and any byte. No key is shorter than that.
const partitionCount = 1 << 15

// partition holds rows in no order, each as a key, an operation and a value. The first are in the file at path,
// and the rest in buffer.
type partition struct {
	path    string
	spilled int // the size of the file, which does not exist while this is 0
	buffer  Row
}

func (w *partitioner) Set(key, value []byte)   { w.add(pebble.InternalKeyKindSet, key, value) }
func (w *partitioner) Merge(key, value []byte) { w.add(pebble.InternalKeyKindMerge, key, value) }
func (w *partitioner) Delete(key []byte)       { w.add(pebble.InternalKeyKindDelete, key, nil) }

func (w *partitioner) add(op pebble.InternalKeyKind, key, value []byte) {
	w.waiting = append(w.waiting.Uint(uint64(len(key))), key...)
	w.waiting = append(w.waiting.Byte(byte(op)).Uint(uint64(len(value))), value...)
	if len(w.waiting) >= 32<<10 {
		w.distribute()
	}
}

// distribute moves the waiting rows to their partitions. The ends of those are seldom in the processor's cache.
// In a loop of its own, it waits for several at once.
func (w *partitioner) distribute() {
	for rest := Fields(w.waiting); len(rest) > 0; {
		start := rest
		key, _, _ := rest.operation()
		p := w.partitionOf(key)
		p.buffer = append(p.buffer, start[:len(start)-len(rest)]...)
		if len(p.buffer) >= spillSize {
			w.err = cmp.Or(w.err, p.spill())
		}
	}
	w.waiting = w.waiting[:0]
}

// operation reads what partitioner.add wrote.
func (f *Fields) operation() (key []byte, op pebble.InternalKeyKind, value []byte) {
	return f.Bytes(), pebble.InternalKeyKind(f.Take(1)[0]), f.Bytes()
}

func (w *partitioner) partitionOf(key []byte) *partition {
	index := int(key[0])<<8 | int(key[1])
	if key[0] != w.textTable { // hashes are spread evenly, so five bits of the second byte are enough
		index &^= 0x07
	}
	if w.partitions[index] == nil {
		w.partitions[index] = &partition{path: fmt.Sprint(w.prefix, index)}
	}
	return w.partitions[index]
}

func (p *partition) size() int { return p.spilled + len(p.buffer) }

// spill moves the buffer's rows to the file. The file is not kept open, since there may be hundreds.
func (p *partition) spill() error {
	rows, offset := p.buffer, int64(p.spilled)
	p.buffer, p.spilled = p.buffer[:0], p.size()
	file, err := os.OpenFile(p.path, os.O_WRONLY|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	_, err = file.WriteAt(rows, offset)
	return cmp.Or(err, file.Close())
}

// takeRows appends all the partition's rows to rows, and removes its file. The tables can then use the file's
// room, on disk and in the system's cache.
func (p *partition) takeRows(rows []byte) ([]byte, error) {
	if p.spilled == 0 {
		return append(rows, p.buffer...), nil
	}
	file, err := os.Open(p.path)
	if err != nil {
		return nil, err
	}
	rows = slices.Grow(rows, p.size())[:len(rows)+p.spilled]
	_, err = io.ReadFull(file, rows[len(rows)-p.spilled:])
	return append(rows, p.buffer...), cmp.Or(err, file.Close(), os.Remove(p.path))
}
