package remote

import (
	"fmt"
	"strconv"
	"strings"

	"precedent/model"
)

const (
	segmentsDir = "segments/"
	sealsDir    = "seals/"
	asideDir    = "aside/"
)

// entry is a segment or a seal in a listing.
type entry struct {
	Object
	seq   int
	count int // of a segment's events
}

func segmentKey(install model.InstallID, seq, count int) string {
	return fmt.Sprintf("%s%s/%06d-%d.ndjson", segmentsDir, install, seq, count)
}

// segmentPattern names a segment whose count is not known.
func segmentPattern(install model.InstallID, seq int) string {
	return fmt.Sprintf("%s%s/%06d-*.ndjson", segmentsDir, install, seq)
}

func sealKey(install model.InstallID, seq int) string {
	return fmt.Sprintf("%s%s/%06d.json", sealsDir, install, seq)
}

// parseKey reads the key of a segment, or of a seal, whose count is 0. It accepts only the one
// spelling that segmentKey and sealKey write. The install is not yet known to be a safe file name.
func parseKey(key string) (install model.InstallID, seq, count int, ok bool) {
	_, rest, _ := strings.Cut(key, "/")
	folder, name, _ := strings.Cut(rest, "/")
	name, _, _ = strings.Cut(name, ".")
	position, events, isSegment := strings.Cut(name, "-")
	install, seq, count = model.InstallID(folder), positive(position), positive(events)
	if isSegment {
		return install, seq, count, seq > 0 && count > 0 && key == segmentKey(install, seq, count)
	}
	return install, seq, 0, seq > 0 && key == sealKey(install, seq)
}

// positive returns 0 for anything but a positive number that is small enough to add up safely.
func positive(digits string) int {
	n, err := strconv.ParseUint(digits, 10, 30)
	if err != nil {
		return 0
	}
	return int(n)
}
