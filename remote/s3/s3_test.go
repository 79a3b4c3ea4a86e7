package s3

import (
	"crypto/md5"
	"encoding/base64"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"precedent/model"
	"precedent/model/codes"
	"precedent/remote"
	"precedent/remote/remotetest"
)

const shortPatience = 400 * time.Millisecond

func open(t *testing.T, url string, patience time.Duration) *Bucket {
	t.Helper()
	location, err := Parse(url)
	remotetest.Must(t, err)
	bucket, err := Open(t.Context(), location, patience)
	remotetest.Must(t, err)
	t.Cleanup(bucket.Close)
	return bucket
}

func TestConformance(t *testing.T) {
	endpoint := remotetest.FakeS3(t, nil)
	remotetest.Run(t, remotetest.Backend{Open: func(t *testing.T, prefix string) remote.Bucket {
		return open(t, "s3://team/"+prefix+"/?endpoint="+endpoint+"/", Patience)
	}})
}

func TestParse(t *testing.T) {
	got, err := Parse("s3://team//a/b/?region=eu-west-1&endpoint=http://localhost:9000/&profile=ada@work&addressing=virtual")
	if want := (Location{"team", "a/b", "ada@work", "eu-west-1", "http://localhost:9000", true}); err != nil || got != want {
		t.Errorf("got %+v, %v", got, err)
	}
	for _, url := range []string{"s3://", "s3:team", "s3://team/../other", "s3://localhost:9000/team", "s3://team?endpoint=localhost:9000",
		"s3://team?region=eu west", "s3://team?addressing=hunter2", "s3://id:hun?ter2@team", "s3://team?endpoint=http://id:12/hunter2@localhost",
		"s3://id:hunter2@team/a", "s3://id:hun/ter2@team/a", "s3://hunter2@team", "s3://team?secret=hunter2", "s3://team?hunter2", "s3://team/%zzhunter2",
		"s3://team?endpoint=http://id:hunter2@localhost", "s3://team?endpoint=http%3A%2F%2Fid%3Ahunter2%40localhost", "s3://team?endpoint=http://h/?token=hunter2"} {
		if _, err := Parse(url); err == nil || strings.Contains(err.Error(), "ter2") || model.CodeOf(err) == codes.Failed {
			t.Errorf("%s: %v", url, err)
		}
	}
}

func answer(w http.ResponseWriter, status int, code string) bool {
	w.WriteHeader(status)
	fmt.Fprintf(w, "<Error><Code>%s</Code><Message>%s %s</Message></Error>", code, remotetest.AccessKey, remotetest.SecretKey)
	return true
}

type front = func(http.ResponseWriter, *http.Request, http.Handler) bool

func always(status int, code string) front {
	return func(w http.ResponseWriter, _ *http.Request, _ http.Handler) bool {
		w.Header().Set("X-Amz-Bucket-Region", "eu-north-1")
		return answer(w, status, code)
	}
}

func hang(_ http.ResponseWriter, r *http.Request, _ http.Handler) bool {
	_, _ = io.Copy(io.Discard, r.Body)
	<-r.Context().Done()
	return true
}

// halfway sends half of each segment, and then cuts the connection or goes silent.
func halfway(stall bool) front {
	return func(w http.ResponseWriter, r *http.Request, s3 http.Handler) bool {
		if r.Method != http.MethodGet || !strings.HasSuffix(r.URL.Path, ".ndjson") {
			return false
		}
		whole := httptest.NewRecorder()
		s3.ServeHTTP(whole, r)
		w.Header().Set("ETag", whole.Header().Get("ETag"))
		w.Header().Set("Content-Length", fmt.Sprint(whole.Body.Len()))
		_, _ = w.Write(whole.Body.Bytes()[:whole.Body.Len()/2])
		if w.(http.Flusher).Flush(); stall {
			<-r.Context().Done()
		}
		return true
	}
}

// troubled has a writer's decisions in a bucket, whose server has the fault for so many more requests.
func troubled(t *testing.T, fault front, requests int64) (reader remotetest.Machine, left *atomic.Int64) {
	left = new(atomic.Int64)
	endpoint := remotetest.FakeS3(t, func(w http.ResponseWriter, r *http.Request, s3 http.Handler) bool {
		if left.Load() <= 0 {
			return false
		}
		left.Add(-1)
		handled := fault(w, r, s3)
		if !handled {
			left.Add(1)
		}
		return handled
	})
	remotetest.NewMachine(t, open(t, "s3://team/p?endpoint="+endpoint, Patience)).Push("a", "b")
	left.Store(requests)
	return remotetest.NewMachine(t, open(t, "s3://team/p?endpoint="+endpoint, shortPatience)), left
}

