// Package purge gets text out of a team's log. Purge writes a new log without it to an empty remote, and
// Move takes a store from the old log to that one. Package redact decides what goes.
//
// A purge has these steps. Each can be repeated, so running it again after a crash finishes it.
//
//  1. Rewrite the whole log into an outbox in the store (outbox.go), and ask the user.
//  2. Send the outbox to the new remote (send.go).
//  3. Fetch the new log into a second store, as a new member would (move.go).
//  4. Leave a notice in the old remote. Of two purges at once, only one can.
//  5. Move, as every teammate does later: rewrite and send what the new log lacks, and let the second
//     store take the place of the first.
package purge

import (
	"context"
	"crypto/rand"
	"errors"
	"os"
	"reflect"
	"slices"
	"strings"

	"precedent/app"
	"precedent/app/team"
	"precedent/internal/files"
	"precedent/log"
	"precedent/model"
	"precedent/model/codes"
	"precedent/model/redact"
	"precedent/remote"
	"precedent/remote/backends"
	"precedent/remote/notice"
)

// Request says what to purge.
type Request struct {
	// Decisions are ids, or their starts.
	Decisions []string `json:"decisions"`
	// Also is further text to remove wherever it is, and Keep is text to leave in the other decisions.
	Also []string `json:"also"`
	Keep []string `json:"keep"`
}

// Confirm is shown what would happen, before anything does, and says whether to go ahead.
type Confirm func(Result) bool

// Purge writes the log without some decisions to the remote to, and moves the store there. If confirm
// says no, it returns the preview with a refusal. o are the options with which a was opened.
func Purge(ctx context.Context, a *app.App, o app.Options, to team.Target, request Request, confirm Confirm) (Result, error) {
	if err := request.check(); err != nil {
		return Result{}, err
	}
	m, err := newMover(ctx, a, o, to.URL)
	if err != nil {
		return Result{}, err
	}
	defer m.close()
	if p := notice.Of(m.store); p != nil && m.from == m.to {
		if _, err := findDecisions(ctx, a, request.Decisions); errors.Is(err, app.ErrNotFound) { // only the answer was lost
			return Result{Done: true, To: m.to, By: p.By, At: p.At, Report: redact.NoChange()}, nil
		}
	}
	if m.outbox.Purge == nil || !reflect.DeepEqual(m.outbox.Request, request) {
		if err := m.prepare(ctx, request); err != nil {
			return Result{}, err
		}
	}
	result := m.outbox.Preview
	if !confirm(result) {
		return result, errNotConfirmed
	}
	for _, step := range []func(context.Context) error{m.send, m.fetch, m.leaveNotice} {
		if err := step(ctx); err != nil {
			return Result{}, err
		}
	}
	if result.ProjectFile {
		if err := team.Save(ctx, m.next.Settings(), to); err != nil {
			return Result{}, err
		}
	}
	// The new log lacks nothing, unless an earlier run wrote it or the store has been written to since.
	if err = errWrittenTo; m.rewriter != nil {
		err = m.replaceStore(ctx)
	}
	if errors.Is(err, errWrittenTo) {
		var moved Result
		moved, err = m.move(ctx, func(Result) bool { return true })
		result.Carried = moved.Carried
	}
	result.Done = err == nil
	return result, err
}

var errNotConfirmed error = model.Refuse(codes.NotConfirmed, "this is a preview, and nothing has been changed").LiftedBy(model.Confirm)

func (r Request) check() error {
	if slices.ContainsFunc(slices.Concat(r.Also, r.Keep), func(text string) bool { return !redact.HasWords(text) }) {
		return model.Refuse(codes.BadInput, "text to remove or to keep needs a letter or a digit").Advise("give the words as a decision has them")
	}
	return nil
}

func findDecisions(ctx context.Context, a *app.App, texts []string) (ids []model.DecisionID, err error) {
	for _, text := range texts {
		id, err := a.DecisionID(ctx, text)
		if err != nil {
			return nil, err
		}
		ids = append(ids, id)
	}
	return ids, nil
}

