// Package s3 is the remote on Amazon S3 and the servers that speak its API. It is the only user of the AWS SDK.
package s3

import (
	"context"
	"crypto/md5"
	"encoding/base64"
	"errors"
	"io"
	"iter"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/s3/types"

	"precedent/remote"
)

// Bucket is one prefix of an S3 bucket.
type Bucket struct {
	location  Location
	session   *session
	client    *s3.Client
	transport *http.Transport
	watchdog  *watchdog
	// unconditional is set once the server has refused If-None-Match.
	unconditional atomic.Bool
}

// root ends in a slash, so that the prefix team never matches team2.
func (b *Bucket) root() string { return strings.TrimPrefix(b.location.Prefix+"/", "/") }

func (b *Bucket) pages(ctx context.Context, request s3.ListObjectsV2Input) iter.Seq2[*s3.ListObjectsV2Output, error] {
	return func(yield func(*s3.ListObjectsV2Output, error) bool) {
		request.Bucket = &b.location.Bucket
		for {
			page, err := send(b, func(in func(*s3.Options)) (*s3.ListObjectsV2Output, error) {
				return b.client.ListObjectsV2(ctx, &request, in)
			})
			if err == nil && page.IsTruncated == nil && page.Name == nil {
				err = errors.New("the server's reply is not an S3 listing")
			}
			if !yield(page, b.explain(err)) || err != nil || !aws.ToBool(page.IsTruncated) {
				return
			}
			// The SDK's paginator would take this for the end, and so hide the rest.
			if next := aws.ToString(page.NextContinuationToken); next == "" || next == aws.ToString(request.ContinuationToken) {
				yield(nil, b.explain(errors.New("the server cut a listing short and gave no way to go on")))
				return
			}
			request.ContinuationToken, request.StartAfter = page.NextContinuationToken, nil
		}
	}
}

// List implements remote.Bucket.
func (b *Bucket) List(ctx context.Context, dir, after string) iter.Seq2[remote.Object, error] {
	return func(yield func(remote.Object, error) bool) {
		request := s3.ListObjectsV2Input{Prefix: aws.String(b.root() + dir)}
		if after != "" {
			request.StartAfter = aws.String(b.root() + dir + after)
		}
		for page, err := range b.pages(ctx, request) {
			if err != nil {
				yield(remote.Object{}, err)
				return
			}
			for _, object := range page.Contents {
				name, ok := strings.CutPrefix(aws.ToString(object.Key), b.root()+dir)
				if ok && name > after && !yield(remote.Object{Key: dir + name, Size: max(0, aws.ToInt64(object.Size)), Tag: tag(object.ETag)}, nil) {
					return
				}
			}
		}
	}
}

func tag(etag *string) string { return strings.Trim(aws.ToString(etag), `"`) }

// Folders implements remote.Bucket.
func (b *Bucket) Folders(ctx context.Context, dir string) ([]string, error) {
	var names []string
	for page, err := range b.pages(ctx, s3.ListObjectsV2Input{Prefix: aws.String(b.root() + dir), Delimiter: aws.String("/")}) {
		if err != nil {
			return nil, err
		}
		for _, folder := range page.CommonPrefixes {
			if name, ok := strings.CutPrefix(aws.ToString(folder.Prefix), b.root()+dir); ok {
				names = append(names, strings.TrimSuffix(name, "/"))
			}
		}
	}
	return names, nil
}

// Get implements remote.Bucket.
func (b *Bucket) Get(ctx context.Context, key string) (io.ReadCloser, error) {
	open := func() (*s3.GetObjectOutput, error) {
		return send(b, func(in func(*s3.Options)) (*s3.GetObjectOutput, error) {
			return b.client.GetObject(ctx, &s3.GetObjectInput{Bucket: &b.location.Bucket, Key: aws.String(b.root() + key)}, in)
		})
	}
	object, err := open()
	if codeOf(err) == "NoSuchKey" || codeOf(err) == "AccessDenied" && b.lacks(ctx, key) {
		return nil, remote.ErrNotFound
	} else if err != nil {
		return nil, b.explain(err)
	}
	return &resumingBody{ReadCloser: object.Body, bucket: b, tag: tag(object.ETag), reopen: open, tries: 4}, nil
}

