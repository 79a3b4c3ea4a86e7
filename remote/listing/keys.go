// Package listing knows the keys of segments and seals, and keeps what a bucket lists of one shard in
// order of position. It makes no requests.
package listing

import (
	"fmt"
	"strconv"
	"strings"

	"precedent/model"
)

// The top folders of a bucket. AsideDir holds copies of the objects that a repair replaced or removed.
const (
	SegmentsDir = "segments/"
	SealsDir    = "seals/"
	AsideDir    = "aside/"
)

// SegmentKey returns the key of the segment at position seq, which holds count events.
func SegmentKey(install model.InstallID, seq, count int) string {
	return fmt.Sprintf("%s%s/%06d-%d.ndjson", SegmentsDir, install, seq, count)
}

// SegmentPattern names a segment in a message when its count is not known.
func SegmentPattern(install model.InstallID, seq int) string {
	return fmt.Sprintf("%s%s/%06d-*.ndjson", SegmentsDir, install, seq)
}

// SealKey returns the key of the seal at position seq.
func SealKey(install model.InstallID, seq int) string {
	return fmt.Sprintf("%s%s/%06d.json", SealsDir, install, seq)
}

// ParseKey reads the key of a segment or a seal. The count of a seal is 0. It accepts only the spelling
// that SegmentKey and SealKey write. The caller must check the install before it uses it as a file name.
func ParseKey(key string) (install model.InstallID, seq, count int, ok bool) {
	_, rest, _ := strings.Cut(key, "/")
	folder, name, _ := strings.Cut(rest, "/")
	name, _, _ = strings.Cut(name, ".")
	position, events, isSegment := strings.Cut(name, "-")
	install, seq, count = model.InstallID(folder), parsePositive(position), parsePositive(events)
	if isSegment {
		return install, seq, count, seq > 0 && count > 0 && key == SegmentKey(install, seq, count)
	}
	return install, seq, 0, seq > 0 && key == SealKey(install, seq)
}

// parsePositive returns 0 unless digits is a positive number that is small enough to add up safely.
func parsePositive(digits string) int {
	n, err := strconv.ParseUint(digits, 10, 30)
	if err != nil {
		return 0
	}
	return int(n)
}
