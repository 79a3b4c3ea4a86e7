package storage

import (
	"os"

	"github.com/cockroachdb/pebble/v2"
)

// partitioner is the Writer of a tableSink. It splits rows into partitions by the start of their keys, and
// appends each full buffer to its file.
type partitioner struct {
	file       *os.File
	textTable  byte
	spilled    int64 // the size of file
	partitions []*partition
	err        error
}

// partitionCount allows for every start of a key: an ASCII byte and any byte. No key is shorter than that.
const partitionCount = 1 << 15

// partition holds rows in no order, each as a key, an operation and a value. Some are in the file and the rest
// in buffer.
type partition struct {
	file    *os.File
	extents []extent
	buffer  Row
	size    int
}

// extent is a range of bytes in a file.
type extent struct {
	offset int64
	size   int
}

func (w *partitioner) Set(key, value []byte)   { w.add(pebble.InternalKeyKindSet, key, value) }
func (w *partitioner) Merge(key, value []byte) { w.add(pebble.InternalKeyKindMerge, key, value) }
func (w *partitioner) Delete(key []byte)       { w.add(pebble.InternalKeyKindDelete, key, nil) }

func (w *partitioner) add(op pebble.InternalKeyKind, key, value []byte) {
	index := int(key[0])<<8 | int(key[1])
	if key[0] != w.textTable { // hashes are spread evenly, so five bits of the second byte are enough
		index &^= 0x07
	}
	p := w.partitions[index]
	if p == nil {
		p = &partition{file: w.file}
		w.partitions[index] = p
	}
	before := len(p.buffer)
	p.buffer = append(p.buffer.Uint(uint64(len(key))), key...)
	p.buffer = append(p.buffer.Byte(byte(op)).Uint(uint64(len(value))), value...)
	p.size += len(p.buffer) - before
	if len(p.buffer) >= spillSize {
		if _, err := w.file.WriteAt(p.buffer, w.spilled); err != nil {
			w.err = err
		}
		p.extents = append(p.extents, extent{w.spilled, len(p.buffer)})
		w.spilled += int64(len(p.buffer))
		p.buffer = p.buffer[:0]
	}
}
