package s3

import (
	"context"
	"encoding/pem"
	"errors"
	"io"
	"io/fs"
	stdlog "log"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/s3"

	"precedent/remote"
	"precedent/remote/remotetest"
)

func TestBucketIsFollowedToItsRegion(t *testing.T) {
	for code, status := range map[string]int{"PermanentRedirect": 301, "TemporaryRedirect": 307,
		"AuthorizationHeaderMalformed": 400, "IllegalLocationConstraintException": 400} {
		t.Run(code, func(t *testing.T) {
			var refused atomic.Int32
			endpoint := remotetest.FakeS3(t, func(w http.ResponseWriter, r *http.Request, s3 http.Handler) bool {
				return !strings.Contains(r.Header.Get("Authorization"), "/eu-north-1/") && refused.Add(1) > 0 && always(status, code)(w, r, s3)
			})
			url := "s3://team/" + code + "?endpoint=" + endpoint
			_, err := open(t, url, Patience).Create(t.Context(), "note", remotetest.Content("text"))
			remotetest.Must(t, err)
			remotetest.NewMachine(t, open(t, url, Patience)).Push("a")
			if refused.Load() != 1 {
				t.Errorf("%d requests went to the wrong region", refused.Load())
			}
		})
	}
}

func TestWrongClockIsCorrectedFromTheReply(t *testing.T) {
	endpoint := remotetest.FakeS3(t, func(w http.ResponseWriter, r *http.Request, _ http.Handler) bool {
		now := time.Now().Add(3 * time.Hour).UTC()
		w.Header().Set("Date", now.Format(http.TimeFormat))
		signed, _ := time.Parse("20060102T150405Z", r.Header.Get("X-Amz-Date"))
		r.Header.Del("X-Amz-Date") // the stand-in would hold it to the true time
		return now.Sub(signed).Abs() > 15*time.Minute && answer(w, 403, "RequestTimeTooSkewed")
	})
	remotetest.NewMachine(t, open(t, "s3://team?endpoint="+endpoint, Patience)).Push("a")
}

func TestMissingKeyIsNotFoundWhereTheServerSaysForbidden(t *testing.T) {
	bucket := open(t, "s3://team/p?endpoint="+remotetest.FakeS3(t, func(w http.ResponseWriter, r *http.Request, _ http.Handler) bool {
		return r.Method == http.MethodGet && !r.URL.Query().Has("list-type") && answer(w, 403, "AccessDenied")
	}), Patience)
	remotetest.Must(t, bucket.Replace(t.Context(), "segments/there", remotetest.Content("text")))
	if _, err := bucket.Get(t.Context(), "segments/the"); !errors.Is(err, remote.ErrNotFound) {
		t.Errorf("a missing key: %v", err)
	}
	_, err := bucket.Get(t.Context(), "segments/there")
	if says(t, err, "s3:GetObject", "policy"); !errors.Is(err, fs.ErrPermission) {
		t.Errorf("a forbidden key: %v", err)
	}
}

func TestDenialNamesTheAction(t *testing.T) {
	bucket := open(t, "s3://team/p?endpoint="+remotetest.FakeS3(t, always(403, "AccessDenied")), Patience)
	says(t, remote.Reach(t.Context(), bucket), "s3:ListBucket", "policy")
	says(t, bucket.Replace(t.Context(), "x", remotetest.Content("text")), "s3:PutObject", "policy")
	says(t, bucket.Delete(t.Context(), "x"), "s3:DeleteObject", "policy")
}

func TestPrivateCertificateNeedsTheBundle(t *testing.T) {
	plain, err := url.Parse(remotetest.FakeS3(t, nil))
	remotetest.Must(t, err)
	server := httptest.NewUnstartedServer(httputil.NewSingleHostReverseProxy(plain))
	server.EnableHTTP2, server.Config.ErrorLog = true, stdlog.New(io.Discard, "", 0)
	server.StartTLS()
	t.Cleanup(server.Close)
	says(t, remote.Reach(t.Context(), open(t, "s3://team?endpoint="+server.URL, shortPatience)), "certificate", "AWS_CA_BUNDLE")
	says(t, remote.Reach(t.Context(), open(t, "s3://team?endpoint=https://"+plain.Host, shortPatience)), "does not speak HTTPS", "http://")

	bundle := filepath.Join(t.TempDir(), "bundle.pem")
	t.Setenv("AWS_CA_BUNDLE", bundle)
	_, err = Open(t.Context(), Location{Bucket: "team", Endpoint: server.URL}, Patience)
	says(t, err, "bundle.pem", "AWS_CA_BUNDLE")
	remotetest.Must(t, os.WriteFile(bundle, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}), 0o600))
	m := remotetest.NewMachine(t, open(t, "s3://team?endpoint="+server.URL, Patience))
	m.Push("a")
	remotetest.Converge(m)
}

