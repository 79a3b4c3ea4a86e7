package paths

import (
	"context"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"precedent/app/answers"
	"precedent/app/project"
	"precedent/internal/git"
	"precedent/model"
)

const (
	searchedCommits = 10_000
	// A commit that changes more files than this is about more than one decision.
	maxFilesInCommit = 30
)

// evidence is what the project's files and history say about which code a decision is about.
type evidence struct {
	tree *project.Tree
	// now gives the present path of a file that has moved.
	now map[string]string
	// records has the files of imported records, and recordFolders the folders that they are in.
	records, recordFolders map[string]bool
	// byName lists the files and folders that have each last name.
	byName map[string][]string
	// changed lists each commit's files, by their present paths. A merge has all that it brought to its git branch.
	// added gives the commit that added a record, and merged the merge that brought it in.
	changed       map[string][]string
	added, merged map[string]string
	// citing lists the commits whose messages hold each citation.
	citing map[string][]string

	pathLike, citation *regexp.Regexp
}

func readEvidence(ctx context.Context, tree *project.Tree, records map[string]bool) (*evidence, error) {
	e := &evidence{
		tree: tree, records: records, recordFolders: map[string]bool{}, byName: map[string][]string{},
		changed: map[string][]string{}, added: map[string]string{}, merged: map[string]string{}, citing: map[string][]string{},
		pathLike: regexp.MustCompile(`[\pL\pN_.@:/-]*[./][\pL\pN_.@/-]+`),
		citation: regexp.MustCompile(`(?i)\badr[-_ #]*0*(\d+)\b|\b(d_[0-9a-f]{8})|([\pL\pN_-]+\.(?:md|rst|adoc))\b`),
	}
	for record := range records {
		e.recordFolders[path.Dir(record)] = true
	}
	for name := range tree.FilesAndFolders() {
		e.byName[path.Base(name)] = append(e.byName[path.Base(name)], name)
	}
	moves, err := tree.Moves(ctx)
	if err != nil {
		return nil, err
	}
	e.now = moves.Destinations()
	history, err := tree.History(ctx, searchedCommits)
	if err != nil {
		return nil, err
	}
	e.noteChanges(history, e.added)
	merges, err := tree.Merges(ctx, searchedCommits)
	if err != nil {
		return nil, err
	}
	e.noteChanges(merges, e.merged)
	messages, err := tree.Messages(ctx, searchedCommits)
	for _, m := range messages {
		for _, match := range e.citation.FindAllStringSubmatch(m.Text, -1) {
			cited := strings.Join(match[1:], "")
			e.citing[cited] = append(e.citing[cited], m.Commit)
		}
	}
	return e, err
}

// noteChanges takes changes that are listed newest first. It leaves in first the oldest commit that changed each record.
func (e *evidence) noteChanges(changes []git.Change, first map[string]string) {
	for _, change := range changes {
		file := e.present(change.Path)
		if e.changed[change.Commit] = append(e.changed[change.Commit], file); e.records[file] {
			first[file] = change.Commit
		}
	}
}

func (e *evidence) present(file string) string {
	if moved, ok := e.now[file]; ok && !e.tree.Has(file) {
		return moved
	}
	return file
}

// isCode tells what a decision may govern from what only comes along with it: other records, prose, pictures and lock files.
func (e *evidence) isCode(name string) bool {
	for folder := name; folder != "." && folder != "/"; folder = path.Dir(folder) {
		if e.recordFolders[folder] {
			return false
		}
	}
	others := []string{".md", ".rst", ".adoc", ".png", ".jpg", ".jpeg", ".gif", ".svg", ".pdf", ".lock", ".sum", ".gitignore"}
	return !slices.Contains(others, strings.ToLower(path.Ext(name))) && !strings.Contains(path.Base(name), "-lock.")
}

// keptIn suggests the package in whose documentation a record is kept, such as packages/web for packages/web/docs/adr/0001.md.
func (e *evidence) keptIn(d *answers.Decision) []Suggestion {
	folders := strings.Split(path.Dir(answers.RecordFile(d.Refs)), "/")
	at := slices.IndexFunc(folders, isDocsFolder)
	if at <= 0 || e.existing(path.Join(folders[:at]...)) == "" {
		return nil
	}
	return []Suggestion{{Pattern: model.PatternFor(path.Join(folders[:at]...)), Evidence: "the record is kept in its documentation"}}
}

