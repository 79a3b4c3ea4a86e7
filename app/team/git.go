package team

import (
	"context"
	"errors"
	"os"
	"path"
	"path/filepath"
	"strings"

	"precedent/app/settings"
	"precedent/internal/git"
	"precedent/model"
	"precedent/model/codes"
	remotegit "precedent/remote/git"
)

// Origin is the git remote that every clone has.
const Origin = "origin"

// FromGit returns a git repository as a remote. It takes the name of one of the project's git remotes,
// or anything that `git clone` takes.
func FromGit(ctx context.Context, s settings.Files, nameOrURL string) (Target, error) {
	url, err := urlOfGitRemote(ctx, s.Project, nameOrURL)
	if model.CodeOf(err) == codes.NoGitRemote && isAddress(nameOrURL) {
		url, err = remotegit.URLOf(nameOrURL)
	}
	if nameOrURL == Origin {
		return Target{url, settings.GitRemotePrefix + Origin}, err
	}
	return Target{url, url}, err // other clones have no git remote of that name
}

func isAddress(text string) bool {
	_, err := os.Stat(text)
	return err == nil || strings.ContainsAny(text, `:/\`)
}

func urlOfGitRemote(ctx context.Context, top, name string) (string, error) {
	address, err := addressOf(ctx, top, name)
	if err != nil {
		return "", err
	}
	if isRelativeFolder(address) {
		address = filepath.Join(top, address)
	}
	return remotegit.URLOf(address)
}

// addressOf reads a git remote's address as it is configured. `git remote get-url` would apply the user's
// insteadOf rules, which often add a token.
func addressOf(ctx context.Context, top, name string) (string, error) {
	addresses, err := git.Client{Dir: top}.List(ctx, "config", "-z", "--get-all", "remote."+name+".url")
	if len(addresses) > 0 {
		return addresses[0], nil // git fetches from the first
	} else if err != nil && !errors.As(err, new(*git.ExitError)) {
		return "", model.Refuse(codes.NoGitRemote, "cannot ask git for its remotes: %w", err).Advise("install git, or join a bucket or a folder")
	}
	return "", model.Refuse(codes.NoGitRemote, "this project has no git remote %.40q", name)
}

// repoName is the last part of origin's address, or else the name of the top folder.
func repoName(ctx context.Context, top string) string {
	address, err := addressOf(ctx, top, Origin)
	if err != nil {
		address = top
	}
	return path.Base(plainPath(address))
}

// hostedName is the owner and the name in a git remote's address, which are the same by SSH and by HTTPS: "acme/shop".
// It is empty for a repository in a folder, whose path differs between machines.
func hostedName(ctx context.Context, top, remote string) string {
	address, err := addressOf(ctx, top, remote)
	if err != nil || filepath.IsAbs(address) || isRelativeFolder(address) || strings.HasPrefix(address, "file:") {
		return ""
	}
	parts := strings.Split(strings.Replace(plainPath(address), "/_git/", "/", 1), "/") // Azure DevOps has that only in HTTPS addresses
	return strings.Join(parts[max(len(parts)-2, 1):], "/")
}

// plainPath is a git address with slashes between all its parts, and without ".git".
func plainPath(address string) string {
	address, _, _ = strings.Cut(address, "?")
	return strings.TrimSuffix(path.Clean(strings.NewReplacer(`\`, "/", ":", "/").Replace(address)), ".git")
}
