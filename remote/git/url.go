package git

import (
	"net/url"
	"path/filepath"
	"strings"
	"unicode"

	"precedent/model"
	"precedent/model/codes"
)

// urlPrefix starts the URL of every git remote. What follows it is git's own address, except that an
// scp-like address, user@host:path, is written git+ssh:user@host:path.
const urlPrefix = "git+"

const (
	scpPrefix = urlPrefix + "ssh:"
	// A user or a host never starts with a hyphen, which ssh would take for an option.
	userPart = `(\w[\w.+-]*@)?`
	hostPart = `(\w[\w.-]*|\[[0-9A-Fa-f:.]+\])`
	portPart = `(:\d+)?`
)

// The addresses that are passed to git. Nothing that they match is an option or a transport::address.
var (
	urlAddress = lazily(`^(ssh://` + userPart + hostPart + portPart + `|(https?|git)://` + hostPart + portPart + `)/[^?#@]+$|^file:///[^?#]+$`)
	scpAddress = lazily(`^` + userPart + hostPart + `:/?[^-:/?#@][^?#@]*$`)
)

// accountName matches the account that some hosts put in a clone address, as in
// https://ada@bitbucket.org/. An access token in that place has 20 characters or more.
var accountName = lazily(`^(https?://)[\w.-]{1,19}@`)

// IsURL reports whether a remote's URL is meant for this back end.
func IsURL(text string) bool { return strings.HasPrefix(strings.ToLower(text), urlPrefix) }

// URLOf turns an address as git takes it, or a path, into the URL of a remote. It leaves out an account
// name in an HTTP address, since the team shares the URL. Its errors quote nothing of the address.
func URLOf(address string) (string, error) {
	address = strings.TrimSpace(address)
	beforeColon, _, hasColon := strings.Cut(address, ":")
	text := address
	switch {
	case IsURL(address):
	case address == "" || strings.HasPrefix(address, "-"):
		return "", errBadURL
	case !hasColon || strings.Contains(beforeColon, "/") || filepath.VolumeName(address) != "":
		path, err := filepath.Abs(address)
		if err != nil {
			return "", err
		}
		text = urlPrefix + (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}).String()
	case strings.HasPrefix(address, beforeColon+"://"):
		text = urlPrefix + accountName().ReplaceAllString(address, "$1")
	default:
		text = scpPrefix + address
	}
	if _, err := parseURL(text); err != nil {
		return "", err
	}
	return text, nil
}

var (
	errBadURL = model.Refuse(codes.BadRemoteURL, "the remote's URL does not name a git repository").
			Advise("use git+https://host/path, git+ssh://user@host/path, git+ssh:user@host:path or git+file:///folder")
	errCredentials = model.Refuse(codes.CredentialsInURL, "the remote's URL may hold a password or a token, which would be saved and shown").
			Advise("leave out everything before the @ or after the ?, and let an SSH key or a git credential helper sign in")
)

// parseURL returns the address to pass to git. Its errors quote nothing of text, which may hold a secret.
func parseURL(text string) (address string, err error) {
	scheme, rest, _ := strings.Cut(text, ":")
	scheme, isGit := strings.CutPrefix(strings.ToLower(scheme), urlPrefix)
	address, form := scheme+":"+rest, urlAddress
	if scheme == "ssh" && !strings.HasPrefix(rest, "//") {
		address, form = rest, scpAddress
	}
	switch {
	case isGit && form().MatchString(address) && !strings.ContainsFunc(address, unicode.IsControl):
		return address, nil
	case strings.Contains(rest, "?"), strings.Contains(rest, "@") && (scheme != "ssh" || strings.Contains(rest[:strings.LastIndex(rest, "@")], ":")):
		return "", errCredentials
	}
	return "", errBadURL
}
