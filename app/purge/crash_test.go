package purge_test

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"precedent/app"
	"precedent/app/purge"
	"precedent/internal/slowtest"
	"precedent/log"
	"precedent/model/codes"
	"precedent/remote"
	"precedent/remote/notice"
	"precedent/remote/remotetest"
)

var crashStride = flag.Int64("purge.stride", 7, "crash at every n-th step")

var errCrash = errors.New("crashed")

// crash lets so many changes to the disk or a bucket happen, and no later one.
type crash struct {
	remotetest.HastyDisk
	stepsLeft atomic.Int64
}

func (c *crash) step(change func() error) error {
	if c.stepsLeft.Add(-1) < 0 {
		return errCrash
	}
	return change()
}

func (c *crash) Rename(from, to string) error {
	return c.step(func() error { return log.OSDisk{}.Rename(from, to) })
}

func (c *crash) Remove(path string) error {
	if _, err := os.Lstat(path); err != nil { // this changes nothing
		return err
	}
	return c.step(func() error { return os.Remove(path) })
}

type crashingBucket struct {
	remote.Bucket
	*crash
}

// Create is two steps, since the crash may also come between the write and its reply.
func (b crashingBucket) Create(ctx context.Context, key string, content *io.SectionReader) (tag string, err error) {
	err = b.step(func() error { tag, err = b.Bucket.Create(ctx, key, content); return err })
	return tag, cmp.Or(err, b.step(func() error { return nil }))
}

// crashAfter runs work with a crash after so many steps. It reports false if the work was done by then.
func crashAfter(t *testing.T, steps int64, work func() error) bool {
	c := new(crash)
	c.stepsLeft.Store(steps)
	defer purge.InjectFaults(c, func(b remote.Bucket) remote.Bucket { return crashingBucket{b, c} })()
	err := work()
	if err != nil && !errors.Is(err, errCrash) {
		t.Fatalf("after %d steps: %v", steps, err)
	}
	return err != nil
}

func TestACrashAtAnyStepLosesNothingAndRunningAgainFinishes(t *testing.T) {
	slowtest.Mark(t)
	for steps, crashed := int64(0), true; crashed && !t.Failed(); steps += *crashStride {
		ctx, l := t.Context(), newLeak(t, folder(t), folder(t))
		var acknowledged []string
		// The program that had the store open during the crash writes first, and then a new one.
		writeAndRestart := func(m *member) {
			for _, title := range []string{"Still open, " + m.options.Actor, "Restarted, " + m.options.Actor} {
				if _, err := m.Record(ctx, app.Entry{Title: title, On: title, Why: "So."}, plainly); err == nil {
					acknowledged = append(acknowledged, title)
				} else if strings.HasPrefix(title, "Restarted") {
					t.Fatalf("after %d steps: %v", steps, err)
				}
				m.App = sure(app.Open(m.Dir(), m.options))
			}
		}
		crashed = crashAfter(t, steps, func() error {
			_, err := l.ann.tryPurge(l.fresh, purge.Request{Decisions: []string{l.id}}, yes)
			return err
		})
		writeAndRestart(l.ann)
		l.ann.purge(l.fresh, l.id)

		crashed = crashAfter(t, steps, func() error {
			_, err := purge.Move(ctx, l.bob.App, l.bob.options, l.fresh, yes)
			return err
		}) || crashed
		if writeAndRestart(l.bob); sure(purge.IsNeeded(ctx, l.bob.App, l.fresh)) {
			l.bob.move(l.fresh)
		}
		l.check(t)
		for _, title := range acknowledged {
			l.ann.page(title)
		}
		if events := sure(l.ann.Status(ctx)).Events; events != 4+len(acknowledged) {
			t.Errorf("after %d steps the log has %d events, with %v", steps, events, acknowledged)
		}
	}
}

func TestNobodyJoinsAHalfWrittenLog(t *testing.T) {
	l := newLeak(t, folder(t), folder(t))
	l.ann.purge(l.fresh, l.id)
	must(t, os.Remove(filepath.Join(l.fresh, notice.FinishedKey)))
	_, _, err := app.Join(t.Context(), t.TempDir(), l.fresh, false, app.Options{Actor: "Cat"})
	wantCode(t, err, codes.PurgeUnfinished)
	_, err = purge.Move(t.Context(), l.bob.App, l.bob.options, l.fresh, yes)
	wantCode(t, err, codes.PurgeUnfinished)
}
