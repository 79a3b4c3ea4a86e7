package cli

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"precedent/app"
	"precedent/model"
)

func history(decisions int) app.History {
	h := app.History{ElementRef: app.ElementRef{Name: `,"decisions":null`}, Decisions: make([]app.Decision, decisions), Total: decisions}
	for i := range h.Decisions {
		h.Decisions[i] = app.Decision{
			DecisionRef: app.DecisionRef{ID: model.DecisionID(fmt.Sprintf("d_%024x", i)), Title: "Keep carts for a week", When: time.Unix(int64(i), 0).UTC()},
			Rationale:   strings.Repeat("Buyers come back after the weekend. ", 8), Standing: model.Replaced,
		}
	}
	return h
}

// sameJSON compares what writeJSON makes of an answer with what the standard library does.
func sameJSON[T any](t *testing.T, body T) {
	t.Helper()
	var out bytes.Buffer
	if err := writeJSON(&out, envelope{OK: true}, body); err != nil {
		t.Fatal(err)
	}
	plain, err := json.Marshal(body)
	if err != nil {
		t.Fatal(err)
	}
	var got, want map[string]any
	if err := json.Unmarshal(out.Bytes(), &got); err != nil {
		t.Fatal(err)
	}
	if err := json.Unmarshal(plain, &want); err != nil {
		t.Fatal(err)
	}
	want["ok"] = true
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	if again, _ := json.Marshal(want); len(again)+len("\n") != out.Len() {
		t.Errorf("%d bytes where %d would do: a key is repeated, or the line is not compact", out.Len(), len(again)+1)
	}
}

func TestLongListsAreWrittenLikeShortOnes(t *testing.T) {
	sameJSON(t, struct{}{})
	for _, n := range []int{0, 1, longList - 1, longList, 3 * longList} {
		sameJSON(t, history(n))
		open := make([]app.Branch, n)
		sameJSON(t, app.Branches{Branches: open, Count: n})
		sameJSON(t, app.Snapshot{Names: make([]string, n), Links: make([]app.Edge, n)})
	}
}

func BenchmarkHistoryOf100000(b *testing.B) {
	h := history(100_000)
	for b.Loop() {
		if err := writeJSON(io.Discard, envelope{OK: true}, h); err != nil {
			b.Fatal(err)
		}
	}
}
