package app_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"precedent/app"
	"precedent/app/answers"
	"precedent/model"
	"precedent/model/codes"
)

// desk is one person's store, with shorthands for the tests of reading and recording.
type desk struct {
	*app.App
	t *testing.T
}

var (
	deskNow  = time.Date(2026, 6, 1, 12, 0, 0, 0, time.UTC)
	plainly  app.WriteOptions
	nowadays time.Time
)

func newDesk(t *testing.T, actor string) *desk {
	t.Setenv("PRECEDENT_HOME", t.TempDir())
	a, err := app.Init(filepath.Join(t.TempDir(), ".precedent"), app.Options{Actor: actor, Now: func() time.Time { return deskNow }})
	return &desk{sure(a, err), t}
}

// sure is for steps that only set a test up.
func sure[T any](value T, err error) T {
	if err != nil {
		panic(fmt.Sprintf("%v (%s)", err, model.RefusalOf(err).Advice))
	}
	return value
}

func expect[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func refused(t *testing.T, err error, causes ...string) {
	t.Helper()
	for _, cause := range causes {
		if err == nil || !strings.Contains(err.Error(), cause) || model.CodeOf(err) == codes.Failed {
			t.Errorf("got %v with advice %q, want a refusal that says %q", err, model.RefusalOf(err).Advice, cause)
		}
	}
}

// entry reads changes written as key=value, +KIND:target, -KIND:target and @date.
func entry(title, on string, changes ...string) app.Entry {
	e := app.Entry{Title: title, On: on, Why: "Because."}
	for _, change := range changes {
		switch change[0] {
		case '+':
			e.Link = append(e.Link, change[1:])
		case '-':
			e.Unlink = append(e.Unlink, change[1:])
		case '@':
			e.Date = change[1:]
		default:
			e.Set = append(e.Set, change)
		}
	}
	return e
}

func (d *desk) decide(title, on string, changes ...string) answers.Recorded {
	return sure(d.Record(context.Background(), entry(title, on, changes...), plainly)).Decisions[0]
}

func (d *desk) note(title, on string) answers.Recorded {
	return sure(d.Record(context.Background(), app.Entry{Title: title, On: on, Why: "Because.", Note: true}, plainly)).Decisions[0]
}

func (d *desk) ingest(input string) {
	sure(d.Ingest(context.Background(), sure(model.ReadDrafts(strings.NewReader(input))), plainly))
}

// meet gives every desk every other's own shard.
func meet(desks ...*desk) {
	for _, from := range desks {
		shard := filepath.Join("log", string(sure(from.Status(context.Background())).Install)+".ndjson")
		lines, err := os.ReadFile(filepath.Join(from.Dir(), shard))
		for _, to := range desks {
			if err == nil && to != from {
				sure(0, os.WriteFile(filepath.Join(to.Dir(), shard), lines, 0o600))
			}
		}
	}
}

func (d *desk) standings(element string) map[string]model.Standing {
	all := map[string]model.Standing{}
	for _, decision := range sure(d.History(context.Background(), element, nowadays, app.Page{})).Decisions {
		all[decision.Title] = decision.Standing
	}
	return all
}

// values lists an element's values, each with the title of the decision behind it.
func (d *desk) values(element string) (all []string) {
	for _, v := range sure(d.Element(context.Background(), element, nowadays, 0)).Values {
		all = append(all, fmt.Sprintf("%s=%s by %s", v.Label(), v.Value, v.SetBy.Title))
	}
	return all
}

func changesOf(changes []answers.Change) (all []string) {
	for _, c := range changes {
		all = append(all, fmt.Sprintf("%s: %s -> %s", c.Label(), c.Before, c.After))
	}
	return all
}

// parted is two desks whose Cart has branched: Ann sharded Redis and changed the ttl, and Bob moved to Postgres.
func parted(t *testing.T) (ann, bob *desk) {
	ann, bob = newDesk(t, "ann"), newDesk(t, "bob")
	ann.decide("redis", "service:Cart", "storage=redis", "paths=src/cart/*", "+USES:store:Redis")
	ann.decide("week", "Cart", "ttl=7d")
	meet(ann, bob)
	ann.decide("shard", "Cart", "storage=cluster")
	ann.decide("month", "Cart", "ttl=30d")
	bob.decide("postgres", "Cart", "storage=postgres", "schema=carts", "-USES:Redis", "+USES:store:Postgres")
	meet(ann, bob)
	return ann, bob
}
