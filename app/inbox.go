package app

import (
	"context"
	"fmt"
	"hash/fnv"
	"slices"
	"strings"

	"precedent/app/answers"
	"precedent/graph"
	"precedent/internal/files"
	"precedent/log"
	"precedent/model"
	"precedent/model/derive"
	"precedent/remote/notice"
)

// The bounds of the inbox.
const (
	maxInboxBranches  = 50
	maxInboxProposals = 50
	maxInboxWriters   = 10
	maxInboxArrivals  = 200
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
func (a *App) Inbox(ctx context.Context) (answers.Inbox, error) {
	me, err := a.store.Identity()
	if err != nil {
		return answers.Inbox{}, err
	}
	state := a.inboxState()
	return read(ctx, a, current, func(r *reading) (answers.Inbox, error) {
		inbox := answers.Inbox{Upto: map[model.InstallID]int{}}
		inbox.Entries, inbox.More = r.branchEntries(me, state)
		unread, arrivals, wrote := map[model.InstallID]int{}, 0, false
		var writers []answers.InboxEntry
		for _, shard := range r.Cursors() {
			inbox.Upto[shard.Install] = shard.Events
			seen := state.Upto[shard.Install]
			if me.Owns(shard.Install) || shard.Events <= seen {
				wrote = wrote || me.Owns(shard.Install) && shard.Events > 0
				continue
			}
			unread[shard.Install] = shard.Events - seen
			arrivals += shard.Events - seen
			if key := entryKey(answers.InboxWriter, string(shard.Install)); seen == 0 && !state.Read[key] && len(writers) < maxInboxWriters {
				writers = append(writers, answers.InboxEntry{Key: key, Kind: answers.InboxWriter, Decision: r.inboxDecision(shard.Newest)})
			}
		}
		var replaced, remarks, arrived []answers.InboxEntry
		limit := maxInboxArrivals + len(state.Read)
		err := eachRun(r, r.Latest(unread, limit), graph.Light, func(r *reading, serial *model.Serial) []answers.InboxEntry {
			return r.arrivalEntries(*serial, me, wrote)
		}, func(run [][]answers.InboxEntry) error {
			for _, entry := range slices.Concat(run...) {
				switch {
				case state.Read[entry.Key]:
				case entry.Kind == answers.InboxReplaced:
					replaced = append(replaced, entry)
				case entry.Kind == answers.InboxRemark:
					remarks = append(remarks, entry)
				default:
					arrived = append(arrived, entry)
				}
			}
			return nil
		})
		proposals, moreProposals := r.proposalEntries()
		inbox.Entries = slices.Concat(proposals, inbox.Entries, replaced, remarks, writers, arrived)
		inbox.FirstVisit = !wrote && arrivals > 0 && len(state.Upto) == 0
		inbox.More += max(arrivals-limit, 0) + moreProposals
		return inbox, err
	})
}

func entryKey(kind answers.InboxKind, what string) string { return string(kind) + ":" + what }

func (r *reading) inboxDecision(serial model.Serial) answers.Decision {
	record, _ := r.Find(r.Brief(serial).Decision.ID)
	d := r.decisionWithElements(graph.Match{Serial: serial, Standing: r.Standing(&record)})
	d.Author = r.whoRecorded(serial)
	return d
}

// proposalEntries lists the waiting proposals. They stay until someone decides on them, and cannot be marked read.
func (r *reading) proposalEntries() (entries []answers.InboxEntry, more int) {
	waiting := r.WaitingProposals()
	for _, serial := range pageOf(waiting, Page{Limit: maxInboxProposals}) {
		d := r.decisionWithElements(graph.Match{Serial: serial, Standing: model.Proposed})
		entries = append(entries, answers.InboxEntry{Key: entryKey(answers.InboxProposal, string(d.ID)), Kind: answers.InboxProposal, Decision: d})
	}
	return entries, len(waiting) - len(entries)
}

// arrivalEntries tells of one event of a teammate's. wrote says whether the user has any decisions that it could replace.
func (r *reading) arrivalEntries(serial model.Serial, me log.Identity, wrote bool) []answers.InboxEntry {
	if r.IsStatement(serial) {
		return r.remarkEntries(serial)
	}
	d := r.inboxDecision(serial)
	if d.Standing == model.Retracted || d.Proposal || d.Upkeep {
		return nil
	}
	entries := []answers.InboxEntry{{Key: entryKey(answers.InboxArrived, string(d.ID)), Kind: answers.InboxArrived, Decision: d}}
	if wrote {
		entries = append(entries, r.replacedEntries(serial, d, me)...)
	}
	return entries
}

// remarkEntries tells of a comment, an amendment, a rejection or a retraction, if its subject is here.
func (r *reading) remarkEntries(serial model.Serial) []answers.InboxEntry {
	s, _ := r.Original(serial).Decision.Statement()
	if s.Verb == model.Propose || r.IsVoid(serial) && s.Verb != model.Retract {
		return nil
	}
	entry := answers.InboxEntry{Kind: answers.InboxRemark, Verb: s.Verb, Remark: r.remark(serial)}
	entry.Key = entryKey(answers.InboxRemark, string(entry.Remark.ID))
	if element := model.ElementID(s.Subject); element.Valid() {
		entry.Element = r.ref(r.Root(element))
	} else if subject, ok := r.Find(model.DecisionID(s.Subject)); ok && !r.IsStatement(subject.Serial) {
		entry.Decision = r.inboxDecision(subject.Serial)
	} else {
		return nil
	}
	return []answers.InboxEntry{entry}
}

// branchEntries puts the user's own branches first. A branch that was read is new again when its heads change.
func (r *reading) branchEntries(me log.Identity, state inboxState) (entries []answers.InboxEntry, more int) {
	var mine, others []answers.InboxEntry
	more = r.Counts().Branches
	for id := range r.Branched() {
		heads := fnv.New32a()
		fmt.Fprint(heads, r.heads(id))
		entry := answers.InboxEntry{Key: entryKey(answers.InboxBranch, fmt.Sprint(id, ":", heads.Sum32())), Kind: answers.InboxBranch, Element: r.ref(id)}
		entry.Mine = slices.ContainsFunc(r.Heads(id), func(head derive.Node) bool { return me.Owns(r.Install(head.Serial)) })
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
		entries[i].Decision = r.inboxDecision(r.Heads(entries[i].Element.ID)[0].Serial)
	}
	return entries, more - len(entries)
}

// replacedEntries finds the user's decisions that an arrival replaced, whose values it changed, whose element it closed,
// or that stood only as the head.
func (r *reading) replacedEntries(serial model.Serial, arrival answers.Decision, me log.Identity) (entries []answers.InboxEntry) {
	d, _ := r.Decision(arrival.ID)
	add := func(mine model.Serial, element model.ElementID) {
		entry := answers.InboxEntry{Kind: answers.InboxReplaced, Decision: arrival, Replaced: r.decisionRefAt(mine), Element: r.ref(r.Root(element)), Mine: true}
		entry.Key = entryKey(answers.InboxReplaced, string(entry.Replaced.ID)+":"+string(d.ID))
		if !slices.ContainsFunc(entries, func(e answers.InboxEntry) bool { return e.Key == entry.Key }) {
			entries = append(entries, entry)
		}
	}
	closes := false
	for _, w := range r.Event(serial).Decision.FinalWrites() {
		closes = closes || w.Key == model.StatusKey && !model.StatusStanding(w.Value).IsLive()
		if id, ok := w.Key.StateOf(); ok {
			if replaced, found := r.Find(id); found && model.StateStanding(w.Value) != "" && me.Owns(r.Install(replaced.Serial)) {
				add(replaced.Serial, w.Element)
			}
		} else if before := derive.Before(r.Reader, d.Node, w); (before.Counts || w.Key == model.RevisionKey && before.Decision != "") &&
			before.Value != w.Value && model.StatusStanding(w.Value) != model.Proposed && me.Owns(r.Install(before.Serial)) {
			add(before.Serial, w.Element)
		}
	}
	for _, id := range d.Supersedes {
		below, ok := r.Decision(id)
		if !ok || !me.Owns(r.Install(below.Serial)) || r.Standing(&below) != model.Replaced ||
			!closes && len(r.Event(below.Serial).Decision.FinalWrites()) > 0 {
			continue
		}
		if i := slices.IndexFunc(below.Shapes, func(s derive.Shape) bool { return s.Authority && d.HasAuthority(s.Element) }); i >= 0 {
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
func (a *App) MarkAllRead(ctx context.Context, inbox answers.Inbox) error {
	return a.changeInbox(ctx, func(state *inboxState) {
		state.Upto = inbox.Upto
		for _, entry := range inbox.Entries {
			state.Read[entry.Key] = true
		}
		for key := range state.Read {
			if !strings.HasPrefix(key, entryKey(answers.InboxBranch, "")) {
				delete(state.Read, key)
			}
		}
	})
}

func (a *App) changeInbox(ctx context.Context, change func(*inboxState)) error {
	done, err := a.store.LockJob(ctx, "inbox")
	if err != nil {
		return err
	}
	defer done()
	state := a.inboxState()
	change(&state)
	return files.WriteJSON(a.store.Path(inboxFile), state)
}

// CopyReadMarks tells the store of a purged log how much of each shard the user has read in this one.
func (a *App) CopyReadMarks(ctx context.Context, to *App, purge *notice.Purge) error {
	read := a.inboxState().Upto
	return to.changeInbox(ctx, func(state *inboxState) {
		state.Upto = map[model.InstallID]int{}
		for _, shard := range purge.Shards {
			for _, former := range shard.From {
				state.Upto[shard.Install] = max(state.Upto[shard.Install], min(read[former], shard.Events))
			}
		}
	})
}

// whoRecorded returns the name to show where the question is who did something, as in the Inbox.
// That is the decision's author, except for an imported record. Its author is whoever the file
// names, or nobody, so the person who imported it is returned.
func (r *reading) whoRecorded(serial model.Serial) string {
	event := r.Event(serial)
	for w := range event.Decision.Writes() {
		if w.Key.Key == model.RevisionProp {
			return event.Actor
		}
	}
	return decisionRef(event).Author
}
