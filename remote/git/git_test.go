package git_test

import (
	"bytes"
	"fmt"
	"io"
	"io/fs"
	"log/slog"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"precedent/internal/slowtest"
	"precedent/model"
	"precedent/model/codes"
	"precedent/remote"
	"precedent/remote/dir"
	"precedent/remote/git"
	. "precedent/remote/remotetest" //nolint:revive,staticcheck // the vocabulary of these tests
	"precedent/remote/s3"
)

func openWith(t *testing.T, address string, o git.Options) *git.Bucket {
	t.Helper()
	url, err := git.URLOf(address)
	Must(t, err)
	if o.Cache == "" {
		o.Cache = filepath.Join(t.TempDir(), "cache")
	}
	if o.Project == "" {
		o.Project = t.TempDir()
	}
	bucket, err := git.Open(url, o)
	Must(t, err)
	t.Cleanup(bucket.Close)
	return bucket
}

func open(t *testing.T, address string) *git.Bucket { return openWith(t, address, git.Options{}) }

type front = func(http.ResponseWriter, *http.Request, http.Handler) bool

// served returns the HTTP address of a new repository, and its folder.
func served(t *testing.T, front front) (address, folder string) {
	root := t.TempDir()
	return GitServer(t, root, front) + "/team.git", BareRepository(t, filepath.Join(root, "team.git"))
}

func TestConformance(t *testing.T) {
	slowtest.Mark(t)
	IsolateGit(t)
	root := t.TempDir()
	server := GitServer(t, root, nil)
	Run(t, Backend{Open: func(t *testing.T, prefix string) remote.Bucket {
		name := fmt.Sprintf("%x.git", prefix)
		BareRepository(t, filepath.Join(root, name))
		return open(t, server+"/"+name)
	}})
}

// commandsOf returns the git commands that work runs, in order.
func commandsOf(work func()) string {
	var out bytes.Buffer
	defer slog.SetDefault(slog.Default())
	slog.SetDefault(slog.New(slog.NewTextHandler(&out, &slog.HandlerOptions{Level: slog.LevelDebug})))
	work()
	var commands []string
	for _, found := range regexp.MustCompile(`msg=git command=(\S+)`).FindAllStringSubmatch(out.String(), -1) {
		commands = append(commands, found[1])
	}
	return strings.Join(commands, " ")
}

// manySegments gives a bucket one unsigned writer with so many segments.
func manySegments(t *testing.T, bucket remote.AtomicBucket, segments int) {
	var uploads []remote.Upload
	var last model.Hash
	for seq := 1; seq <= segments; seq++ {
		var line []byte
		line, last = Event("ikgai", last, int64(seq), fmt.Sprint("old ", seq))
		uploads = append(uploads, remote.Upload{Key: fmt.Sprintf("segments/ikgai/%06d-1.ndjson", seq), Content: Content(string(line))})
	}
	_, err := bucket.CreateAll(t.Context(), uploads)
	Must(t, err)
}

func TestSyncsStartFewProcesses(t *testing.T) {
	IsolateGit(t)
	repository, cache := BareRepository(t, t.TempDir()), filepath.Join(t.TempDir(), "cache")
	manySegments(t, open(t, repository), 2000)
	m := NewMachine(t, nil)
	for _, c := range []struct {
		write []string
		want  string
	}{
		{nil, "ls-remote init config config fetch for-each-ref ls-tree cat-file gc"},
		{nil, "ls-remote"},
		{[]string{"mine"}, "ls-remote fast-import config config push gc"},
		{nil, "ls-remote"},
	} {
		got := commandsOf(func() {
			bucket := openWith(t, repository, git.Options{Cache: cache}) // anew for each sync, as a command does
			defer bucket.Close()
			if m.Bucket = bucket; m.Push(c.write...).Listings > 0 {
				t.Error("the sync counts listings, which would slow down the polls")
			}
		})
		if got != c.want {
			t.Errorf("it ran %q, want %q", got, c.want)
		}
	}
	if got := len(m.Titles()); got != 2001 {
		t.Errorf("%d decisions", got)
	}
	ref := "refs/precedent/writers/" + string(m.Install())
	if got := Git(t, repository, "for-each-ref", "--format=%(refname)"); got != "refs/precedent/writers/ikgai\n"+ref {
		t.Errorf("the refs are %q", got)
	}
	if got := Git(t, repository, "ls-tree", "-r", "--name-only", ref); got != "seals/0000/000001.json\nsegments/0000/000001-1.ndjson" {
		t.Errorf("the tree holds %q", got)
	}
	Git(t, repository, "fsck", "--strict")
}

