package graph

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"

	"golang.org/x/sync/errgroup"

	"precedent/model"
)

// Check verifies every hash and chain by replaying the whole log into a scratch folder, and
// compares the result with the projection in use, every block of which it reads. The search
// index is checked only by the checksums of those blocks.
func (p *Projection) Check() error {
	return p.exclusively(false, func(o *opened) error {
		fresh := *p
		fresh.dir, fresh.unindexed = p.dir+".check", true
		if err := fresh.discard(); err != nil {
			return err
		}
		defer func() { _ = os.RemoveAll(fresh.dir) }() // or else by the next check
		return fresh.withOpen(false, func(replayed *opened) error {
			var prints [2]string
			var both errgroup.Group
			for i, which := range []*opened{o, replayed} {
				both.Go(func() error {
					return which.read(func(r *Reader) error {
						prints[i] = r.fingerprint()
						if which == o {
							r.readEverything()
						}
						return nil
					})
				})
			}
			if err := both.Wait(); err != nil || prints[0] == prints[1] {
				return err
			}
			return model.WithHint(errors.New("the index differs from a fresh replay of the log"), "run `precedent rebuild`")
		})
	})
}

// fingerprint covers the graph and what is derived from it, but nothing that depends on the order of arrival.
func (r *Reader) fingerprint() string {
	sum := sha256.New()
	digests, _ := r.WriteCanonical(io.Discard)
	fmt.Fprintln(sum, digests, r.Counts(), r.Clock())
	for e := range r.Elements() {
		fmt.Fprintln(sum, e.ID, e.Name, e.Forward, e.since, r.Summary(e.ID).Decisions)
		for _, head := range r.Summary(e.ID).Heads {
			fmt.Fprintln(sum, head.ID)
		}
		s := r.storedStandings(e.ID)
		for i := range s.live {
			fmt.Fprintln(sum, s.links, s.live[i].GetCardinality())
		}
	}
	for s := range setCount {
		fmt.Fprintln(sum, r.members(s).GetCardinality())
	}
	for _, table := range []byte{tableBranch, tableKind, tablePaths} {
		for k, value := range r.scan(key(table)) {
			sum.Write(k)
			sum.Write(value)
		}
	}
	return string(sum.Sum(nil))
}

// readEverything has Pebble verify the checksum of every block.
func (r *Reader) readEverything() {
	for table := byte(tableMeta); table <= tablePostings; table++ {
		for range r.scan(key(table)) { //nolint:revive // reading is the work
		}
	}
}
