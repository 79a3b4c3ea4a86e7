package remote_test

import (
	"context"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/cryptotest"

	"precedent/app"
	"precedent/log"
	"precedent/remote"
	"precedent/remote/git"
	. "precedent/remote/remotetest" //nolint:revive,staticcheck // the vocabulary of these tests
)

var (
	seeds     = flag.Int("seeds", 6, "how many seeds the simulation runs")
	firstSeed = flag.Int("first-seed", 1, "the first of them")
)

// TestSimulation runs teams through random writes, interleaved syncs, crashes, power cuts, lost replies,
// copies, restores and damage. Two stories in three have packs and polls too.
// A seed fixes the story, though not the order of the threads within one sync.
func TestSimulation(t *testing.T) {
	t.Setenv("PRECEDENT_HOME", t.TempDir())
	all := []int{7400, 7800, 8209} // in these a listing fails during a fork's recovery
	for seed := range *seeds {
		all = append(all, *firstSeed+seed)
	}
	plainStories := len(all) - *seeds
	for i, seed := range all {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			simulate(t, seed, memoryServer{&Memory{Overwrites: climateOf(seed) == overwriting}}, i >= plainStories && seed%3 > 0)
		})
	}
}

func simulate(t *testing.T, seed int, bucket server, withShortcuts bool) {
	cryptotest.SetGlobalRandom(t, uint64(seed))
	w := &world{t: t, Rand: rand.New(rand.NewPCG(uint64(seed), 0)), climate: climateOf(seed), bucket: bucket}
	defer w.tellIfFailed()
	steps := 60
	if withShortcuts {
		w.shortcuts, steps = &shortcuts{rand.New(rand.NewPCG(uint64(seed), 1)), morning}, 100
	}
	for range 2 + w.IntN(3) {
		w.machines = append(w.machines, &machine{Machine: w.connected(NewMachine(t, nil))})
	}
	for range steps {
		w.act()
		w.disturbShortcuts()
	}
	w.heal()
	if seed%20 == 1 {
		w.compareDigests()
	}
}

// server is the team's remote. Keys, content and Set are for making its objects rot.
type server interface {
	connect(*log.Store) remote.Bucket
	Keys(prefix string) []string
	content(key string) []byte
	Set(key string, content []byte)
}

type memoryServer struct{ *Memory }

func (s memoryServer) connect(*log.Store) remote.Bucket { return s.Memory }
func (s memoryServer) content(key string) []byte        { return s.Objects()[key] }

func (w *world) connected(m Machine) Machine {
	m.Bucket, m.PackLimits = w.bucket.connect(m.Store), noPacks
	if w.shortcuts != nil {
		m.Bucket, m.PackLimits = Billed{Memory: m.Bucket.(*Memory)}, tinyPacks
	}
	return m
}

func climateOf(seed int) climate { return climate(seed % 4) }

// climate is what, besides crashes and copies, may go wrong. They are apart because together they
// could destroy every copy of a decision.
type climate int

const (
	restoring climate = iota
	overwriting
	rottingBucket
	rottingDisk
)

type machine struct {
	Machine
	// unsynced maps each file with writes that a power cut would lose to its durable size.
	unsynced sync.Map
	busy     *process
	backup   *Machine
}

type world struct {
	*rand.Rand
	t       *testing.T
	climate climate
	bucket  server
	// shortcuts is nil in a story with no packs and no polls.
	shortcuts *shortcuts
	machines  []*machine
	titles    int
	acked     []string
	story     []string
}

func (w *world) tell(format string, args ...any) {
	w.story = append(w.story, fmt.Sprintf(format, args...))
}

func (w *world) tellIfFailed() {
	if w.t.Failed() {
		w.t.Logf("climate %d\n%s\n%s", w.climate, strings.Join(w.story, "\n"), strings.Join(w.bucket.Keys(""), "\n"))
	}
}

func (w *world) act() {
	i := w.IntN(len(w.machines))
	m := w.machines[i]
	switch roll := w.IntN(100); {
	case roll < 30:
		w.write(i)
	case m.busy != nil:
		w.tell("%d goes on", i)
		m.proceed()
	case roll < 72:
		w.startSync(i)
	case roll < 75:
		w.start(i, "rotates", func(r remote.Replica) { _, _ = r.Rotate(w.t.Context()) })
	case roll < 78:
		w.start(i, "repairs", func(r remote.Replica) { _, _ = r.Repair(w.t.Context()) })
	case roll < 82:
		w.tell("%d loses power", i)
		m.unsynced.Range(func(path, size any) bool {
			_ = os.Truncate(path.(string), size.(int64)) // it may be gone
			return true
		})
		m.unsynced.Clear()
	case roll < 84:
		w.tell("%d loses its caches", i)
		Must(w.t, os.RemoveAll(m.Store.Path("sync")))
	case roll < 91 && len(w.machines) < 7:
		w.tell("%d is copied to %d", i, len(w.machines))
		w.machines = append(w.machines, &machine{Machine: w.connected(m.Copy())})
	default:
		w.mishap(i)
	}
}

// newProcess has a fault one time in three.
func (w *world) newProcess(m *machine, steps int) (*process, remote.Replica) {
	p := &process{machine: m, bucket: m.Bucket, stepsLeft: -2, fatal: w.IntN(3) > 0, late: w.IntN(2) == 0,
		parked: make(chan bool), resume: make(chan struct{})}
	if w.IntN(3) == 0 {
		p.stepsLeft = w.IntN(steps)
	}
	store, err := log.CreateOn(p, m.Store.Dir())
	Must(w.t, err)
	replica := remote.Replica{Store: store, Bucket: p, PackLimits: m.PackLimits}
	switch bucket := m.Bucket.(type) {
	case *git.Bucket:
		replica.Bucket = gitProcess{p, bucket}
	case Billed:
		replica.Bucket = billedProcess{p}
	}
	return p, replica
}

