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

// The state files hold what a store remembers of its remote. What they say is checked against the shards
// and the bucket before it is used. They save time, and the cursors also show that a bucket has been emptied.
const (
	cursorsFile = "sync/cursors.json"
	pushedFile  = "sync/pushed.json"
	tipsFile    = "sync/tips.json"
)

// worthRemembering is the number of bytes of a shard above which saving a mark is quicker than reading them again.
const worthRemembering = 64 << 10

// cursor is the last position at which a shard and the bucket were seen to agree.
type cursor struct {
	Seq  int      `json:"seq"`
	Mark log.Mark `json:"mark"`
	// Fingerprint is that of the listing's last positions up to Seq. See shardSync.firstRechecked.
	Fingerprint string `json:"stamp"`
	// BucketEvents is how many events the bucket holds, going by the counts in its keys.
	BucketEvents int `json:"there"`
	// SeenInBucket says that this remote has held some of the shard, whether or not it still does.
	SeenInBucket bool `json:"met"`
	// Newest is the fingerprint of the bucket's last position. It is the same for every member who saw that.
	Newest string `json:"newest,omitempty"`
	// Packed is the position up to which the shard needed no packing when the store first pulled it.
	// BadPacks says that its packs could not be used then.
	Packed   int  `json:"packed,omitempty"`
	BadPacks bool `json:"bad_packs,omitempty"`
	// LocalTip is where the local shard ended, if that was far past Mark. It saves reading that part again.
	LocalTip log.Mark `json:"ahead,omitzero"`
}

type cursors map[model.InstallID]cursor

// checksum returns the second line of a state file, whose first is JSON. Without it, a damaged count
// that still parses would be signed into the next seal.
func checksum(line []byte) []byte { return fmt.Appendf(nil, "%08x", crc32.ChecksumIEEE(line)) }

// loadState reads a state file. It returns the zero value if the file is missing or damaged.
func loadState[T any](store *log.Store, name string) T {
	var value, empty T
	content, err := store.ReadFile(name)
	line, sum, _ := bytes.Cut(content, []byte{'\n'})
	if err != nil || !bytes.Equal(sum, checksum(line)) || json.Unmarshal(line, &value) != nil {
		return empty
	}
	return value
}

// saveState writes a state file, unless it has this content already.
func saveState[T any](store *log.Store, name string, value T) error {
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
	return cmp.Or(store.Remove(cursorsFile), store.Remove(pushedFile), store.Remove(packingFile), store.Remove(pollFile))
}

// EventsInBucket says how many events of each install the bucket held at the last sync.
func EventsInBucket(store *log.Store) map[model.InstallID]int {
	events := map[model.InstallID]int{}
	for install, c := range loadState[cursors](store, cursorsFile) {
		if c.BucketEvents > 0 {
			events[install] = c.BucketEvents
		}
	}
	return events
}

// Unpushed counts the events that this store is responsible for and that the bucket is not known to hold.
// They are those of its current install, and of its former and imported ones.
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
		known := loadState[cursors](store, cursorsFile)
		for _, install := range orphans {
			pushed[install] = known[install].Mark
		}
	}
	pushed[id.Install] = loadState[log.Mark](store, pushedFile)

	tips := loadState[map[model.InstallID]log.Mark](store, tipsFile)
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
		_ = saveState(store, tipsFile, found) // a store that cannot be written counts again next time
	}
	return events, nil
}
