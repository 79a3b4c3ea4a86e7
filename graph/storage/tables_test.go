package storage

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"testing"

	"pgregory.net/rapid"
)

// A disk may be full for a moment. The rows that were spilled after that lie beyond a hole.
func TestASpillThatFailedIsReportedAndNotRead(t *testing.T) {
	dir := t.TempDir()
	db, err := Open(dir, Writing)
	must(t, err)
	defer func() { must(t, db.Close()) }()
	sink, err := NewTableSink(db, dir, 'w')
	must(t, err)
	s := sink.(*tableSink)
	defer s.Discard()
	w, long := s.partitioners[0], bytes.Repeat([]byte{0xff}, spillSize)
	must(t, os.Remove(s.scratch))
	w.Set([]byte("w0 lost"), long)
	must(t, os.Mkdir(s.scratch, 0o700))
	w.Set([]byte("w0 spilled"), long)
	if err := s.Publish(t.Context()); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("got %v", err)
	}
}

// A load that crashed leaves its files, which may be longer than those of the next.
func TestAPartitionReadsOnlyItsOwnRows(t *testing.T) {
	p := partition{path: filepath.Join(t.TempDir(), "spill")}
	must(t, os.WriteFile(p.path, []byte("the rows of an earlier load"), 0o600))
	for _, rows := range []string{"one ", "two "} {
		p.buffer = append(p.buffer, rows...)
		must(t, p.spill())
	}
	p.buffer = append(p.buffer, "three"...)
	got, err := p.takeRows([]byte("zero "))
	must(t, err)
	if string(got) != "zero one two three" {
		t.Errorf("got %q", got)
	}
	if _, err := os.Stat(p.path); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("the file is still there: %v", err)
	}
}

func must(t rapid.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
