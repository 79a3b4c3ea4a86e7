package s3

import (
	"crypto/sha1"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"precedent/remote"
	"precedent/remote/remotetest"
	"precedent/ui/fix"
)

const (
	roleProfile = "[profile work]\nrole_arn = arn:aws:iam::123456789012:role/team\nsource_profile = base\n" +
		"[profile base]\naws_access_key_id = base\naws_secret_access_key = hunter2\n"
	ssoProfile = "[profile work]\nsso_session = acme\nsso_account_id = 123456789012\nsso_role_name = team\n" +
		"[sso-session acme]\nsso_region = eu-west-1\nsso_start_url = http://127.0.0.1/start\n"
	webProfile     = "[profile work]\nrole_arn = arn:aws:iam::123456789012:role/team\nweb_identity_token_file = HOME/token\n"
	processProfile = "[profile work]\ncredential_process = sh HOME/helper\n"
)

// account is a home folder with a profile named work, and one server that is S3, STS and SSO.
type account struct {
	t              *testing.T
	home, endpoint string
	// refusal, if set, answers in place of STS and SSO, and expired in place of S3.
	refusal front
	expired atomic.Bool
	issued  atomic.Int32
	signer  atomic.Pointer[string]
}

func newAccount(t *testing.T, profile string, files map[string]string) *account {
	if runtime.GOOS == "windows" && profile == processProfile {
		t.Skip("the helper is a shell script")
	}
	a := &account{t: t, home: t.TempDir()}
	a.endpoint = remotetest.FakeS3(t, a.serve)
	for name, value := range map[string]string{"HOME": a.home, "USERPROFILE": a.home, "AWS_CONFIG_FILE": filepath.Join(a.home, "config"),
		"AWS_ENDPOINT_URL_STS": a.endpoint, "AWS_ENDPOINT_URL_SSO": a.endpoint, "AWS_ENDPOINT_URL_SSO_OIDC": a.endpoint, "AWS_ENDPOINT_URL": a.endpoint} {
		t.Setenv(name, value)
	}
	a.write("config", profile)
	for name, content := range files {
		a.write(name, content)
	}
	return a
}

func (a *account) write(name, content string) {
	path := filepath.Join(a.home, name)
	remotetest.Must(a.t, os.MkdirAll(filepath.Dir(path), 0o700))
	remotetest.Must(a.t, os.WriteFile(path, []byte(strings.ReplaceAll(content, "HOME", a.home)), 0o600))
}

func (a *account) serve(w http.ResponseWriter, r *http.Request, s3 http.Handler) bool {
	later := time.Now().Add(time.Hour)
	switch {
	case strings.HasPrefix(r.URL.Path, "/team"):
		a.signer.Store(new(r.Header.Get("Authorization")))
		return a.expired.Swap(false) && answer(w, 400, "ExpiredToken")
	case strings.Contains(r.Header.Get("Authorization"), "//sts/"): // no region
		return answer(w, 403, "SignatureDoesNotMatch")
	case a.refusal != nil:
		return a.refusal(w, r, s3)
	case r.URL.Path == "/token":
		fmt.Fprint(w, `{"accessToken":"fresh","expiresIn":3600,"refreshToken":"next"}`)
	case r.URL.Path == "/federation/credentials":
		a.issued.Add(1)
		fmt.Fprintf(w, `{"roleCredentials":{"accessKeyId":"sso-%s","secretAccessKey":"hunter2","sessionToken":"s","expiration":%d}}`,
			r.Header.Get("X-Amz-Sso_bearer_token"), later.UnixMilli())
	default:
		a.issued.Add(1)
		fmt.Fprintf(w, "<%[1]sResponse><%[1]sResult><Credentials><AccessKeyId>%[1]s</AccessKeyId><SecretAccessKey>hunter2</SecretAccessKey>"+
			"<SessionToken>s</SessionToken><Expiration>%[2]s</Expiration></Credentials></%[1]sResult></%[1]sResponse>",
			r.FormValue("Action"), later.UTC().Format(time.RFC3339))
	}
	return true
}

// reach does what each sync does first.
func (a *account) reach() error {
	bucket, err := Open(a.t.Context(), Location{Bucket: "team", Prefix: a.t.Name(), Profile: "work", Endpoint: a.endpoint}, shortPatience)
	if err != nil {
		return err
	}
	defer bucket.Close()
	return remote.Reach(a.t.Context(), bucket)
}

func ssoToken(left time.Duration, more string) map[string]string {
	return map[string]string{fmt.Sprintf(".aws/sso/cache/%x.json", sha1.Sum([]byte("acme"))): fmt.Sprintf(
		`{"accessToken":"cached","expiresAt":%q%s}`, time.Now().Add(left).UTC().Format(time.RFC3339), more)}
}

const refreshable = `,"refreshToken":"hunter2","clientId":"c","clientSecret":"hunter2"`

