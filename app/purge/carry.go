package purge

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"precedent/app/drafts"
	"precedent/app/settings"
	"precedent/app/workspace"
	"precedent/model"
	"precedent/remote/notice"
)

// carryOver gives the second store all that is carried over from the first, apart from events: which
// shards are the user's own, how far they have read the others, the settings and the drafts. Nothing else survives a move.
func (m *mover) carryOver(ctx context.Context) error {
	own, err := m.ownership()
	if err != nil {
		return err
	}
	if err := m.nextStore.SetFormer(own.newShards(m.outbox)); err != nil {
		return err
	}
	if err := m.app.CopyReadMarks(ctx, m.next, own.purge); err != nil {
		return err
	}
	if config, err := m.store.ReadFile(settings.FileName); err == nil {
		if err := m.nextStore.WriteFile(settings.FileName, config); err != nil {
			return err
		}
	} else if !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := m.saveRemote(ctx); err != nil {
		return err
	}
	rewritten, _, err := m.rewriteDrafts()
	if err != nil {
		return err
	}
	for name, content := range rewritten {
		if err := os.MkdirAll(filepath.Dir(m.nextStore.Path(name)), 0o700); err != nil {
			return err
		} else if err := m.nextStore.WriteFile(name, []byte(content)); err != nil {
			return err
		}
	}
	for _, folder := range workspace.KeptCopies(m.store.Dir()) { // their decisions have been in this store since the merge
		if err := os.RemoveAll(folder); err != nil {
			return err
		}
	}
	return nil
}

// saveRemote gives the second store its remote. A notice goes on naming a remote that the team has since left. So if
// the project's file has changed, following the notice is no choice against it, and team.Check still compares the two.
func (m *mover) saveRemote(ctx context.Context) error {
	files := m.next.Settings()
	_, seen, err := files.Joined()
	if err != nil {
		return err
	}
	if project, _ := files.ProjectFile(); project.Remote != seen { // a file that cannot be read has not been seen
		files.Project = ""
	}
	return files.SaveRemote(ctx, m.to)
}

// rewriteDrafts returns the new content of each draft, by its name in the store, and how many have changed.
// It leaves out an editor's own files, whose format it does not know.
func (m *mover) rewriteDrafts() (rewritten map[string]string, changed int, err error) {
	paths, err := drafts.Of(m.app).Files()
	if err != nil {
		return nil, 0, err
	}
	rewritten = map[string]string{}
	for _, path := range paths {
		rewrite := m.rewriter.Text
		if filepath.Ext(path) == ".json" {
			rewrite = func(text string) string { return rewriteStrings(text, m.rewriter.Text) }
		} else if filepath.Ext(path) != ".md" {
			continue
		}
		text, err := readText(path)
		if err != nil {
			return nil, 0, err
		}
		name := filepath.Base(filepath.Dir(path)) + "/" + filepath.Base(path)
		if rewritten[name] = rewrite(text); rewritten[name] != text {
			changed++
		}
	}
	return rewritten, changed, m.rewriter.Err()
}

func readText(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	text, err := io.ReadAll(model.DecodeText(file))
	return string(text), err
}

// rewriteStrings rewrites each string in JSON that is not a key.
func rewriteStrings(document string, rewrite func(string) string) string {
	return regexp.MustCompile(`"(?:[^"\\]|\\.)*"(?:\s*:)?`).ReplaceAllStringFunc(document, func(literal string) string {
		var text string
		if json.Unmarshal([]byte(literal), &text) != nil { // a key, with its colon
			return literal
		}
		if after := rewrite(text); after != text {
			encoded, _ := json.Marshal(after) // a string always encodes
			return string(encoded)
		}
		return literal
	})
}

// ownership says which installs of the old log are the store's own, and what has become of them.
type ownership struct {
	purge *notice.Purge
	// installs are those that the store writes or wrote as. imported are those whose events it has taken on.
	installs, imported []model.InstallID
}

func (m *mover) ownership() (ownership, error) {
	me, err := m.store.Identity()
	if err != nil {
		return ownership{}, err
	}
	imported, orphansErr := m.store.Orphans()
	rerecorded, err := m.store.Archived()
	for _, file := range rerecorded {
		imported = append(imported, file.Install)
	}
	return ownership{notice.Of(m.nextStore), append(me.Former, me.Install), imported}, errors.Join(orphansErr, err)
}

func (o ownership) owns(install model.InstallID) bool { return slices.Contains(o.installs, install) }

// mayBecome implements redact.Follower. It is strict about the events that only this store may have, since
// one that is wrongly taken for a purged decision is lost. For any other, the worse mistake is to send it again.
func (o ownership) mayBecome(old, now model.InstallID) bool {
	inCare := func(install model.InstallID) bool { return o.owns(install) || slices.Contains(o.imported, install) }
	from := o.purge.From(now)
	return from == nil || !inCare(old) || slices.ContainsFunc(from, inCare) // a rotation moves events between these installs
}

// newShards lists the shards of the new log that have the store's own events. Its next decision on a
// branch then still extends its own side.
func (o ownership) newShards(sent *outbox) (installs []model.InstallID) {
	for _, s := range o.purge.Shards {
		if slices.ContainsFunc(s.From, o.owns) {
			installs = append(installs, s.Install)
		}
	}
	for _, s := range sent.Shards {
		if o.owns(s.From) && !slices.Contains(installs, s.Install) {
			installs = append(installs, s.Install)
		}
	}
	return installs
}
