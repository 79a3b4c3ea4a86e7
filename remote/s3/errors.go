package s3

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"net/http"
	"net/url"
	"strings"

	"github.com/aws/smithy-go"
	smithyhttp "github.com/aws/smithy-go/transport/http"

	"precedent/model"
	"precedent/model/codes"
)

// invalidRegionName is how Cloudflare R2 answers a request that is signed for one of Amazon's regions.
const invalidRegionName = "InvalidRegionName"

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

func serviceOf(err error) string {
	if operation, ok := errors.AsType[*smithy.OperationError](err); ok {
		return operation.Service()
	}
	return ""
}

// actionOf is what a policy calls the request that failed.
func actionOf(err error) string {
	if operation, ok := errors.AsType[*smithy.OperationError](err); ok && operation.Operation() != "ListObjectsV2" {
		return "s3:" + operation.Operation()
	}
	return "s3:ListBucket"
}

// refuse returns a refusal whose message starts with the bucket's name. With no advice, the code's usual fix applies.
func (l Location) refuse(code codes.Code, advice, format string, args ...any) error {
	return model.Refuse(code, "%s: %w", l.Place(), fmt.Errorf(format, args...)).Advise(advice)
}

// explain says in a line what went wrong and what to do. It passes on a server's code but never its
// words, which may quote the credentials.
func (b *Bucket) explain(err error) error {
	if err == nil || errors.Is(err, context.Canceled) || model.CodeOf(err) != codes.Failed {
		return err
	}
	refuse, code, status := b.location.refuse, codeOf(err), statusOf(err)
	switch code {
	case "NoSuchBucket", "InvalidBucketName":
		return refuse(codes.RemoteNotFound, "check its name and the endpoint, or create it", "the bucket does not exist (%s)", code)
	case "AuthorizationHeaderMalformed", "IllegalLocationConstraintException", "PermanentRedirect", "InvalidRegion":
		return refuse(codes.RemoteMisconfigured, "add ?region=NAME to the remote's URL", "the server wants another region (%s)", code)
	case invalidRegionName:
		return refuse(codes.RemoteMisconfigured, "put region=auto in the remote's URL", "the server does not know this region (%s)", code)
	case "SecondLevelDomainForbidden", "PathStyleDomainForbidden": // Alibaba OSS and Tencent COS
		return refuse(codes.RemoteMisconfigured, "add addressing=virtual to the remote's URL",
			"the server wants the bucket's name in the host name (%s)", code)
	case "RequestTimeTooSkewed":
		return refuse(codes.RemoteMisconfigured, "set this machine's clock", "the server refuses this machine's time (%s)", code)
	case "InvalidObjectState":
		return refuse(codes.RemoteMisconfigured, "restore it, and keep this prefix out of lifecycle rules that archive", "the object is archived (%s)", code)
	case "InvalidAccessKeyId", "SignatureDoesNotMatch", "ExpiredToken", "InvalidToken", "InvalidTokenId", "TokenRefreshRequired":
		b.session.credentials.Store(nil)
		return refuse(codes.NoCredentials, "check AWS_ACCESS_KEY_ID, AWS_SECRET_ACCESS_KEY and AWS_SESSION_TOKEN, or the profile",
			"access is denied: the credentials are wrong or have expired (%s)", code)
	}
	switch {
	case status == http.StatusUnauthorized || status == http.StatusForbidden || strings.HasPrefix(code, "KMS."):
		b.session.credentials.Store(nil) // the user may mend this by changing the profile
		return denial{refuse(codes.AccessDenied, "check the credentials, and that their policy allows it on this prefix, and on the bucket's KMS key if it has one",
			"access is denied to %s (%s)", actionOf(err), code)}
	case status == http.StatusServiceUnavailable || status == http.StatusTooManyRequests:
		return refuse(codes.RemoteUnreachable, "nothing is lost: sync again later", "the server is throttling or unavailable (%d %s)", status, code)
	case status >= http.StatusMultipleChoices && status < http.StatusBadRequest:
		return refuse(codes.RemoteMisconfigured, "name its S3 API with ?endpoint=, or the bucket's region with ?region=", "the server redirects elsewhere (%d %s)", status, code)
	case status >= http.StatusBadRequest && !timedOut(err):
		return refuse(codes.RemoteUnreachable, "nothing is lost: check that the endpoint is the server's S3 API and that the server is well, and sync again",
			"the server answered %d (%s)", status, code)
	}
	return b.location.explainNetwork(err)
}

// denial is a refusal by a policy, which may hold for some objects and not for others.
type denial struct{ error }

func (d denial) Unwrap() []error { return []error{d.error, fs.ErrPermission} }

func (l Location) explainNetwork(err error) error {
	request, sent := errors.AsType[*url.Error](err)
	host := "in use"
	if sent {
		if u, err := url.Parse(request.URL); err == nil {
			host = u.Host
		}
	}
	switch socket, _ := errors.AsType[*net.OpError](err); {
	case socket != nil && socket.Op == "proxyconnect":
		return l.refuse(codes.RemoteUnreachable, "check HTTPS_PROXY, HTTP_PROXY and NO_PROXY", "cannot reach the proxy: %w", socket.Err)
	case timedOut(err):
		return l.refuse(codes.RemoteUnreachable, "", "timed out: the server %s stopped answering", host)
	case !sent:
		return l.refuse(codes.RemoteUnreachable, "", "%w", err)
	case errors.Is(err, http.ErrSchemeMismatch):
		return l.refuse(codes.RemoteMisconfigured, "start the endpoint with http://, or use the server's HTTPS port", "the server %s does not speak HTTPS", host)
	case untrusted(err):
		return l.refuse(codes.RemoteMisconfigured, "check the endpoint's name; for a private authority, put its certificate in the file that AWS_CA_BUNDLE names",
			"the server %s is not trusted: %w", host, request.Err)
	}
	return l.refuse(codes.RemoteUnreachable, "", "cannot reach the server %s: %w", host, request.Err)
}

func untrusted(err error) bool { return errors.As(err, new(*tls.CertificateVerificationError)) }
