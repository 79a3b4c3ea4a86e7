package remote

import (
	"context"

	"precedent/log"
	"precedent/model"
	"precedent/remote/seal"
)

// shardKind is all that differs between signed and unsigned shards in a sync, a check or a repair.
// A signed shard (signed.go) has seals, and the newest valid one says which copy is right. An unsigned
// shard (unsigned.go), such as kgai writes, has only its hash chain.
type shardKind interface {
	// folders returns the bucket's top folders that hold the shard's objects, in the order to list them.
	folders() []string
	// mayTrust reports whether a valid segment at position seq can be taken as the writer's own.
	mayTrust(seq int, newest seal.Seal) bool
	// repairDecidesForks says that the writer never clears up a fork, so a repair must pick one
	// side and keep the events of the other.
	repairDecidesForks() bool

	// lastToRead returns the last position that a look downloads.
	lastToRead(ctx context.Context, remote *remoteShard, c *comparison) (int, error)
	// findTrusted sets c.trusted, once the segments are read.
	findTrusted(ctx context.Context, remote *remoteShard, c *comparison) error
	// compareSeals adds to c how the local shard relates to the seals.
	compareSeals(s *shardSync, c *comparison) error
	// decide must be a pure function.
	decide(c *comparison) plan

	// audit adds the faults of the bucket's objects to a.findings.
	audit(a *audit)
}

func kindOf(install model.InstallID) shardKind {
	if log.Signed(install) {
		return signedShard{}
	}
	return unsignedShard{}
}