func TestLastingFaultsAreToldTrulyAndTheNextRunCarriesOn(t *testing.T) {
	for want, fault := range map[string]front{
		"the bucket does not exist":      always(404, "NoSuchBucket"),
		"credentials are wrong":          always(403, "InvalidAccessKeyId"),
		"another region":                 always(301, "PermanentRedirect"),
		"redirects elsewhere":            always(302, "Found"),
		"is archived":                    always(403, "InvalidObjectState"),
		"throttling":                     always(503, "SlowDown"),
		"answered 500":                   always(500, "InternalError"),
		"this machine's time":            always(403, "RequestTimeTooSkewed"),
		"p: timed out":                   hang,
		"the download was cut short":     halfway(false),
		"ndjson: s3://team/p: timed out": halfway(true),
		"not an S3 listing": func(w http.ResponseWriter, _ *http.Request, _ http.Handler) bool {
			fmt.Fprint(w, "<html><body>Please sign in</body></html>")
			return true
		},
		"no way to go on": func(w http.ResponseWriter, _ *http.Request, _ http.Handler) bool {
			fmt.Fprint(w, "<ListBucketResult><IsTruncated>true</IsTruncated></ListBucketResult>")
			return true
		},
	} {
		t.Run(want, func(t *testing.T) {
			m, left := troubled(t, fault, 1000)
			problems := m.Sync(t.Context()).Problems
			if len(problems) != 1 || problems[0].Fix != "" || model.CodeOf(problems[0].Err) == codes.Failed {
				t.Fatalf("problems: %v", problems)
			}
			if text := problems[0].Err.Error(); !strings.Contains(text, want) || strings.Contains(text, "made-up") {
				t.Errorf("it says: %s", text)
			}
			if tries := 1000 - left.Swap(0); tries > maxAttempts {
				t.Errorf("%d tries", tries)
			}
			m.Holds()
			m.Bucket = open(t, "s3://team/p?endpoint="+m.Bucket.(*Bucket).location.Endpoint, Patience)
			m.Push()
			m.Holds("a", "b")
		})
	}
}

func onPut(fault front) front {
	return func(w http.ResponseWriter, r *http.Request, s3 http.Handler) bool {
		return r.Method == http.MethodPut && fault(w, r, s3)
	}
}

func TestPassingFaultsAreRiddenOut(t *testing.T) {
	for name, fault := range map[string]front{
		"throttled": always(503, "SlowDown"),
		"too many":  always(429, "TooManyRequests"),
		"cut":       halfway(false),
		"conflict":  onPut(always(409, "ConditionalRequestConflict")),
		"no conditionals": onPut(func(w http.ResponseWriter, r *http.Request, _ http.Handler) bool {
			return r.Header.Get("If-None-Match") != "" && answer(w, 501, "NotImplemented")
		}),
		"lost reply": onPut(func(_ http.ResponseWriter, r *http.Request, s3 http.Handler) bool {
			s3.ServeHTTP(httptest.NewRecorder(), r)
			panic(http.ErrAbortHandler)
		}),
	} {
		t.Run(name, func(t *testing.T) {
			m, left := troubled(t, fault, 3)
			if report := m.Push("c"); left.Swap(0) == 3 {
				t.Error("the fault was never met")
			} else if report.Pushed != 1 {
				t.Errorf("it reports %d events pushed", report.Pushed)
			}
			if remotetest.Converge(m) != 0 {
				t.Error("it was taken for a fork")
			}
			m.Holds("a", "b", "c")
		})
	}
}

func TestUnreachableServer(t *testing.T) {
	remotetest.FakeS3(t, nil)
	gone := httptest.NewServer(nil)
	gone.Close()
	err := remote.Reach(t.Context(), open(t, "s3://team?endpoint="+gone.URL, shortPatience))
	if err == nil || !strings.Contains(err.Error(), "cannot reach the server "+gone.Listener.Addr().String()) {
		t.Errorf("got %v", err)
	}
}

func TestUploadsSuitEveryServer(t *testing.T) {
	var header http.Header
	endpoint := remotetest.FakeS3(t, func(_ http.ResponseWriter, r *http.Request, _ http.Handler) bool {
		header = r.Header.Clone()
		return false
	})
	_, err := open(t, "s3://team?endpoint="+endpoint, Patience).Create(t.Context(), "segments/x", remotetest.Content("text"))
	remotetest.Must(t, err)
	sum, all := md5.Sum([]byte("text")), strings.ToLower(fmt.Sprint(header))
	if header.Get("Content-MD5") != base64.StdEncoding.EncodeToString(sum[:]) || header.Get("If-None-Match") != "*" ||
		strings.Contains(all, "checksum") || strings.Contains(all, "accept-encoding") {
		t.Errorf("sent %v", header)
	}
}

func TestProfileGivesCredentialsRegionAndEndpoint(t *testing.T) {
	var signature string
	endpoint := remotetest.FakeS3(t, func(_ http.ResponseWriter, r *http.Request, _ http.Handler) bool {
		signature = r.Header.Get("Authorization")
		return false
	})
	config := filepath.Join(t.TempDir(), "config")
	remotetest.Must(t, os.WriteFile(config, []byte("[profile work]\nregion = eu-west-3\naws_access_key_id = from-profile\n"+
		"aws_secret_access_key = x\nendpoint_url = "+endpoint+"\n"), 0o600))
	t.Setenv("AWS_CONFIG_FILE", config)
	bucket := open(t, "s3://team?profile=work", Patience)
	if got := bucket.client.Options().BaseEndpoint; got == nil || *got != endpoint {
		t.Fatal("the profile's endpoint is not in use")
	}
	remotetest.Must(t, remote.Reach(t.Context(), bucket))
	if !strings.Contains(signature, "from-profile/") || !strings.Contains(signature, "/eu-west-3/") {
		t.Errorf("signed as %s", signature)
	}
}
