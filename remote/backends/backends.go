// Package backends turns a remote's URL into a bucket. A new back end is a package under remote
// with a type that implements Address, and one line in the table below.
package backends

import (
	"context"
	"strings"

	"precedent/model"
	"precedent/model/codes"
	"precedent/remote"
	"precedent/remote/dir"
	"precedent/remote/git"
	"precedent/remote/s3"
)

// schemes maps a URL's scheme to the function that parses the URL. A key that ends in a plus sign
// stands for every scheme that starts with it.
var schemes = map[string]func(url string) (Address, error){
	"file": parser(dir.ParseURL),
	"git+": parser(git.ParseAddress),
	"s3":   parser(s3.ParseAddress),
}

// Address is a remote's URL that its back end has understood.
type Address interface {
	// URL is the form in which it is saved and shown.
	URL() string
	// Open returns the bucket, and a function to call when the work with it is over. store is the
	// store's folder, where a back end may keep files of its own. It is "" if there is no store yet.
	Open(ctx context.Context, store string) (bucket remote.Bucket, done func(), err error)
}

// Makeable is an Address of a remote that is made if it does not exist, as a folder is.
type Makeable interface {
	// Make makes the remote, unless it exists.
	Make() error
	// Reach checks that the remote exists or could be made. It changes nothing.
	Reach(ctx context.Context) error
}

// Billed is an Address of a remote that charges for requests. Syncs in the background spare it.
type Billed interface{ Billed() }

// Personal is an Address whose URL may have parts that are right for only one person, such as an AWS profile.
type Personal interface {
	// SharedURL is the URL without those parts.
	SharedURL() string
	// WithPersonalParts is the URL with the personal parts of another, if it has none itself and they fit.
	WithPersonalParts(other string) string
}

// SharedURL returns a remote's URL as teammates are to be given it.
func SharedURL(url string) string {
	at, _ := Parse(url) // whoever opens a bad URL reports it
	if personal, ok := at.(Personal); ok {
		return personal.SharedURL()
	}
	return url
}

// WithPersonalParts returns a URL that the team shares, with the personal parts of own where they fit.
func WithPersonalParts(shared, own string) string {
	at, _ := Parse(shared) // whoever opens a bad URL reports it
	if personal, ok := at.(Personal); ok {
		return personal.WithPersonalParts(own)
	}
	return shared
}

// Parse understands a URL or a folder's path. Its errors quote nothing of text, which may hold a secret.
func Parse(text string) (Address, error) {
	text = strings.TrimSpace(text)
	scheme, _, found := strings.Cut(strings.ToLower(text), ":")
	isURL := found && len(scheme) > 1 && !strings.ContainsAny(scheme, `/\`) // one letter is a Windows drive
	if text != "" && !isURL {
		return parser(dir.ParsePath)(text)
	}
	if parse := schemes[strings.SplitAfter(scheme, "+")[0]]; parse != nil {
		return parse(text)
	}
	return nil, model.Refuse(codes.BadRemoteURL, "a remote is a git repository, an S3 bucket or a folder, and this is none of them")
}

// Reach checks that a remote answers, or that it could be made. It changes nothing.
func Reach(ctx context.Context, at Address) error {
	if makeable, ok := at.(Makeable); ok {
		return makeable.Reach(ctx)
	}
	bucket, done, err := at.Open(ctx, "")
	if err != nil {
		return err
	}
	defer done()
	return remote.Reach(ctx, bucket)
}

// parser lets a back end return its own type of address, so that it need not import this package.
func parser[A Address](parse func(string) (A, error)) func(string) (Address, error) {
	return func(text string) (Address, error) {
		at, err := parse(text)
		if err != nil {
			return nil, err
		}
		return at, nil
	}
}
