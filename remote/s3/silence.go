package s3

import (
	"context"
	"errors"
	"math/rand/v2"
	"net"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/ratelimit"
	"github.com/aws/aws-sdk-go-v2/aws/retry"
)

const maxAttempts = 7

// uploadPerPatience is how many bytes of an upload add one more patience to the wait. At the usual
// patience that allows for 32 KiB a second.
const uploadPerPatience = 256 << 10

// watchdog ends the connections to one server when they stay silent for too long. A limit on whole
// requests would instead fail large segments on slow links.
type watchdog struct {
	patience  time.Duration
	lastHeard atomic.Pointer[time.Time]
	// uploading is the size of the uploads that have not been answered yet.
	uploading atomic.Int64
}

// deadline allows more time during an upload. A proxy may take the whole of it at once, and then be
// silent while it passes it on over a slow link.
func (w *watchdog) deadline() time.Time {
	return time.Now().Add(w.patience + w.patience*time.Duration(w.uploading.Load()/uploadPerPatience))
}

func (w *watchdog) hear() { w.lastHeard.Store(new(time.Now())) }

func (w *watchdog) watch(t *http.Transport) {
	dialer := net.Dialer{Timeout: w.patience}
	t.DialContext = func(ctx context.Context, network, address string) (net.Conn, error) {
		conn, err := dialer.DialContext(ctx, network, address)
		if err != nil {
			return nil, err
		}
		return watchedConn{conn, w}, nil
	}
	t.MaxIdleConns, t.MaxIdleConnsPerHost, t.DisableCompression = 256, 256, true
}

// retries sets when a request is repeated. It turns off the SDK's budget of retries, which the many requests
// of a first sync would use up in one moment of throttling.
func (w *watchdog) retries(o *retry.StandardOptions) {
	o.MaxAttempts, o.RateLimiter = maxAttempts, ratelimit.None
	o.Backoff = retry.BackoffDelayerFunc(func(attempt int, _ error) (time.Duration, error) {
		longest := min(w.patience/160<<attempt, w.patience/8)
		return longest/2 + rand.N(longest/2+1), nil
	})
	o.Retryables = append([]retry.IsErrorRetryable{retry.IsErrorRetryableFunc(func(err error) aws.Ternary {
		if timedOut(err) {
			return aws.BoolTernary(time.Since(*w.lastHeard.Load()) < w.patience*3/2)
		} else if codeOf(err) == "ConditionalRequestConflict" {
			return aws.TrueTernary
		} else if untrusted(err) || errors.Is(err, http.ErrSchemeMismatch) {
			return aws.FalseTernary
		}
		return aws.UnknownTernary
	})}, o.Retryables...)
}

func timedOut(err error) bool {
	var timeout interface{ Timeout() bool }
	for ; errors.As(err, &timeout); err = errors.Unwrap(err) {
		if timeout.Timeout() {
			return true
		}
	}
	return false
}

type watchedConn struct {
	net.Conn
	watchdog *watchdog
}

func (c watchedConn) Read(p []byte) (int, error) {
	if err := c.SetReadDeadline(c.watchdog.deadline()); err != nil {
		return 0, err
	}
	n, err := c.Conn.Read(p)
	if n > 0 {
		c.watchdog.hear()
	}
	return n, err
}

// Write also gives more time to the read that is already waiting for the reply.
func (c watchedConn) Write(p []byte) (int, error) {
	if err := c.SetDeadline(c.watchdog.deadline()); err != nil {
		return 0, err
	}
	return c.Conn.Write(p)
}
