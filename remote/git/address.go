package git

import (
	"context"
	"os"
	"path/filepath"

	"precedent/remote"
)

// Address is a git remote's URL. It implements backends.Address.
type Address struct{ url string }

// ParseAddress checks a URL that starts with git+. Its errors quote nothing of it.
func ParseAddress(url string) (Address, error) {
	_, err := parseURL(url)
	return Address{url}, err
}

// URL is the form in which the address is saved and shown.
func (a Address) URL() string { return a.url }

// Open returns the bucket, with its cache in the store. With no store it can only be asked to Refresh.
func (a Address) Open(_ context.Context, store string) (bucket remote.Bucket, done func(), err error) {
	var o Options
	if store != "" {
		o = Options{Cache: filepath.Join(store, "sync", "git"), Project: projectOf(store)}
	}
	b, err := Open(a.url, o)
	if err != nil {
		return nil, nil, err
	}
	return b, b.Close, nil
}

// projectOf returns the top folder of the repository that holds a store, or its git directory if that is
// not in the top folder. For a store outside any repository it returns "", which means the working folder.
func projectOf(store string) string {
	exists := func(dir, name string) bool {
		_, err := os.Stat(filepath.Join(dir, name))
		return err == nil
	}
	for dir, _ := filepath.Abs(store); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if exists(dir, ".git") || filepath.Base(dir) != ".git" && exists(dir, "HEAD") && exists(dir, "refs") {
			return dir
		}
	}
	return ""
}
