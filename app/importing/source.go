package importing

import (
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"precedent/app/adr"
	"precedent/app/answers"
	"precedent/internal/files"
	"precedent/model"
)

// A record's element is named after its file alone, so that teammates agree on it wherever their
// checkouts are. Where a version came from is kept in refs, which are no part of a decision's id.

// The systems of those refs.
const (
	fileRef       = answers.FileRef
	partRef       = "part"
	repositoryRef = "repo"
	editedRef     = answers.EditedRef
)

// source is where a version of a record came from. Any field but path may be empty.
type source struct {
	repository, path, part string
	edited                 adr.Commit
}

func parseSource(refs []model.Ref) (s source) {
	for _, ref := range refs {
		switch value, _ := url.PathUnescape(ref.URL); ref.System {
		case fileRef:
			s.path = value
		case partRef:
			s.part = value
		case repositoryRef:
			s.repository = value
		case editedRef:
			hash, at, _ := strings.Cut(value, "@")
			s.edited.Hash = hash
			s.edited.Time, _ = time.Parse(time.RFC3339, at) // without a time, the commit counts as the oldest
		}
	}
	return s
}

func (s source) refs() (refs []model.Ref) {
	add := func(system, value string) {
		if value != "" {
			refs = append(refs, model.Ref{System: system, URL: strings.NewReplacer("%", "%25", " ", "%20").Replace(value)})
		}
	}
	add(fileRef, s.path)
	add(partRef, s.part)
	add(repositoryRef, s.repository)
	if s.edited.Hash != "" {
		const shortHash = 12
		add(editedRef, s.edited.Hash[:min(len(s.edited.Hash), shortHash)]+"@"+s.edited.Time.UTC().Format(time.RFC3339))
	}
	return refs
}

// amended returns the source that an amendment leaves. One that would leave no file or two is a
// person's own change of refs, and moves nothing.
func (s source) amended(a model.Amendment) source {
	refs := slices.DeleteFunc(s.refs(), func(ref model.Ref) bool { return slices.Contains(a.DropRefs, ref.System+":"+ref.URL) })
	refs = append(refs, model.ParseRefs(strings.Join(a.AddRefs, " "))...)
	fileRefs := 0
	for _, ref := range refs {
		if ref.System == fileRef {
			fileRefs++
		}
	}
	if next := parseSource(refs); fileRefs == 1 && next.path != "" {
		return next
	}
	return s
}

func (s source) isSamePlace(other source) bool { return s.path == other.path && s.part == other.part }

// fileName is the last part of the path, with the record's part. For a record that is a folder
// with a README, the folder's name is included.
func (s source) fileName() string {
	folder, name := path.Split(s.path)
	if stem := strings.ToLower(strings.TrimSuffix(name, path.Ext(name))); stem == "readme" || stem == "index" {
		name = path.Join(path.Base(folder), name)
	}
	return name + "#" + s.part
}

// home is the folder that is being imported.
type home struct {
	repository string
	// path leads to the folder from top, with forward slashes.
	path, top string
	inGit     bool
}

// homeOf places a folder in its git checkout, or else beside the store, or else in its parent.
func homeOf(folder *adr.Folder, storeDir string) (home, error) {
	if c := folder.Checkout; c != nil {
		return home{c.Repository, c.Folder, c.Top, true}, nil
	}
	dir, err := filepath.Abs(folder.Dir)
	if err != nil {
		return home{}, err
	}
	dir, top := files.RealPath(dir), files.RealPath(filepath.Dir(storeDir))
	within, err := filepath.Rel(top, dir)
	if err != nil || !filepath.IsLocal(within) {
		top, within = filepath.Dir(dir), filepath.Base(dir)
	}
	return home{path: filepath.ToSlash(within), top: top}, nil
}

// source is where a record of this folder is.
func (h home) source(l adr.Location) source {
	return source{repository: h.repository, path: path.Join(h.path, l.File), part: l.Part}
}

// location is the reverse of source. For a file outside the folder it starts with "../".
func (h home) location(s source) adr.Location {
	file, err := filepath.Rel(h.path, s.path)
	if err != nil {
		file = s.path
	}
	return adr.Location{File: filepath.ToSlash(file), Part: s.part}
}

// holdsPath reports whether a path lies within the folder, whatever repository it is from.
func (h home) holdsPath(s source) bool { return h.path == "." || strings.HasPrefix(s.path, h.path+"/") }

// holds reports whether a source lies within the folder.
func (h home) holds(s source) bool { return s.repository == h.repository && h.holdsPath(s) }

// hasFile reports whether this checkout has a file where it was imported from.
func (h home) hasFile(s source) bool {
	_, err := os.Stat(filepath.Join(h.top, filepath.FromSlash(s.path)))
	return err == nil
}
