package git

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	gitcli "precedent/internal/git"
	"precedent/log"
	"precedent/model"
)

// server runs the git commands that reach the remote repository.
type server struct {
	address  string
	project  string
	patience time.Duration
	// settings are the project's settings for reaching a server. settingsRead says that they have been read.
	settings     []gitcli.Setting
	settingsRead bool
}

// newClient returns a git that never prompts, and whose messages are in English, so that explain can read them.
func newClient(dir string) gitcli.Client {
	return gitcli.Client{Dir: dir, Unattended: true, Env: []string{"LC_ALL=C"}, Config: []string{"protocol.ext.allow=never"}}
}

// listRefs returns what each writer's ref points at, and the repository's object format. It runs in the
// project, where the project's configuration applies by itself: ls-remote writes nothing and starts no hook.
func (s *server) listRefs(ctx context.Context) (heads map[model.InstallID]string, objectFormat string, err error) {
	client := newClient(s.project)
	client.Patience = s.patience
	// HEAD is asked for only to learn the object format before any writer has pushed.
	out, err := s.runWithRetries(ctx, client, "", "ls-remote", "--", s.address, "HEAD", refPrefix+"*")
	if err != nil {
		return nil, "", err
	}
	heads, objectFormat = map[model.InstallID]string{}, "sha1"
	for line := range strings.Lines(out) {
		id, ref, _ := strings.Cut(strings.TrimSpace(line), "\t")
		if len(id) == 64 {
			objectFormat = "sha256"
		}
		if writer, ok := strings.CutPrefix(ref, refPrefix); ok && log.ValidInstall(model.InstallID(writer)) {
			heads[model.InstallID(writer)] = id
		}
	}
	return heads, objectFormat, nil
}

// fetch copies the refs of these writers to the cache.
func (s *server) fetch(ctx context.Context, c *cache, writers []model.InstallID) error {
	client, err := s.clientFor(ctx, c)
	if err != nil {
		return err
	}
	var refspecs strings.Builder
	for _, writer := range writers {
		fmt.Fprintf(&refspecs, "+%s:%[1]s\n", refOf(writer))
	}
	_, err = s.runWithRetries(ctx, client, refspecs.String(), "fetch", "--stdin", "--progress", "--no-tags", "--no-prune",
		"--no-recurse-submodules", "--no-write-fetch-head", "--no-auto-gc", "--", s.address)
	return err
}

// push moves a writer's ref to commit, only if it is at expected. An empty expected means that the ref
// must not exist. size is that of the new objects.
func (s *server) push(ctx context.Context, c *cache, writer model.InstallID, expected, commit string, size int64) error {
	// A proxy may take a whole upload at once, and be silent while it passes it on. Allow it 32 KiB a second.
	const bytesPerPatience = 1 << 20
	client, err := s.clientFor(ctx, c)
	if err != nil {
		return err
	}
	client.Patience += s.patience * time.Duration(size/bytesPerPatience)
	client.Config = append(client.Config, "push.pushOption=", "push.negotiate=false")
	_, err = client.Run(ctx, "push", "--force-with-lease="+refOf(writer)+":"+expected, "--progress", "--no-verify", "--no-signed",
		"--no-follow-tags", "--recurse-submodules=no", "--", s.address, commit+":"+refOf(writer))
	return s.explain(err)
}

func (s *server) runWithRetries(ctx context.Context, client gitcli.Client, input string, args ...string) (string, error) {
	for failures := 1; ; failures++ {
		var out strings.Builder
		if err := s.explain(client.Pipe(ctx, strings.NewReader(input), &out, args...)); !pauseToRetry(ctx, err, failures) {
			return out.String(), err
		}
	}
}

// transportKeys match the settings that say how to reach a server and sign in to it.
var transportKeys = lazily(`^((http|credential|url|ssh|protocol)\.|core\.(sshcommand|gitproxy)$)`)

// clientFor returns a git that works on the cache, and reaches the server as git does in the project.
//
// On the cache, git reads the user's own configuration but not the project's. For example, actions/checkout
// leaves its token there, as http.https://github.com/.extraheader. So the settings that git sees only in
// the project are passed on. Passing on all of them would send a header of the user's own twice.
func (s *server) clientFor(ctx context.Context, c *cache) (gitcli.Client, error) {
	if err := c.prepare(ctx); err != nil {
		return gitcli.Client{}, err
	}
	client := c.client()
	if !s.settingsRead {
		inProject, err := newClient(s.project).Settings(ctx)
		if err != nil {
			return gitcli.Client{}, s.explain(err)
		}
		inCache, err := client.Settings(ctx)
		if err != nil {
			return gitcli.Client{}, c.blameCache(err)
		}
		s.settingsRead, s.settings = true, slices.DeleteFunc(inProject, func(setting gitcli.Setting) bool {
			return !transportKeys().MatchString(setting.Key) || slices.Contains(inCache, setting)
		})
	}
	client.Dir, client.Patience = s.project, s.patience // a setting may name a file by a relative path
	return client.With(s.settings), nil
}
