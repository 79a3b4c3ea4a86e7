package remotetest

import (
	"bytes"
	"errors"
	"io"
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"

	"precedent/internal/git"
)

// IsolateGit keeps git from the user's own settings, and skips the test if there is no git.
// It returns the path of the global configuration file, which does not exist yet.
func IsolateGit(t *testing.T) string {
	config := filepath.Join(t.TempDir(), "gitconfig")
	t.Setenv("GIT_CONFIG_GLOBAL", config)
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	t.Setenv("no_proxy", "127.0.0.1")
	if _, err := (git.Client{}).Run(t.Context(), "version"); errors.Is(err, git.ErrNotInstalled) {
		t.Skip(err)
	}
	return config
}

// Git runs git in a folder, and returns its answer. It ends the test if git fails.
func Git(t testing.TB, dir string, args ...string) string {
	t.Helper()
	out, err := git.Client{Dir: dir, Unattended: true, Config: []string{"user.name=Tester", "user.email=tester@example.com"}}.Line(t.Context(), args...)
	Must(t, err)
	return out
}

// BareRepository makes a repository in dir that takes pushes, unless it exists, and returns dir.
func BareRepository(t testing.TB, dir string, options ...string) string {
	if _, err := os.Stat(filepath.Join(dir, "HEAD")); err != nil {
		Must(t, os.MkdirAll(dir, 0o777))
		Git(t, dir, append([]string{"init", "--bare", "--template="}, options...)...)
	}
	return dir
}

// GitServer serves the repositories below root on loopback with git http-backend, behind front, and
// returns its address. front returns false to pass a request on, and may be nil.
func GitServer(t *testing.T, root string, front func(w http.ResponseWriter, r *http.Request, git http.Handler) bool) string {
	backend := &cgi.Handler{
		Path:       filepath.Join(Git(t, "", "--exec-path"), "git-http-backend"),
		Env:        []string{"GIT_PROJECT_ROOT=" + root, "GIT_HTTP_EXPORT_ALL=1", "REMOTE_USER=tester"},
		InheritEnv: []string{"GIT_CONFIG_GLOBAL", "GIT_CONFIG_NOSYSTEM"},
		Stderr:     io.Discard,
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body) // CGI takes no chunked request; git reports a body that is cut short
		r.Body, r.ContentLength, r.TransferEncoding = io.NopCloser(bytes.NewReader(body)), int64(len(body)), nil
		if front == nil || !front(w, r, backend) {
			backend.ServeHTTP(w, r)
		}
	}))
	t.Cleanup(server.Close)
	return server.URL
}
