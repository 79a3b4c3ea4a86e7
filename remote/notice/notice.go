// Package notice is the format of what a purge leaves in the old remote and in the new one, and the rule
// for which stores may sync with the new one. It makes no requests. docs/format.md describes the objects.
//
// Any writer can write a notice, so it is only data. It stops a sync, and nothing more happens until the user asks.
package notice

import (
	"encoding/json"
	"io"
	"slices"
	"time"

	"precedent/log"
	"precedent/model"
	"precedent/model/codes"
	"precedent/remote/listing"
)

// The notices are among the seals. Every sync lists those anyway, so it costs no request to learn that
// there are none, and other clients pass over a key there that is no seal's.
const (
	Folder model.InstallID = "purge"
	Dir                    = listing.SealsDir + string(Folder) + "/"

	// MovedKey holds a Moved, in the old remote.
	MovedKey = Dir + "moved.json"
	// StartedKey holds a Purge. It is the first object of the new remote, and FinishedKey is the last.
	StartedKey  = Dir + "started.json"
	FinishedKey = Dir + "finished.json"

	maxSize = 16 << 20
)

// Fence takes the place of the first seal of each signed install that a purge has replaced. Every version of
// the program holds back a shard with a seal from a later version, and so does not push it.
const Fence = `{"version":1000000,"replaced":true}` + "\n"

// Stamp says who purged, and when.
type Stamp struct {
	// ID is random, and tells one purge from another.
	ID string    `json:"id"`
	By string    `json:"by"`
	At time.Time `json:"at"`
}

// Moved says where the team's log has gone.
type Moved struct {
	Stamp
	To string `json:"to"`
}

// Refusal is what a sync with the old remote ends in. The words in it are somebody else's, so they are quoted and cut.
func (m *Moved) Refusal() *model.Refusal {
	return model.Refuse(codes.LogMoved, "%.40q purged decisions on %s, and says that the team's log has moved to %.200q",
		m.By, m.At.UTC().Format(time.DateOnly), m.To).About(model.Details{Remote: m.To})
}

// Purge describes a log that a purge wrote.
type Purge struct {
	Stamp
	Shards []Shard `json:"shards"`
	// Replaced lists the installs of the log before this purge, and of those before earlier ones.
	Replaced []model.InstallID `json:"replaced"`
	// Earlier has the ids of the purges that this log went through before.
	Earlier []string `json:"earlier,omitempty"`
}

// Includes reports whether this log has been through a purge: this one, or an earlier one. It is false if p is nil.
func (p *Purge) Includes(purge Stamp) bool {
	return p != nil && (p.ID == purge.ID || slices.Contains(p.Earlier, purge.ID))
}

// Shard is one that a purge wrote.
type Shard struct {
	Install model.InstallID `json:"install_id"`
	Events  int             `json:"events"`
	// From lists the installs under which its events were before, the latest first.
	From []model.InstallID `json:"from"`
}

// From returns the installs under which a shard's events were before. It is nil for a shard that
// the purge did not write, and if there has been no purge.
func (p *Purge) From(install model.InstallID) []model.InstallID {
	if p != nil {
		if at := slices.IndexFunc(p.Shards, func(s Shard) bool { return s.Install == install }); at >= 0 {
			return p.Shards[at].From
		}
	}
	return nil
}

// Fenced lists the replaced installs that are signed. An unsigned one keeps its id in the new log.
func (p *Purge) Fenced() []model.InstallID {
	return slices.DeleteFunc(slices.Clone(p.Replaced), func(install model.InstallID) bool { return !log.Signed(install) })
}

// Notices are those of one remote. After two purges, the remote between them has all three.
type Notices struct {
	Moved    *Moved
	Purge    *Purge
	Finished bool
}

// Read takes in one object below Dir. It calls open only if it needs the content.
func (n *Notices) Read(key string, open func() (io.ReadCloser, error)) (err error) {
	switch key {
	case MovedKey:
		n.Moved, err = decode[Moved](key, open)
	case StartedKey:
		n.Purge, err = decode[Purge](key, open)
	case FinishedKey:
		n.Finished = true
	}
	return err
}

func decode[T Moved | Purge](key string, open func() (io.ReadCloser, error)) (*T, error) {
	body, err := open()
	if err != nil {
		return nil, err
	}
	defer body.Close()
	content, err := io.ReadAll(io.LimitReader(body, maxSize))
	if err != nil {
		return nil, err
	}
	value := new(T)
	if err := json.Unmarshal(content, value); err != nil {
		return nil, model.Refuse(codes.SyncFailed, "%s in the remote is the notice of a purge, and cannot be read", key).
			Advise("ask the team whether somebody has purged decisions; if nobody has, remove that object")
	}
	return value, nil
}

// Encode returns the content of a notice.
func Encode[T Moved | Purge | Seen | Stamp](value T) []byte {
	content, _ := json.Marshal(value) // strings, numbers and a present time always encode
	return append(content, '\n')
}
