package app

import (
	"context"
	"fmt"
	"slices"

	"precedent/model"
	"precedent/model/codes"
	"precedent/model/plan"
)

// repoForReading is this repository's name in the log, or "". A project file that cannot be read stops
// no read: every answer reports it.
func (a *App) repoForReading(ctx context.Context) (string, error) {
	repo, err := a.Settings().Repo(ctx)
	if model.CodeOf(err) == codes.BadProjectFile {
		return "", nil
	}
	return repo, err
}

// hasPathsIn reports whether an element's paths speak of the files of a repository. Paths that were set with
// no repository named match in every one, and a repository with no name is matched by all paths.
func (r *reading) hasPathsIn(repo string, id model.ElementID) bool {
	return repo == "" || !model.DifferentRepos(repo, r.PathsRepo(id))
}

// pathsElsewhere returns the repository that an element's paths belong to, or "" if that is repo or none.
func (r *reading) pathsElsewhere(repo string, id model.ElementID) string {
	if owner := r.PathsRepo(id); model.Norm(owner) != model.Norm(repo) {
		return owner
	}
	return ""
}

// otherRepoWarnings says which of the elements that a write decides on are another repository's.
func (w *writing) otherRepoWarnings(p *plan.Plan) (warnings []string) {
	const most = 10
	repo, seen := w.writer.Origin.Repo, map[model.ElementID]bool{}
	if repo == "" {
		return nil
	}
	for _, id := range p.Created {
		seen[id] = true
	}
	for _, item := range p.Items {
		for _, id := range item.Event.Decision.Targets {
			if seen[id] || len(warnings) == most {
				continue
			}
			seen[id] = true
			if warning := w.otherRepoWarning(w.Root(id), repo); warning != "" && !slices.Contains(warnings, warning) {
				warnings = append(warnings, warning)
			}
		}
	}
	return warnings
}

// otherRepoWarning goes by an element's paths or, if it has none, by where it was last decided on.
func (w *writing) otherRepoWarning(id model.ElementID, repo string) string {
	owner := w.PathsRepo(id)
	if model.DifferentRepos(repo, owner) {
		return fmt.Sprintf("%s belongs to the repository %.100q, and this is %q: paths that are set here replace those set there", w.ref(id), owner, repo)
	}
	if heads := w.Heads(id); owner == "" && len(heads) > 0 {
		if last := w.Brief(heads[0].Serial).Decision.Repo(); model.DifferentRepos(repo, last) {
			return fmt.Sprintf("%s was last decided on in the repository %.100q, and this is %q: use another name if you mean another thing", w.ref(id), last, repo)
		}
	}
	return ""
}
