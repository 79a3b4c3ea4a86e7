package remotetest

import (
	"cmp"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"

	"github.com/johannesboyne/gofakes3"
	"github.com/johannesboyne/gofakes3/backend/s3mem"
)

// The made-up credentials of FakeS3.
const (
	AccessKey = "made-up-access-key"
	SecretKey = "made-up/secret+key"
)

// IsolateAWS keeps the SDK from the user's own settings, and from asking any metadata service.
func IsolateAWS(t *testing.T) {
	none := filepath.Join(t.TempDir(), "none")
	t.Setenv("AWS_CONFIG_FILE", none)
	t.Setenv("AWS_SHARED_CREDENTIALS_FILE", none)
	t.Setenv("AWS_EC2_METADATA_DISABLED", "true")
	for _, name := range []string{"AWS_PROFILE", "AWS_DEFAULT_PROFILE", "AWS_SESSION_TOKEN", "AWS_ENDPOINT_URL", "AWS_ENDPOINT_URL_S3",
		"AWS_IGNORE_CONFIGURED_ENDPOINT_URLS", "AWS_WEB_IDENTITY_TOKEN_FILE", "AWS_CONTAINER_CREDENTIALS_FULL_URI", "AWS_CONTAINER_CREDENTIALS_RELATIVE_URI"} {
		t.Setenv(name, "")
	}
}

// FakeS3 serves a bucket named team on loopback, behind front, and returns its endpoint. front
// returns false to pass a request on, and may be nil.
func FakeS3(t *testing.T, front func(w http.ResponseWriter, r *http.Request, s3 http.Handler) bool) string {
	IsolateAWS(t)
	for _, name := range []string{"AWS_REGION", "AWS_DEFAULT_REGION", "AWS_CA_BUNDLE"} {
		t.Setenv(name, "")
	}
	t.Setenv("AWS_ACCESS_KEY_ID", AccessKey)
	t.Setenv("AWS_SECRET_ACCESS_KEY", SecretKey)
	backend := s3mem.New()
	Must(t, backend.CreateBucket("team"))
	s3 := gofakes3.New(backend).Server()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if front == nil || !front(w, r, s3) {
			s3.ServeHTTP(w, r)
		}
	}))
	t.Cleanup(server.Close)
	return server.URL
}

// RealBucket is the name of the bucket that tests use on the server of RealS3.
func RealBucket() string { return cmp.Or(os.Getenv("PRECEDENT_TEST_BUCKET"), "precedent-test") }

// RealS3 returns the endpoint that PRECEDENT_TEST_S3 names, and skips the test if there is none.
// The credentials are those in the usual variables.
func RealS3(t *testing.T) string {
	endpoint := os.Getenv("PRECEDENT_TEST_S3")
	if endpoint == "" {
		t.Skip("PRECEDENT_TEST_S3 names no server")
	}
	IsolateAWS(t)
	return endpoint
}
