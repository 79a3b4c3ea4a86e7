package remote

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"

	"precedent/log"
	"precedent/model"
)

// Adopt takes in the shards of another client's store, verified as downloads are, and only reads
// them. The next sync re-records whatever of them the bucket lacks.
func (r Replica) Adopt(ctx context.Context, shards []log.Shard) Report {
	var report Report
	err := r.exclusively(ctx, func() error {
		p, err := Replica{Store: r.Store}.begin(ctx, syncing, "")
		if err != nil {
			return err
		}
		p.findTips()
		for _, source := range shards {
			j := &job{pass: p, install: source.Install}
			if log.Signed(source.Install) {
				j.note("%s is signed, so it comes from the team's remote with its seals, not from here", source.Install)
			} else {
				j.failure = j.adopt(source)
			}
			p.jobs = append(p.jobs, j)
		}
		p.tell(&report)
		return nil
	})
	if err != nil {
		report.Problems = append(report.Problems, ProblemOf("", err))
	}
	return report
}

func (j *job) adopt(source log.Shard) error {
	if err := j.refresh(); err != nil {
		return err
	}
	file, err := os.Open(source.Path)
	if err != nil {
		return err
	}
	defer file.Close()
	intake := j.Store.NewIntake(j.shard, log.Mark{}, j.clock)
	defer intake.Close()
	end, fault := j.readSource(intake, file)
	if fault != nil && rejection(fault) == nil {
		return fault
	}
	if added := end.Events - intake.Shared().Events; added > 0 {
		if err := j.Store.UpdateOrphans([]model.InstallID{j.install}, nil); err != nil {
			return err
		}
		if intake.Diverged() {
			err = intake.Strand(end)
			j.note("%d events of %s differ from those here; the next sync or `precedent rotate` records them again", added, j.install)
		} else if err = intake.Land(end); err == nil {
			j.shard.Size = end.Offset
			j.arrival = Arrival{j.install, j.shard.Actor(end), added}
		}
	}
	if err != nil || fault == nil {
		return err
	}
	return model.WithHint(fmt.Errorf("%s: %w", source.Path, fault),
		"the events before it were adopted; restore that file and import again, or join the remote that it was pushed to")
}

// readSource returns the mark of the last sound event. It passes over a last line that was torn.
func (j *job) readSource(intake *log.Intake, file *os.File) (end log.Mark, fault error) {
	torn := false
	for line, err := range log.Scan(model.DecodeText(file)) {
		if fault != nil {
			return end, fault
		}
		if errors.Is(err, log.ErrLongLine) {
			err = reject("%w", err)
		} else if err == nil {
			err = intake.Add(line)
		}
		if err != nil {
			fault, torn = fmt.Errorf("event %d: %w", end.Events+1, err), cutShort(line)
			continue
		}
		end = intake.At()
	}
	if torn {
		j.note("the last line of %s was cut short as it was written, and is left out", file.Name())
		return end, nil
	}
	return end, fault
}

func cutShort(line []byte) bool {
	return errors.Is(json.NewDecoder(bytes.NewReader(line)).Decode(new(json.RawMessage)), io.ErrUnexpectedEOF)
}
