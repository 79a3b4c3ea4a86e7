package storage

import (
	"errors"
	"os"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// A disk may be full for a moment. The rows that were spilled after that lie beyond a hole.
func TestASpillThatFailedIsReportedAndNotRead(t *testing.T) {
	for extra := range 3 { // zeros read as empty rows of three bytes each
		spillPastAHole(t, spillSize+extra)
	}
}

func spillPastAHole(t *testing.T, size int) {
	dir := t.TempDir()
	db, err := Open(dir, Writing)
	must(t, err)
	defer func() { must(t, db.Close()) }()
	sink, err := NewTableSink(db, dir, 'w')
	must(t, err)
	s := sink.(*tableSink)
	defer s.Discard()
	d := s.partitioners[len(s.partitioners)-1]
	d.Set([]byte("w0"), nil)
	closed, err := os.Create(dir + "/closed")
	must(t, errors.Join(err, closed.Close()))
	for _, file := range []*os.File{closed, d.file} {
		d.file = file
		d.Set([]byte("w0 long"), []byte(strings.Repeat("\xff", size)))
	}
	if err := s.Publish(t.Context()); !errors.Is(err, os.ErrClosed) {
		t.Errorf("got %v", err)
	}
}

func must(t rapid.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
