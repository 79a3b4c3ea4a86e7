package main

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"golang.org/x/sync/errgroup"

	"precedent/app/answers"
)

func TestProcessesRaceToCreateTheStore(t *testing.T) {
	const writers = 24
	p := newProject(t)
	var all errgroup.Group
	start := func(args ...string) {
		all.Go(func() error {
			out, err := p.command(t.Context(), "precedent", args...).Output()
			if err != nil || !strings.HasPrefix(string(out), `{"ok":true`) {
				return fmt.Errorf("%v: %s: %w", args, out, err)
			}
			return nil
		})
	}
	readers := [][]string{{"status"}, {"log"}, {"search", "carts"}, {"context"}, {"conflicts"}, {"init"}}
	for i := range writers {
		start("record", fmt.Sprint("Decision ", i), "--on", "service:Cart", "--why", "Carts need it.", "--set", fmt.Sprintf("key%d=yes", i))
		start(readers[i%len(readers)]...)
	}
	if err := all.Wait(); err != nil {
		t.Fatal(err)
	}

	var found answers.Diagnosis
	if err := json.Unmarshal([]byte(p.run("doctor")), &found); err != nil {
		t.Fatal(err)
	}
	if found.Events != writers || found.Decisions != writers || found.Conflicts != 0 {
		t.Errorf("want %d decisions in one line of history, and the store has %+v", writers, found)
	}
	if installs := strings.Count(p.run("writers"), `"events":`); installs != 1 {
		t.Errorf("the store has %d installs, not 1", installs)
	}
}
