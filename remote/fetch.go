package remote

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"sync"

	"precedent/log"
	"precedent/model"
)

// Small objects cost time in round trips, so many are fetched ahead, into memory. Large ones cost
// time in bytes, so they are streamed, with the shards side by side.
const (
	parallelShards   = 32
	parallelRequests = 128
	smallObject      = 1 << 20
	bytesAhead       = 3 << 20 // for each shard
)

var buffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

// download is an object's content, or why there is none.
type download struct {
	entry
	content io.Reader
	err     error
	release func()
}

// downloads yields the objects in order. Each is good until the next is yielded.
func (p *pass) downloads(objects entries) iter.Seq[download] {
	return func(yield func(download) bool) {
		ctx, cancel := context.WithCancel(p.ctx)
		var fetching sync.WaitGroup
		defer fetching.Wait()
		defer cancel()
		var queue []chan download
		var ahead int64
		for i, object := range objects {
			for next := i + len(queue); next < len(objects) && len(queue) < parallelRequests; next++ {
				coming := objects[next]
				if coming.Size > smallObject || ahead+coming.Size > bytesAhead {
					break
				}
				arrival := make(chan download, 1)
				queue, ahead = append(queue, arrival), ahead+coming.Size
				fetching.Go(func() { arrival <- p.fetch(ctx, coming) })
			}
			var d download
			if len(queue) == 0 {
				d = p.stream(object)
			} else {
				d = <-queue[0]
				queue, ahead = queue[1:], ahead-object.Size
			}
			more := yield(d)
			d.release()
			if !more {
				return
			}
		}
	}
}

func (p *pass) stream(object entry) download {
	body, err := p.Bucket.Get(p.ctx, object.Key)
	if err != nil {
		return download{object, nil, err, func() {}}
	}
	return download{object, body, nil, func() { body.Close() }}
}

func (p *pass) fetch(ctx context.Context, object entry) download {
	p.requests <- struct{}{}
	defer func() { <-p.requests }()
	buffer := buffers.Get().(*bytes.Buffer)
	buffer.Reset()
	buffer.Grow(int(object.Size) + bytes.MinRead)
	body, err := p.Bucket.Get(ctx, object.Key)
	if err == nil {
		_, err = buffer.ReadFrom(io.LimitReader(body, smallObject+1))
		body.Close()
	}
	if err == nil && buffer.Len() > smallObject {
		err = fmt.Errorf("%s changed while it was being read", object.Key)
	}
	return download{object, buffer, err, func() { buffers.Put(buffer) }}
}

// rejection returns what is wrong with an object, or nil if err is no fault of the object's.
func rejection(err error) error {
	var rejected *log.RejectedError
	if errors.As(err, &rejected) {
		return err
	} else if errors.Is(err, ErrNotFound) {
		return errMissing
	}
	return nil
}

func reject(format string, args ...any) error {
	return &log.RejectedError{Err: fmt.Errorf(format, args...)}
}

// eachEvent hands over a segment's lines, and checks that they are as many as its key says.
func (d download) eachEvent(accept func(line []byte) error) error {
	if d.err != nil {
		return d.err
	}
	n := 0
	for line, err := range log.Scan(d.content) {
		if n++; errors.Is(err, log.ErrLongLine) {
			return reject("line %d: %w", n, err)
		} else if err != nil {
			return err
		} else if n > d.count {
			return reject("the segment holds more than the %d events that its key counts", d.count)
		}
		if err := accept(line); rejection(err) != nil {
			return fmt.Errorf("line %d: %w", n, err)
		} else if err != nil {
			return err
		}
	}
	if n < d.count {
		return reject("the segment is cut short: it holds %d of %d events", n, d.count)
	}
	return nil
}

// run is a segment as it is on its own: a chain from after one hash to another, unless it has a fault.
type run struct {
	entry
	parent, last model.Hash
	fault        error
}

// examine fails only if it could not look.
func (d download) examine(install model.InstallID) (run, error) {
	r := run{entry: d.entry}
	follower := log.Follower{Install: install}
	err := d.eachEvent(func(line []byte) error {
		err := follower.Accept(line)
		if start := new(model.ChainError); follower.At.Events == 0 && errors.As(err, &start) {
			r.parent, follower.At.Hash = start.Parent, start.Parent
			err = follower.Accept(line)
		}
		if err != nil {
			return &log.RejectedError{Err: err}
		}
		return nil
	})
	if r.last, r.fault = follower.At.Hash, rejection(err); r.fault != nil {
		err = nil
	}
	return r, err
}

func (j *job) examine(segments entries) ([]run, error) {
	runs := make([]run, 0, len(segments))
	for d := range j.downloads(segments) {
		r, err := d.examine(j.install)
		if err != nil {
			return nil, err
		}
		runs = append(runs, r)
	}
	return runs, nil
}

// verdict is a seal that was read: a true one, or its fault.
type verdict struct {
	seal
	fault error
}

// readSeals adds to j.seals those that it lacks.
func (j *job) readSeals(listed entries) error {
	var wanted entries
	for _, e := range listed {
		if _, ok := j.seals[e.seq]; !ok {
			wanted = append(wanted, e)
		}
	}
	for d := range j.downloads(wanted) {
		if errors.Is(d.err, ErrNotFound) {
			j.seals[d.seq] = verdict{fault: errors.New("the seal is missing")}
			continue
		} else if d.err != nil {
			return d.err
		}
		content, err := io.ReadAll(io.LimitReader(d.content, maxSealSize))
		if err != nil {
			return err
		}
		s, fault := parseSeal(content, j.install, d.seq)
		j.seals[d.seq] = verdict{s, fault}
	}
	return nil
}

// sealAt returns the true seal of a position, or one whose Seq is 0 if there is none.
func (j *job) sealAt(seq int) (seal, error) {
	err := j.readSeals(j.list.seals.at(seq))
	return j.seals[seq].seal, err
}

// newestSeal returns the last true seal among those listed, or one whose Seq is 0. It reads a few
// more than it needs, to keep them for repair.
func (j *job) newestSeal(listed entries) (seal, error) {
	const kept = 16
	for len(listed) > 0 {
		batch := listed[max(0, len(listed)-kept):]
		if err := j.readSeals(batch); err != nil {
			return seal{}, err
		}
		for i := len(batch) - 1; i >= 0; i-- {
			if v := j.seals[batch[i].seq]; v.fault == nil {
				return v.seal, nil
			}
		}
		listed = listed[:len(listed)-len(batch)]
	}
	return seal{}, nil
}
