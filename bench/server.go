package main

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"sync/atomic"
	"time"

	"precedent/remote"
	"precedent/remote/dir"
	"precedent/remote/s3"
)

// server is the team's bucket: MinIO on loopback if it is on the PATH, and otherwise a folder.
type server struct {
	about, url string
	bucket     remote.Bucket
	// requests and downloaded, in bytes, are counted only if latency is added.
	requests, downloaded atomic.Int64
	stop                 func()
}

func startServer(ctx context.Context, scratch string, latency time.Duration) (*server, error) {
	data := filepath.Join(scratch, "bucket")
	if err := os.MkdirAll(filepath.Join(data, "bench"), 0o700); err != nil { // MinIO takes a folder for a bucket
		return nil, err
	}
	if _, err := exec.LookPath("minio"); err != nil {
		if os.Getenv("KG") != "" || latency > 0 {
			return nil, errors.New("KG and -latency need minio on the PATH")
		}
		return &server{about: "a folder remote", url: data, bucket: dir.Bucket{Root: data}, stop: func() {}}, nil
	}
	endpoint, stopMinIO, err := startMinIO(ctx, data)
	if err != nil {
		return nil, err
	}
	s := &server{about: "MinIO on loopback", url: "s3://bench/team", stop: stopMinIO}
	if s.bucket, err = s3.Open(ctx, s3.Location{Bucket: "bench", Prefix: "team", Endpoint: endpoint.String()}, time.Minute); err != nil {
		stopMinIO()
		return nil, err
	}
	address := endpoint.String()
	if latency > 0 {
		proxy := httputil.NewSingleHostReverseProxy(endpoint)
		proxy.Transport = &http.Transport{MaxIdleConnsPerHost: 512}
		proxy.ModifyResponse = func(reply *http.Response) error {
			reply.Body = countedBody{reply.Body, &s.downloaded}
			return nil
		}
		slow := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			s.requests.Add(1)
			time.Sleep(latency)
			proxy.ServeHTTP(w, r)
		}))
		address, s.about, s.stop = slow.URL, s.about+", "+latency.String()+" added to each request", func() { slow.Close(); stopMinIO() }
	}
	s.url += "?endpoint=" + address // so that a store which is kept never turns to Amazon
	return s, os.Setenv("AWS_ENDPOINT_URL", address)
}

type countedBody struct {
	io.ReadCloser
	bytes *atomic.Int64
}

func (b countedBody) Read(p []byte) (int, error) {
	n, err := b.ReadCloser.Read(p)
	b.bytes.Add(int64(n))
	return n, err
}

func startMinIO(ctx context.Context, data string) (endpoint *url.URL, stop func(), err error) {
	const user, password = "precedent-bench", "made-up-for-the-benchmark"
	for name, value := range map[string]string{
		"AWS_ACCESS_KEY_ID": user, "AWS_SECRET_ACCESS_KEY": password, "AWS_REGION": "us-east-1", "AWS_EC2_METADATA_DISABLED": "true",
		"MINIO_ROOT_USER": user, "MINIO_ROOT_PASSWORD": password, "MINIO_UPDATE": "off", "MINIO_BROWSER": "off", "MINIO_SCANNER_SPEED": "slowest",
	} {
		err = errors.Join(err, os.Setenv(name, value))
	}
	free, listenErr := net.Listen("tcp", "127.0.0.1:0")
	if err = errors.Join(err, listenErr, os.Unsetenv("AWS_PROFILE"), os.Unsetenv("AWS_SESSION_TOKEN"), os.Unsetenv("AWS_ENDPOINT_URL_S3"), os.Unsetenv("AWS_CA_BUNDLE")); err != nil {
		return nil, nil, err
	}
	endpoint = &url.URL{Scheme: "http", Host: free.Addr().String()}
	minio := exec.CommandContext(ctx, "minio", "server", data, "--address", endpoint.Host, "--config-dir", data+"-config")
	if err := errors.Join(free.Close(), minio.Start()); err != nil {
		return nil, nil, err
	}
	stop = func() { _, _ = minio.Process.Kill(), minio.Wait() }
	for range 300 {
		if reply, err := http.Get(endpoint.JoinPath("minio/health/cluster").String()); err == nil {
			if reply.Body.Close(); reply.StatusCode == http.StatusOK {
				return endpoint, stop, nil
			}
		}
		time.Sleep(100 * time.Millisecond)
	}
	stop()
	return nil, nil, errors.New("MinIO did not start")
}

func (s *server) put(ctx context.Context, object segment) error {
	return s.bucket.Replace(ctx, object.key, io.NewSectionReader(bytes.NewReader(object.lines), 0, int64(len(object.lines))))
}
