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
	"precedent/model/codes"
	"precedent/remote/notice"
)

// Adopt copies the shards of another client's store into this one, and verifies them as it does downloads.
// It does not change the source. The next sync re-records those of their events that the bucket lacks.
func (r Replica) Adopt(ctx context.Context, shards []log.Shard) Report {
	var report Report
	err := r.withSyncLock(ctx, func() error {
		p, err := Replica{Store: r.Store}.startPass(ctx, purpose{})
		if err != nil {
			return err
		}
		if err := notice.CheckImport(r.Store, shards); err != nil {
			return err
		}
		p.findTips()
		for _, source := range shards {
			s := &shardSync{store: r.Store, install: source.Install}
			if log.Signed(source.Install) {
				s.result.note("%s is signed, so it comes from the team's remote with its seals, not from here", source.Install)
			} else {
				s.result.failure = s.adopt(source, p.clock)
			}
			p.shards = append(p.shards, s)
		}
		p.addTo(&report)
		return nil
	})
	if err != nil {
		report.Problems = append(report.Problems, ProblemOf("", err))
	}
	return report
}

func (s *shardSync) adopt(source log.Shard, clock int64) error {
	if err := s.reloadLocal(); err != nil {
		return err
	}
	file, err := os.Open(source.Path)
	if err != nil {
		return err
	}
	defer file.Close()
	intake := s.store.NewIntake(s.local, log.Mark{}, clock)
	defer intake.Close()
	end, fault := s.readSource(intake, file)
	if fault != nil && objectFault(fault) == nil {
		return fault
	}
	if added := end.Events - intake.Common().Events; added > 0 {
		if err := s.store.UpdateOrphans([]model.InstallID{s.install}, nil); err != nil {
			return err
		}
		if intake.Diverged() {
			err = intake.SetAside(end)
			s.result.note("%d events of %s differ from those here; the next sync or rotation records them again", added, s.install)
		} else if err = intake.Apply(end); err == nil {
			s.local.Size = end.Offset
			s.result.arrival = Arrival{s.install, s.local.Actor(end), added}
		}
	}
	if err != nil || fault == nil {
		return err
	}
	return model.Refuse(codes.DamagedImport, "%s: %w", source.Path, fault)
}

// readSource feeds a shard's file to intake, and returns the mark of the last valid event. A last line that
// was cut short is left out with a note. Any other invalid line is the fault.
func (s *shardSync) readSource(intake *log.Intake, file *os.File) (end log.Mark, fault error) {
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
			fault, torn = fmt.Errorf("event %d: %w", end.Events+1, err), isCutShort(line)
			continue
		}
		end = intake.At()
	}
	if torn {
		s.result.note("the last line of %s was cut short as it was written, and is left out", file.Name())
		return end, nil
	}
	return end, fault
}

func isCutShort(line []byte) bool {
	return errors.Is(json.NewDecoder(bytes.NewReader(line)).Decode(new(json.RawMessage)), io.ErrUnexpectedEOF)
}
