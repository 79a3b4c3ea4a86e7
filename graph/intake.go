package graph

import (
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"runtime"

	"golang.org/x/sync/errgroup"

	"precedent/graph/search"
	"precedent/graph/storage"
	"precedent/log"
	"precedent/model"
)

// eventBlock is some whole lines of one shard, and what was found by reading them.
type eventBlock struct {
	log.Block
	shard int
	first model.Serial
	// serials replaces the numbers from first on, in a replay.
	serials []model.Serial
	parent  model.Hash

	places, sizes, dateKeys storage.Row
	ids                     []model.DecisionID
	applied                 int
	words, clock            int64
}

// readEvents reads, verifies and writes the new events of every shard, on all cores at once.
func (u *update) readEvents() error {
	writers := u.sink.Writers()
	writers = writers[:min(len(writers), runtime.GOMAXPROCS(0))] // this work never waits, and each writer takes memory
	if u.replay != nil {
		writers = u.replay.summing(writers)
	}
	u.listIDs = u.meta.unread(u.shards) < int64(u.meta.Events)*64
	todo, spare := make(chan *eventBlock, len(writers)), make(chan []byte, 2*len(writers)+2)
	group, ctx := errgroup.WithContext(u.ctx)
	facts := make([]*factWriter, len(writers))
	for i, out := range writers {
		facts[i] = u.newFactWriter(out)
		group.Go(func() error {
			for b := range todo {
				if err := b.read(facts[i], u.shards[u.meta.cursors[b.shard].Install], u.listIDs); err != nil {
					return err
				}
				spare <- b.Lines
				b.Lines = nil
			}
			facts[i].flush()
			return nil
		})
	}
	blocks, err := u.cutIntoBlocks(ctx, todo, func() []byte {
		select {
		case buffer := <-spare:
			return buffer
		default:
			return nil
		}
	})
	close(todo)
	if workErr := group.Wait(); workErr != nil || err != nil {
		return cmp.Or(workErr, err)
	}
	if u.replay != nil && !u.replay.factsAgree(blocks) {
		return errIndexDiffers
	}
	u.changes = facts[0].changes
	for _, w := range facts[1:] {
		u.changes.include(w.changes)
	}
	r := u.reader()
	for s := range setCount {
		u.stored[s] = r.loadSet(s)
		u.sets[s] = u.stored[s].Clone()
		for _, w := range facts {
			u.sets[s].AddMany(w.marked[s])
		}
	}
	for _, w := range facts {
		u.subjects = append(u.subjects, w.subjects...)
	}
	if err := r.close(); err != nil {
		return err
	}
	return u.writeColumns(blocks, writers[0])
}

// cutIntoBlocks sends the unread lines of the shards to todo in blocks, and moves the cursors past them.
// Blocks are verified in parallel: each starts from the hash that the line before it claims to have, and the
// block that holds that line checks the claim.
func (u *update) cutIntoBlocks(ctx context.Context, todo chan<- *eventBlock, take func() []byte) (blocks []*eventBlock, err error) {
	done, total := int64(0), u.meta.unread(u.shards)
	for i := range u.meta.cursors {
		c := &u.meta.cursors[i]
		shard := u.shards[c.Install]
		c.modified = shard.ModTime.UnixNano()
		if shard.Size == c.size {
			continue
		}
		for block, err := range shard.Blocks(c.size, take) {
			if err != nil {
				return nil, err
			}
			b := &eventBlock{Block: block, shard: i, first: model.Serial(u.meta.Events), parent: c.Last}
			lines := bytes.Count(block.Lines, []byte("\n"))
			if u.replay != nil {
				if b.serials, err = u.replay.serialsOf(i, c.Events, lines); err != nil {
					return nil, err
				}
			}
			u.meta.Events += lines
			c.Events += lines
			c.size += int64(len(block.Lines))
			last := block.Lines[bytes.LastIndexByte(block.Lines[:len(block.Lines)-1], '\n')+1:]
			c.Last = model.ClaimedHash(last)
			c.Newest = model.Serial(u.meta.Events - 1)
			done += int64(len(block.Lines))
			select {
			case todo <- b:
				blocks = append(blocks, b)
			case <-ctx.Done():
				return nil, ctx.Err()
			}
			u.progress(done, total)
		}
	}
	return blocks, nil
}

func (b *eventBlock) read(facts *factWriter, shard log.Shard, listIDs bool) error {
	chain := model.Chain{Install: shard.Install, Last: b.parent}
	number, offset := 0, b.Offset
	var event model.Event
	for line := range bytes.Lines(b.Lines) {
		line = line[:len(line)-1]
		err := event.Decode(line)
		if err == nil {
			err = chain.Extend(&event.Header)
		}
		if err != nil {
			return shard.Damage(offset, err)
		}
		at, serial := place{b.shard, offset, len(line)}, b.serial(number)
		var size search.Size
		var date dateKey
		if event.Applies() {
			size, date = facts.write(&event, serial, at)
			b.applied++
			b.words += int64(size.Words())
			if listIDs {
				b.ids = append(b.ids, model.DecisionID([]byte(event.Decision.ID)))
			}
		}
		b.places = at.appendTo(b.places)
		b.sizes = binary.BigEndian.AppendUint16(b.sizes, uint16(size))
		b.dateKeys = append(b.dateKeys, date[:]...)
		b.clock = max(b.clock, event.Lamport)
		number++
		offset += int64(len(line)) + 1
	}
	return nil
}

// records returns the block's part of a column.
func (b *eventBlock) records(c column) []byte {
	switch c {
	case places:
		return b.places
	case sizes:
		return b.sizes
	}
	return b.dateKeys
}

// serial is that of the block's event with this number.
func (b *eventBlock) serial(number int) model.Serial {
	if b.serials != nil {
		return b.serials[number]
	}
	return b.first + model.Serial(number)
}

// writeColumns adds the blocks to the totals, and appends their records to the columns.
func (u *update) writeColumns(blocks []*eventBlock, out storage.Writer) error {
	records := map[column][][]byte{}
	for _, b := range blocks {
		u.meta.applied += b.applied
		u.meta.words += b.words
		u.meta.clock = max(u.meta.clock, b.clock)
		u.ids = append(u.ids, b.ids...)
		for _, c := range []column{places, sizes, dateKeyColumn} {
			records[c] = append(records[c], b.records(c))
		}
	}
	reader := u.reader()
	for c, pieces := range records {
		reader.extendColumn(out, c, int(u.firstNew), pieces)
	}
	reader.extendSpans(out, int(u.firstNew), records[dateKeyColumn])
	return reader.close()
}
