package s3

import (
	"context"

	"precedent/remote"
)

// Address is a Location with the URL that named it. It implements backends.Address and backends.Billed.
type Address struct {
	url      string
	location Location
}

// ParseAddress reads a URL as Parse does.
func ParseAddress(url string) (Address, error) {
	location, err := Parse(url)
	return Address{url, location}, err
}

// URL is the URL as it was given.
func (at Address) URL() string { return at.url }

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
