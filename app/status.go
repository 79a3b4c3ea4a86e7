package app

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"precedent/app/answers"
	"precedent/log"
	"precedent/model"
	"precedent/remote"
	"precedent/remote/notice"
)

// Status is the store at a glance. It does not use the network.
func (a *App) Status(ctx context.Context) (answers.Status, error) {
	me, err := a.store.Identity()
	if err != nil {
		return answers.Status{}, err
	}
	actor, err := a.Actor(ctx)
	if err != nil {
		return answers.Status{}, err
	}
	status, err := read(ctx, a, current, func(r *reading) (answers.Status, error) {
		counts := r.Counts()
		return answers.Status{
			Root: a.Dir(), Install: me.Install, Actor: actor, Events: counts.Events, Elements: counts.Elements, Decisions: counts.Decisions,
			Conflicts: counts.Branches, Proposals: len(r.WaitingProposals()), Misdated: len(r.Misdated()),
		}, nil
	})
	if err != nil {
		return answers.Status{}, err
	}
	status.SyncState, err = a.SyncState()
	return status, err
}

// Writers lists every install that has events here or in the bucket, this store's first.
func (a *App) Writers(ctx context.Context) ([]answers.Writer, error) {
	me, err := a.store.Identity()
	if err != nil {
		return nil, err
	}
	state, err := a.SyncState()
	if err != nil {
		return nil, err
	}
	purge := notice.Of(a.store)
	writers, err := read(ctx, a, current, func(r *reading) (map[model.InstallID]answers.Writer, error) {
		writers := map[model.InstallID]answers.Writer{}
		for _, shard := range r.Cursors() {
			if shard.Events > 0 {
				last := r.lastEvent(shard.Newest)
				writers[shard.Install] = answers.Writer{Actor: r.Brief(shard.Newest).Actor, Events: shard.Events, Verified: verified(shard.Install, purge), Last: &last}
			}
		}
		return writers, nil
	})
	if err != nil {
		return nil, err
	}
	update := func(install model.InstallID, change func(*answers.Writer)) {
		w := writers[install]
		change(&w)
		writers[install] = w
	}
	for install, events := range remote.EventsInBucket(a.store) {
		update(install, func(w *answers.Writer) { w.There = events })
	}
	if state.LastSync != nil {
		for _, p := range slices.Backward(state.LastSync.Problems) {
			if p.Install != "" {
				update(p.Install, func(w *answers.Writer) { w.HeldBack = &p })
			}
		}
	}
	for install := range writers {
		update(install, func(w *answers.Writer) {
			w.Install, w.Self, w.Rewritten = install, install == me.Install, purge.From(install) != nil
		})
	}
	return orEmpty(slices.SortedFunc(maps.Values(writers), func(x, y answers.Writer) int {
		if x.Self {
			return -1
		} else if y.Self {
			return 1
		}
		return cmp.Or(strings.Compare(x.Actor, y.Actor), strings.Compare(string(x.Install), string(y.Install)))
	})), nil
}

// lastEvent describes a writer's newest event. The title of a comment or another statement names its subject by
// id, so the subject's title is put in its place, unless the subject was retracted.
func (r *reading) lastEvent(serial model.Serial) answers.DecisionRef {
	last := r.decisionRefAt(serial)
	last.Author = r.whoRecorded(serial)
	if statement, ok := r.Original(serial).Decision.Statement(); ok {
		for _, subject := range r.decisionRefs([]model.DecisionID{model.DecisionID(statement.Subject)}) {
			last.Title = strings.Replace(last.Title, statement.Subject, "“"+subject.Title+"”", 1)
		}
	}
	return last
}

// verified reports whether an install's events in the log are vouched for by its key. Its id says so,
// since no event lands in the shard of a signed id without a true seal. The key of a shard that a purge
// wrote was the purger's, and says nothing of the writer.
func verified(install model.InstallID, purge *notice.Purge) bool {
	return log.Signed(install) && purge.From(install) == nil
}