func TestMovingBetweenGitAFolderAndS3LosesNothing(t *testing.T) {
	IsolateGit(t)
	first, second := BareRepository(t, t.TempDir()), BareRepository(t, t.TempDir(), "--object-format=sha256")
	Git(t, second, "update-ref", "HEAD", Git(t, second, "commit-tree", "-m", "code", Git(t, second, "mktree")))
	inS3, err := s3.Open(t.Context(), s3.Location{Bucket: "team", Endpoint: FakeS3(t, nil)}, s3.Patience)
	Must(t, err)
	defer inS3.Close()

	manySegments(t, open(t, first), 50)
	m, other := NewMachine(t, open(t, first)), NewMachine(t, open(t, first))
	other.Push("a")
	other.Push("b")
	m.Push("c")
	for _, next := range []remote.Bucket{dir.Bucket{Root: t.TempDir()}, inS3, open(t, second)} {
		Must(t, remote.Forget(m.Store))
		m.Bucket = next
		commands := commandsOf(func() { _, err = m.Repair(t.Context()) })
		if Must(t, err); strings.Count(commands, "push") > 3 {
			t.Errorf("it took more than a push for each writer: %s", commands)
		}
		before := m.Log()
		m = NewMachine(t, next)
		if m.Push(); !maps.Equal(m.Log(), before) || len(m.Titles()) != 53 || len(m.Ills()) > 0 {
			t.Fatalf("in %T a fresh clone holds %q, with the problems %v", next, m.Titles(), m.Ills())
		}
	}
}

func TestCacheIsCompacted(t *testing.T) {
	slowtest.Mark(t)
	IsolateGit(t)
	repository, cache := BareRepository(t, t.TempDir()), filepath.Join(t.TempDir(), "cache")
	bucket := openWith(t, repository, git.Options{Cache: cache})
	for i := range 52 {
		Must(t, bucket.Replace(t.Context(), "segments/a/x", Content(fmt.Sprint(i))))
	}
	bucket.Close()
	if packs, _ := filepath.Glob(filepath.Join(cache, "*", "objects", "pack", "*.pack")); len(packs) != 1 {
		t.Errorf("the cache has %d packs", len(packs))
	}
}

func TestLargeObjectIsReadWhole(t *testing.T) {
	IsolateGit(t)
	bucket, large := open(t, BareRepository(t, t.TempDir())), strings.Repeat("0123456789", 1<<20)
	Must(t, bucket.Replace(t.Context(), "segments/a/large", Content(large)))
	for range 2 {
		body, err := bucket.Get(t.Context(), "segments/a/large")
		Must(t, err)
		var got bytes.Buffer
		_, err = got.ReadFrom(body)
		if Must(t, body.Close()); err != nil || got.String() != large {
			t.Errorf("read %d bytes: %v", got.Len(), err)
		}
	}
}

func TestDamagedCacheCostsOnlyTime(t *testing.T) {
	slowtest.Mark(t)
	IsolateGit(t)
	repository, cache := BareRepository(t, t.TempDir()), filepath.Join(t.TempDir(), "cache")
	m, other := NewMachine(t, nil), NewMachine(t, open(t, repository))
	truncate := func(path string) error { return os.Truncate(path, 30) }
	var titles []string
	for i, c := range []struct {
		files string
		spoil func(path string) error
	}{
		{"none", nil}, {`\.pack$`, truncate}, {`\.idx$`, truncate}, {`pack-`, os.Remove}, {`listings/`, truncate}, {`config$`, truncate}, {`writers/`, truncate},
		{`HEAD$`, func(path string) error {
			return os.WriteFile(strings.TrimSuffix(path, "HEAD")+"packed-refs", []byte("x"), 0o666)
		}},
		{`writers/`, func(path string) error { return os.WriteFile(path+".lock", nil, 0o666) }},
	} {
		_ = filepath.WalkDir(cache, func(path string, entry fs.DirEntry, err error) error { // at first there is no cache
			if err == nil && !entry.IsDir() && regexp.MustCompile(c.files).MatchString(filepath.ToSlash(path)) {
				Must(t, os.Chmod(path, 0o666))
				Must(t, c.spoil(path))
			}
			return err
		})
		titles = append(titles, fmt.Sprint("theirs", i), fmt.Sprint("mine", i))
		other.Push(titles[2*i])
		bucket := openWith(t, repository, git.Options{Cache: cache})
		m.Bucket = bucket
		m.Push(titles[2*i+1])
		if m.Holds(titles...); len(m.Ills()) > 0 {
			t.Errorf("after damage to %s: %v", c.files, m.Ills())
		}
		bucket.Close()
	}
}

