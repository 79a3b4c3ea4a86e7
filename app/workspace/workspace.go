// Package workspace finds the store and the project that a command works on. On the way it brings the
// stores that earlier versions kept in the work tree under git's common directory.
package workspace

import (
	"cmp"
	"context"
	"os"
	"path/filepath"

	"precedent/app"
	"precedent/app/meaning"
	"precedent/app/project"
	"precedent/app/settings"
	"precedent/internal/files"
)

// Workspace is a folder, the project around it and their store.
type Workspace struct {
	project.Project
	// Folder is where the user works.
	Folder string
	// Dir is the store's folder, which need not exist yet.
	Dir string
	// Named says that the user chose the store, so it is expected to exist.
	Named bool
	// Notes tell the user of a store that was moved, or that could not be.
	Notes []string
}

// Find returns the workspace of a folder, where "" is the working folder. The store is the one that is
// named, else the one in PRECEDENT_STORE, else the project's own.
func Find(ctx context.Context, folder, named string) (Workspace, error) {
	folder, err := filepath.Abs(folder)
	if err != nil {
		return Workspace{}, err
	}
	w := Workspace{Project: project.Find(folder), Folder: folder}
	if named = cmp.Or(named, os.Getenv("PRECEDENT_STORE")); named != "" {
		named, err = filepath.Abs(named)
		w.Dir, w.Named = followMove(named), true
		return w, err
	}
	w.Dir, w.Notes = gather(ctx, w.Project, w.FormerStores(folder))
	return w, ctx.Err()
}

// followMove returns where a named store is now. A script that names the .precedent at the top of a
// repository would otherwise start a second, private store once the first has moved.
func followMove(named string) string {
	holder := filepath.Dir(named)
	if filepath.Base(named) != project.StoreFolder || holdsStore(named) {
		return named
	}
	if p := project.Find(holder); p.Top == files.RealPath(holder) && holdsStore(p.Store()) {
		return p.Store()
	}
	return named
}

// Settings are those of the store, the project and the user.
func (w Workspace) Settings() settings.Files { return settings.Files{Dir: w.Dir, Project: w.Top} }

// Options are those with which the store is opened in this workspace.
func (w Workspace) Options() app.Options {
	return app.Options{Project: w.Top, WorkDir: w.Folder, ModelDir: meaning.UserModelDir()}
}
