package hook

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// keptFor is how long a conversation is remembered after its last entry.
const keptFor = 14 * 24 * time.Hour

// conversation is the file in which the hooks of one conversation note what has happened, one entry a line.
// A client runs hooks side by side, and they take no lock: each appends its entry, and then reads those before it.
// So if two are about to tell the same thing, only the first does.
type conversation struct{ path string }

func conversationIn(store, client, id string) conversation {
	return conversation{filepath.Join(store, "hooks", digest(client, id)+".ndjson")}
}

// digest is a short name for some texts, which is also safe as the name of a file.
func digest(texts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(texts, "\x00")))
	return hex.EncodeToString(sum[:8])
}

// entry is one line of a conversation's file.
type entry struct {
	// Forgot says that the agent's context was emptied or summarised.
	Forgot bool `json:"forgot,omitempty"`
	// OwesIndex is true if the index could not be given when it was due, and false once it is given.
	OwesIndex *bool     `json:"owes_index,omitempty"`
	Told      []telling `json:"told,omitempty"`
	Edited    bool      `json:"edited,omitempty"`
	// Ended marks the end of a turn, and Unrecorded one that edited files and recorded nothing.
	Ended      bool `json:"ended,omitempty"`
	Unrecorded bool `json:"unrecorded,omitempty"`
	// OwnBytes is app.OwnBytes at the time.
	OwnBytes int64 `json:"own_bytes"`
}

// memory is what a conversation's entries add up to.
type memory struct {
	told      []telling
	owesIndex bool
	// edited says that this turn has edited a file, and bytesBefore is app.OwnBytes from before the turn.
	edited          bool
	bytesBefore     int64
	unrecordedTurns int
}

func remember(lines []byte) memory {
	m := memory{bytesBefore: -1}
	for line := range bytes.Lines(lines) {
		var e entry
		if json.Unmarshal(line, &e) != nil {
			continue // a full disk cut it short
		}
		if e.Forgot {
			m.told = nil
		}
		m.told = append(m.told, e.Told...)
		if e.OwesIndex != nil {
			m.owesIndex = *e.OwesIndex
		}
		if e.Ended || m.bytesBefore < 0 {
			m.bytesBefore = e.OwnBytes
		}
		if e.Unrecorded {
			m.unrecordedTurns++
		}
		m.edited = (m.edited || e.Edited) && !e.Ended
	}
	return m
}

func (c conversation) read() (memory, error) {
	lines, err := os.ReadFile(c.path)
	if errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	return remember(lines), err
}

// add appends an entry, and returns the memory as it was just before.
func (c conversation) add(e entry) (before memory, err error) {
	if err := os.Mkdir(filepath.Dir(c.path), 0o777); err != nil && !errors.Is(err, fs.ErrExist) {
		return memory{}, err
	}
	file, err := os.OpenFile(c.path, os.O_RDWR|os.O_APPEND|os.O_CREATE, 0o666)
	if err != nil {
		return memory{}, err
	}
	defer file.Close()
	written, err := file.Write(encode(e))
	if err != nil {
		return memory{}, err
	}
	end, err := file.Seek(0, io.SeekCurrent)
	if err != nil {
		return memory{}, err
	}
	lines, err := io.ReadAll(io.NewSectionReader(file, 0, end-int64(written)))
	return remember(lines), err
}

// removeOld removes the files of the conversations that have been idle for long. What it cannot remove stays for the next time.
func (c conversation) removeOld() {
	folder := filepath.Dir(c.path)
	others, _ := os.ReadDir(folder)
	for _, other := range others {
		if info, err := other.Info(); err == nil && time.Since(info.ModTime()) > keptFor {
			_ = os.Remove(filepath.Join(folder, other.Name()))
		}
	}
}