// GetIfChanged implements remote.BilledBucket. Unlike Get, it does not ask why access was denied.
func (b *Bucket) GetIfChanged(ctx context.Context, key, known string) (io.ReadCloser, string, error) {
	request := s3.GetObjectInput{Bucket: &b.location.Bucket, Key: aws.String(b.root() + key)}
	if known != "" {
		request.IfNoneMatch = aws.String(`"` + known + `"`)
	}
	object, err := send(b, func(in func(*s3.Options)) (*s3.GetObjectOutput, error) { return b.client.GetObject(ctx, &request, in) })
	switch {
	case err == nil:
		return object.Body, tag(object.ETag), nil
	case statusOf(err) == http.StatusNotModified:
		return nil, "", remote.ErrNotChanged
	case codeOf(err) == "NoSuchKey" || codeOf(err) == "AccessDenied":
		return nil, "", remote.ErrNotFound
	}
	return nil, "", b.explain(err)
}

// lacks reports whether a listing shows that there is no such key. Amazon answers AccessDenied for a missing
// key unless the caller may list the whole bucket, and a teammate may list only the prefix.
func (b *Bucket) lacks(ctx context.Context, key string) bool {
	for page, err := range b.pages(ctx, s3.ListObjectsV2Input{Prefix: aws.String(b.root() + key)}) {
		if err != nil || slices.ContainsFunc(page.Contents, func(o types.Object) bool { return aws.ToString(o.Key) == b.root()+key }) {
			return false
		}
	}
	return true
}

// Create implements remote.Bucket.
func (b *Bucket) Create(ctx context.Context, key string, content *io.SectionReader) (string, error) {
	if !b.unconditional.Load() {
		tag, err := b.put(ctx, key, content, aws.String("*"))
		if statusOf(err) == http.StatusPreconditionFailed {
			return "", remote.ErrExists
		} else if statusOf(err) != http.StatusNotImplemented && codeOf(err) != "NotImplemented" {
			return tag, b.explain(err)
		}
		b.unconditional.Store(true)
	}
	tag, err := b.put(ctx, key, content, nil)
	return tag, b.explain(err)
}

// Replace implements remote.Bucket.
func (b *Bucket) Replace(ctx context.Context, key string, content *io.SectionReader) error {
	_, err := b.put(ctx, key, content, nil)
	return b.explain(err)
}

func (b *Bucket) put(ctx context.Context, key string, content *io.SectionReader, ifNoneMatch *string) (string, error) {
	sum := md5.New()
	if _, err := io.Copy(sum, io.NewSectionReader(content, 0, content.Size())); err != nil {
		return "", err
	}
	b.watchdog.uploading.Add(content.Size())
	defer b.watchdog.uploading.Add(-content.Size())
	reply, err := send(b, func(in func(*s3.Options)) (*s3.PutObjectOutput, error) {
		return b.client.PutObject(ctx, &s3.PutObjectInput{
			Bucket: &b.location.Bucket, Key: aws.String(b.root() + key), IfNoneMatch: ifNoneMatch,
			Body: io.NewSectionReader(content, 0, content.Size()), ContentMD5: aws.String(base64.StdEncoding.EncodeToString(sum.Sum(nil))),
		}, in)
	})
	if err != nil {
		return "", err
	}
	return tag(reply.ETag), nil
}

// Delete implements remote.Bucket.
func (b *Bucket) Delete(ctx context.Context, key string) error {
	_, err := send(b, func(in func(*s3.Options)) (*s3.DeleteObjectOutput, error) {
		return b.client.DeleteObject(ctx, &s3.DeleteObjectInput{Bucket: &b.location.Bucket, Key: aws.String(b.root() + key)}, in)
	})
	if codeOf(err) == "NoSuchKey" {
		return nil
	}
	return b.explain(err)
}