// namedIn suggests the files and folders that a decision's text or references name.
func (e *evidence) namedIn(d *answers.Decision) (found []Suggestion) {
	text := d.Title + " " + d.Rationale
	for _, ref := range d.Refs {
		text += " " + ref.URL
	}
	folder := path.Dir(answers.RecordFile(d.Refs))
	for _, word := range e.pathLike.FindAllString(text, -1) {
		if name := e.resolve(strings.TrimRight(word, "."), folder); name != "" && e.isCode(name) {
			found = append(found, Suggestion{Pattern: model.PatternFor(name), Evidence: "its text names " + word})
		}
	}
	return found
}

// resolve finds the file or folder that a word means, or returns "". The word may be a path from the top or from
// the record's folder, a git host's address of a file, or the end of the path of exactly one file.
func (e *evidence) resolve(word, folder string) string {
	if _, address, isAddress := strings.Cut(word, "://"); isAddress {
		parts := strings.Split(address, "/")
		at := slices.IndexFunc(parts, func(part string) bool { return part == "blob" || part == "tree" })
		if at < 0 || len(parts) < at+3 {
			return ""
		}
		return e.existing(path.Join(parts[at+2:]...))
	}
	word = path.Clean(word)
	for _, name := range []string{path.Join(folder, word), strings.TrimPrefix(word, "/")} {
		if found := e.existing(name); found != "" {
			return found
		}
	}
	endings := slices.DeleteFunc(slices.Clone(e.byName[path.Base(word)]), func(name string) bool { return !strings.HasSuffix(name, "/"+word) })
	if len(endings) != 1 {
		return ""
	}
	return endings[0]
}

func (e *evidence) existing(name string) string {
	if name = e.present(name); slices.Contains(e.byName[path.Base(name)], name) {
		return name
	}
	return ""
}

// changedWith suggests the code that was changed by the commit or the merge which added a record, and by those which cite the decision.
func (e *evidence) changedWith(d *answers.Decision) (found []Suggestion) {
	record := answers.RecordFile(d.Refs)
	found = e.changedBy(e.added[record], "added the record")
	found = append(found, e.changedBy(e.merged[record], "merged the record")...)
	name := strings.TrimLeft(strings.TrimPrefix(strings.ToLower(path.Base(record)), "adr"), "-_0")
	number := name[:len(name)-len(strings.TrimLeft(name, "0123456789"))]
	for _, cited := range []string{fmt.Sprintf("%.10s", d.ID), path.Base(record), number} {
		for _, commit := range e.citing[cited] {
			found = append(found, e.changedBy(commit, "cites it")...)
		}
	}
	return found
}

// changedBy gives a folder where a commit changed at least half of its files, and otherwise the files.
// It gives nothing for a commit that cannot be put down to one decision.
func (e *evidence) changedBy(commit, relation string) (found []Suggestion) {
	files := e.changed[commit]
	records := slices.DeleteFunc(slices.Clone(files), func(file string) bool { return e.added[file] != commit && e.merged[file] != commit })
	if len(files) > maxFilesInCommit || len(records) > 1 {
		return nil
	}
	folders := map[string][]string{}
	for _, file := range files {
		if e.tree.Has(file) && e.isCode(file) {
			folders[path.Dir(file)] = append(folders[path.Dir(file)], model.PatternFor(file))
		}
	}
	for _, folder := range slices.Sorted(maps.Keys(folders)) {
		patterns := folders[folder]
		if len(patterns) > 1 && folder != "." && 2*len(patterns) >= e.tree.Count(folder) {
			patterns = []string{model.PatternFor(folder)}
		}
		for _, pattern := range patterns {
			found = append(found, Suggestion{Pattern: pattern, Evidence: fmt.Sprintf("the commit %.8s, which %s, changed it", commit, relation)})
		}
	}
	return found
}
