package dir

import (
	"context"
	"errors"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"precedent/model"
	"precedent/model/codes"
	"precedent/remote"
	"precedent/remote/git"
	"precedent/remote/listing"
)

// Address is a remote that is a folder. It implements backends.Address and backends.Makeable.
type Address struct{ url, folder string }

// ParseURL reads a URL of the form file:///folder. Its error quotes nothing of text, which may hold a secret.
func ParseURL(text string) (Address, error) {
	u, err := url.Parse(text)
	if err == nil && runtime.GOOS == "windows" && u.Host != "" && u.Host != "localhost" && !strings.Contains(u.Host, ":") {
		u.Host, u.Path = "", "//"+u.Host+u.Path // a share, as Windows writes it
	}
	if err != nil || u.User != nil || u.Host != "" && u.Host != "localhost" || u.Path == "" || u.RawQuery != "" || u.Fragment != "" {
		return Address{}, model.Refuse(codes.BadRemoteURL, "the remote's URL does not name a folder on this machine").
			Advise("use file:///folder, with three slashes, or just the folder's path")
	}
	if drive := strings.TrimPrefix(u.Path, "/"); filepath.VolumeName(drive) != "" {
		u.Path = drive
	}
	return Address{url: text, folder: filepath.FromSlash(u.Path)}, nil
}

// ParsePath reads a folder's path, which may be relative or start with ~/.
func ParsePath(path string) (Address, error) {
	if rest, ok := strings.CutPrefix(filepath.ToSlash(path), "~/"); ok {
		home, err := os.UserHomeDir()
		if err != nil {
			return Address{}, err
		}
		path = filepath.Join(home, rest)
	}
	folder, err := filepath.Abs(path)
	return Address{url: folder, folder: folder}, err
}

// URL is the URL as it was given, or the absolute path.
func (at Address) URL() string { return at.url }

// Folder is the folder's path.
func (at Address) Folder() string { return at.folder }

// Open returns the folder as a bucket.
func (at Address) Open(context.Context, string) (bucket remote.Bucket, done func(), err error) {
	return Bucket{Root: at.folder}, func() {}, nil
}

// Make makes the folder, unless it exists.
func (at Address) Make() error {
	if err := at.checkNotRepository(); err != nil {
		return err
	}
	if err := os.MkdirAll(at.folder, 0o777); err != nil {
		return model.Refuse(codes.BadRemoteURL, "cannot make the remote folder: %w", err).Advise("name a folder that you can write to")
	}
	return nil
}

// Reach accepts a folder that does not exist yet only if the one above it exists.
func (at Address) Reach(ctx context.Context) error {
	if err := at.checkNotRepository(); err != nil {
		return err
	}
	folder := at.folder
	if _, err := os.Stat(folder); errors.Is(err, fs.ErrNotExist) {
		folder = filepath.Dir(folder)
	}
	return remote.Reach(ctx, Bucket{Root: folder})
}

// checkNotRepository refuses a bare git repository, or a .git folder. Files written there would be in no ref,
// so git would never carry them. One that already holds a log as files is still accepted.
func (at Address) checkNotRepository() error {
	has := func(name string) bool {
		_, err := os.Stat(filepath.Join(at.folder, name))
		return err == nil
	}
	if !has("HEAD") || !has("objects") || !has("refs") || has(listing.SegmentsDir) || has(listing.SealsDir) {
		return nil
	}
	asGit, err := git.URLOf(at.folder)
	if err != nil {
		asGit = "git+file:///folder"
	}
	return model.Refuse(codes.BadRemoteURL, "%s is a git repository, and its path alone would use it as a plain folder", at.folder).
		Advise("to keep the log in that repository, name it as " + asGit)
}
