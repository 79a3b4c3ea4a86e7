package s3

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"regexp"

	"github.com/aws/smithy-go"
	smithyhttp "github.com/aws/smithy-go/transport/http"

	"precedent/model"
)

func codeOf(err error) string {
	if api, ok := errors.AsType[smithy.APIError](err); ok {
		return api.ErrorCode()
	}
	return ""
}

func statusOf(err error) int {
	if reply, ok := errors.AsType[*smithyhttp.ResponseError](err); ok {
		return reply.HTTPStatusCode()
	}
	return 0
}

// explain says in a line what went wrong and what to do. It passes on a server's code but never its
// words, which may quote the credentials.
func (b *Bucket) explain(err error) error {
	if err == nil || errors.Is(err, context.Canceled) {
		return err
	}
	say := func(hint, format string, args ...any) error {
		return model.WithHint(fmt.Errorf("%s: "+format, append([]any{b.location.Place()}, args...)...), hint)
	}
	const later = "nothing is lost: check the endpoint and the network, and sync again"
	code, status := codeOf(err), statusOf(err)
	switch region := b.rightRegion(err); {
	case code == "NoSuchBucket":
		return say("check its name and the endpoint, or create it", "the bucket does not exist (%s)", code)
	case region != "":
		return say("add ?region="+region+" to the remote's URL", "the bucket is in region %s (%s)", region, code)
	case code == "AuthorizationHeaderMalformed" || status == http.StatusMovedPermanently:
		return say("add ?region=NAME to the remote's URL", "the server wants another region (%s)", code)
	case code == "RequestTimeTooSkewed":
		return say("set this machine's clock", "the server refuses this machine's time (%s)", code)
	case status == http.StatusUnauthorized || status == http.StatusForbidden || code == "ExpiredToken" || code == "InvalidToken":
		return say("check AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY or the profile, run `aws sso login` if it uses SSO, and see that its policy covers this prefix",
			"access is denied: the credentials are wrong, expired or not allowed to do this (%s)", code)
	case status == http.StatusServiceUnavailable || status == http.StatusTooManyRequests:
		return say("nothing is lost: sync again later", "the server is throttling or unavailable (%d %s)", status, code)
	case timedOut(err):
		return say(later, "timed out: the server %s stopped answering", hostOf(err))
	case status >= http.StatusMultipleChoices:
		return say(later, "the server answered %d (%s)", status, code)
	}
	if request, ok := errors.AsType[*url.Error](err); ok {
		return say(later, "cannot reach the server %s: %w", hostOf(err), request.Err)
	}
	return say(later, "%w", err)
}

func hostOf(err error) string {
	if request, ok := errors.AsType[*url.Error](err); ok {
		if u, err := url.Parse(request.URL); err == nil {
			return u.Host
		}
	}
	return "in use"
}

// rightRegion is the region that the server asks for, if that is not the one in use.
func (b *Bucket) rightRegion(err error) string {
	reply, ok := errors.AsType[*smithyhttp.ResponseError](err)
	if !ok || reply.HTTPStatusCode() != http.StatusMovedPermanently && codeOf(err) != "AuthorizationHeaderMalformed" {
		return ""
	}
	region := reply.Response.Header.Get("X-Amz-Bucket-Region")
	if !regexp.MustCompile(`^[\w-]+$`).MatchString(region) || region == b.client.Options().Region {
		return ""
	}
	return region
}
