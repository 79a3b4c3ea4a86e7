package remote

import (
	"crypto/ed25519"
	"slices"

	"precedent/log"
	"precedent/model"
)

// role is how this store relates to one shard. The zero role is that of a reader of a teammate's shard.
type role struct {
	// current says that the store writes this shard now.
	current bool
	// owned says that the store writes this shard now, or did so before a rotation.
	owned bool
	// orphan says that no install will add to this shard again, and that this store must take care of
	// those of its events that the bucket lacks. See log.Store.Orphans.
	orphan bool
	// hasKey says that the store can sign for this shard.
	hasKey bool
	// pushes says that the store sends this shard's new events to the bucket.
	pushes bool
	// cannotWrite is why the store may not write at all, such as that it was copied from another machine.
	cannotWrite error
}

func (r role) mayWrite() bool { return r.cannotWrite == nil }

// self is what a store knows about its own installs.
type self struct {
	identity    log.Identity
	orphans     []model.InstallID
	cannotWrite error
	// rotatedFrom is the install that a rotation has just given up, or empty.
	rotatedFrom model.InstallID
}

func readSelf(store *log.Store, rotatedFrom model.InstallID) (me self, err error) {
	if me.orphans, err = store.Orphans(); err != nil {
		return self{}, err
	}
	if me.identity, err = store.Identity(); err != nil {
		return self{}, err
	}
	_, me.cannotWrite = store.Writer()
	me.rotatedFrom = rotatedFrom
	return me, nil
}

// roleFor returns the store's role for a shard, and the shard's private key if the store may use it.
func (me self) roleFor(store *log.Store, install model.InstallID) (r role, key ed25519.PrivateKey) {
	r = role{current: install == me.identity.Install, owned: me.identity.Owns(install), cannotWrite: me.cannotWrite}
	r.orphan = !r.current && slices.Contains(me.orphans, install)
	if r.owned && r.mayWrite() {
		key, _ = store.Key(install) // a store that has lost a former key reads that shard like anyone else
	}
	r.hasKey = key != nil
	// The store still pushes a former shard, unless the user has just asked to leave it with a rotation.
	r.pushes = r.hasKey && (r.current || r.orphan && install != me.rotatedFrom)
	return r, key
}