func TestProxySettingsApply(t *testing.T) {
	bucket := open(t, "s3://team?endpoint="+remotetest.FakeS3(t, nil), shortPatience)
	if bucket.transport.Proxy == nil {
		t.Error("the environment's proxy is not asked for")
	}
	gone := httptest.NewServer(nil)
	gone.Close()
	bucket.transport.Proxy = http.ProxyURL(&url.URL{Scheme: "http", User: url.UserPassword("ada", "hunter2"), Host: gone.Listener.Addr().String()})
	says(t, remote.Reach(t.Context(), bucket), "cannot reach the proxy", "HTTPS_PROXY")
}

// TestAddressesAtAmazon sends no request. Amazon's certificate does not cover a host name with the dots of a bucket in it.
func TestAddressesAtAmazon(t *testing.T) {
	remotetest.FakeS3(t, nil)
	for name, want := range map[string]string{
		"acme": "https://acme.s3.us-east-1.amazonaws.com/", "acme.example": "https://s3.us-east-1.amazonaws.com/acme.example/",
	} {
		bucket := open(t, "s3://"+name, Patience)
		signed, err := s3.NewPresignClient(bucket.client).PresignGetObject(t.Context(), &s3.GetObjectInput{Bucket: &name, Key: new("key")})
		if remotetest.Must(t, err); !strings.HasPrefix(signed.URL, want+"key?") {
			t.Errorf("%s is at %.60s", name, signed.URL)
		}
	}
}

func TestVirtualHostedAddresses(t *testing.T) {
	server, err := url.Parse(remotetest.FakeS3(t, func(w http.ResponseWriter, r *http.Request, _ http.Handler) bool {
		if r.Host != "team.storage.test" {
			return answer(w, 403, "SecondLevelDomainForbidden")
		}
		r.URL.Path = "/team" + r.URL.Path // the stand-in reads the bucket's name from the path
		return false
	}))
	remotetest.Must(t, err)
	onLoopback := func(parameters string) *Bucket {
		bucket := open(t, "s3://team/p?endpoint=http://storage.test"+parameters, Patience)
		bucket.transport.Proxy = nil
		bucket.transport.DialContext = func(ctx context.Context, network, _ string) (net.Conn, error) {
			return new(net.Dialer).DialContext(ctx, network, server.Host)
		}
		return bucket
	}
	says(t, remote.Reach(t.Context(), onLoopback("")), "in the host name", "addressing=virtual")
	m := remotetest.NewMachine(t, onLoopback("&addressing=virtual"))
	m.Push("a")
	remotetest.Converge(m)
}

func TestRegionAutoIsUsedUnlessTheURLNamesAnother(t *testing.T) {
	endpoint := remotetest.FakeS3(t, func(w http.ResponseWriter, r *http.Request, _ http.Handler) bool {
		return !strings.Contains(r.Header.Get("Authorization"), "/auto/") && answer(w, 400, "InvalidRegionName")
	})
	t.Setenv("AWS_REGION", "eu-west-1")
	remotetest.NewMachine(t, open(t, "s3://team?endpoint="+endpoint, Patience)).Push("a")
	says(t, remote.Reach(t.Context(), open(t, "s3://team?region=eu-west-1&endpoint="+endpoint, Patience)), "InvalidRegionName", "region=auto")
}

func TestSlowProxyIsNoTimeOut(t *testing.T) {
	var uploads atomic.Int32
	endpoint := remotetest.FakeS3(t, onPut(func(_ http.ResponseWriter, r *http.Request, s3 http.Handler) bool {
		uploads.Add(1)
		s3.ServeHTTP(httptest.NewRecorder(), r) // the proxy takes the whole upload at once
		time.Sleep(3 * shortPatience)
		return true
	}))
	_, err := open(t, "s3://team?endpoint="+endpoint, shortPatience).Create(t.Context(), "large", remotetest.Content(strings.Repeat("x", 3<<20)))
	if err != nil || uploads.Load() != 1 {
		t.Errorf("%d uploads ended in %v", uploads.Load(), err)
	}
}
