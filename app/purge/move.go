package purge

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"precedent/app"
	"precedent/app/answers"
	"precedent/app/autosync"
	"precedent/app/settings"
	"precedent/app/workspace"
	"precedent/internal/files"
	"precedent/log"
	"precedent/model"
	"precedent/model/codes"
	"precedent/model/redact"
	"precedent/remote"
	"precedent/remote/backends"
	"precedent/remote/dir"
	"precedent/remote/notice"
)

// Tests replace these to inject faults.
var (
	disk       log.Disk = log.OSDisk{}
	wrapBucket          = func(bucket remote.Bucket) remote.Bucket { return bucket }
)

const (
	// job keeps the purges and moves of one store apart.
	job = "purge"
	// workDir has a folder for each remote that the store has started to move to, with its outbox and its second store.
	workDir = "moving"
)

// IsNeeded reports whether a store must Move to join the remote at url, because that has a purged log and
// the store has the one from before.
func IsNeeded(ctx context.Context, a *app.App, url string) (needed bool, err error) {
	store, err := log.Open(a.Dir())
	if err != nil {
		return false, err
	}
	if shards, err := store.Shards(); len(shards) == 0 {
		return false, err
	}
	err = withBucket(ctx, url, store, func(bucket remote.Bucket) error {
		notices, err := remote.Replica{Store: store, Bucket: bucket}.Notices(ctx)
		if err == nil && notices.Purge != nil {
			needed, err = notices.Purge.IsStale(store)
		}
		return err
	})
	return needed, err
}

// Move takes a store to the purged log at url. What only this store has is rewritten and sent there, and
// the old log is removed with all that was derived from it. If confirm says no, it returns the preview
// with a refusal. o are the options with which a was opened.
func Move(ctx context.Context, a *app.App, o app.Options, url string, confirm Confirm) (Result, error) {
	m, err := newMover(ctx, a, o, url)
	if err != nil {
		return Result{}, err
	}
	defer m.close()
	// The log at url may have missed a purge of which only the old remote has a notice.
	if _, err := a.PrepareToLeaveRemote(ctx); err != nil {
		return Result{}, err
	}
	// An outbox is saved only after a yes.
	if err := m.send(ctx); err != nil {
		return Result{}, err
	} else if err := m.fetch(ctx); err != nil {
		return Result{}, err
	}
	return m.move(ctx, confirm)
}

// A mover holds what a purge and a move have in common.
type mover struct {
	app   *app.App
	store *log.Store
	// from and to are the URLs of the old remote and the new one.
	from, to string
	address  backends.Address
	// next is the store that will take the place of this one.
	next      *app.App
	nextStore *log.Store
	outbox    *outbox
	// old and purged are the logs of the two stores as they were last read, and rewriter works on those.
	old, purged *openLog
	rewriter    *redact.Rewriter
	// keepFiles is set once the new remote may hold a part of the outbox.
	keepFiles bool
	progress  func(stage string, done, total int64)
	unlock    func()
}

func newMover(ctx context.Context, a *app.App, o app.Options, url string) (m *mover, err error) {
	if a.IsRunByAgent(ctx) {
		return nil, model.Refuse(codes.NotForAgents, "an agent may not purge decisions, or move a store to a purged log")
	}
	m = &mover{app: a, progress: func(stage string, done, total int64) {
		if o.Progress != nil {
			o.Progress(answers.Progress{Stage: stage, Done: done, Total: total})
		}
	}}
	if m.address, err = backends.Parse(url); err != nil {
		return nil, err
	} else if err := backends.Reach(ctx, m.address); err != nil {
		return nil, err
	} else if m.store, err = log.CreateOn(disk, a.Dir()); err != nil {
		return nil, err
	} else if m.unlock, err = m.store.LockJob(ctx, job); err != nil {
		return nil, err
	}
	m.to = m.address.URL()
	sum := sha256.Sum256([]byte(m.to))
	folder := m.store.Path(fmt.Sprintf("%s/%x", workDir, sum[:4]))
	if m.outbox, m.keepFiles, err = loadOutbox(folder); err != nil {
		m.unlock()
		return nil, err
	}
	if err := m.openNext(ctx, filepath.Join(folder, "store"), o); err != nil {
		m.close()
		return nil, err
	}
	return m, nil
}

func (m *mover) openNext(ctx context.Context, path string, o app.Options) (err error) {
	if m.from, err = m.app.Remote(); err != nil {
		return err
	}
	for _, folder := range []string{folderOf(m.from), folderOf(m.to), o.Project} {
		if folder != "" && files.Contains(m.store.Dir(), folder) {
			return model.Refuse(codes.FolderInUse, "%s is inside the store's folder, and a move removes all that is there", folder).
				Advise("keep the store in a folder of its own")
		}
	}
	if m.nextStore, err = log.CreateOn(disk, path); err != nil {
		return err
	} else if m.next, err = app.Open(path, o); err != nil {
		return err
	}
	return m.next.Settings().SaveRemote(ctx, m.to)
}

