package app

import (
	"context"
	"fmt"
	"hash/fnv"
	"slices"
	"strings"

	"precedent/graph"
	"precedent/internal/files"
	"precedent/log"
	"precedent/model"
)

// The bounds of the inbox.
const (
	maxInboxBranches = 50
	maxInboxWriters  = 10
	maxInboxArrivals = 200
	// branchesLookedAt is how many branches are searched for the user's own.
	branchesLookedAt = 1000
)

const inboxFile = "inbox.json"

// inboxState is what the user has marked read: each shard up to a count, and some entries beyond.
type inboxState struct {
	Upto map[model.InstallID]int `json:"upto"`
	Read map[string]bool         `json:"read"`
}

// inboxState starts afresh where the file is unreadable: it holds nothing but read marks.
func (a *App) inboxState() inboxState {
	state := inboxState{map[model.InstallID]int{}, map[string]bool{}}
	if files.ReadJSON(a.store.Path(inboxFile), &state) != nil || state.Read == nil {
		return inboxState{Read: map[string]bool{}}
	}
	return state
}

// Inbox lists what the user has not yet marked read.
func (a *App) Inbox(ctx context.Context) (Inbox, error) {
	me, err := a.store.Identity()
	if err != nil {
		return Inbox{}, err
	}
	state := a.inboxState()
	return read(ctx, a, current, func(r *reading) (Inbox, error) {
		inbox := Inbox{Upto: map[model.InstallID]int{}}
		inbox.Entries, inbox.More = r.branchEntries(me, state)
		unread, arrivals, wrote := map[model.InstallID]int{}, 0, false
		var writers []InboxEntry
		for _, shard := range r.Cursors() {
			inbox.Upto[shard.Install] = shard.Events
			seen := state.Upto[shard.Install]
			if me.Owns(shard.Install) || shard.Events <= seen {
				wrote = wrote || me.Owns(shard.Install) && shard.Events > 0
				continue
			}
			unread[shard.Install] = shard.Events - seen
			arrivals += shard.Events - seen
			if key := entryKey(InboxWriter, string(shard.Install)); seen == 0 && !state.Read[key] && len(writers) < maxInboxWriters {
				writers = append(writers, InboxEntry{Key: key, Kind: InboxWriter, Decision: r.inboxDecision(shard.Newest)})
			}
		}
		var replaced, arrived []InboxEntry
		limit := maxInboxArrivals + len(state.Read)
		err := eachRun(r, r.Latest(unread, limit), graph.Light, func(r *reading, serial *model.Serial) []InboxEntry {
			d := r.inboxDecision(*serial)
			entries := []InboxEntry{{Key: entryKey(InboxArrived, string(d.ID)), Kind: InboxArrived, Decision: d}}
			if wrote {
				entries = append(entries, r.replacedEntries(*serial, d, me)...)
			}
			return entries
		}, func(run [][]InboxEntry) error {
			for _, entries := range run {
				arrived, replaced = append(arrived, entries[0]), append(replaced, entries[1:]...)
			}
			return nil
		})
		isRead := func(e InboxEntry) bool { return state.Read[e.Key] }
		arrived, replaced = slices.DeleteFunc(arrived, isRead), slices.DeleteFunc(replaced, isRead)
		inbox.Entries = slices.Concat(inbox.Entries, replaced, writers, arrived)
		inbox.More += max(arrivals-limit, 0)
		return inbox, err
	})
}

func entryKey(kind InboxKind, what string) string { return string(kind) + ":" + what }

func (r *reading) inboxDecision(serial model.Serial) Decision {
	d := r.decisionWithElements(graph.Match{Serial: serial})
	record, _ := r.Decision(d.ID)
	d.Standing = r.Standing(&record)
	return d
}

