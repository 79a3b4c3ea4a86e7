// Package team connects a clone to the log that its project's file names. That file came from someone
// else, so nothing here contacts a remote: only app.Join does, when the user asks for it.
package team

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"precedent/app/settings"
	"precedent/internal/files"
	"precedent/model"
	"precedent/model/codes"
	"precedent/remote/backends"
	remotegit "precedent/remote/git"
)

// Check returns nil if the store's answers are the team's, or if the project names no remote. Otherwise it
// returns a refusal with the code NotJoined, RemoteChanged or BadProjectFile. Every answer should pass that
// on, and a check should fail with it.
func Check(ctx context.Context, s settings.Files) error {
	file, err := s.ProjectFile()
	if err != nil || file.Remote == "" {
		return err
	}
	current, seen, err := s.Joined()
	switch {
	case err != nil:
		return err
	case current == "":
		return model.Refuse(codes.NotJoined, "this project's team keeps a log of decisions in %s, and this clone has not joined it: "+
			"answers lack the team's decisions, and what is recorded here stays on this machine", describe(file))
	case seen == file.Remote:
		return nil
	}
	if target, err := targetOf(ctx, s, file); err == nil && target.URL == current {
		_ = s.SaveRemote(ctx, current) // this only spares the next command the comparison
		return nil
	}
	return model.Refuse(codes.RemoteChanged, "%s now names %s as the team's log, and this store still syncs with %s: "+
		"answers may lack the team's decisions", settings.ProjectFileName, describe(file), current)
}

// Invitation is what a screen shows of a project whose log the store has not joined.
type Invitation struct {
	// Why is the result of Check. It is nil if there is nothing to show.
	Why error
	// Target is the remote to offer. Its URL is empty if there is none.
	Target Target
}

// PendingInvitation returns the error from Check and the remote to offer. It is empty if the store
// has joined the project's remote, or the project names none.
func PendingInvitation(ctx context.Context, s settings.Files) Invitation {
	why := Check(ctx, s)
	if why == nil {
		return Invitation{}
	}
	target, _ := FromProject(ctx, s) // with none to offer, the user can still type a URL
	return Invitation{why, target}
}

// describe names the file's remote in a message. The text is someone else's, so it is quoted and cut.
func describe(file settings.ProjectFile) string {
	if name, ok := file.GitRemote(); ok {
		return fmt.Sprintf("the git remote %.100q", name)
	}
	return fmt.Sprintf("%.200q", file.Remote)
}

// Target is a remote that the user is about to join.
type Target struct {
	// URL is what app.Join takes.
	URL string
	// forFile is how the project's file names it, so that it is right in every clone.
	forFile string
}

// Warning is what the user must know before joining, or "".
func (t Target) Warning() string {
	if !remotegit.IsURL(t.URL) {
		return ""
	}
	return "Whoever can read this git repository can read the whole log, and a pushed decision cannot be recalled. " +
		"If the repository is public, so is the log."
}

// WithOwnParts adds the personal parts of the store's present remote, such as its AWS profile, to a remote
// that the team has named. It does so only if both are on one server.
func (t Target) WithOwnParts(s settings.Files) Target {
	current, _ := s.Remote() // settings that cannot be read have nothing to keep
	t.URL = backends.WithPersonalParts(t.URL, current)
	return t
}

// FromProject returns the remote that the project's file names, with the user's own parts of the address.
func FromProject(ctx context.Context, s settings.Files) (Target, error) {
	file, err := s.ProjectFile()
	if err != nil {
		return Target{}, err
	}
	if file.Remote == "" {
		return Target{}, model.Refuse(codes.NoTeamRemote, "there is no remote to join: this project has no %s that names one", settings.ProjectFileName)
	}
	if name, ok := file.GitRemote(); ok && file.Origin != "" {
		// A fork has the project's file but not its log, so joining it would show an empty log as the team's.
		if here := hostedName(ctx, s.Project, name); !strings.EqualFold(here, strings.TrimSpace(file.Origin)) {
			return Target{}, model.Refuse(codes.ForkedOrigin, "the team's log is in the repository %.100q, and this clone's git remote %.40q is another one", file.Origin, name)
		}
	}
	return targetOf(ctx, s, file)
}

// FromProjectOrStore is FromProject. If the project names no remote, it returns the one that the store has.
func FromProjectOrStore(ctx context.Context, s settings.Files) (Target, error) {
	target, err := FromProject(ctx, s)
	if current, _ := s.Remote(); current != "" && model.CodeOf(err) == codes.NoTeamRemote {
		return FromURL(s, current)
	}
	return target, err
}

func targetOf(ctx context.Context, s settings.Files, file settings.ProjectFile) (Target, error) {
	if name, ok := file.GitRemote(); ok {
		url, err := urlOfGitRemote(ctx, s.Project, name)
		return Target{url, file.Remote}, err
	}
	text := file.Remote
	if isRelativeFolder(text) {
		text = filepath.Join(s.Project, filepath.FromSlash(strings.ReplaceAll(text, `\`, "/")))
	}
	at, err := backends.Parse(text)
	if err != nil {
		return Target{}, err
	}
	return Target{at.URL(), file.Remote}.WithOwnParts(s), nil
}

// FromText returns the remote that the user has typed, in any form that the project's file takes.
func FromText(ctx context.Context, s settings.Files, text string) (Target, error) {
	if name, ok := (settings.ProjectFile{Remote: strings.TrimSpace(text)}).GitRemote(); ok {
		return FromGit(ctx, s, name)
	}
	return FromURL(s, text)
}

// FromURL returns the remote at a URL or in a folder, as the user typed it in the working folder.
func FromURL(s settings.Files, text string) (Target, error) {
	text = strings.TrimSpace(text)
	at, err := backends.Parse(text)
	if err != nil {
		return Target{}, err
	}
	target := Target{at.URL(), backends.SharedURL(text)}
	if isRelativeFolder(text) {
		target.forFile = at.URL() // if no relative path leads there, as to another drive
		if fromTop, err := filepath.Rel(files.RealPath(s.Project), files.RealPath(at.URL())); err == nil {
			target.forFile = filepath.ToSlash(fromTop)
		}
	}
	return target, nil
}

func isRelativeFolder(text string) bool {
	path := filepath.ToSlash(text)
	first, _, _ := strings.Cut(path, "/")
	return first != "" && first != "~" && !strings.Contains(first, ":")
}

// Save writes the remote to the project's file, after the store has joined it. A file that does not name the
// repository yet is given a name for it, so that its paths stay its own if another repository joins the log.
func Save(ctx context.Context, s settings.Files, t Target) error {
	origin := ""
	if t.forFile == settings.GitRemotePrefix+Origin {
		origin = hostedName(ctx, s.Project, Origin)
	}
	if err := s.SaveProjectRemote(t.forFile, origin, repoName(ctx, s.Project)); err != nil {
		return err
	}
	return s.SaveRemote(ctx, t.URL)
}
