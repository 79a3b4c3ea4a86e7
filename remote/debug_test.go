package remote_test

import (
	"bytes"
	"log/slog"
	"regexp"
	"strings"
	"testing"

	. "precedent/remote/remotetest" //nolint:revive,staticcheck // the vocabulary of these tests
)

func TestDebugLogHasRequestsAndLocksButNoRecordedText(t *testing.T) {
	var out bytes.Buffer
	defer slog.SetDefault(slog.Default())
	slog.SetDefault(slog.New(slog.NewTextHandler(&out, &slog.HandlerOptions{Level: slog.LevelDebug})))
	bucket := &Memory{}
	NewMachine(t, bucket).Push("a private title")
	NewMachine(t, bucket).Push()
	for _, want := range []string{
		`request=list key=segments/ result=ok took=\S+ after="" objects=1`,
		`request=create key=seals/k\w+/000001.json result=ok took=\S+ bytes=\d{3}`,
		`request=get key=segments/k\w+/000001-1.ndjson result=ok took=\S+ bytes=\d{3}`,
		`"lock taken" name=sync.lock mode=exclusive waited=`,
		`"lock released" name=store.lock held=`,
	} {
		if !regexp.MustCompile(want).Match(out.Bytes()) {
			t.Errorf("no line matches %s", want)
		}
	}
	if strings.Contains(out.String(), "private") {
		t.Errorf("the log quotes a decision:\n%s", &out)
	}
}
