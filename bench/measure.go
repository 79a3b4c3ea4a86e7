package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"time"
)

// runs is how one program has done at one operation so far. A run that failed has the zero timing.
type runs []timing

// areEnough reports whether the median can be trusted, or would take too long to improve. A quick operation runs nine times,
// or three if those take over three seconds. One that takes over 20 seconds runs once.
func (all runs) areEnough() bool {
	var spent time.Duration
	for _, t := range all {
		spent += t.Took
	}
	switch len(all) {
	case 1:
		return spent == 0 || spent > 20*time.Second
	case 3:
		return spent > 3*time.Second
	}
	return len(all) == 9
}

func (all runs) median() timing {
	return slices.SortedFunc(slices.Values(all), func(a, b timing) int { return cmp.Compare(a.Took, b.Took) })[len(all)/2]
}

// measure has the programs take turns, so that a noisy moment falls on both. One that has had enough runs
// drops out. If it has then missed late events, it syncs once more, untimed, to keep the same log.
func (b *bench) measure(ctx context.Context, op operation, programs []*program) ([]timing, error) {
	done, rounds := make([]runs, len(programs)), 0
	for ; slices.ContainsFunc(done, func(all runs) bool { return !all.areEnough() }) && (rounds == 0 || !op.once); rounds++ {
		input := ""
		if op.input != nil {
			input = op.input()
		}
		if op.late {
			if err := b.server.put(ctx, b.late()); err != nil {
				return nil, err
			}
		}
		for i, p := range programs {
			if done[i].areEnough() {
				continue
			}
			t, err := b.timeOnce(ctx, op, p, input)
			if err != nil && i == 0 {
				return nil, err
			} else if err != nil { // kgai runs out of memory on some, which is a result too
				fmt.Fprintln(os.Stderr, err)
				done[i], t = nil, timing{}
			}
			done[i] = append(done[i], t)
		}
	}
	medians := make([]timing, len(programs))
	for i, all := range done {
		if op.late && len(all) < rounds {
			if _, err := programs[i].run(ctx, "", op.args...); err != nil {
				return nil, err
			}
		}
		medians[i] = all.median()
	}
	return medians, nil
}

func (b *bench) timeOnce(ctx context.Context, op operation, p *program, input string) (timing, error) {
	if op.onEmptyStore {
		if err := b.makeEmptyStore(ctx, p); err != nil {
			return timing{}, err
		}
	}
	b.server.requests.Store(0)
	b.server.downloaded.Store(0)
	t, err := p.run(ctx, input, op.args...)
	t.Requests, t.Downloaded = b.server.requests.Load(), b.server.downloaded.Load()
	return t, err
}

// makeEmptyStore gives a program a new store that has the bucket as its remote, in place of any that it had.
func (b *bench) makeEmptyStore(ctx context.Context, p *program) error {
	if err := os.RemoveAll(p.store); err != nil {
		return err
	}
	for _, args := range [][]string{{"init"}, {"remote", b.server.url}} {
		if _, err := p.run(ctx, "", args...); err != nil {
			return err
		}
	}
	return nil
}
