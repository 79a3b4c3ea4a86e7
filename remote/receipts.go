package remote

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"os"

	"precedent/log"
	"precedent/model"
	"precedent/remote/seal"
)

// receiptsFile records the count and seal of the segments that the store has pulled or pushed, so that a
// repair can restore them under their original keys.
const receiptsFile = "seals.ndjson"

// receipt is one line of that file: consecutive segments that were pulled or pushed, and their seals.
type receipt struct {
	Install model.InstallID `json:"install_id"`
	// Seq, Total and Last describe the last of the segments, and Counts all of them.
	Seq    int         `json:"seq"`
	Total  int         `json:"total"`
	Last   model.Hash  `json:"last_hash"`
	Counts []int       `json:"counts"`
	Seals  []seal.Seal `json:"seals,omitempty"`
}

func appendReceipts(store *log.Store, receipts []receipt) error {
	if len(receipts) == 0 {
		return nil
	}
	lines := bytes.NewBufferString("\n") // ends the last line, in case a crash cut it short
	for _, r := range receipts {
		if err := json.NewEncoder(lines).Encode(r); err != nil {
			return err
		}
	}
	return store.AppendFile(receiptsFile, lines.Bytes())
}

// readReceipts returns each install's receipts, oldest first.
func readReceipts(store *log.Store) (map[model.InstallID][]receipt, error) {
	receipts := map[model.InstallID][]receipt{}
	file, err := os.Open(store.Path(receiptsFile))
	if errors.Is(err, fs.ErrNotExist) {
		return receipts, nil
	} else if err != nil {
		return nil, err
	}
	defer file.Close()
	for line, err := range log.Scan(file) {
		var r receipt
		if err != nil && !errors.Is(err, log.ErrLongLine) {
			return nil, err
		} else if json.Unmarshal(line, &r) == nil {
			receipts[r.Install] = append(receipts[r.Install], r)
		}
	}
	return receipts, nil
}

// HasSynced reports whether any event has ever gone between the store and a remote.
func HasSynced(store *log.Store) bool {
	_, err := os.Stat(store.Path(receiptsFile))
	return err == nil
}
