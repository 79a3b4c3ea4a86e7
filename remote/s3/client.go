package s3

import (
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/retry"
	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/smithy-go/logging"
	"github.com/aws/smithy-go/middleware"
	smithyhttp "github.com/aws/smithy-go/transport/http"
)

// Patience is how long a server may stay silent, at any point of a request, before that is tried again.
// Twice that, and it is given up.
const Patience = 8 * time.Second

// Open prepares a client, with credentials from the SDK's standard chain. Close it when done.
func Open(ctx context.Context, l Location, patience time.Duration) (*Bucket, error) {
	watchdog := &watchdog{patience: patience}
	cfg, err := config.LoadDefaultConfig(ctx,
		config.WithSharedConfigProfile(l.Profile), config.WithLogger(logging.Nop{}),
		config.WithRegion(l.Region), config.WithDefaultRegion("us-east-1"), // assuming a role takes a region too
		config.WithCredentialsCacheOptions(func(o *aws.CredentialsCacheOptions) { o.ExpiryWindow = time.Minute }),
		config.WithHTTPClient(awshttp.NewBuildableClient().WithTransportOptions(watchdog.watch)))
	if err != nil {
		return nil, explainSettings(err)
	}
	b := &Bucket{location: l, session: sessionOf(l), watchdog: watchdog, transport: cfg.HTTPClient.(*awshttp.BuildableClient).GetTransport()}
	cfg.Credentials = credentialSource{b.session, l, cfg.Credentials.(*aws.CredentialsCache)}
	if _, err := cfg.Credentials.Retrieve(ctx); err != nil {
		return nil, err
	}
	watchdog.hear()
	b.client = s3.NewFromConfig(cfg, func(o *s3.Options) {
		if l.Endpoint != "" {
			o.BaseEndpoint = &l.Endpoint
		}
		o.UsePathStyle = o.BaseEndpoint != nil && !l.VirtualHosted
		// Few servers but Amazon's take the newer checksums. All that were tried check Content-MD5.
		o.RequestChecksumCalculation = aws.RequestChecksumCalculationWhenRequired
		o.ResponseChecksumValidation = aws.ResponseChecksumValidationWhenRequired
		o.ContinueHeaderThresholdBytes = -1
		o.Retryer, o.RetryMaxAttempts = retry.NewStandard(watchdog.retries), 0
		o.HTTPClient = &http.Client{Transport: b.transport, CheckRedirect: func(*http.Request, []*http.Request) error {
			return http.ErrUseLastResponse // a signature is good for one host only
		}}
		o.APIOptions = append(o.APIOptions, leaveEncodingUnsigned)
	})
	return b, nil
}

// Close lets go of the connections.
func (b *Bucket) Close() { b.transport.CloseIdleConnections() }

// send makes a request, and once more if the server names another region for the bucket. The SDK
// follows no such answer, unlike Amazon's command line.
func send[T any](b *Bucket, request func(in func(*s3.Options)) (T, error)) (T, error) {
	var used string
	in := func(o *s3.Options) {
		if region := b.session.region.Load(); region != nil {
			o.Region = *region
		}
		used = o.Region
	}
	reply, err := request(in)
	if region := b.regionAskedFor(err); region != used && smithyhttp.ValidHostLabel(region) {
		b.session.region.Store(&region)
		return request(in)
	}
	return reply, err
}

// regionAskedFor returns the region that the server wants, if that is why it refused a request, or else "".
func (b *Bucket) regionAskedFor(err error) string {
	if codeOf(err) == invalidRegionName && b.location.Region == "" {
		return "auto"
	}
	if reply, ok := errors.AsType[*smithyhttp.ResponseError](err); ok && statusOf(err) >= http.StatusMultipleChoices && statusOf(err) <= http.StatusBadRequest {
		return reply.Response.Header.Get("X-Amz-Bucket-Region")
	}
	return ""
}

// leaveEncodingUnsigned drops the Accept-Encoding header, which Google's servers rewrite before they check the signature.
func leaveEncodingUnsigned(stack *middleware.Stack) error {
	_, _ = stack.Finalize.Remove("DisableAcceptEncodingGzip") // not every operation has it
	return nil
}
