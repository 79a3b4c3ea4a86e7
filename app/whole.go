package app

import (
	"bufio"
	"io"
	"os"

	"precedent/graph"
)

// Digests tell whether two replicas hold the same graph.
type Digests = graph.Digests

// Status is the store at a glance. It does not use the network.
func (a *App) Status() (Status, error) {
	me, err := a.store.Identity()
	if err != nil {
		return Status{}, err
	}
	actor, err := a.Actor()
	if err != nil {
		return Status{}, err
	}
	counts, err := read(a, current, func(r *reading) (graph.Counts, error) { return r.Counts(), nil })
	if err != nil {
		return Status{}, err
	}
	state, err := a.SyncState()
	return Status{a.Dir(), me.Install, actor, counts.Events, counts.Elements, counts.Decisions, counts.Branches, state}, err
}

// Rebuild makes the projection again from the log, and returns how many events that holds.
func (a *App) Rebuild() (int, error) {
	if err := a.graph.Rebuild(); err != nil {
		return 0, err
	}
	return read(a, current, func(r *reading) (int, error) { return r.Counts().Events, nil })
}

// Digests reads the whole graph, which takes about a second at a million decisions.
func (a *App) Digests() (Digests, error) {
	return read(a, current, func(r *reading) (Digests, error) { return r.WriteCanonical(io.Discard) })
}

// ExportCanonical writes the canonical export: one JSON object, with its "ok" and its digests.
func (a *App) ExportCanonical(w io.Writer) error {
	return a.Spool(w, func(file io.Writer) error {
		return a.graph.ReadOnce(func(r *graph.Reader) error {
			_, err := r.WriteCanonical(file)
			return err
		})
	})
}

// EachDecision visits every decision in the order of the replay. Like EachElement, it keeps
// writers waiting while it runs, so visit must write to files and never to a pipe: see Spool.
func (a *App) EachDecision(visit func(*Decision) error) error {
	return a.graph.ReadOnce(func(r *graph.Reader) error {
		matches, batch := r.Replay(), make([]Decision, 8192)
		for ; len(matches) > 0; matches = matches[len(batch):] {
			batch = batch[:min(len(batch), len(matches))]
			r.InParallel(len(batch), func(r *graph.Reader, i int) { batch[i] = newReading(r).alone(matches[i]) })
			for i := range batch {
				if r.Err() != nil {
					return r.Err()
				} else if err := visit(&batch[i]); err != nil {
					return err
				}
			}
			r.Forget()
		}
		return nil
	})
}

// EachElement visits every element, by kind and name, with a way to read its whole history.
func (a *App) EachElement(visit func(e *Element, history func() *History) error) error {
	return a.graph.ReadOnce(func(reader *graph.Reader) error {
		for l := range reader.List("") {
			if l.Former {
				continue
			}
			r := newReading(reader)
			family := r.Family(l.Element())
			element := r.element(family, 0)
			if r.Err() != nil {
				return r.Err()
			} else if err := visit(&element, func() *History { return new(r.history(family, Page{})) }); err != nil {
				return err
			}
			r.Forget()
		}
		return nil
	})
}

// Spool lets produce write to a temporary file, and copies that to w once it has returned.
// So a slow reader of w holds no lock, and w gets all of the output or none.
func (a *App) Spool(w io.Writer, produce func(io.Writer) error) error {
	return graph.AgainIfRebuilt(func() error { return spool(w, produce) })
}

func spool(w io.Writer, produce func(io.Writer) error) error {
	file, err := os.CreateTemp("", "precedent-export-")
	if err != nil {
		return err
	}
	if os.Remove(file.Name()) != nil { // Windows cannot remove a file that is open
		defer func() { _ = os.Remove(file.Name()) }()
	}
	defer file.Close()
	buffered := bufio.NewWriterSize(file, 64<<10)
	if err := produce(buffered); err != nil {
		return err
	}
	if err := buffered.Flush(); err != nil {
		return err
	}
	if _, err := file.Seek(0, io.SeekStart); err != nil {
		return err
	}
	_, err = io.Copy(w, file)
	return err
}
