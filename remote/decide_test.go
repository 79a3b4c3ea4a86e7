package remote

import (
	"crypto/ed25519"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"precedent/log"
	"precedent/model"
	"precedent/remote/seal"
)

// In these tests a copy of a shard is a string with one letter for each event, such as "abc".

func markOf(events string) log.Mark {
	return log.Mark{Events: len(events), Offset: int64(len(events)), Hash: model.Hash(events)}
}

// sealOf seals the last of the segments, which are separated by spaces.
func sealOf(segments string) seal.Seal {
	parts := strings.Fields(segments)
	if len(parts) == 0 {
		return seal.Seal{}
	}
	end := markOf(strings.Join(parts, ""))
	return seal.Seal{Seq: len(parts), Count: len(parts[len(parts)-1]), Total: end.Events, Last: end.Hash}
}

// scene is a local shard, the bucket's segments, and the segments as the newest seal has them.
type scene struct{ local, bucket, sealed string }

func (s scene) comparison(signed bool, r role) *comparison {
	c := &comparison{install: "iunsigned", role: r, seenInBucket: true, tip: markOf(s.local), read: []position{{}}}
	events := ""
	for i, segment := range strings.Fields(s.bucket) {
		events += segment
		c.read = append(c.read, position{i + 1, segment, len(segment), markOf(events)})
	}
	common := 0
	for common < min(len(events), len(s.local)) && events[common] == s.local[common] {
		common++
	}
	c.common, c.diverged = markOf(events[:common]), common < min(len(events), len(s.local))
	c.trusted, c.lastListed = c.lastRead(), c.lastRead().seq
	if signed {
		c.install, c.newest = log.InstallOf(make([]byte, ed25519.PublicKeySize)), sealOf(s.sealed)
		c.pending, c.localAtNewest = c.newest.Seq > c.lastListed, markOf(s.local[:min(len(s.local), c.newest.Total)])
		for !strings.HasPrefix(string(c.newest.Last), string(c.trusted.end.Hash)) {
			c.trusted = c.read[c.trusted.seq-1]
		}
		if c.lastListed > c.newest.Seq {
			c.unsealed = []Problem{{Err: errUnsealed}}
		}
	}
	return c
}

func describe(p plan) string {
	var parts []string
	add := func(when bool, format string, args ...any) {
		if when {
			parts = append(parts, fmt.Sprintf(format, args...))
		}
	}
	add(p.displaced > 0, "set %d aside", p.displaced)
	add(p.pull, "pull to %s", p.tip.Hash)
	add(p.finishPending != nil, "finish pending")
	add(p.action == pushNew, "push after %s", p.pushFrom.end.Hash)
	add(p.action == recoverFork, "recover")
	add(p.action == withdrawSegment, "withdraw %s", p.withdraw.key)
	add(p.action == resealSegments, "reseal %d", len(p.reseal))
	add(p.action == dropLocalTail, "drop after %s", p.shared.Hash)
	add(p.stranded, "stranded after %s", p.shared.Hash)
	add(len(p.notes) > 0, "note")
	names := map[error]string{errForked: "forked", errDiffers: "differs", errMissing: "missing", errUnsealed: "unsealed", log.ErrCopied: "copied"}
	for _, problem := range p.problems {
		for err, name := range names {
			add(errors.Is(problem.Err, err), "problem: %s", name)
		}
	}
	return strings.Join(parts, ", ")
}

var (
	reader   = role{}
	writer   = role{current: true, owned: true, hasKey: true, pushes: true}
	rotated  = role{owned: true, hasKey: true, orphan: true}
	imported = role{orphan: true}
)

func inMode(m mode) func(*comparison) { return func(c *comparison) { c.mode = m } }
func cutOff(c *comparison)            { c.readErr = errors.New("the network failed") }
func contested(c *comparison)         { c.contested = true }

func saved(segments string) func(*comparison) {
	return func(c *comparison) { c.savedSeals = []seal.Seal{sealOf(segments)} }
}

type decideCase struct {
	name   string
	role   role
	scene  scene
	change func(*comparison)
	want   string
}

func testDecide(t *testing.T, signed bool, cases []decideCase) {
	for _, test := range cases {
		t.Run(test.name, func(t *testing.T) {
			c := test.scene.comparison(signed, test.role)
			if test.change != nil {
				test.change(c)
			}
			seals := slices.Clone(c.savedSeals)
			if got := describe(decide(c)); got != test.want {
				t.Errorf("the plan is %q, want %q", got, test.want)
			}
			if !slices.Equal(c.savedSeals, seals) {
				t.Error("decide changed the comparison")
			}
		})
	}
}