// folderOf returns the folder that a URL names, or "" for another kind of remote.
func folderOf(url string) string {
	at, _ := backends.Parse(url) // whoever opens a bad URL reports it
	if folder, ok := at.(dir.Address); ok {
		return folder.Folder()
	}
	return ""
}

// close removes the files of a run that has sent nothing, so that a preview leaves the store as it was.
func (m *mover) close() {
	m.old.close()
	m.purged.close()
	if !m.keepFiles {
		_ = os.RemoveAll(m.outbox.dir) // the move that succeeds removes what is left
		_ = os.Remove(m.store.Path(workDir))
	}
	m.unlock()
}

// fetch brings the second store up to date, and fails unless it then has the whole purged log. A
// missing marker would make a purged decision look like one that only this store has.
func (m *mover) fetch(ctx context.Context) error {
	if _, err := m.next.Sync(ctx); err != nil {
		return err
	}
	p, inBucket := notice.Of(m.nextStore), remote.EventsInBucket(m.nextStore)
	if p == nil || slices.ContainsFunc(p.Shards, func(s notice.Shard) bool { return inBucket[s.Install] < s.Events }) {
		return model.Refuse(codes.DamagedRemote, "%s lacks a part of the purged log", m.to)
	}
	return nil
}

// errWrittenTo means that the store got more events after they were rewritten.
var errWrittenTo error = model.Refuse(codes.SyncFailed, "the store keeps being written to, so it has not moved yet").
	Advise("stop what is recording decisions, and run it again")

// move sends what the new log lacks, and replaces the store. Others may write meanwhile, so it tries several times.
func (m *mover) move(ctx context.Context, confirm Confirm) (result Result, err error) {
	const tries = 10
	result, err = m.tryMove(ctx, confirm)
	for try := 1; try < tries && errors.Is(err, errWrittenTo); try++ {
		var more Result
		more, err = m.tryMove(ctx, func(Result) bool { return true })
		result.Carried, result.Changed = result.Carried+more.Carried, append(result.Changed, more.Changed...)
	}
	result.Done = err == nil
	return result, err
}

func (m *mover) tryMove(ctx context.Context, confirm Confirm) (result Result, err error) {
	if err := m.readOld(ctx); err != nil {
		return result, err
	}
	m.purged.close()
	if m.purged, err = readLog(ctx, m.nextStore); err != nil {
		return result, err
	}
	own, err := m.ownership()
	if err != nil {
		return result, err
	}
	if err := notice.Pending(m.store).CheckFollowedBy(own.purge); err != nil {
		return result, err
	}
	stamp := own.purge.Stamp
	m.rewriter = redact.Follow(&m.old.Log, &m.purged.Log, redact.Follower{By: stamp.By, At: stamp.At, MayBecome: own.mayBecome})
	if result, err = m.rewrite(ctx, stamp, false); err != nil {
		return result, err
	}
	if result.Carried = m.rewriter.Lacking(); !confirm(result) {
		return result, errNotConfirmed
	}
	if result.Carried > 0 {
		if err := m.send(ctx); err != nil {
			return result, err
		} else if err := m.fetch(ctx); err != nil {
			return result, err
		}
	}
	return result, m.replaceStore(ctx)
}

// replaceStore lets the second store take the place of the first, unless that has more events than were rewritten.
func (m *mover) replaceStore(ctx context.Context) error {
	return m.store.Replace(ctx, m.nextStore, append(autosync.Jobs(), job), func() error {
		defer m.old.close() // Windows neither removes nor moves an open file
		defer m.purged.close()
		if now, err := m.store.Shards(); err != nil || !slices.EqualFunc(now, m.old.shards, sameSize) {
			return cmp.Or(err, errWrittenTo)
		}
		return m.carryOver(ctx)
	})
}

func sameSize(a, b log.Shard) bool { return a.Install == b.Install && a.Size == b.Size }

// rewrite adds to the outbox the events that the new log lacks. whole is set if that is all of them.
func (m *mover) rewrite(ctx context.Context, stamp notice.Stamp, whole bool) (result Result, err error) {
	var written int64
	f := &filler{ctx: ctx, outbox: m.outbox, keepUnsigned: whole, byOld: map[model.InstallID]*openShard{}, byNew: map[model.InstallID]*openShard{},
		progress: func() {
			if written++; written%1024 == 0 {
				m.progress("rewriting", written, int64(m.rewriter.Lacking()))
			}
		}}
	result = Result{From: m.from, To: m.to, By: stamp.By, At: stamp.At}
	result.Report, err = m.rewriter.WriteTo(f)
	if err = f.finish(err); err != nil {
		return result, err
	}
	if _, result.Drafts, err = m.rewriteDrafts(); err != nil {
		return result, err
	}
	names, err := m.store.Content()
	for _, name := range slices.DeleteFunc(names, func(name string) bool { return name == workDir || name == settings.FileName }) {
		result.Deletes = append(result.Deletes, m.store.Path(name))
	}
	result.Deletes = append(result.Deletes, workspace.KeptCopies(m.store.Dir())...)
	return result, err
}
