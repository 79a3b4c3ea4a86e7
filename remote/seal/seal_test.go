package seal

import (
	"crypto/ed25519"
	"fmt"
	"io"
	"strings"
	"testing"

	"precedent/log"
	"precedent/model"
)

// FuzzSeal demands that nothing but what was signed is ever accepted.
func FuzzSeal(f *testing.F) {
	key := ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize))
	end := log.Mark{Events: 7, Hash: model.Hash(model.HashPrefix + strings.Repeat("ab", 32))}
	signed := New(key, 3, 2, end)
	content, _ := io.ReadAll(signed.Content())
	if got, err := Parse(content, signed.Install, 3); err != nil || got != signed {
		f.Fatalf("read back as %+v: %v", got, err)
	}
	impostor := New(ed25519.NewKeyFromSeed([]byte(strings.Repeat("x", ed25519.SeedSize))), 3, 1, end)
	impostor.Install = signed.Install
	impostor.Signature = fmt.Sprintf("%x", ed25519.Sign(ed25519.NewKeyFromSeed([]byte(strings.Repeat("x", ed25519.SeedSize))), impostor.message()))
	forged, _ := io.ReadAll(impostor.Content())
	f.Add(content)
	f.Add(forged)
	for _, change := range [][2]string{{`"count":2`, `"count":3`}, {`"total":7`, `"total":8`}, {"abab", "baba"}, {`"public_key":"`, `"public_key":"00`}} {
		f.Add([]byte(strings.Replace(string(content), change[0], change[1], 1)))
	}
	f.Fuzz(func(t *testing.T, content []byte) {
		if got, err := Parse(content, signed.Install, 3); err == nil && string(got.message()) != string(signed.message()) {
			t.Errorf("accepted %+v", got)
		}
		if _, err := Parse(content, signed.Install, 4); err == nil {
			t.Error("accepted for another position")
		}
	})
}