func TestDecideSigned(t *testing.T) {
	testDecide(t, true, []decideCase{
		{"a reader is up to date", reader, scene{"ab", "a b", "a b"}, nil, ""},
		{"a reader is behind", reader, scene{"a", "a bc", "a bc"}, nil, "pull to abc"},
		{"a reader keeps what came before a failure", reader, scene{"a", "a b", "a b c"}, cutOff, "pull to ab"},
		{"a reader waits for a pending segment", reader, scene{"", "a", "a b"}, nil, "pull to a, note"},
		{"a reader takes nothing unsealed", reader, scene{"", "a x", "a"}, nil, "pull to a, problem: unsealed"},
		{"a reader had pulled the loser", reader, scene{"ax", "a b", "a b"}, nil, "set 1 aside, pull to ab"},
		{"a reader keeps the loser until it has all of the winner", reader, scene{"ax", "a b", "a b c d"}, nil, "note"},
		{"the bucket lost a position", reader, scene{"ab", "a", "a"}, saved("a b"), "problem: missing"},
		{"a shorter copy won the position", reader, scene{"ab", "a", "a"}, saved("ab"), "drop after a"},
		{"a new remote lacks a writer", reader, scene{"ab", "", ""}, func(c *comparison) { c.seenInBucket = false }, "note"},

		{"a writer has new events", writer, scene{"abc", "a", "a"}, nil, "push after a"},
		{"a check pushes nothing", writer, scene{"abc", "a", "a b"}, inMode(checking), ""},
		{"a failed read pushes nothing", writer, scene{"abc", "a", "a"}, cutOff, ""},
		{"a writer died after its seal", writer, scene{"abc", "a", "a b"}, nil, "finish pending, push after ab"},
		{"a restored backup catches up", writer, scene{"a", "a b", "a b"}, nil, "pull to ab, push after ab"},
		{"the bucket lost a writer's seals", writer, scene{"abc", "a b c", "a"}, nil, "reseal 2"},
		{"a writer does not seal a forgery", writer, scene{"ab", "a x", "a"}, nil, "problem: unsealed"},
		{"a writer lost a fork", writer, scene{"ax", "a b", "a b"}, nil, "problem: forked"},
		{"the loser's segment is under the winner's seal", writer, scene{"ax", "a x", "a b"}, nil, "withdraw x, problem: forked"},
		{"the winner finds the loser's segment", writer, scene{"ab", "a x", "a b"}, contested, "recover"},
		{"recovery is tried once", writer, scene{"ab", "a x", "a b"}, func(c *comparison) { c.contested, c.triedRecovery = true, true }, "push after ab"},
		{"a store of another user", role{current: true, owned: true, cannotWrite: log.ErrCopied}, scene{"ab", "a", "a"}, nil, "problem: copied"},

		{"a rotation leaves unpushed events", rotated, scene{"abc", "a", "a"}, nil, "stranded after a"},
		{"a rotation after a lost fork", rotated, scene{"ax", "a b", "a b"}, nil, "set 1 aside, pull to ab, stranded after ab"},
		{"a former install lost every seal", role{owned: true, hasKey: true}, scene{"ab", "a", "a"}, nil, "stranded after a"},
	})
}

func TestDecideUnsigned(t *testing.T) {
	testDecide(t, false, []decideCase{
		{"behind", reader, scene{local: "a", bucket: "a bc"}, nil, "pull to abc"},
		{"ahead", reader, scene{local: "abc", bucket: "a"}, nil, "problem: missing"},
		{"different", reader, scene{local: "ax", bucket: "a b"}, nil, "problem: differs"},
		{"different, in a repair", reader, scene{local: "ax", bucket: "a b"}, inMode(repairing), "set 1 aside, pull to ab"},
		{"a repair needs the bucket's whole copy", reader, scene{local: "ax", bucket: "a b"},
			func(c *comparison) { c.mode, c.lastListed = repairing, 3 }, "problem: differs"},
		{"imported and ahead", imported, scene{local: "abc", bucket: "a"}, nil, "stranded after a"},
		{"imported and different", imported, scene{local: "ax", bucket: "a b"}, nil, "set 1 aside, pull to ab, stranded after ab"},
		{"a failed read strands nothing", imported, scene{local: "abc", bucket: "a"}, cutOff, ""},
	})
}