// prepare puts the purged log in the outbox. It changes neither remote.
func (m *mover) prepare(ctx context.Context, request Request) error {
	if err := m.checkEmpty(ctx); err != nil {
		return err
	}
	// The new log must have all that the team has. A push might send the very secret.
	if _, err := m.app.Pull(ctx); err != nil {
		return explainOldRemote(err)
	}
	// With no remote, the pull has not checked this. The new log would have the text of the purge that the store missed.
	if err := notice.Pending(m.store).CheckFollowedBy(nil); err != nil {
		return err
	}
	ids, err := findDecisions(ctx, m.app, request.Decisions)
	if err != nil {
		return err
	}
	by, err := m.app.Actor(ctx)
	if err != nil {
		return err
	}
	project, err := m.app.Settings().ProjectFile()
	if err != nil {
		return err
	}
	if err := m.readOld(ctx); err != nil {
		return err
	}
	stamp := notice.Stamp{ID: strings.ToLower(rand.Text()), By: by, At: m.app.Now().UTC()}
	m.rewriter = redact.Purge(&m.old.Log, redact.Request{Decisions: ids, Also: request.Also, Keep: request.Keep, By: by, At: stamp.At})
	m.outbox = &outbox{dir: m.outbox.dir, Request: request, Purge: &notice.Purge{Stamp: stamp}}
	if m.outbox.Preview, err = m.rewrite(ctx, stamp, true); err != nil {
		return err
	}
	m.outbox.Preview.ProjectFile, m.outbox.Preview.Writers = project.Remote != "", writersOf(m.outbox.Shards)
	m.outbox.describe(notice.Of(m.store))
	return nil
}

// explainOldRemote gives its own code to a failure that means that the old remote is gone. The usual fixes,
// to name another remote or to fill this one again, would upload the very text that is to be purged.
func explainOldRemote(err error) error {
	if code := model.CodeOf(err); code == codes.RemoteNotFound || code == codes.RemoteEmptied {
		return model.Refuse(codes.OldRemoteGone, "a purge first reads the old remote, and that is missing or has been emptied")
	}
	return err
}

// checkEmpty refuses a remote that holds any part of a log, or that would be deleted with the old one.
func (m *mover) checkEmpty(ctx context.Context) error {
	if m.from != "" && isWithin(m.from, m.to) {
		return model.Refuse(codes.RemoteNotEmpty, "%s is the old remote or a part of it, and the team will have to delete that", m.to)
	}
	err := withBucket(ctx, m.to, m.nextStore, func(bucket remote.Bucket) error {
		for _, dir := range logDirs {
			for _, err := range bucket.List(ctx, dir, "") {
				if err == nil {
					err = errNotEmpty(m.to)
				}
				return err
			}
		}
		return nil
	})
	if errors.Is(err, os.ErrNotExist) && folderOf(m.to) != "" { // the folder will be made
		return nil
	}
	return err
}

func errNotEmpty(to string) error {
	return model.Refuse(codes.RemoteNotEmpty, "%s holds a log already, and a purge needs an empty remote", to)
}

// isWithin reports whether the remote inner is the remote outer, or a folder or a prefix below it.
func isWithin(outer, inner string) bool {
	if folder := folderOf(outer); folder != "" {
		return folderOf(inner) != "" && files.Contains(folder, folderOf(inner))
	}
	outer, outerOptions, _ := strings.Cut(backends.SharedURL(outer), "?")
	inner, innerOptions, _ := strings.Cut(backends.SharedURL(inner), "?")
	return outerOptions == innerOptions && strings.HasPrefix(inner+"/", strings.TrimSuffix(outer, "/")+"/")
}

// leaveNotice tells the old remote's members where the log has gone. It fails if another purge has done that first.
func (m *mover) leaveNotice(ctx context.Context) error {
	if m.from == "" || m.from == m.to {
		return nil
	}
	moved := notice.Moved{Stamp: m.outbox.Purge.Stamp, To: backends.SharedURL(m.to)}
	err := withBucket(ctx, m.from, m.store, func(bucket remote.Bucket) error {
		there, err := claim(ctx, remote.Replica{Store: m.store, Bucket: bucket}, notice.MovedKey, notice.Encode(moved),
			func(n notice.Notices) bool { return n.Moved != nil })
		if err != nil {
			return err
		} else if there.Moved.ID != moved.ID {
			return model.Refuse(codes.LogMoved, "this purge came second, so delete %s, and purge again after you have moved: %w", m.to, there.Moved.Refusal()).
				About(model.Details{Remote: there.Moved.To})
		}
		remote.AnnounceNotice(ctx, bucket)
		return nil
	})
	return explainOldRemote(err)
}

// writersOf lists whose shards a purge rewrites.
func writersOf(shards []*outShard) (writers []Writer) {
	for _, s := range shards {
		writers = append(writers, Writer{Install: s.From, Actor: s.actor, Events: s.Events, Signed: log.Signed(s.From)})
	}
	return writers
}
