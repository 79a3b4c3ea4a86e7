package remote_test

import (
	"context"
	"flag"
	"fmt"
	"io"
	"slices"
	"testing"

	"precedent/internal/slowtest"
	"precedent/log"
	"precedent/remote"
	"precedent/remote/git"
	. "precedent/remote/remotetest" //nolint:revive,staticcheck // the vocabulary of these tests
)

var gitSeeds = flag.Int("git-seeds", 1, "how many seeds the simulation runs on a git repository")

// TestSimulationOnGit runs the same stories on a real repository. Each store has its own cache, which is
// copied, restored and lost with it.
func TestSimulationOnGit(t *testing.T) {
	slowtest.Mark(t)
	IsolateGit(t)
	t.Setenv("PRECEDENT_HOME", t.TempDir())
	for i := range *gitSeeds {
		seed := *firstSeed + 1 + i // the first has a bucket that rots
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			url, err := git.URLOf(BareRepository(t, t.TempDir()))
			Must(t, err)
			s := &gitServer{t: t, url: url}
			s.vandal = s.open(t.TempDir())
			simulate(t, seed, s, false)
		})
	}
}

type gitServer struct {
	t   *testing.T
	url string
	// vandal is the connection through which objects rot.
	vandal *git.Bucket
}

func (s *gitServer) open(cache string) *git.Bucket {
	bucket, err := git.Open(s.url, git.Options{Cache: cache, Project: s.t.TempDir()})
	Must(s.t, err)
	s.t.Cleanup(bucket.Close)
	return bucket
}

func (s *gitServer) connect(store *log.Store) remote.Bucket { return s.open(store.Path("sync/git")) }

func (s *gitServer) Keys(prefix string) (keys []string) {
	Must(s.t, s.vandal.Refresh(s.t.Context()))
	for object, err := range s.vandal.List(s.t.Context(), prefix, "") {
		Must(s.t, err)
		keys = append(keys, object.Key)
	}
	slices.Sort(keys)
	return keys
}

func (s *gitServer) content(key string) []byte {
	body, err := s.vandal.Get(s.t.Context(), key)
	Must(s.t, err)
	defer body.Close()
	content, err := io.ReadAll(body)
	Must(s.t, err)
	return content
}

func (s *gitServer) Set(key string, content []byte) {
	if content == nil {
		Must(s.t, s.vandal.Delete(s.t.Context(), key))
	} else {
		Must(s.t, s.vandal.Replace(s.t.Context(), key, Content(string(content))))
	}
}

// gitProcess adds the faults of the two requests that only git has.
type gitProcess struct {
	*process
	git *git.Bucket
}

func (p gitProcess) Refresh(ctx context.Context) error {
	return p.try(func() error { return p.git.Refresh(ctx) })
}

func (p gitProcess) DropCache() error { return p.git.DropCache() }

func (p gitProcess) CreateAll(ctx context.Context, uploads []remote.Upload) (tags []string, err error) {
	if err := p.change(func() (err error) { tags, err = p.git.CreateAll(ctx, uploads); return err }); err != nil {
		return nil, err
	}
	return tags, nil
}
