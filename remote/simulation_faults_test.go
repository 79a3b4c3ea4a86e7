package remote_test

import (
	"context"
	"errors"
	"io"
	"iter"
	"os"
	"sync"
	"testing/iotest"

	"precedent/log"
	"precedent/remote"
)

var errFault = errors.New("planted fault")

// process is one command on a simulated machine. It is the disk and the bucket that the command
// sees: it fails at a chosen step, and waits for the scheduler before each change to the bucket.
type process struct {
	log.OSDisk
	machine *machine
	bucket  remote.Bucket

	mutex sync.Mutex
	// stepsLeft counts down to the fault, and is negative if there is to be none.
	stepsLeft int
	// fatal makes the fault a crash, after which no step succeeds. Otherwise only that one fails.
	fatal, dead bool
	// late makes a faulty change to the bucket take effect, so that only its reply is lost.
	late bool

	waiting sync.Mutex
	parked  chan bool // false once the command has ended
	resume  chan struct{}
}

// step says whether the next step succeeds, and whether it is the very one that fails.
func (p *process) step() (ok, failsNow bool) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.dead {
		return false, false
	}
	if p.stepsLeft--; p.stepsLeft == -1 {
		p.dead = p.fatal
		return false, true
	}
	return true, false
}

func (p *process) try(change func() error) error {
	if ok, _ := p.step(); !ok {
		return errFault
	}
	return change()
}

func (p *process) Write(file *os.File, content []byte) (int, error) {
	ok, failsNow := p.step()
	if !ok && !failsNow {
		return 0, errFault
	}
	if size, err := file.Seek(0, io.SeekCurrent); err == nil {
		p.machine.unsynced.LoadOrStore(file.Name(), size)
	}
	if ok {
		return file.Write(content)
	}
	cut := len(content) * 2 / 3
	if p.late {
		cut = max(0, len(content)-1)
	}
	n, _ := file.Write(content[:cut])
	return n, errFault
}

func (p *process) Truncate(file *os.File, size int64) error {
	return p.try(func() error {
		if durable, ok := p.machine.unsynced.Load(file.Name()); ok {
			p.machine.unsynced.Store(file.Name(), min(size, durable.(int64)))
		}
		return file.Truncate(size)
	})
}

func (p *process) Sync(file *os.File) error {
	return p.try(func() error { p.machine.unsynced.Delete(file.Name()); return nil })
}

func (p *process) Rename(from, to string) error {
	return p.try(func() error {
		p.machine.unsynced.Delete(to)
		if size, ok := p.machine.unsynced.LoadAndDelete(from); ok {
			p.machine.unsynced.Store(to, size)
		}
		return os.Rename(from, to)
	})
}

func (p *process) Remove(path string) error { return p.try(func() error { return os.Remove(path) }) }
func (p *process) SyncDir(string) error     { return p.try(func() error { return nil }) }

func (p *process) List(ctx context.Context, dir, after string) iter.Seq2[remote.Object, error] {
	if ok, _ := p.step(); !ok {
		return func(yield func(remote.Object, error) bool) { yield(remote.Object{}, errFault) }
	}
	return p.bucket.List(ctx, dir, after)
}

func (p *process) Folders(ctx context.Context, dir string) ([]string, error) {
	if ok, _ := p.step(); !ok {
		return nil, errFault
	}
	return p.bucket.Folders(ctx, dir)
}

func (p *process) Get(ctx context.Context, key string) (io.ReadCloser, error) {
	body, err := p.bucket.Get(ctx, key)
	if ok, _ := p.step(); !ok && err == nil {
		return io.NopCloser(io.MultiReader(io.LimitReader(body, 300), iotest.ErrReader(errFault))), nil
	}
	return body, err
}

func (p *process) change(do func() error) error {
	p.waiting.Lock()
	defer p.waiting.Unlock()
	p.parked <- true
	<-p.resume
	ok, failsNow := p.step()
	if ok {
		return do()
	} else if failsNow && p.late {
		_ = do()
	}
	return errFault
}

func (p *process) Create(ctx context.Context, key string, content *io.SectionReader) (tag string, err error) {
	err = p.change(func() (err error) { tag, err = p.bucket.Create(ctx, key, content); return err })
	return tag, err
}

func (p *process) Replace(ctx context.Context, key string, content *io.SectionReader) error {
	return p.change(func() error { return p.bucket.Replace(ctx, key, content) })
}

func (p *process) Delete(ctx context.Context, key string) error {
	return p.change(func() error { return p.bucket.Delete(ctx, key) })
}
