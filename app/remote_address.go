package app

import (
	"context"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"precedent/model"
	"precedent/model/codes"
	"precedent/remote"
	"precedent/remote/dir"
	"precedent/remote/s3"
)

// address is a remote's URL, understood: a folder, or else a place in S3.
type address struct {
	url    string // as it is saved and shown
	folder string
	s3     s3.Location
}

// parseAddress quotes nothing of a URL that it refuses, which may hold a secret.
func parseAddress(text string) (address, error) {
	text = strings.TrimSpace(text)
	scheme, _, found := strings.Cut(text, ":")
	switch {
	case strings.EqualFold(scheme, "s3") && found:
		location, err := s3.Parse(text)
		return address{url: text, s3: location}, err
	case strings.EqualFold(scheme, "file") && found:
		u, err := url.Parse(text)
		if err == nil && runtime.GOOS == "windows" && u.Host != "" && u.Host != "localhost" && !strings.Contains(u.Host, ":") {
			u.Host, u.Path = "", "//"+u.Host+u.Path // a share, as Windows writes it
		}
		if err != nil || u.User != nil || u.Host != "" && u.Host != "localhost" || u.Path == "" || u.RawQuery != "" || u.Fragment != "" {
			return address{}, model.Refuse(codes.BadRemoteURL, "the remote's URL does not name a folder on this machine").
				Advise("use file:///folder, with three slashes, or just the folder's path")
		}
		if drive := strings.TrimPrefix(u.Path, "/"); filepath.VolumeName(drive) != "" {
			u.Path = drive
		}
		return address{url: text, folder: filepath.FromSlash(u.Path)}, nil
	case text == "" || found && len(scheme) > 1 && !strings.ContainsAny(scheme, `/\`):
		return address{}, model.Refuse(codes.BadRemoteURL, "a remote is an S3 bucket or a folder, and this is neither")
	}
	if rest, ok := strings.CutPrefix(filepath.ToSlash(text), "~/"); ok {
		home, err := os.UserHomeDir()
		if err != nil {
			return address{}, err
		}
		text = filepath.Join(home, rest)
	}
	folder, err := filepath.Abs(text)
	return address{url: folder, folder: folder}, err
}

func (at address) open(ctx context.Context) (bucket remote.Bucket, done func(), err error) {
	if at.folder != "" {
		return dir.Bucket{Root: at.folder}, func() {}, nil
	}
	client, err := s3.Open(ctx, at.s3, s3.Patience)
	if err != nil {
		return nil, func() {}, err
	}
	return client, client.Close, nil
}
