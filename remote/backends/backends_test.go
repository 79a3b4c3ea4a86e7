package backends_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"precedent/model"
	"precedent/model/codes"
	"precedent/remote/backends"
)

func TestAURLGoesToTheBackEndOfItsScheme(t *testing.T) {
	for text, want := range map[string]string{
		" s3://team/shop ":          "s3.Address billed",
		"S3://team":                 "s3.Address billed",
		"FILE:///srv/team":          "dir.Address makeable",
		"git+ssh:git@host:team.git": "git.Address",
		"../team":                   "dir.Address makeable",
		"./s3:team":                 "dir.Address makeable",
		`C:\team`:                   "dir.Address makeable",
	} {
		at, err := backends.Parse(text)
		got := fmt.Sprintf("%T", at)
		if _, ok := at.(backends.Billed); ok {
			got += " billed"
		}
		if _, ok := at.(backends.Makeable); ok {
			got += " makeable"
		}
		if got != want {
			t.Errorf("%q gave %s and %v, want %s", text, got, err, want)
		}
	}
}

func TestAnUnknownSchemeIsRefusedWithoutQuotingIt(t *testing.T) {
	for _, text := range []string{"", "ftp://ada:hunter2@example.com/team", "file+x:///hunter2"} {
		if _, err := backends.Parse(text); model.CodeOf(err) != codes.BadRemoteURL || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%q gave %v", text, err)
		}
	}
}

func TestANewFolderIsReachedOnlyIfItsParentExists(t *testing.T) {
	for path, reached := range map[string]bool{"new": true, "unmounted/new": false} {
		at, err := backends.Parse(filepath.Join(t.TempDir(), path))
		if err != nil {
			t.Fatal(err)
		}
		if err := backends.Reach(t.Context(), at); (err == nil) != reached {
			t.Errorf("%s gave %v", path, err)
		}
	}
}

func TestAProfileIsNotShared(t *testing.T) {
	for url, want := range map[string]string{
		"s3://b/p?profile=ann": "s3://b/p",
		"s3://b/p?endpoint=http://localhost:9000&profile=ann&region=x": "s3://b/p?endpoint=http://localhost:9000&region=x",
		"s3://b/profile=ann":  "s3://b/profile=ann",
		"../team?profile=ann": "../team?profile=ann",
	} {
		if got := backends.SharedURL(url); got != want {
			t.Errorf("%s is shared as %s", url, got)
		}
	}
}

func TestAProfileIsKeptOnlyOnItsOwnServer(t *testing.T) {
	for _, c := range []struct{ shared, own, want string }{
		{"s3://b/new", "s3://b/old?profile=my+work", "s3://b/new?profile=my+work"},
		{"s3://b/new?endpoint=http://localhost:1", "s3://b/old?profile=bob&endpoint=http://localhost:1/", "s3://b/new?endpoint=http://localhost:1&profile=bob"},
		{"s3://b/new?endpoint=http://localhost:2", "s3://b/old?profile=bob", "s3://b/new?endpoint=http://localhost:2"},
		{"s3://b/new?profile=chosen", "s3://b/old?profile=bob", "s3://b/new?profile=chosen"},
		{"s3://b/new", "/srv/team", "s3://b/new"},
		{"/srv/team", "s3://b/old?profile=bob", "/srv/team"},
	} {
		if got := backends.WithPersonalParts(c.shared, c.own); got != c.want {
			t.Errorf("%+v gives %s", c, got)
		}
	}
}
