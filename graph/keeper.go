package graph

import (
	"context"
	"sync"
	"time"
)

// Keeper keeps the projection open from one read to the next, for a front end that reads at every key. Those reads
// share what earlier ones have cached, and never wait for a writer. In return they see the graph as the first of them
// found it, until the caller notices that the log has changed and calls Drop.
//
// An open projection is pinned, so a Keeper holds one only for as long as it is told to. The zero value holds none.
type Keeper struct {
	mutex sync.Mutex
	kept  *opened
	// expiry is nil while nothing is to be kept.
	expiry *time.Timer
	// drops counts the calls of Drop.
	drops int
}

type keeperKey struct{}

// Use returns a context under which Projection.Read goes through the Keeper.
func (k *Keeper) Use(ctx context.Context) context.Context {
	return context.WithValue(ctx, keeperKey{}, k)
}

// keeperOf returns a Keeper that holds nothing if the context has none.
func keeperOf(ctx context.Context) *Keeper {
	if k, ok := ctx.Value(keeperKey{}).(*Keeper); ok {
		return k
	}
	return new(Keeper)
}

// KeepFor has the Keeper hold the projection for this long. A call during that time does not prolong it, so a
// process that must wait until nothing is pinned always gets its turn.
func (k *Keeper) KeepFor(d time.Duration) {
	k.mutex.Lock()
	defer k.mutex.Unlock()
	if k.expiry == nil {
		k.expiry = time.AfterFunc(d, k.Stop)
	}
}

// Stop closes the projection, and keeps none until the next KeepFor.
func (k *Keeper) Stop() {
	k.mutex.Lock()
	if k.expiry != nil {
		k.expiry.Stop()
		k.expiry = nil
	}
	k.mutex.Unlock()
	k.Drop()
}

// Drop makes the reads that start from now on see the log as it is now. Those under way go on as they were.
func (k *Keeper) Drop() {
	k.mutex.Lock()
	o := k.kept
	k.kept = nil
	k.drops++
	k.mutex.Unlock()
	if o != nil {
		o.close()
	}
}

// share returns p as it is kept open, or else what open returns, which it may then keep. The caller closes it.
func (k *Keeper) share(p *Projection, open func() (*opened, error)) (*opened, error) {
	k.mutex.Lock()
	if o := k.kept; o != nil && o.Projection == p {
		o.sharers.Add(1)
		k.mutex.Unlock()
		return o, nil
	}
	drops := k.drops
	k.mutex.Unlock()

	o, err := open()
	k.mutex.Lock()
	defer k.mutex.Unlock()
	// After a Drop, what was opened before it may lack the change that the caller had noticed.
	if err == nil && k.kept == nil && k.expiry != nil && k.drops == drops {
		o.sharers.Add(1)
		k.kept = o
	}
	return o, err
}
