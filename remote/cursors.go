package remote

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"hash/crc32"

	"precedent/log"
	"precedent/model"
)

// What a store remembers of its remote. These files only save time, and each is checked
// against the shards and the bucket before it is believed.
const (
	cursorsFile = "sync/cursors.json"
	pushedFile  = "sync/pushed.json"
	tipsFile    = "sync/tips.json"
)

// worthRemembering is how many bytes of a shard take longer to read again than to note.
const worthRemembering = 64 << 10

// cursor is the last position at which a shard and the bucket were seen to agree.
type cursor struct {
	Seq  int      `json:"seq"`
	Mark log.Mark `json:"mark"`
	// Stamp is that of the listing's last few positions up to Seq.
	Stamp string `json:"stamp"`
	// There is how many events the bucket's keys count.
	There int `json:"there"`
	// Met says that this remote has held some of the shard, whether or not it still does.
	Met bool `json:"met"`
	// Ahead is where the local shard ended, if that was far past Mark, so that it is not read again.
	Ahead log.Mark `json:"ahead,omitzero"`
}

type cursors map[model.InstallID]cursor

// A cache is a line of JSON, and then its checksum: a count that had rotted would be signed into the next seal.
func checksum(line []byte) []byte { return fmt.Appendf(nil, "%08x", crc32.ChecksumIEEE(line)) }

// recall reads a cache, which is empty if it is missing or damaged. The first version wrote no checksum.
func recall[T any](store *log.Store, name string) T {
	var value, empty T
	content, err := store.ReadFile(name)
	line, sum, summed := bytes.Cut(content, []byte{'\n'})
	if err != nil || summed && !bytes.Equal(sum, checksum(line)) || json.Unmarshal(line, &value) != nil {
		return empty
	}
	return value
}

func remember[T any](store *log.Store, name string, value T) error {
	line, err := json.Marshal(value)
	if err != nil {
		return err
	}
	content := fmt.Appendf(nil, "%s\n%s", line, checksum(line))
	if old, _ := store.ReadFile(name); bytes.Equal(old, content) {
		return nil
	}
	return store.WriteFile(name, content)
}

// Forget drops what the store remembers of its remote, when it is given another.
func Forget(store *log.Store) error {
	return cmp.Or(store.Remove(cursorsFile), store.Remove(pushedFile))
}

// EventsInBucket says how many events of each install the bucket held at the last sync.
func EventsInBucket(store *log.Store) map[model.InstallID]int {
	there := map[model.InstallID]int{}
	for install, c := range recall[cursors](store, cursorsFile) {
		if c.There > 0 {
			there[install] = c.There
		}
	}
	return there
}

// Unpushed is how many of the events that are this store's to push the bucket is not known to hold:
// its own, and those of its former and imported installs.
func Unpushed(store *log.Store) (int, error) {
	id, err := store.Identity()
	if err != nil {
		return 0, err
	}
	orphans, err := store.Orphans()
	if err != nil {
		return 0, err
	}
	pushed := map[model.InstallID]log.Mark{}
	if len(orphans) > 0 {
		known := recall[cursors](store, cursorsFile)
		for _, install := range orphans {
			pushed[install] = known[install].Mark
		}
	}
	pushed[id.Install] = recall[log.Mark](store, pushedFile)

	tips := recall[map[model.InstallID]log.Mark](store, tipsFile)
	found, events, read := map[model.InstallID]log.Mark{}, 0, int64(0)
	for install, mark := range pushed {
		shard, err := store.Shard(install)
		if err != nil {
			return 0, err
		}
		if !shard.Holds(mark) {
			mark = log.Mark{}
		}
		from := mark
		if tip := tips[install]; tip.Offset > from.Offset && shard.Holds(tip) {
			from = tip
		}
		tip, _ := shard.End(from) // with no lock the last line may be half written; damage is for others to report
		found[install], events, read = tip, events+tip.Events-mark.Events, read+tip.Offset-from.Offset
	}
	if read > worthRemembering {
		_ = remember(store, tipsFile, found) // a store that cannot be written counts again next time
	}
	return events, nil
}
