package git

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"regexp"
	"strings"
	"sync"
	"time"

	gitcli "precedent/internal/git"
	"precedent/model"
	"precedent/model/codes"
)

// failure is a kind of error that git reports, and how to word it.
type failure struct {
	// says matches what git wrote to standard error.
	says         pattern
	code         codes.Code
	what, advice string
}

func matching(alternatives ...string) pattern {
	return lazily(`(?mi)` + strings.Join(alternatives, "|"))
}

// failures are tried in order, since one message may match several.
var failures = []failure{
	{matching(`Host key verification failed`), codes.RemoteMisconfigured, "ssh does not know this server, or its key has changed",
		"run `git ls-remote` with this address in a terminal, and check the server's key there"},
	{matching(`could not read (Username|Password)`, `Authentication failed`, `Permission denied \(`, `returned error: 401`, `unable to get password`),
		codes.NoCredentials, "git cannot sign in without asking",
		"a sync never prompts: add your SSH key to ssh-agent, or set up a git credential helper and sign in once with `git ls-remote`"},
	{matching(`repository .*not found`, `does not appear to be a git repository`, `could not be found`, `repository not exported`),
		codes.RemoteNotFound, "the repository does not exist, or is hidden from you", "check its address, and that your account can read it"},
	{matching(`returned error: 403`, `permission .*denied`, `not allowed to`, `read.only`, `insufficient permission`, `unable to create temporary object directory`),
		codes.AccessDenied, "access is denied", "you need the right to push to this repository; in CI, give the job's token write access to its contents"},
	{matching(`hook declined`, `hidden ref`, `funny ref`, `prohibited`, `push declined`), codes.AccessDenied, "the server refuses the push",
		"ask the repository's owner to allow pushes to " + refPrefix + "*, or use another repository"},
	{matching(`certificate`), codes.RemoteMisconfigured, "the server is not trusted",
		"check its name; for a private authority, name its certificate in git's http.sslCAInfo"},
	{matching(`transport '.*' not allowed`, `unknown option`), codes.RemoteMisconfigured, "git refuses the request",
		"check that git is version 2.31 or later, and that its protocol settings allow this address"},
}

var (
	// damagedCache matches git's own complaints about the cache. Those of the server start with "remote:".
	damagedCache = matching(`^(error|fatal): .*(corrupt|inflate|bad (tree|object|config)|unable to read|not a git repository|` +
		`\.lock|cannot lock ref|packed-refs|packfile|did not send all necessary|unresolved delta|No space left)`)
	userInURL = lazily(`://[^/\s]*@`)
	// telling matches the lines that say why git failed, as against those that show progress.
	telling = matching(`^(fatal|error|ssh|remote: (error|fatal|GitLab|Gitea|GH\d+)):.*`, `\[(remote )?rejected\].*`)
)

// transientError is a failure that may pass within seconds.
type transientError struct{ error }

func (e transientError) Unwrap() error { return e.error }

// deniedError is the refusal of a request, which may concern only one writer's ref.
type deniedError struct{ error }

func (e deniedError) Unwrap() []error { return []error{e.error, fs.ErrPermission} }

// explain turns the failure of a git command that used the network into a refusal.
func (s *server) explain(err error) error {
	exit, exited := errors.AsType[*gitcli.ExitError](err)
	switch {
	case errors.Is(err, gitcli.ErrNotInstalled):
		return model.Refuse(codes.RemoteMisconfigured, "the remote is a git repository, and %w", err).Advise("install git 2.31 or later")
	case errors.Is(err, gitcli.ErrSilent):
		return model.Refuse(codes.RemoteUnreachable, "%s: timed out: the server stopped answering", s.address)
	case !exited:
		return err
	}
	// The user's git configuration may have put a token into the address that git quotes.
	said := userInURL().ReplaceAllString(strings.ReplaceAll(exit.Stderr, "\r", "\n"), "://")
	reason := fmt.Sprintf("%.300s", strings.TrimSpace(telling().FindString(said)))
	if reason == "" {
		reason = fmt.Sprint("git ended with status ", exit.Status)
	}
	said = strings.ReplaceAll(said, s.address, "") // the repository's name must not look like a failure
	for _, f := range failures {
		if f.says().MatchString(said) {
			err = model.Refuse(f.code, "%s: %s (%s)", s.address, f.what, reason).Advise(f.advice)
			if f.code == codes.AccessDenied {
				return deniedError{err}
			}
			return err
		}
	}
	if damagedCache().MatchString(said) {
		return cacheError{fmt.Errorf("%s: git failed (%s)", s.address, reason)}
	}
	return transientError{model.Refuse(codes.RemoteUnreachable, "%s: git cannot complete the request (%s)", s.address, reason)}
}

// pauseToRetry reports whether a command that has failed so many times should be repeated, and waits if so.
func pauseToRetry(ctx context.Context, err error, failures int) bool {
	const maxTries = 4
	if !errors.As(err, new(transientError)) || failures >= maxTries {
		return false
	}
	pause := 50 * time.Millisecond << failures
	select {
	case <-time.After(pause + rand.N(pause)):
		return true
	case <-ctx.Done():
		return false
	}
}

// pattern is a regular expression that is compiled at its first use, since most commands never need it.
type pattern func() *regexp.Regexp

func lazily(expression string) pattern {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}
