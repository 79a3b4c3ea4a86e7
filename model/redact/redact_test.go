package redact

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"precedent/model"
)

// shards keeps lines in memory. As an Output it gives each install a new one with "n" in front.
type shards map[model.InstallID][][]byte

func (s shards) ShardFor(old model.InstallID) (model.InstallID, error) { return "n" + old, nil }

func (s shards) Append(install model.InstallID, _ string, line []byte) error {
	s[install] = append(s[install], line)
	return nil
}

func (s shards) add(install model.InstallID, op string, clock int64, title string) model.DecisionID {
	e := model.Event{Header: model.Header{Op: op, Install: install, Lamport: clock}, Decision: model.Decision{Title: title}}
	e.Decision.ID = e.Decision.ContentID()
	s[install] = append(s[install], e.Encode())
	return e.Decision.ID
}

func (s shards) log(t *testing.T) *Log {
	l := new(Log)
	for install, lines := range s {
		for _, line := range lines {
			if err := l.Add(install, line, bytes.NewReader(line), 0); err != nil {
				t.Fatal(err)
			}
		}
	}
	l.sort()
	return l
}

func (s shards) titles(t *testing.T) (titles []string) {
	l := s.log(t)
	for i := range l.entries {
		titles = append(titles, l.event(i).Decision.Title)
	}
	return titles
}

func TestEventsOnOneClockKeepTheirOrder(t *testing.T) {
	old, purged := shards{}, shards{}
	for i := range 60 {
		old.add(model.InstallID(fmt.Sprint("i", i)), model.OpAssert, 1, fmt.Sprint("tied ", i))
	}
	if _, err := Purge(old.log(t), Request{}).WriteTo(purged); err != nil {
		t.Fatal(err)
	}
	for i := range 20 {
		old.add(model.InstallID(fmt.Sprint("late", i)), model.OpAssert, 1, fmt.Sprint("late ", i))
	}
	follower := Follow(old.log(t), purged.log(t), Follower{MayBecome: func(_, _ model.InstallID) bool { return true }})
	if _, err := follower.WriteTo(purged); err != nil || !slices.Equal(old.titles(t), purged.titles(t)) {
		t.Errorf("%v became %v: %v", old.titles(t), purged.titles(t), err)
	}
}

func TestAnEventThatDoesNotApplyIsCarriedUnlessItHasTheText(t *testing.T) {
	old, purged := shards{}, shards{}
	id := old.add("i", model.OpAssert, 1, "It is x7Kq9ZtenP4w")
	old.add("i", "later", 2, "Harmless")
	old.add("i", "later", 3, "Again x7Kq9ZtenP4w")
	if _, err := Purge(old.log(t), Request{Decisions: []model.DecisionID{id}, By: "Ann"}).WriteTo(purged); err != nil {
		t.Fatal(err)
	}
	if titles := purged.titles(t); titles[1] != "Harmless" || !strings.HasPrefix(titles[2], "Purged by Ann") || purged.log(t).entries[1].applies {
		t.Errorf("the titles are %q", titles)
	}
	if n := Follow(old.log(t), purged.log(t), Follower{MayBecome: func(_, _ model.InstallID) bool { return true }}).Lacking(); n != 0 {
		t.Errorf("%d events have no pair", n)
	}
}

func TestAlign(t *testing.T) {
	const a, b = "[purged_00000a]", "[purged_00000b]"
	for _, c := range []struct{ old, new, want string }{
		{"x 1, y 2.", "x " + a + ", y " + b + ".", "[{1 " + a + "} {2 " + b + "}] true"},
		{"see d_123456 for 1", "see d_abcdef for " + a, "[{1 " + a + "}] true"},
		{a + " and 2", a + " and " + b, "[{2 " + b + "}] true"},
		{"x 1", "y " + a, "[] false"},
		{"aba", "ab" + a + "ba", "[] false"},
		{"x", "y", "[] false"},
	} {
		if got := fmt.Sprint(align(c.old, c.new)); got != c.want {
			t.Errorf("align(%q, %q) = %s, want %s", c.old, c.new, got, c.want)
		}
	}
}
