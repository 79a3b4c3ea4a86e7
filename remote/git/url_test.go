package git

import (
	"path/filepath"
	"strings"
	"testing"

	"precedent/model"
	"precedent/model/codes"
)

func TestAddressesBecomeURLsAndBack(t *testing.T) {
	for _, c := range []struct{ address, url, forGit string }{
		{"https://github.com/acme/shop.git", "git+https://github.com/acme/shop.git", ""},
		{"http://[::1]:3000/acme/shop", "git+http://[::1]:3000/acme/shop", ""},
		{"ssh://git@host.example:2222/~ada/shop.git", "git+ssh://git@host.example:2222/~ada/shop.git", ""},
		{"git@github.com:acme/shop.git", "git+ssh:git@github.com:acme/shop.git", ""},
		{"work:/srv/my shop.git", "git+ssh:work:/srv/my shop.git", ""},
		{"git://host/shop", "git+git://host/shop", ""},
		{"file:///srv/shop.git", "git+file:///srv/shop.git", ""},
		{"https://acme@dev.azure.com/acme/My%20Shop/_git/shop", "git+https://dev.azure.com/acme/My%20Shop/_git/shop", "https://dev.azure.com/acme/My%20Shop/_git/shop"},
		{" GIT+SSH://git@host/shop\n", "GIT+SSH://git@host/shop", "ssh://git@host/shop"},
	} {
		url, err := URLOf(c.address)
		if c.forGit == "" {
			c.forGit = c.address
		}
		if forGit, _ := parseURL(url); err != nil || url != c.url || forGit != c.forGit {
			t.Errorf("%q became %q and then %q: %v", c.address, url, forGit, err)
		}
	}
	if url, err := URLOf(filepath.Join("..", "a b#c")); err != nil || !strings.HasPrefix(url, "git+file:///") || !strings.HasSuffix(url, "/remote/a%20b%23c") {
		t.Errorf("a relative path became %q: %v", url, err)
	}
}

func TestUnsafeURLsAreRefusedAndNotQuoted(t *testing.T) {
	for code, texts := range map[codes.Code][]string{
		codes.CredentialsInURL: {
			"https://ada:hunter2@host/shop", "https://ghp_hunter2hunter2hunter2@host/shop", "git+https://hunter2@host/shop",
			"https://ada:12/hunter2@host/shop", "https://host/shop?token=hunter2", "ssh://ada:hunter2@host/shop", "ada:hunter2@host:shop",
		},
		codes.BadRemoteURL: {
			"", "--upload-pack=hunter2", "git+--upload-pack=hunter2", "git+ssh:--upload-pack=hunter2:x", "git+ssh://-oProxyCommand=hunter2/x",
			"git+ssh://%2Dhunter2/x", "git+ssh://-hunter2@host/x", "host:-hunter2", "ext::hunter2", "git+ext::hunter2", "git+ssh:ext::hunter2",
			"git+ssh:fd::3", "git+ssh:hunter2://host/x", "hunter2://host/x", "git+hunter2", "git+https://host", "git+file://hunter2/x",
			"git+https://host/x\nhunter2", "git+https://host/x#hunter2",
		},
	} {
		for _, text := range texts {
			if _, err := URLOf(text); model.CodeOf(err) != code || strings.Contains(err.Error(), "hunter2") {
				t.Errorf("%q: %v", text, err)
			}
		}
	}
}

func TestKeysHaveOnePlace(t *testing.T) {
	for key, want := range map[string]string{
		"segments/k1/000123-2.ndjson": "segments/0001/000123-2.ndjson", "aside/seals/k1/000001.json.ab": "aside/seals/0000/000001.json.ab",
		"segments/k1/../x": "", "segments/K1/x": "", "segments/k1/a\nb": "", "segments/k1/.git": "", "x": "",
	} {
		writer, path, err := placeOf(key)
		if back, _ := keyAt(writer, path); path != want || (err == nil) != (back == key) {
			t.Errorf("%q is at %q, which is %q: %v", key, path, back, err)
		}
	}
	if key, ok := keyAt("k1", "segments/k2/000001-1.ndjson"); ok {
		t.Errorf("a path in the wrong folder is %q", key)
	}
}
