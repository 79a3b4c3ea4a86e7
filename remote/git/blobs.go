package git

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
)

// largestInMemory is the size above which a blob passes through a temporary file.
const largestInMemory = 8 << 20

// blobReader is one `git cat-file --batch` process, which reads all the blobs of a sync.
type blobReader struct {
	requests, answers *os.File
	buffered          *bufio.Reader
	ended             chan struct{}
}

func (c *cache) startReading() error {
	stdin, requests, err := os.Pipe()
	if err != nil {
		return err
	}
	answers, stdout, err := os.Pipe()
	if err != nil {
		return errors.Join(err, stdin.Close(), requests.Close())
	}
	client, ended := c.client(), make(chan struct{})
	c.blobs = &blobReader{requests, answers, bufio.NewReaderSize(answers, 64<<10), ended}
	go func() {
		defer close(ended)
		defer stdin.Close()
		defer stdout.Close()
		_ = client.Pipe(context.Background(), stdin, stdout, "cat-file", "--batch") // readBlob sees a failure as the end of the answers
	}()
	return nil
}

// stopReading closes the pipes, which ends the process.
func (c *cache) stopReading() {
	if c.blobs != nil {
		c.blobs.requests.Close()
		c.blobs.answers.Close()
		<-c.blobs.ended
		c.blobs = nil
	}
}

// readBlob reads the whole blob before it returns, so the process is free for the next one at once.
func (c *cache) readBlob(id string) (io.ReadCloser, error) {
	if c.blobs == nil {
		if err := c.startReading(); err != nil {
			return nil, err
		}
	}
	content, err := c.blobs.read(id, c.dir())
	if err != nil {
		c.stopReading() // part of an answer may be left in the pipe
		return nil, cacheError{fmt.Errorf("cannot read object %s in %s: %w", id, c.dir(), err)}
	}
	return content, nil
}

// read asks for a blob. Git answers with a line "ID blob SIZE", then the content, then a newline.
func (r *blobReader) read(id, tempDir string) (io.ReadCloser, error) {
	if _, err := fmt.Fprintln(r.requests, id); err != nil {
		return nil, err
	}
	header, err := r.buffered.ReadString('\n')
	if err != nil {
		return nil, err
	}
	var size int64
	if _, err := fmt.Sscanf(header, id+" blob %d\n", &size); err != nil {
		return nil, errors.New("it is missing")
	}
	if size <= largestInMemory {
		content := make([]byte, size+1)
		_, err := io.ReadFull(r.buffered, content)
		return io.NopCloser(bytes.NewReader(content[:size])), err
	}
	file, err := os.CreateTemp(tempDir, "blob-")
	if err != nil {
		return nil, err
	}
	content := tempFile{io.NewSectionReader(file, 0, size), file}
	if _, err := io.CopyN(file, r.buffered, size+1); err != nil {
		return nil, errors.Join(err, content.Close())
	}
	return content, nil
}

// tempFile is removed when it is closed.
type tempFile struct {
	io.Reader
	file *os.File
}

func (t tempFile) Close() error { return cmp.Or(t.file.Close(), os.Remove(t.file.Name())) }
