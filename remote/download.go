package remote

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"iter"
	"sync"

	"precedent/remote/listing"
)

// For a small object most of the time goes into the round trip, so many are fetched ahead into memory.
// A large one is streamed when its turn comes.
const (
	parallelShards   = 32
	parallelRequests = 128
	smallObject      = 1 << 20
	bytesAhead       = 3 << 20 // for each shard
)

var buffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

// download is an object's content, or why there is none.
type download struct {
	listing.Entry
	content io.Reader
	err     error
	release func()
}

// downloads yields the objects in order. The content of each is valid until the next is yielded.
func (c *client) downloads(ctx context.Context, objects listing.Entries) iter.Seq[download] {
	return func(yield func(download) bool) {
		ctx, cancel := context.WithCancel(ctx)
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
				fetching.Go(func() { arrival <- c.prefetch(ctx, coming) })
			}
			var d download
			if len(queue) == 0 {
				d = c.stream(ctx, object)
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

// stream opens an object. The caller must release it.
func (c *client) stream(ctx context.Context, object listing.Entry) download {
	body, err := c.get(ctx, object.Key)
	if err != nil {
		return download{object, nil, err, func() {}}
	}
	return download{object, body, nil, func() { body.Close() }}
}

// prefetch reads a small object into memory. The caller must release it.
func (c *client) prefetch(ctx context.Context, object listing.Entry) download {
	c.prefetching <- struct{}{}
	defer func() { <-c.prefetching }()
	buffer := buffers.Get().(*bytes.Buffer)
	buffer.Reset()
	buffer.Grow(int(object.Size) + bytes.MinRead)
	body, err := c.get(ctx, object.Key)
	if err == nil {
		_, err = buffer.ReadFrom(io.LimitReader(body, smallObject+1))
		body.Close()
	}
	if err == nil && buffer.Len() > smallObject {
		err = fmt.Errorf("%s changed while it was being read", object.Key)
	}
	return download{object, buffer, err, func() { buffers.Put(buffer) }}
}
