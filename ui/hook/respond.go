package hook

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"precedent/app"
	"precedent/app/answers"
	"precedent/app/project"
	"precedent/app/team"
	"precedent/app/workspace"
	"precedent/internal/files"
	"precedent/model"
)

// askEvery spaces the question at the end of a turn. It follows the first turn that edited files and
// recorded nothing, and then every tenth such turn.
const askEvery = 10

// responder works out the message for one event in one project.
type responder struct {
	*event
	workspace    workspace.Workspace
	app          *app.App
	conversation conversation
	ownBytes     int64
}

// respond returns the message for the agent, or "" for none.
func (c Client) respond(ctx context.Context, k kind, e *event, folder, store string) (string, error) {
	folder, err := filepath.Abs(folder)
	if err != nil {
		return "", err
	}
	// The store is always named here, because otherwise Find may move an older one, which takes locks and time.
	w, err := workspace.Find(ctx, folder, cmp.Or(store, os.Getenv("PRECEDENT_STORE"), project.Find(folder).Store()))
	if err != nil {
		return "", err
	}
	a, err := app.Open(w.Dir, w.Options())
	if errors.Is(err, app.ErrNoStore) {
		if k == started {
			return teamNotice(team.Check(ctx, w.Settings())), nil
		}
		return "", nil
	} else if err != nil {
		return "", err
	}
	r := responder{event: e, workspace: w, app: a, conversation: conversationIn(w.Dir, c.Name, cmp.Or(e.Conversation, e.Session))}
	if r.ownBytes, err = a.OwnBytes(); err != nil {
		return "", err
	}
	switch k {
	case started:
		return r.start(ctx)
	case summarising:
		_, err := r.note(entry{Forgot: true, OwesIndex: new(true)})
		return "", err
	case turnEnded:
		return r.endTurn()
	}
	if i := slices.IndexFunc(c.tools, func(t tool) bool { return t.name == e.Tool }); i >= 0 {
		return r.afterTool(ctx, c.tools[i])
	}
	return "", nil
}

func (r *responder) note(e entry) (before memory, err error) {
	e.OwnBytes = r.ownBytes
	return r.conversation.add(e)
}

// start gives the index. If the store is busy, the index follows the next tool instead.
func (r *responder) start(ctx context.Context) (string, error) {
	r.conversation.removeOld()
	index, listed, err := r.index(ctx)
	// A resumed conversation still has what it was told, and a summary may come in the middle of a turn.
	_, noteErr := r.note(entry{Forgot: r.Source != "resume", Ended: r.Source != "compact", OwesIndex: new(err != nil), Told: mentions(listed)})
	if noteErr != nil {
		slog.Debug("noting the start of a conversation", "error", noteErr)
	}
	return index, err
}

func (r *responder) index(ctx context.Context) (message string, listed []model.DecisionID, err error) {
	overview, err := app.Glance(ctx, r.app, func(ctx context.Context, a *app.App) (app.Overview, error) {
		return a.Overview(ctx, indexBranches, indexDecisions)
	})
	if err == nil {
		message, listed = indexMessage(teamNotice(team.Check(ctx, r.workspace.Settings())), overview)
	}
	return message, listed, err
}

// afterTool tells what governs the files of a tool's call, but for what the agent has been told already.
// It also tells which of the decisions that the agent knows of have ended or come back.
func (r *responder) afterTool(ctx context.Context, t tool) (string, error) {
	paths := r.insideProject(t.files(r.event, r.workspace.Folder))
	if len(paths) == 0 {
		return "", nil
	}
	known, err := r.conversation.read()
	if err == nil && t.edits && !known.edited {
		_, err = r.note(entry{Edited: true})
	}
	if err != nil {
		return "", err
	}
	var turned []answers.Decision
	found, err := app.Glance(ctx, r.app, func(ctx context.Context, a *app.App) (answers.Context, error) {
		found, err := a.Context(ctx, app.ContextQuery{Paths: paths, Dir: r.workspace.Top, Max: fileElements, Brief: true})
		if err == nil {
			turned, err = a.Turned(ctx, toLookAtAgain(r.Subagent, known.told, found))
		}
		return found, err
	})
	if err != nil {
		return "", err
	}
	var index string
	next := entry{Told: newsFor(r.Subagent, known.told, found, turned).tellings}
	if known.owesIndex && r.Subagent == "" {
		var listed []model.DecisionID
		if index, listed, err = r.index(ctx); err == nil {
			next.OwesIndex, next.Told = new(false), append(next.Told, mentions(listed)...)
		}
	}
	if len(next.Told) == 0 && next.OwesIndex == nil {
		return "", nil
	}
	// Another hook may have told some of this in the meantime.
	if known, err = r.note(next); err != nil {
		return "", err
	} else if !known.owesIndex {
		index = ""
	}
	news := newsFor(r.Subagent, known.told, found, turned)
	messages := []string{index, turnedMessage(news.turned), fileMessage(news.sections, found.Omitted)}
	return strings.Join(slices.DeleteFunc(messages, func(m string) bool { return m == "" }), "\n"), nil
}

// insideProject returns those of the files that are in the project or in another of its worktrees, relative to its top.
func (r *responder) insideProject(all []string) (paths []string) {
	top := files.RealPath(r.workspace.Top)
	for _, file := range all {
		file = absolute(file, r.workspace.Folder)
		file = filepath.Join(files.RealPath(filepath.Dir(file)), filepath.Base(file))
		if path, err := filepath.Rel(top, file); err == nil && r.workspace.IsInside(file) {
			// A query would take a comma as the end of the path. The wildcard stands for it.
			paths = append(paths, strings.ReplaceAll(path, ",", "?"))
		}
	}
	return paths
}

// endTurn asks whether something should be recorded, if the turn edited files and recorded nothing.
// The question is only asked once the turn is noted as ended, so it cannot come back in a loop.
func (r *responder) endTurn() (string, error) {
	known, err := r.conversation.read()
	if err != nil {
		return "", err
	}
	unrecorded := known.edited && known.bytesBefore == r.ownBytes && r.mayBeContinued()
	before, err := r.note(entry{Ended: true, Unrecorded: unrecorded})
	if err != nil || !unrecorded || before.unrecordedTurns%askEvery != 0 {
		return "", err
	}
	return question, nil
}
