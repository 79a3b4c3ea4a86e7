package s3

import (
	"fmt"
	"net/url"
	"slices"
	"strings"

	smithyhttp "github.com/aws/smithy-go/transport/http"

	"precedent/model"
	"precedent/model/codes"
)

// Location is a remote of the form s3://bucket/prefix[?profile=&region=&endpoint=&addressing=].
type Location struct {
	Bucket, Prefix            string
	Profile, Region, Endpoint string
	// VirtualHosted puts the bucket's name in front of the endpoint's host name, and not in the path.
	VirtualHosted bool
}

const urlForm = "use s3://bucket/prefix, which may be followed by ?profile=, region=, endpoint= and addressing="

var errCredentials = model.Refuse(codes.CredentialsInURL, "the remote's URL holds credentials, which would be saved and shown").
	Advise("leave them out, and use AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or a profile with ?profile=NAME")

// Parse reads a Location. Its errors quote nothing of text, which may hold a secret.
func Parse(text string) (Location, error) {
	refuse := func(cause string) (Location, error) {
		return Location{}, model.Refuse(codes.BadRemoteURL, "the remote's URL %s", cause).Advise(urlForm)
	}
	if place, _, _ := strings.Cut(strings.TrimPrefix(text, "s3:"), "?"); holdsPassword(place) {
		return Location{}, errCredentials
	}
	u, err := url.Parse(text)
	if err != nil {
		return refuse("is not well formed")
	}
	query, err := url.ParseQuery(u.RawQuery)
	switch {
	case u.User != nil:
		return Location{}, errCredentials
	case err != nil || u.Fragment != "":
		return refuse("is not well formed")
	case u.Host == "" || u.Port() != "":
		return refuse("names no bucket")
	}
	parts := strings.FieldsFunc(u.Path, func(r rune) bool { return r == '/' })
	if slices.Contains(parts, "..") || slices.Contains(parts, ".") {
		return refuse("has . or .. in its prefix")
	}
	l := Location{Bucket: u.Host, Prefix: strings.Join(parts, "/"), Profile: query.Get("profile"), Region: query.Get("region"),
		Endpoint: strings.TrimRight(query.Get("endpoint"), "/"), VirtualHosted: query.Get("addressing") == "virtual"}
	for name := range query {
		if !slices.Contains([]string{"profile", "region", "endpoint", "addressing"}, name) {
			return refuse("has a parameter other than profile, region, endpoint and addressing; credentials never belong in it")
		}
	}
	if query.Has("addressing") && !l.VirtualHosted {
		return refuse("has a value of addressing other than virtual")
	}
	if l.Region != "" && !smithyhttp.ValidHostLabel(l.Region) {
		return refuse("has a region that is not a name such as eu-west-1")
	}
	if l.Endpoint == "" {
		return l, nil
	}
	endpoint, err := url.Parse(l.Endpoint)
	if strings.ContainsAny(l.Endpoint, "@?") {
		return Location{}, errCredentials
	} else if err != nil || endpoint.Host == "" || endpoint.Scheme != "http" && endpoint.Scheme != "https" {
		return refuse("has an endpoint that does not start with http:// or https://")
	}
	return l, nil
}

// holdsPassword looks for user:password@ itself. A secret key may hold slashes, and url.Parse would then
// take it for a path.
func holdsPassword(text string) bool {
	before, _, found := strings.Cut(text, "@")
	return found && strings.Contains(before, ":")
}

// Place is the bucket and prefix alone.
func (l Location) Place() string {
	return strings.TrimSuffix(fmt.Sprintf("s3://%s/%s", l.Bucket, l.Prefix), "/")
}
