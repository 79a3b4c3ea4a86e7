// Command bench times Precedent, as a whole process, on a generated history. Where KG names a
// kgai binary it times that beside it, and checks that both arrive at the same digest.
package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"maps"
	"os"
	"os/signal"
	"slices"
	"strings"
	"time"
)

type config struct {
	decisions, batch, wide, records int
	seed                            uint64
	shape                           shape
	latency                         time.Duration
	more, packs, timeFloors         bool
	keep                            string
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := start(ctx)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func start(ctx context.Context) error {
	if len(os.Args) > 2 && os.Args[1] == stopwatchMode {
		return stopwatch(ctx, os.Args[2:])
	}
	var c config
	flag.IntVar(&c.decisions, "n", 100_000, "decisions in the history")
	flag.Uint64Var(&c.seed, "seed", 1, "seed of the history")
	name := flag.String("shape", "prose", "kind of history: "+strings.Join(slices.Sorted(maps.Keys(shapes)), ", "))
	perSegment := flag.Int("segment", 0, "events in a segment, in place of the shape's own number")
	flag.DurationVar(&c.latency, "latency", 0, "time added to each request to the bucket, which are then counted with their bytes")
	flag.BoolVar(&c.packs, "packs", true, "have a member pack the bucket, as background syncs do")
	flag.BoolVar(&c.more, "more", false, "also time the commands that kgai lacks")
	flag.BoolVar(&c.timeFloors, "floors", false, "also time the bare downloading, verifying and writing of the log")
	flag.IntVar(&c.batch, "batch", 0, "also time one ingest of this many decisions")
	flag.IntVar(&c.wide, "wide", 0, "also time one decision on this many elements")
	flag.IntVar(&c.records, "records", 0, "also run record this many times, and time the store afterwards")
	flag.StringVar(&c.keep, "keep", "", "leave the store in this new folder")
	flag.Parse()
	var known bool
	if c.shape, known = shapes[*name]; !known || c.decisions < 100 {
		flag.Usage()
		return errors.New("it takes one of those shapes, and at least 100 decisions")
	}
	c.shape.perObject = cmp.Or(*perSegment, c.shape.perObject)
	return run(ctx, c)
}
