package log

import (
	"crypto/ed25519"
	"crypto/sha256"
	"encoding/hex"
	"strings"

	"precedent/model"
)

const (
	signedPrefix = "k"
	signedBytes  = 16
	maxInstallID = 64
)

// InstallOf is the id of the install that holds a key.
func InstallOf(key ed25519.PublicKey) model.InstallID {
	sum := sha256.Sum256(key)
	return model.InstallID(signedPrefix + hex.EncodeToString(sum[:signedBytes]))
}

// Signed reports whether an id is made from a key, so that its shard needs that key's seals.
func Signed(install model.InstallID) bool {
	digits, ok := strings.CutPrefix(string(install), signedPrefix)
	return ok && len(digits) == 2*signedBytes && strings.Trim(digits, "0123456789abcdef") == ""
}

// ValidInstall reports whether an id is a safe file name on every system. It refuses capital letters, since
// on a disk that ignores case two ids would share a file. It also refuses the device names of Windows.
func ValidInstall(install model.InstallID) bool {
	id := string(install)
	if id == "" || len(id) > maxInstallID || strings.Trim(id, "abcdefghijklmnopqrstuvwxyz0123456789-_") != "" {
		return false
	}
	switch strings.TrimRight(id, "0123456789") {
	case "con", "prn", "aux", "nul":
		return len(id) > 3
	case "com", "lpt":
		return len(id) != 4
	}
	return true
}
