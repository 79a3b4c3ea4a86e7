package s3

import (
	"context"
	"net/url"
	"slices"
	"strings"

	"precedent/remote"
)

// Address is a Location with the URL that named it. It implements backends.Address, backends.Billed and backends.Personal.
type Address struct {
	url      string
	location Location
}

// ParseAddress reads a URL as Parse does.
func ParseAddress(text string) (Address, error) {
	location, err := Parse(text)
	return Address{text, location}, err
}

// URL is the URL as it was given.
func (at Address) URL() string { return at.url }

// SharedURL is the URL without its profile, which is a name in one person's AWS settings. The rest stays as it was written.
func (at Address) SharedURL() string {
	place, query, _ := strings.Cut(at.url, "?")
	parameters := slices.DeleteFunc(strings.Split(query, "&"), func(parameter string) bool {
		parsed, _ := url.ParseQuery(parameter) // Parse has checked the whole query
		return parameter == "" || parsed.Has("profile")
	})
	return strings.TrimSuffix(place+"?"+strings.Join(parameters, "&"), "?")
}

// WithPersonalParts is the URL with the profile of another, unless it has one. The two must have the same
// endpoint, so that an address which somebody else chose never gets requests signed for another server.
func (at Address) WithPersonalParts(other string) string {
	own, err := Parse(other)
	if err != nil || own.Profile == "" || at.location.Profile != "" || own.Endpoint != at.location.Endpoint {
		return at.url
	}
	shared, separator := at.SharedURL(), "?"
	if strings.Contains(shared, "?") {
		separator = "&"
	}
	return shared + separator + "profile=" + url.QueryEscape(own.Profile)
}

// Open prepares a client. Calling done closes its connections.
func (at Address) Open(ctx context.Context, _ string) (bucket remote.Bucket, done func(), err error) {
	client, err := Open(ctx, at.location, Patience)
	if err != nil {
		return nil, nil, err
	}
	return client, client.Close, nil
}

// Billed marks S3 as a remote that charges for each listing.
func (Address) Billed() {}
