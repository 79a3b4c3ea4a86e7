package log

import (
	"crypto/ed25519"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/user"
	"slices"
	"strconv"
	"strings"
	"sync"

	"precedent/model"
	"precedent/model/codes"
)

// ErrCopied means that the store was made under another machine or user.
var ErrCopied error = model.Refuse(codes.NeedsIdentity, "this store was made under another machine or user, so it must not write as the same install")

// Identity is who this store writes as.
type Identity struct {
	Install model.InstallID   `json:"install_id"`
	Former  []model.InstallID `json:"former,omitempty"` // the installs that it had before
}

// Owns reports whether the store writes, or once wrote, as install.
func (id Identity) Owns(install model.InstallID) bool {
	return install == id.Install || slices.Contains(id.Former, install)
}

type identityRecord struct {
	Identity
	Owner string `json:"owner"`
}

// Identity reads the store's identity from disk on each call, since another process may rotate.
func (s *Store) Identity() (Identity, error) {
	record, err := s.readIdentity()
	return record.Identity, err
}

func (s *Store) readIdentity() (identityRecord, error) {
	var record identityRecord
	content, err := s.ReadFile(identityFile)
	if err == nil {
		err = json.Unmarshal(content, &record)
	}
	if err == nil && !Signed(record.Install) {
		err = errors.New("it names no install")
	}
	if err != nil {
		return identityRecord{}, model.Refuse(codes.NeedsIdentity, "cannot read %s: %w", s.Path(identityFile), err)
	}
	return record, nil
}

// Writer returns the install that this store may write as. Under another machine or user it fails with ErrCopied.
func (s *Store) Writer() (model.InstallID, error) {
	if s.exists(incomingDir) {
		return "", errBeingReplaced
	}
	record, err := s.readIdentity()
	if err != nil {
		return "", err
	}
	if record.Owner != ownerHash(record.Install) {
		return "", ErrCopied
	}
	_, err = s.Key(record.Install)
	return record.Install, err
}

// Key is the private key of an install that the store writes, or once wrote, as.
func (s *Store) Key(install model.InstallID) (ed25519.PrivateKey, error) {
	content, err := s.ReadFile(keyFile(install))
	if err != nil {
		return nil, model.Refuse(codes.NeedsIdentity, "cannot read the install's private key: %w", err)
	}
	if seed, err := hex.DecodeString(strings.TrimSpace(string(content))); err == nil && len(seed) == ed25519.SeedSize {
		if key := ed25519.NewKeyFromSeed(seed); InstallOf(key.Public().(ed25519.PublicKey)) == install {
			return key, nil
		}
	}
	return nil, model.Refuse(codes.NeedsIdentity, "%s is not the key of install %s", s.Path(keyFile(install)), install)
}

func keyFile(install model.InstallID) string { return keysDir + "/" + string(install) + ".key" }

// NewIdentity gives the store a fresh install, with an empty shard. The caller holds the "sync" lock.
func (s *Store) NewIdentity() (id Identity, err error) {
	err = s.Locked(func() error {
		id, err = s.newIdentity()
		return err
	})
	return id, err
}

// newIdentity also works if the identity file is lost or damaged. The key files then say which installs
// the store has had.
func (s *Store) newIdentity() (Identity, error) {
	old, err := s.Identity()
	left := []model.InstallID{old.Install}
	if err != nil {
		left = s.installsWithKeys()
	}
	if err := s.UpdateOrphans(left, nil); err != nil {
		return Identity{}, err
	}
	public, private, err := ed25519.GenerateKey(nil)
	if err != nil {
		return Identity{}, err
	}
	id := Identity{InstallOf(public), append(old.Former, left...)}
	if err := s.writeKey(id.Install, private); err != nil {
		return Identity{}, err
	}
	return id, s.writeIdentity(id)
}

func (s *Store) writeIdentity(id Identity) error {
	content, err := json.MarshalIndent(identityRecord{id, ownerHash(id.Install)}, "", "  ")
	if err != nil {
		return err
	}
	return s.WriteFile(identityFile, append(content, '\n'))
}

// SetFormer names the installs whose events count as this store's own, although it has none of their keys.
// It is for a store that nobody uses yet.
func (s *Store) SetFormer(installs []model.InstallID) error {
	id, err := s.Identity()
	if err != nil {
		return err
	}
	return s.writeIdentity(Identity{id.Install, installs})
}

func (s *Store) writeKey(install model.InstallID, key ed25519.PrivateKey) error {
	if err := MakeDir(s.disk, s.Path(keysDir)); err != nil {
		return err
	}
	_ = restrictToOwner(s.Path(keysDir)) // some disks do not support access rights
	return writeFile(s.disk, s.Path(keyFile(install)), fmt.Appendf(nil, "%x\n", key.Seed()), 0o600)
}

func (s *Store) installsWithKeys() []model.InstallID {
	entries, _ := os.ReadDir(s.Path(keysDir)) // a new store has none
	var installs []model.InstallID
	for _, entry := range entries {
		if install := model.InstallID(strings.TrimSuffix(entry.Name(), ".key")); Signed(install) {
			installs = append(installs, install)
		}
	}
	return installs
}

// ownerHash ties an install to this machine and user, without revealing either.
func ownerHash(install model.InstallID) string {
	sum := sha256.Sum256([]byte(string(install) + "\x00" + machineAndUser()))
	return hex.EncodeToString(sum[:16])
}

var machineAndUser = sync.OnceValue(func() string {
	machine := machineID()
	if machine == "" { // as in most containers
		machine, _ = os.Hostname()
	}
	if uid := os.Getuid(); uid >= 0 {
		return machine + "\x00" + strconv.Itoa(uid)
	}
	if u, err := user.Current(); err == nil {
		return machine + "\x00" + u.Uid
	}
	return machine
})

// PrepareKeys starts the arithmetic that the first use of any key needs, which takes a millisecond. A command that will
// call Writer or Key can do other work meanwhile.
func PrepareKeys() { go ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize)) }