// branchEntries puts the user's own branches first. A branch that was read is new again when its heads change.
func (r *reading) branchEntries(me log.Identity, state inboxState) (entries []InboxEntry, more int) {
	var mine, others []InboxEntry
	more = r.Counts().Branches
	for id := range r.Branched() {
		heads := fnv.New32a()
		fmt.Fprint(heads, r.heads(id))
		entry := InboxEntry{Key: entryKey(InboxBranch, fmt.Sprint(id, ":", heads.Sum32())), Kind: InboxBranch, Element: r.ref(id)}
		entry.Mine = slices.ContainsFunc(r.Summary(id).Heads, func(head model.Node) bool { return me.Owns(r.Install(head.Serial)) })
		switch {
		case state.Read[entry.Key]:
			more--
		case entry.Mine:
			mine = append(mine, entry)
		default:
			others = append(others, entry)
		}
		if len(mine)+len(others) == branchesLookedAt {
			break
		}
	}
	entries = pageOf(append(mine, others...), Page{Limit: maxInboxBranches})
	for i := range entries {
		entries[i].Decision = r.inboxDecision(r.Summary(entries[i].Element.ID).Heads[0].Serial)
	}
	return entries, more - len(entries)
}

// replacedEntries finds the user's decisions whose values an arrival changed, whose element it closed,
// or that stood only as the head.
func (r *reading) replacedEntries(serial model.Serial, arrival Decision, me log.Identity) (entries []InboxEntry) {
	d, _ := r.Decision(arrival.ID)
	add := func(mine model.Serial, element model.ElementID) {
		entry := InboxEntry{Kind: InboxReplaced, Decision: arrival, Replaced: r.decisionRefAt(mine), Element: r.ref(r.Root(element)), Mine: true}
		entry.Key = entryKey(InboxReplaced, string(entry.Replaced.ID)+":"+string(d.ID))
		if !slices.ContainsFunc(entries, func(e InboxEntry) bool { return e.Key == entry.Key }) {
			entries = append(entries, entry)
		}
	}
	closes := false
	for _, w := range r.Event(serial).Decision.FinalWrites() {
		closes = closes || w.Key == model.ValueKey{Key: model.StatusProp} && model.Status{Value: w.Value}.IsClosed()
		if before := r.Before(&d, w); before.Decision != "" && before.Value != w.Value && me.Owns(r.Install(before.Serial)) {
			add(before.Serial, w.Element)
		}
	}
	for _, id := range d.Supersedes {
		below, ok := r.Decision(id)
		if !ok || !me.Owns(r.Install(below.Serial)) || r.Standing(&below) != model.Replaced ||
			!closes && len(r.Event(below.Serial).Decision.FinalWrites()) > 0 {
			continue
		}
		if i := slices.IndexFunc(below.Shapes, func(s graph.Shape) bool { return s.Authority && d.HasAuthority(s.Element) }); i >= 0 {
			add(below.Serial, below.Shapes[i].Element)
		}
	}
	return entries
}

// MarkRead takes entries out of the inbox.
func (a *App) MarkRead(ctx context.Context, keys ...string) error {
	return a.changeInbox(ctx, func(state *inboxState) {
		for _, key := range keys {
			state.Read[key] = true
		}
	})
}

// MarkAllRead takes out everything up to the given inbox, but nothing that has arrived since.
func (a *App) MarkAllRead(ctx context.Context, inbox Inbox) error {
	return a.changeInbox(ctx, func(state *inboxState) {
		state.Upto = inbox.Upto
		for _, entry := range inbox.Entries {
			state.Read[entry.Key] = true
		}
		for key := range state.Read {
			if !strings.HasPrefix(key, entryKey(InboxBranch, "")) {
				delete(state.Read, key)
			}
		}
	})
}

func (a *App) changeInbox(ctx context.Context, change func(*inboxState)) error {
	done, err := a.store.Turn(ctx, "inbox")
	if err != nil {
		return err
	}
	defer done()
	state := a.inboxState()
	change(&state)
	return files.WriteJSON(a.store.Path(inboxFile), state)
}