func TestEachSourceOfCredentialsIsAskedOnceAndNeedsNoRegion(t *testing.T) {
	for name, c := range map[string]struct {
		profile string
		files   map[string]string
		key     string
	}{
		"role":          {roleProfile, nil, "AssumeRole"},
		"web identity":  {webProfile, map[string]string{"token": "hunter2"}, "AssumeRoleWithWebIdentity"},
		"SSO":           {ssoProfile, ssoToken(time.Hour, ""), "sso-cached"},
		"refreshed SSO": {ssoProfile, ssoToken(-time.Hour, refreshable), "sso-fresh"},
		"process": {processProfile, map[string]string{
			"helper": `printf x >> HOME/runs; echo '{"Version":1,"AccessKeyId":"helped","SecretAccessKey":"hunter2"}'`}, "helped"},
	} {
		t.Run(name, func(t *testing.T) {
			a := newAccount(t, c.profile, c.files)
			asked := func(want int) {
				t.Helper()
				remotetest.Must(t, a.reach())
				runs, _ := os.ReadFile(filepath.Join(a.home, "runs"))
				if got := int(a.issued.Load()) + len(runs); got != want || !strings.Contains(*a.signer.Load(), "="+c.key+"/") {
					t.Fatalf("asked %d times, and signed as %s", got, *a.signer.Load())
				}
			}
			asked(1)
			asked(1)
			a.expired.Store(true)
			says(t, a.reach(), "expired", "AWS_SECRET_ACCESS_KEY")
			asked(2)
		})
	}
}

// says fails unless err has this cause and this fix, and quotes no secret.
func says(t *testing.T, err error, cause, advice string) {
	t.Helper()
	text := fmt.Sprint(err)
	if !strings.Contains(text, cause) || !strings.Contains(fix.For(err).CLI, advice) || strings.Contains(text, "hunter2") || strings.Contains(text, "made-up") {
		t.Errorf("it says %q, with the fix %q", text, fix.For(err).CLI)
	}
}

func TestFailuresOfCredentialsNameTheirFixAndNoSecret(t *testing.T) {
	refuse := func(status int, code string) front {
		return func(w http.ResponseWriter, r *http.Request, _ http.Handler) bool {
			w.Header().Set("X-Amzn-Errortype", code)
			if w.WriteHeader(status); r.URL.Path == "/" {
				fmt.Fprintf(w, "<ErrorResponse><Error><Code>%s</Code><Message>hunter2</Message></Error></ErrorResponse>", code)
			} else {
				fmt.Fprint(w, `{"message":"hunter2"}`)
			}
			return true
		}
	}
	const login = "aws sso login --profile work"
	for name, c := range map[string]struct {
		profile    string
		files      map[string]string
		refusal    front
		cause, fix string
	}{
		"none":       {"[profile work]\nregion = eu-west-1\n", nil, nil, "found no AWS credentials", "AWS_ACCESS_KEY_ID"},
		"no profile": {"", nil, nil, "work", "profile's name"},
		"older SSO": {"[profile work]\nsso_account_id = 1\nsso_role_name = team\nsso_region = eu-west-1\nsso_start_url = http://127.0.0.1/start\n",
			nil, nil, "not signed in", login},
		"never SSO":      {ssoProfile, nil, nil, "not signed in", login},
		"expired SSO":    {ssoProfile, ssoToken(-time.Hour, ""), nil, "not signed in", login},
		"ended SSO":      {ssoProfile, ssoToken(-time.Hour, refreshable), refuse(400, "InvalidGrantException"), "not signed in", login},
		"revoked SSO":    {ssoProfile, ssoToken(time.Hour, ""), refuse(401, "UnauthorizedException"), "not signed in", login},
		"wrong SSO role": {ssoProfile, ssoToken(time.Hour, ""), refuse(403, "ForbiddenException"), "cannot be assumed", "role"},
		"refused role":   {roleProfile, nil, refuse(403, "AccessDenied"), "cannot be assumed (AccessDenied)", "trust policy"},
		"silent STS":     {roleProfile, nil, hang, "timed out", "network"},
		"MFA":            {strings.Replace(roleProfile, "\n", "\nmfa_serial = x\n", 1), nil, nil, "MFA", "export-credentials"},
		"no token":       {webProfile, nil, nil, "token", "that file"},
		"failing helper": {processProfile, map[string]string{"helper": "exit 3"}, nil, "exit status 3", "credential_process"},
		"chatty helper": {processProfile, map[string]string{
			"helper": `echo 'Welcome! {"Version":1,"AccessKeyId":"a","SecretAccessKey":"hunter2"}'`}, nil, "credential_process", "nothing else"},
	} {
		t.Run(name, func(t *testing.T) {
			a := newAccount(t, c.profile, c.files)
			a.refusal = c.refusal
			says(t, a.reach(), c.cause, c.fix)
		})
	}
}
