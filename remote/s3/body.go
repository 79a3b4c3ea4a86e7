package s3

import (
	"errors"
	"fmt"
	"io"

	"github.com/aws/aws-sdk-go-v2/service/s3"
)

// resumingBody starts a download again where it was cut, which the SDK's retries do not cover.
type resumingBody struct {
	io.ReadCloser
	bucket *Bucket
	tag    string
	reopen func() (*s3.GetObjectOutput, error)
	read   int64
	tries  int
}

func (b *resumingBody) Read(p []byte) (int, error) {
	n, err := b.ReadCloser.Read(p)
	b.read += int64(n)
	if err == nil || errors.Is(err, io.EOF) {
		return n, err
	}
	for b.tries > 0 {
		if b.tries--; timedOut(err) {
			b.tries -= 2 // a time-out takes long, so it counts as three tries
			if b.tries < 0 {
				break
			}
		}
		object, openErr := b.reopen()
		if openErr != nil {
			return n, b.bucket.explain(openErr)
		}
		b.Close()
		if b.ReadCloser = object.Body; tag(object.ETag) != b.tag {
			break
		}
		if _, skipErr := io.CopyN(io.Discard, object.Body, b.read); skipErr == nil {
			return n, nil
		} else if timedOut(skipErr) {
			err = skipErr
		}
	}
	b.tries = 0
	return n, b.bucket.explain(fmt.Errorf("the download was cut short: %w", err))
}
