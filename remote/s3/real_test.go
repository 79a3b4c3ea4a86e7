package s3

import (
	"crypto/rand"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/s3"

	"precedent/remote"
	"precedent/remote/remotetest"
)

// RealURL returns a function that gives the URL of a prefix which no other run has used, on the
// server that PRECEDENT_TEST_S3 names. It is exported for the tests that go through the service.
func RealURL(t *testing.T) func(prefix string) string {
	endpoint, name := remotetest.RealS3(t), remotetest.RealBucket()
	run := strings.ToLower(rand.Text())
	url := func(prefix string) string { return "s3://" + name + "/" + run + "/" + prefix + "?endpoint=" + endpoint }
	if bucket := open(t, url(""), Patience); remote.Reach(t.Context(), bucket) != nil {
		_, err := bucket.client.CreateBucket(t.Context(), &s3.CreateBucketInput{Bucket: &name})
		remotetest.Must(t, err)
	}
	return url
}

func TestConformanceOnARealServer(t *testing.T) {
	url := RealURL(t)
	remotetest.Run(t, remotetest.Backend{MayOverwrite: true, Open: func(t *testing.T, prefix string) remote.Bucket {
		return open(t, url(prefix), Patience)
	}})
}

func TestRefusalsOfARealServer(t *testing.T) {
	url := RealURL(t)
	err := remote.Reach(t.Context(), open(t, "s3://no-such-bucket?endpoint="+remotetest.RealS3(t), Patience))
	if err == nil || !strings.Contains(err.Error(), "does not exist") {
		t.Errorf("a missing bucket: %v", err)
	}
	t.Setenv("AWS_SECRET_ACCESS_KEY", "wrong")
	if err := remote.Reach(t.Context(), open(t, url(""), Patience)); err == nil || !strings.Contains(err.Error(), "credentials") {
		t.Errorf("a wrong secret: %v", err)
	}
}
