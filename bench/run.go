package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"time"
)

type bench struct {
	config
	*generator
	server *server
	store  string // the folder of Precedent's store
	// programs is Precedent, and then kgai if there is one.
	programs []*program
}

func run(ctx context.Context, c config) error {
	scratch, err := os.MkdirTemp("", "precedent-bench-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	if c.keep != "" { // it must be new, since a first sync starts by emptying it
		if err := os.Mkdir(c.keep, 0o700); err != nil {
			return err
		}
	}
	b := &bench{config: c, generator: newGenerator(c.shape, c.decisions, c.seed), store: cmp.Or(c.keep, filepath.Join(scratch, "ours"))}
	if b.server, err = startServer(ctx, scratch, c.latency); err != nil {
		return err
	}
	defer b.server.stop()
	size, err := b.fill(ctx, scratch)
	if err = cmp.Or(err, b.setUp(ctx, scratch)); err != nil {
		return err
	}
	fmt.Printf("%d decisions of %d bytes, %d in a segment: %s. Seed %d, %s, %d cores.\n\n",
		c.decisions, size/c.decisions, c.shape.perObject, c.shape.about, c.seed, b.server.about, runtime.NumCPU())

	reads, writes := b.sharedOperations()
	b.heading(b.programs)
	if err := b.table(ctx, reads, b.programs); err != nil {
		return err
	}
	digest, err := b.digest(ctx)
	if err != nil {
		return err
	}
	if err := b.table(ctx, writes, b.programs); err != nil {
		return err
	}
	fmt.Printf("\nThe digest of each program, before the writes: %s\n", digest)
	if c.timeFloors {
		if err := b.floors(ctx, scratch); err != nil {
			return err
		}
	}
	if err := b.extras(ctx); err != nil || !c.more {
		return err
	}
	return b.doctorWithoutRemote(ctx)
}

// doctorWithoutRemote times the part of doctor that kgai's also has. It leaves the store with no remote.
func (b *bench) doctorWithoutRemote(ctx context.Context) error {
	ours := b.programs[:1]
	if _, err := ours[0].run(ctx, "", "remote", "--unset"); err != nil {
		return err
	}
	return b.table(ctx, []operation{{name: "`doctor`, with no remote", args: []string{"doctor"}}}, ours)
}

func (b *bench) setUp(ctx context.Context, scratch string) error {
	ours := &program{path: filepath.Join(scratch, "precedent.exe"), dir: scratch, store: b.store, env: []string{
		"PRECEDENT_STORE=" + b.store, "PRECEDENT_HOME=" + scratch, "PRECEDENT_ACTOR=bench", "PRECEDENT_AUTOSYNC=off",
	}}
	build := exec.CommandContext(ctx, "go", "build", "-o", ours.path, "precedent")
	build.Env, build.Stderr = append(os.Environ(), "CGO_ENABLED=0"), os.Stderr
	if err := build.Run(); err != nil {
		return fmt.Errorf("building Precedent: %w", err)
	}
	b.programs = []*program{ours}
	if path := os.Getenv("KG"); path != "" {
		store := filepath.Join(scratch, "kgai")
		b.programs = append(b.programs, &program{path, scratch, store, []string{"KGAI_STORE=" + store, "KGAI_HOME=" + store + "-home", "KGAI_ACTOR=bench"}})
	}
	return nil
}

func (b *bench) heading(programs []*program) {
	if len(programs) == 1 {
		fmt.Println("| Operation | Precedent |\n|---|---|")
	} else {
		fmt.Println("| Operation | Precedent | kgai | Times faster |\n|---|---|---|---|")
	}
}

func (b *bench) table(ctx context.Context, operations []operation, programs []*program) error {
	for _, op := range operations {
		timings, err := b.measure(ctx, op, programs)
		if err != nil {
			return err
		}
		row := []string{op.name}
		for _, t := range timings {
			row = append(row, t.String())
		}
		if len(timings) > 1 && timings[1].Took == 0 {
			row = append(row, "")
		} else if len(timings) > 1 {
			row = append(row, fmt.Sprintf("%.1f", timings[1].Took.Seconds()/timings[0].Took.Seconds()))
		}
		fmt.Println("| " + strings.Join(row, " | ") + " |")
	}
	return nil
}

func (t timing) String() string {
	if t.Took == 0 {
		return "fails"
	}
	text := fmt.Sprintf("%.0f ms", t.Took.Seconds()*1000)
	if t.Took >= time.Second {
		text = fmt.Sprintf("%.1f s", t.Took.Seconds())
	}
	if t.PeakMB > 0 {
		text += fmt.Sprintf(", %d MB", t.PeakMB)
	}
	if t.Requests > 0 {
		text += fmt.Sprintf(", %d requests for %.1f MB", t.Requests, float64(t.Downloaded)/1e6)
	}
	return text
}

func (b *bench) digest(ctx context.Context) (string, error) {
	var digests []string
	for _, p := range b.programs {
		t, err := p.run(ctx, "", "export", "--canonical")
		found := regexp.MustCompile(`"digest": ?"(sha256:[0-9a-f]{64})"`).FindStringSubmatch(t.Tail)
		if found == nil {
			return "", cmp.Or(err, errors.New(p.path+" gave no digest"))
		}
		digests = append(digests, found[1])
	}
	if len(slices.Compact(digests)) > 1 {
		return "", fmt.Errorf("the digests differ: %v", digests)
	}
	return digests[0], nil
}

// extras times what the flags ask of Precedent alone.
func (b *bench) extras(ctx context.Context) error {
	ours := b.programs[:1]
	var operations []operation
	if b.more {
		operations = b.ownOperations()
	}
	if size := b.config.batch; size > 0 {
		operations = append(operations,
			operation{name: fmt.Sprintf("`ingest`, a batch of %d", size), args: []string{"ingest"}, input: func() string { return b.generator.batch(size, nil) }, once: true},
			operation{name: "`sync`, pushing them", args: []string{"sync"}, once: true})
	}
	if width := min(b.wide, len(b.elements)); width > 0 {
		operations = append(operations,
			operation{name: fmt.Sprintf("`ingest`, one decision on %d elements", width), args: []string{"ingest"}, input: func() string { return b.wideDecision(width) }, once: true},
			operation{name: "`diff` over it", args: []string{"diff", "2025-12-31"}})
	}
	if len(operations)+b.records == 0 {
		return nil
	}
	fmt.Println()
	b.heading(ours)
	if err := b.table(ctx, operations, ours); err != nil || b.records == 0 {
		return err
	}

	took := make([]timing, b.records)
	for i := range took {
		var err error
		on := b.elements[b.element.Uint64()].String()
		if took[i], err = ours[0].run(ctx, "", "record", b.text(3, 8), "--on", on, "--why", b.text(15, 45), "--set", fmt.Sprint("ttl=", i)); err != nil {
			return err
		}
	}
	slices.SortFunc(took, func(a, b timing) int { return cmp.Compare(a.Took, b.Took) })
	fmt.Printf("| `record`, %d times: the median | %s |\n| the 99th percentile | %s |\n| the slowest | %s |\n", b.records, took[b.records/2], took[b.records*99/100], took[b.records-1])
	reads, _ := b.sharedOperations()
	reads = slices.DeleteFunc(reads, func(op operation) bool { return !slices.Contains([]string{"status", "context", "search"}, op.args[0]) })
	for i := range reads {
		reads[i].name += ", after those"
	}
	return b.table(ctx, reads, ours)
}
