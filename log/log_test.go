package log_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"testing/iotest"
	"time"

	"precedent/log"
	"precedent/model"
	"precedent/model/codes"
	"precedent/remote/remotetest"
)

var must = remotetest.Must

// written is a store with three events, and its shard's content.
func written(t *testing.T) (remotetest.Machine, log.Shard, string) {
	m := remotetest.NewMachine(t, nil)
	m.Write("a", "b", "c")
	shard, err := m.Store.Shard(m.Install())
	must(t, err)
	return m, shard, m.Log()[m.Install()]
}

func rewrite(t *testing.T, shard log.Shard, content string) log.Shard {
	must(t, os.WriteFile(shard.Path, []byte(content), 0o666))
	shard.Size = int64(len(content))
	return shard
}

func TestRacingCreatorsMakeOneStore(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "deep", "store")
	var group sync.WaitGroup
	for i := range 24 {
		group.Go(func() {
			store, err := log.Create(dir)
			if err == nil {
				err = remotetest.Record(store, fmt.Sprint(i))
			}
			if err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
	store, err := log.Open(dir)
	must(t, err)
	shards, err := store.Shards()
	must(t, err)
	if tip, err := shards[0].End(log.Mark{}); len(shards) != 1 || err != nil || tip.Events != 24 || tip.Clock != 24 {
		t.Errorf("%d shards, the first ending at %+v: %v", len(shards), tip, err)
	}
	keys, _ := filepath.Glob(store.Path("keys/*"))
	if info, err := os.Stat(keys[0]); len(keys) != 1 || err != nil || runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("keys %v, with mode %v", keys, info.Mode())
	}
}

func TestOpenRefuses(t *testing.T) {
	m, _, _ := written(t)
	if _, err := log.Open(t.TempDir()); !errors.Is(err, log.ErrNoStore) || model.CodeOf(err) != codes.NoStore {
		t.Errorf("an empty folder: %v", err)
	}
	if _, err := log.Create(m.Store.Path("log")); err == nil || !strings.Contains(err.Error(), "holds other files") {
		t.Errorf("a folder in use: %v", err)
	}
	must(t, m.Store.WriteFile("store.json", []byte(`{"format":2}`)))
	for _, open := range []func(string) (*log.Store, error){log.Open, log.Create} {
		if _, err := open(m.Store.Dir()); err == nil || !strings.Contains(err.Error(), "format 2") || model.CodeOf(err) != codes.NewerVersion {
			t.Errorf("a newer format: %v", err)
		}
	}
}

func TestMovedStoreStillWrites(t *testing.T) {
	m, _, _ := written(t)
	moved := filepath.Join(t.TempDir(), "moved")
	must(t, os.Rename(m.Store.Dir(), moved))
	store, err := log.Open(moved)
	must(t, err)
	must(t, remotetest.Record(store, "d"))
}

func TestMendAtEveryCutOfTheLastLine(t *testing.T) {
	m, shard, whole := written(t)
	start := strings.LastIndexByte(whole[:len(whole)-1], '\n') + 1
	for end := start; end <= len(whole); end++ {
		want := whole[:start]
		if end >= len(whole)-1 {
			want = whole
		}
		mended, err := m.Store.Mend(rewrite(t, shard, whole[:end]))
		if must(t, err); m.Log()[shard.Install] != want || mended.Size != int64(len(want)) {
			t.Fatalf("cut at %d of %d, it has %d bytes", end, len(whole), mended.Size)
		}
	}
	kept, err := m.Store.Archived()
	if must(t, err); len(kept) != len(whole)-start-2 {
		t.Errorf("%d torn lines were kept", len(kept))
	}
}

// errDiskFull is ENOSPC, or ERROR_DISK_FULL on Windows.
var errDiskFull = map[bool]syscall.Errno{false: syscall.ENOSPC, true: 112}[runtime.GOOS == "windows"]

type fullDisk struct{ log.OSDisk }

func (fullDisk) Write(file *os.File, p []byte) (int, error) {
	n, _ := file.Write(p[:len(p)*3/4])
	return n, errDiskFull
}

func TestFailedAppendLeavesTheShardAsItWas(t *testing.T) {
	m, shard, whole := written(t)
	full, err := log.CreateOn(fullDisk{}, m.Store.Dir())
	must(t, err)
	if err := remotetest.Record(full, "d", "e"); !errors.Is(err, errDiskFull) || model.CodeOf(err) != codes.DiskFull || m.Log()[shard.Install] != whole {
		t.Errorf("%v, leaving %q", err, m.Titles())
	}
}

func TestDamageIsReportedWithItsPlace(t *testing.T) {
	_, shard, whole := written(t)
	lines := strings.SplitAfter(whole, "\n")
	for name, second := range map[string]string{
		"changed": strings.Replace(lines[1], "tester", "Tester", 1), "removed": "", "blank": "\n", "repeated": lines[0],
		"endless": strings.Repeat("x", model.MaxReadLine+1) + "\n",
	} {
		tip, err := rewrite(t, shard, lines[0]+second+lines[2]).End(log.Mark{})
		damage, ok := errors.AsType[*log.DamageError](err)
		if !ok || damage.Line != 2 || damage.Offset != int64(len(lines[0])) || tip.Events != 1 || model.CodeOf(err) != codes.DamagedShard {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestLinesOfEverySizeUpToTheLimit(t *testing.T) {
	_, shard, _ := written(t)
	sizes := []int{5, 1<<20 - 7, 1, 3 << 20, model.MaxReadLine, 9}
	var content strings.Builder
	for _, size := range sizes {
		content.WriteString(strings.Repeat("x", size) + "\n")
	}
	var fromShard, fromStream []int
	for line, err := range rewrite(t, shard, content.String()).Lines(0) {
		must(t, err)
		fromShard = append(fromShard, len(line.Bytes))
	}
	for line, err := range log.Scan(strings.NewReader(content.String())) {
		must(t, err)
		fromStream = append(fromStream, len(line))
	}
	if !slices.Equal(fromShard, sizes) || !slices.Equal(fromStream, sizes) {
		t.Errorf("read %v and %v", fromShard, fromStream)
	}
}

func TestScan(t *testing.T) {
	cut := errors.New("cut")
	stream := io.MultiReader(strings.NewReader("a\r\n\n"), bytes.NewReader(make([]byte, 2*model.MaxReadLine+9<<20)),
		strings.NewReader("\nb\nhal"), iotest.ErrReader(cut))
	var got []string
	for line, err := range log.Scan(stream) {
		got = append(got, fmt.Sprint(string(line), " ", err))
	}
	if want := []string{"a <nil>", " " + log.ErrLongLine.Error(), "b <nil>", " cut"}; !slices.Equal(got, want) {
		t.Errorf("got %.60q", got)
	}
}

func TestValidInstall(t *testing.T) {
	for id, want := range map[model.InstallID]bool{"i5eb4ecfaef6c426e": true, "bench-07": true, "con1": true, "": false, "..": false,
		"a/b": false, `a\b`: false, "Ia": false, "nul": false, "com1": false, "a b": false, model.InstallID(strings.Repeat("a", 65)): false} {
		if log.ValidInstall(id) != want {
			t.Errorf("%q: want %v", id, want)
		}
	}
}

func TestFolderThatCannotBeFlushedIsNoError(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("it needs a file system that refuses, as /proc does")
	}
	must(t, log.OSDisk{}.SyncDir("/proc"))
	if (log.OSDisk{}).SyncDir(filepath.Join(t.TempDir(), "gone")) == nil {
		t.Error("a missing folder was flushed")
	}
}

func TestFileIsReplacedWhileOthersReadIt(t *testing.T) {
	store := remotetest.NewMachine(t, nil).Store
	must(t, store.WriteFile("note", []byte("whole")))
	var group sync.WaitGroup
	for range 4 {
		group.Go(func() {
			for range 50 {
				written := store.WriteFile("note", []byte("whole"))
				if content, err := store.ReadFile("note"); written != nil || string(content) != "whole" {
					t.Errorf("wrote with %v, and read %q with %v", written, content, err)
				}
			}
		})
	}
	group.Wait()
}

func TestWholeLinesStayWhileAReaderIsPinned(t *testing.T) {
	for name, remove := range map[string]func(*log.Store, log.Shard) error{
		"cut": func(store *log.Store, shard log.Shard) error {
			return store.Locked(func() error { _, err := store.Cut(shard, 0, log.Forked); return err })
		},
		"recorded again": func(store *log.Store, shard log.Shard) error {
			_, err := store.Rerecord([]log.Tail{{Install: shard.Install}}, nil)
			return err
		},
	} {
		m, shard, whole := written(t)
		unpin, err := m.Store.Pin()
		must(t, err)
		shard, err = m.Store.Mend(rewrite(t, shard, whole+"torn")) // which waits for nobody
		must(t, err)
		_, err = m.Store.NewIdentity()
		must(t, err)
		removed := make(chan error)
		go func() { removed <- remove(m.Store, shard) }()
		select {
		case err := <-removed:
			t.Fatalf("%s under a reader: %v", name, err)
		case <-time.After(100 * time.Millisecond):
		}
		unpin()
		if must(t, <-removed); m.Log()[shard.Install] != "" {
			t.Errorf("%s, and still there", name)
		}
	}
}