func (w *world) write(i int) {
	var titles []string
	for range 1 + w.IntN(2) {
		w.titles++
		titles = append(titles, fmt.Sprintf("t%03d", w.titles))
	}
	_, replica := w.newProcess(w.machines[i], 3)
	err := Record(replica.Store, titles...)
	if w.tell("%d (%.5s) writes %s: %v", i, w.machines[i].Install(), titles, err); err == nil {
		w.acked = append(w.acked, titles...)
	}
}

func (w *world) start(i int, what string, command func(remote.Replica)) {
	m := w.machines[i]
	p, replica := w.newProcess(m, 10<<w.IntN(4))
	w.tell("%d (%.5s) %s, with a fault at step %d (fatal %v, late %v)", i, m.Install(), what, p.stepsLeft, p.fatal, p.late)
	go func() {
		command(replica)
		p.parked <- false
	}()
	if <-p.parked {
		m.busy = p
	}
	for hurry := w.IntN(2) == 0; hurry && m.busy != nil; {
		m.proceed()
	}
}

// proceed lets the machine's command make one change to the bucket, and run up to its next.
func (m *machine) proceed() {
	if m.busy.resume <- struct{}{}; !<-m.busy.parked {
		m.busy = nil
	}
}

func (w *world) mishap(i int) {
	m := w.machines[i]
	if w.climate == rottingBucket {
		if keys := w.bucket.Keys("se"); len(keys) > 0 {
			key := keys[w.IntN(len(keys))]
			content := w.bucket.content(key)
			kind := w.IntN(3)
			w.tell("%s rots (%d)", key, kind)
			w.bucket.Set(key, [][]byte{nil, content[:len(content)/2+1], w.flip(content)}[kind])
		}
		return
	}
	if w.climate == restoring && m.backup == nil {
		w.tell("%d is backed up", i)
		m.backup = new(w.connected(m.Copy()))
		return
	}
	// Only what has reached the bucket can outlive its disk.
	if w.climate == overwriting || len(m.Sync(w.t.Context()).Problems) > 0 {
		return
	}
	m.unsynced.Clear()
	if shards, _ := m.Store.Shards(); w.climate == restoring {
		w.tell("%d syncs and is restored", i)
		m.Machine, m.backup = *m.backup, nil
	} else if len(shards) > 0 {
		shard := shards[w.IntN(len(shards))]
		w.tell("%d syncs and its copy of %.5s rots", i, shard.Install)
		if content, _ := os.ReadFile(shard.Path); len(content) > 0 {
			Must(w.t, os.WriteFile(shard.Path, w.flip(content), 0o666))
		}
	}
}

func (w *world) flip(content []byte) []byte {
	content = slices.Clone(content)
	content[w.IntN(len(content))] ^= 1
	return content
}

// heal does what the errors say, and demands every acknowledged decision everywhere. Where nothing has
// rotted and the server keeps its condition, syncing and rotating must be enough.
func (w *world) heal() {
	var all []Machine
	for _, m := range w.machines {
		for m.busy != nil {
			m.proceed()
		}
		all = append(all, m.Machine)
	}
	for round, quiet := 0, false; !quiet; round++ {
		if quiet = true; round == 10 {
			w.t.Fatal("the team does not heal")
		}
		for i, m := range all {
			report := m.Sync(w.t.Context())
			problems := report.Problems
			if stranded, _ := m.Store.Stranded(); round >= 2 && len(problems) == 0 && len(stranded) > 0 || w.climate == rottingDisk && round == 0 {
				problems = m.Ills()
			}
			w.tell("healing %d (%.5s): %v", i, m.Install(), problems)
			quiet = quiet && round >= 2 && len(problems)+len(report.Arrived)+report.Pushed == 0
			w.follow(m, problems, w.climate == rottingDisk || round >= 2 && w.climate != restoring)
		}
	}
	clone := w.connected(NewMachine(w.t, nil))
	clone.Push()
	for i, m := range all {
		if !maps.Equal(m.Log(), clone.Log()) {
			w.t.Errorf("%d holds %s, and a fresh clone %s", i, m.Titles(), clone.Titles())
		}
	}
	held := clone.Titles()
	for _, title := range w.acked {
		if !slices.Contains(held, title) {
			w.t.Errorf("%s was acknowledged and is lost", title)
		}
	}
	if w.shortcuts != nil {
		w.checkShortcuts(clone)
	}
}

func (w *world) follow(m Machine, problems []remote.Problem, mayRepair bool) {
	needs := func(fix remote.Fix) bool {
		return slices.ContainsFunc(problems, func(p remote.Problem) bool { return p.Fix == fix })
	}
	if needs(remote.FixRotate) {
		_, err := m.Rotate(w.t.Context())
		Must(w.t, err)
	} else if len(problems) > 0 && mayRepair {
		repairs, err := m.Repair(w.t.Context())
		w.tell("repaired: %v", repairs)
		Must(w.t, err)
	}
}

func (w *world) compareDigests() {
	digests := map[app.Digests]bool{}
	for _, m := range w.machines {
		a, err := app.Open(m.Store.Dir(), app.Options{})
		Must(w.t, err)
		digest, err := a.Digests(context.Background())
		Must(w.t, err)
		digests[digest] = true
	}
	if len(digests) != 1 {
		w.t.Errorf("the digests differ: %v", digests)
	}
}
