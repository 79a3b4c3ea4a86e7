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
