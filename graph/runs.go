package graph

import (
	"iter"
	"runtime"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"precedent/graph/storage"
)

// Effort says how costly one item of Runs is. Its value is the fewest items that are worth giving to a
// goroutine.
type Effort int

// A Light item reads about one event, and a Heavy one may read any number.
const (
	Light Effort = 16
	Heavy Effort = 1
)

const longestRun = 128

// runsAhead is how many runs may wait to be yielded. It lets the other cores go on while one works on a very large item.
const runsAhead = 32

// workers is how many goroutines one read uses. Each takes memory of its own. They often wait a moment for the lock of
// Pebble's cache, so a small machine gets two for each core.
func workers() int { return min(2*runtime.GOMAXPROCS(0), 4) }

// forGoroutine returns a reader of the same graph for another goroutine, which must close it.
func (r *Reader) forGoroutine() *Reader {
	other := newReader(r.rows.ForGoroutine(), r.meta, r.shards).reader(r.until)
	other.common, other.latestDate, other.misdated = r.common, r.latestDate, r.misdated
	return other
}

// Runs calls work on each item and yields the results in order, in slices called runs. It yields at least one
// run, unless the reader fails. With enough items, other goroutines work a few runs ahead, each with its own
// reader.
func Runs[I, O any](r *Reader, items []I, effort Effort, work func(*Reader, *I) O) iter.Seq[[]O] {
	workers := workers()
	length := min(max(len(items)/(16*workers), int(effort)), longestRun)
	do := func(r *Reader, start int) []O {
		made := make([]O, min(length, len(items)-start))
		for i := 0; i < len(made) && !r.rows.Stopped(); i++ {
			made[i] = work(r, &items[start+i])
			r.Forget()
		}
		return made
	}
	type result struct {
		made []O
		err  error
	}
	return func(yield func([]O) bool) {
		if len(items) <= length {
			if made := do(r, 0); r.Err() == nil {
				yield(made)
			}
			return
		}
		// A worker that takes a run also queues a channel for its result, so the results are read in order.
		replies, stop := make(chan chan result, runsAhead), make(chan struct{})
		var taking sync.Mutex
		next := 0
		take := func() (start int, reply chan result) {
			taking.Lock()
			defer taking.Unlock()
			if next >= len(items) {
				return 0, nil
			}
			start, reply = next, make(chan result, 1)
			next += length
			select {
			case replies <- reply:
				return start, reply
			case <-stop:
				return 0, nil
			}
		}
		var all sync.WaitGroup
		defer all.Wait()
		defer close(stop)
		for range workers {
			all.Go(func() {
				own := r.forGoroutine()
				defer own.close() //nolint:errcheck // every failure has been sent
				for start, reply := take(); reply != nil; start, reply = take() {
					made := do(own, start)
					reply <- result{made, own.Err()}
				}
			})
		}
		for start := 0; start < len(items); start += length {
			done := <-<-replies
			r.rows.Fail(done.err)
			if r.Err() != nil || !yield(done.made) {
				return
			}
		}
	}
}

// onEachWriter calls work on each item, with one goroutine for each writer of the sink. Unlike Runs it has no
// results to keep in order, so one very large element does not make the other goroutines wait.
func onEachWriter[T any](u *update, items []T, work func(*Reader, storage.Writer, T)) error {
	var workers errgroup.Group
	var next atomic.Int64
	for _, out := range u.sink.Writers() {
		workers.Go(func() error {
			r := u.reader()
			for i := next.Add(1) - 1; i < int64(len(items)) && !r.rows.Stopped(); i = next.Add(1) - 1 {
				work(r, out, items[i])
				r.Forget()
			}
			return r.close()
		})
	}
	return workers.Wait()
}

// idStarts divides all ids by their first byte, for work on several cores, unless there are too few decisions to be worth dividing.
func idStarts(decisions int) (starts [][]byte) {
	if decisions < 2000 {
		return [][]byte{nil}
	}
	for first := range 256 {
		starts = append(starts, []byte{byte(first)})
	}
	return starts
}
