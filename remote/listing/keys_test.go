package listing

import (
	"strings"
	"testing"

	"precedent/log"
)

func FuzzSegmentKey(f *testing.F) {
	for _, key := range []string{"segments/ia/000001-3.ndjson", "seals/ka/000012.json", "segments/ia/1000000-1.ndjson",
		"segments/../000001-1.ndjson", "segments/ia/1-+3.ndjson", "segments/a/b/000001-1.ndjson", "segments/ia/000001-99999999999999999999.ndjson"} {
		f.Add(key)
	}
	f.Fuzz(func(t *testing.T, key string) {
		install, seq, count, ok := ParseKey(key)
		if !ok {
			return
		}
		if seq < 1 || count < 0 || strings.Count(key, "/") != 2 || key != SegmentKey(install, seq, count) && key != SealKey(install, seq) {
			t.Errorf("%q was read as %q %d %d", key, install, seq, count)
		}
		if log.ValidInstall(install) && strings.ContainsAny(string(install), "./\\:\x00 ") {
			t.Errorf("%q would become a file name", install)
		}
	})
}
