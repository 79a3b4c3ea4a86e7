package s3

import (
	"context"
	"errors"
	"net/url"
	"os/exec"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/credentials/processcreds"

	"precedent/model"
	"precedent/model/codes"
)

// session is what a process has learnt of one Location. The UI syncs every few seconds, and must
// not run a credential helper, sign in or find the bucket's region each time.
type session struct {
	credentials atomic.Pointer[aws.Credentials]
	region      atomic.Pointer[string]
}

var sessions sync.Map

func sessionOf(l Location) *session {
	s, _ := sessions.LoadOrStore(l, new(session))
	return s.(*session)
}

// credentialSource is the SDK's chain of credentials, asked only when the session has none that are good.
// Plain keys are not kept, so that a change to their file counts at once.
type credentialSource struct {
	*session
	location Location
	chain    *aws.CredentialsCache
}

// Retrieve implements aws.CredentialsProvider.
func (c credentialSource) Retrieve(ctx context.Context) (aws.Credentials, error) {
	if kept := c.credentials.Load(); kept != nil && !kept.Expired() {
		return *kept, nil
	}
	credentials, err := c.chain.Retrieve(ctx)
	if err != nil {
		return credentials, c.explain(err)
	}
	if credentials.CanExpire || credentials.Source == processcreds.ProviderName {
		c.credentials.Store(&credentials)
	}
	return credentials, nil
}

func (c credentialSource) uses(source aws.CredentialSource) bool {
	return slices.Contains(c.chain.ProviderSources(), source)
}

// explain passes on none of the SDK's words, which quote all that a helper printed, secret key included.
func (c credentialSource) explain(err error) error {
	code := codeOf(err)
	refuse := func(advice, format string, args ...any) error {
		return c.location.refuse(codes.NoCredentials, advice, format, args...)
	}
	_, unreachable := errors.AsType[*url.Error](err)
	_, helper := errors.AsType[*processcreds.ProviderError](err)
	const tryHelper = "run the profile's credential_process yourself: it must print its JSON within a minute, and nothing else"
	switch exit, exited := errors.AsType[*exec.ExitError](err); {
	case errors.Is(err, context.Canceled):
		return context.Canceled
	case helper && exited:
		return refuse(tryHelper, "the credential_process failed (%v)", exit)
	case helper:
		return refuse(tryHelper, "the credential_process gave no credentials that can be read")
	case code == "ForbiddenException" || code != "" && serviceOf(err) == "STS":
		return refuse("check the role's name and trust policy, and the credentials or token that ask for it", "the role cannot be assumed (%s)", code)
	case c.uses(aws.CredentialSourceIMDS) && serviceOf(err) != "STS": // the end of the chain
		return refuse("set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or name a profile with AWS_PROFILE or ?profile=NAME", "found no AWS credentials")
	case unreachable:
		return c.location.explainNetwork(err)
	case c.uses(aws.CredentialSourceSSO) || c.uses(aws.CredentialSourceSSOLegacy):
		return refuse("run `aws sso login"+c.profileFlag()+"`", "the SSO session has expired, or is not signed in")
	case c.uses(aws.CredentialSourceLogin):
		return refuse("run `aws login"+c.profileFlag()+"`", "the session has expired, or is not signed in")
	case code == "" && (c.uses(aws.CredentialSourceProfileSTSWebIDToken) || c.uses(aws.CredentialSourceEnvVarsSTSWebIDToken)):
		return refuse("check that file, which web_identity_token_file or AWS_WEB_IDENTITY_TOKEN_FILE names", "cannot read the web identity's token")
	}
	return refuse("try them with `aws sts get-caller-identity"+c.profileFlag()+"`", "cannot get the AWS credentials")
}

func (c credentialSource) profileFlag() string {
	if c.location.Profile == "" {
		return ""
	}
	return " --profile " + c.location.Profile
}

func explainSettings(err error) error {
	if errors.As(err, new(config.AssumeRoleTokenProviderNotSetError)) {
		return model.Refuse(codes.NoCredentials, "the AWS profile needs an MFA code, which a sync cannot ask for").
			Advise("use a profile with `credential_process = aws configure export-credentials --profile THAT_ONE`")
	}
	return model.Refuse(codes.NoCredentials, "cannot read the AWS settings: %w", err).
		Advise("check the profile's name, the files in ~/.aws, and AWS_CA_BUNDLE if it is set")
}