func TestRefsThatNoClientWroteAreIgnored(t *testing.T) {
	IsolateGit(t)
	repository := BareRepository(t, t.TempDir())
	tree := Git(t, repository, "mktree")
	for _, name := range []string{"tree", "Upper", "a/b"} {
		Git(t, repository, "update-ref", "refs/precedent/writers/"+name, tree)
	}
	m := NewMachine(t, open(t, repository))
	m.Push("a")
	Converge(m)
}

func status(code int) front {
	return func(w http.ResponseWriter, _ *http.Request, _ http.Handler) bool { w.WriteHeader(code); return true }
}

func onPost(service string, fault front) front {
	return func(w http.ResponseWriter, r *http.Request, git http.Handler) bool {
		return strings.HasSuffix(r.URL.Path, service) && fault(w, r, git)
	}
}

// cutReply lets the server do its work. If its reply holds marker, the connection is cut there.
func cutReply(marker string) front {
	return func(w http.ResponseWriter, r *http.Request, git http.Handler) bool {
		body, _ := io.ReadAll(r.Body)
		whole := httptest.NewRecorder()
		r.Body = io.NopCloser(bytes.NewReader(body))
		git.ServeHTTP(whole, r)
		start, _, found := bytes.Cut(whole.Body.Bytes(), []byte(marker))
		if r.Body = io.NopCloser(bytes.NewReader(body)); !found {
			return false
		}
		maps.Copy(w.Header(), whole.Header())
		_, _ = w.Write(start)
		w.(http.Flusher).Flush()
		panic(http.ErrAbortHandler)
	}
}

// troubled returns a machine that has yet to pull a and to push b, and whose server has a fault so many times.
func troubled(t *testing.T, fault front, times int64, patience time.Duration) (m Machine, left *atomic.Int64) {
	left = new(atomic.Int64)
	address, folder := served(t, func(w http.ResponseWriter, r *http.Request, git http.Handler) bool {
		if left.Add(-1) >= 0 && fault(w, r, git) {
			return true
		}
		left.Add(1)
		return false
	})
	NewMachine(t, open(t, folder)).Push("a")
	m = NewMachine(t, openWith(t, address, git.Options{Patience: patience}))
	m.Write("b")
	left.Store(times)
	return m, left
}

func TestPassingFaultsAreRiddenOut(t *testing.T) {
	slowtest.Mark(t)
	IsolateGit(t)
	for name, fault := range map[string]front{
		"unavailable":  status(503),
		"failed push":  onPost("git-receive-pack", status(500)),
		"lost reply":   cutReply("unpack ok"),
		"cut download": cutReply("PACK"),
	} {
		t.Run(name, func(t *testing.T) {
			m, left := troubled(t, fault, 2, 0)
			if report := m.Push(); report.Pushed != 1 || left.Swap(0) > 1 {
				t.Errorf("%+v, or the fault was never met", report)
			}
			if m.Holds("a", "b"); len(m.Ills()) > 0 {
				t.Error(m.Ills())
			}
		})
	}
}

func TestLastingFaultsAreNamedAndTheNextSyncCarriesOn(t *testing.T) {
	slowtest.Mark(t)
	IsolateGit(t)
	for name, c := range map[string]struct {
		fault    front
		patience time.Duration
		code     codes.Code
		says     string
	}{
		"down":       {status(502), 0, codes.RemoteUnreachable, "502"},
		"signed out": {status(401), 0, codes.NoCredentials, "cannot sign in"},
		"missing":    {status(404), 0, codes.RemoteNotFound, "does not exist"},
		"read only":  {onPost("git-receive-pack", status(403)), 0, codes.AccessDenied, "access is denied"},
		"silent": {func(_ http.ResponseWriter, r *http.Request, _ http.Handler) bool { <-r.Context().Done(); return true },
			300 * time.Millisecond, codes.RemoteUnreachable, "timed out"},
	} {
		t.Run(name, func(t *testing.T) {
			m, left := troubled(t, c.fault, 1000, c.patience)
			problems := m.Sync(t.Context()).Problems
			if len(problems) != 1 || model.CodeOf(problems[0].Err) != c.code || !strings.Contains(problems[0].Err.Error(), c.says) {
				t.Fatalf("problems: %v", problems)
			}
			if left.Store(0); c.patience == 0 { // a busy machine needs more than that patience
				m.Push()
				m.Holds("a", "b")
			}
		})
	}
}
