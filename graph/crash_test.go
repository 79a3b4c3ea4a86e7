//go:build unix

package graph

import (
	"bufio"
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"os/signal"
	"strconv"
	"syscall"
	"testing"
	"time"

	"precedent/log"
	"precedent/model"
)

// TestVictim is the process that the test below kills or starves. It prints each write that succeeded.
func TestVictim(t *testing.T) {
	dir := os.Getenv("VICTIM_STORE")
	if dir == "" {
		t.Skip("it is started by TestNoAcknowledgedWriteIsLostToACrashOrAFullDisk")
	}
	if limit, err := strconv.ParseUint(os.Getenv("VICTIM_FILE_SIZE"), 10, 64); err == nil {
		signal.Ignore(syscall.SIGXFSZ)
		must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: limit, Max: limit}))
	}
	store, err := log.Open(dir)
	must(t, err)
	p := New(store, func(int64, int64) {})
	fmt.Println("ready")
	for i := range 6 {
		p.bulkBytes = int64(i%2) << 20
		if hash, err := appendSome(t.Context(), p, 3); err == nil {
			fmt.Println(hash)
		}
		if i%3 == 2 {
			_ = p.Rebuild(t.Context()) // it may meet the limit
		}
	}
}

func TestNoAcknowledgedWriteIsLostToACrashOrAFullDisk(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	p := newProjection(t, t.TempDir())
	limits := []int{1, 100, 500, 2000, 4000, 8000, 16_000, 32_000, 1, 100} // on the size of any file
	var acknowledged [][]byte
	for round := range 24 {
		victim := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^TestVictim$")
		victim.Env = append(os.Environ(), "VICTIM_STORE="+p.store.Dir())
		starved := round < len(limits)
		if starved {
			victim.Env = append(victim.Env, fmt.Sprint("VICTIM_FILE_SIZE=", limits[round]))
		}
		out, err := victim.StdoutPipe()
		must(t, err)
		must(t, victim.Start())
		for lines := bufio.NewScanner(out); lines.Scan(); {
			if model.Hash(lines.Text()).Valid() {
				acknowledged = append(acknowledged, bytes.Clone(lines.Bytes()))
			} else if lines.Text() == "ready" && !starved {
				time.AfterFunc(time.Duration(random.IntN(60_000))*time.Microsecond, func() { _ = victim.Process.Kill() })
			}
		}
		if err := victim.Wait(); err != nil && starved {
			t.Fatalf("with too little room it crashed: %v", err)
		}

		must(t, p.Check(t.Context()))
		install, err := p.store.Writer()
		must(t, err)
		shard, _ := os.ReadFile(shardPath(p, install))
		for _, hash := range acknowledged {
			if !bytes.Contains(shard, append([]byte(`{"hash":"`), hash...)) {
				t.Fatalf("round %d lost %s", round, hash)
			}
		}
	}
	if len(acknowledged) == 0 {
		t.Error("no write ever succeeded")
	}
}
