package remote

import (
	"crypto/ed25519"
	"fmt"
	"io"
	"strings"
	"testing"

	"precedent/log"
	"precedent/model"
)

func FuzzSegmentKey(f *testing.F) {
	for _, key := range []string{"segments/ia/000001-3.ndjson", "seals/ka/000012.json", "segments/ia/1000000-1.ndjson",
		"segments/../000001-1.ndjson", "segments/ia/1-+3.ndjson", "segments/a/b/000001-1.ndjson", "segments/ia/000001-99999999999999999999.ndjson"} {
		f.Add(key)
	}
	f.Fuzz(func(t *testing.T, key string) {
		install, seq, count, ok := parseKey(key)
		if !ok {
			return
		}
		if seq < 1 || count < 0 || strings.Count(key, "/") != 2 || key != segmentKey(install, seq, count) && key != sealKey(install, seq) {
			t.Errorf("%q was read as %q %d %d", key, install, seq, count)
		}
		if log.ValidInstall(install) && strings.ContainsAny(string(install), "./\\:\x00 ") {
			t.Errorf("%q would become a file name", install)
		}
	})
}

// FuzzSeal demands that nothing but what was signed is ever accepted.
func FuzzSeal(f *testing.F) {
	key := ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize))
	end := log.Mark{Events: 7, Hash: model.Hash(model.HashPrefix + strings.Repeat("ab", 32))}
	signed := newSeal(key, 3, 2, end)
	content, _ := io.ReadAll(signed.content())
	if got, err := parseSeal(content, signed.Install, 3); err != nil || got != signed {
		f.Fatalf("read back as %+v: %v", got, err)
	}
	impostor := newSeal(ed25519.NewKeyFromSeed([]byte(strings.Repeat("x", ed25519.SeedSize))), 3, 1, end)
	impostor.Install = signed.Install
	impostor.Signature = fmt.Sprintf("%x", ed25519.Sign(ed25519.NewKeyFromSeed([]byte(strings.Repeat("x", ed25519.SeedSize))), impostor.message()))
	forged, _ := io.ReadAll(impostor.content())
	f.Add(content)
	f.Add(forged)
	for _, change := range [][2]string{{`"count":2`, `"count":3`}, {`"total":7`, `"total":8`}, {"abab", "baba"}, {`"public_key":"`, `"public_key":"00`}} {
		f.Add([]byte(strings.Replace(string(content), change[0], change[1], 1)))
	}
	f.Fuzz(func(t *testing.T, content []byte) {
		if got, err := parseSeal(content, signed.Install, 3); err == nil && string(got.message()) != string(signed.message()) {
			t.Errorf("accepted %+v", got)
		}
		if _, err := parseSeal(content, signed.Install, 4); err == nil {
			t.Error("accepted for another position")
		}
	})
}
