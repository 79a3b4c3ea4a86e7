package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"
)

// stopwatchMode makes this program time one other. A child starts with its parent's peak memory
// as its own, so the parent of what is measured must be a small process, and not the generator.
const stopwatchMode = "stopwatch"

// timing is one run of a command.
type timing struct {
	Took                 time.Duration
	PeakMB               int64
	Tail                 string // the end of its output
	Requests, Downloaded int64
}

type tail []byte

func (t *tail) Write(p []byte) (int, error) {
	const keep = 1024
	*t = append(*t, p[max(len(p)-keep, 0):]...)
	*t = (*t)[max(len(*t)-keep, 0):]
	return len(p), nil
}

func stopwatch(ctx context.Context, argv []string) error {
	var output tail
	cmd := exec.CommandContext(ctx, argv[0], argv[1:]...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, &output, os.Stderr
	flushDisks()
	started := time.Now()
	if err := cmd.Run(); err != nil {
		return fmt.Errorf("%w: %s", err, output)
	}
	return json.NewEncoder(os.Stdout).Encode(timing{Took: time.Since(started), PeakMB: peakMB(cmd.ProcessState), Tail: string(output)})
}

// program is Precedent or kgai, set up on a store of its own.
type program struct {
	// path is its binary, dir its working folder, and store the folder of its store.
	path, dir, store string
	env              []string
}

func (p *program) run(ctx context.Context, input string, args ...string) (t timing, err error) {
	self, err := os.Executable()
	if err != nil {
		return t, err
	}
	var complaint bytes.Buffer
	cmd := exec.CommandContext(ctx, self, slices.Concat([]string{stopwatchMode, p.path}, args)...)
	cmd.Dir, cmd.Env, cmd.Stdin, cmd.Stderr = p.dir, append(os.Environ(), p.env...), strings.NewReader(input), &complaint
	out, err := cmd.Output()
	if err != nil {
		return t, fmt.Errorf("%s %q: %w\n%s", p.path, args, err, &complaint)
	}
	err = json.Unmarshal(out, &t)
	return t, err
}
