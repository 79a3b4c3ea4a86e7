package meaning

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"

	"github.com/rogpeppe/go-internal/robustio"
	"golang.org/x/sync/errgroup"

	"precedent/app/answers"
	"precedent/graph"
	"precedent/graph/vectors"
	"precedent/internal/background"
	"precedent/internal/files"
	"precedent/log"
	"precedent/model"
)

// MaxDecisions bounds the decisions that get vectors, and with that the time to make them and to compare them
// with a question. Any others are found by their words alone.
const MaxDecisions = 50_000

// leastKnownShare is how many of a question's words the model must know to count as understanding it.
const leastKnownShare = 0.5

// The names in a store: the folder of vectors, the file in it that says how current they are, and the job that changes them.
const (
	folderName = "meaning"
	stateFile  = "state.json"
	job        = "meaning"
)

// Index is the vectors of one store. It holds nothing open between calls.
type Index struct {
	Model ModelDir
	Store *log.Store
	Graph *graph.Projection
	// Fingerprint returns a number that changes whenever the log does.
	Fingerprint func() (uint64, error)
}

// state says what the last update worked on. Comparing it with the present tells whether another is due.
type state struct {
	Model ModelDir `json:"model"`
	// Installed is as in the model's manifest.
	Installed int64 `json:"installed"`
	// Log is the fingerprint of the log, and Size the size of the file of vectors, when the update ended. They are 0 until then.
	Log  uint64 `json:"log"`
	Size int64  `json:"size"`
	// Problem says why the update failed, if it did.
	Problem string `json:"problem,omitempty"`
}

func (x Index) path(name string) string { return filepath.Join(x.Store.Path(folderName), name) }

// vectorsFile is the name of the file for the vectors that a model makes.
func (m manifest) vectorsFile() string {
	return fmt.Sprintf("%.16s-%d.vectors", m.Hash, passagesVersion)
}

func (x Index) savedState() (saved state) {
	_ = files.ReadJSON(x.path(stateFile), &saved) // without one an update is due, which writes it again
	return saved
}

// presentState is the state that an update would leave if it had nothing to do.
func (x Index) presentState(m manifest) (present state, err error) {
	present = state{Model: x.Model, Installed: m.Installed}
	if info, err := os.Stat(x.path(m.vectorsFile())); err == nil {
		present.Size = info.Size()
	}
	present.Log, err = x.Fingerprint()
	return present, err
}

// Start starts a detached `meaning update --auto` if the log has changed since the last update, and returns at once.
// After a failure it waits for the next change, and with a damaged model it does nothing. If the model that made the
// vectors is gone, it removes them.
//
// No answer depends on this, and the next call tries again. So a failure only goes to the debug log.
func (x Index) Start() {
	if err := x.start(); err != nil {
		slog.Debug("starting to make vectors", "error", err)
	}
}

func (x Index) start() error {
	if x.Model == "" {
		return nil
	}
	saved := x.savedState()
	m, on := x.Model.installed()
	if !on {
		// Another user, or a process with another PRECEDENT_HOME, may still have meaning on for this store.
		if _, onElsewhere := saved.Model.installed(); saved.Model == "" || onElsewhere {
			return nil
		}
		return robustio.RemoveAll(x.Store.Path(folderName))
	}
	present, err := x.presentState(m)
	if present.Problem = saved.Problem; err != nil || present == saved {
		return err
	}
	if err := x.Model.check(m, x.Model.cachedHash); err != nil {
		return err
	}
	done, err := x.Store.TryLockJob(job)
	if done == nil {
		return err
	}
	done()
	dir, err := filepath.Abs(x.Store.Dir())
	if err != nil {
		return err
	}
	return background.Start("", "meaning", "update", "--auto", "--store", dir)
}

// Remove deletes the vectors. Call it after the model is removed, since that is what stops an update that is running.
func (x Index) Remove(ctx context.Context) error {
	done, err := x.Store.LockJob(ctx, job)
	if err != nil {
		return err
	}
	defer done()
	return robustio.RemoveAll(x.Store.Path(folderName))
}

// Ask makes the vector of a question, and says how much of the store it can be compared with. Both results are nil if
// meaning is off. If the model or the vectors cannot be read, the question is nil and the coverage says why.
func (x Index) Ask(r *graph.Reader, text string) (*vectors.Question, *answers.MeaningCoverage) {
	m, on := x.Model.installed()
	if !on {
		return nil, nil
	}
	question := &vectors.Question{Baseline: m.Baseline}
	var embedding errgroup.Group // it takes about as long as reading the vectors
	embedding.Go(func() error {
		opened, err := x.Model.open(m, x.Model.cachedHash)
		if err != nil {
			return err
		}
		defer opened.Close()
		question.Vector, question.Understood = vectors.Quantize(opened.Embed(text)), opened.KnownShare(text) >= leastKnownShare
		return nil
	})
	set, coverage := x.load(r, m)
	if err := embedding.Wait(); err != nil {
		coverage.Done, coverage.Problem, coverage.Code = 0, err.Error(), model.CodeOf(err)
	}
	if question.Decisions = set; coverage.Done == 0 {
		return nil, &coverage
	}
	return question, &coverage
}

// load reads the vectors that a model has made.
func (x Index) load(r *graph.Reader, m manifest) (*vectors.Set, answers.MeaningCoverage) {
	saved := x.savedState()
	coverage := answers.MeaningCoverage{Total: min(r.Counts().Decisions, MaxDecisions)}
	if saved.Installed == m.Installed {
		coverage.Problem = saved.Problem
	}
	set, err := vectors.Load(x.path(m.vectorsFile()))
	if err != nil {
		coverage.Problem = err.Error()
		return nil, coverage
	}
	if set.IsDamaged() && saved.Log != 0 && saved.Problem == "" {
		_ = os.Remove(x.path(stateFile)) // which makes an update due. If this fails, the next search tries again
	}
	coverage.Done = min(set.Len(), coverage.Total)
	return set, coverage
}

// Status says whether meaning is on, and with which model. It hashes the model, and refuses a damaged one.
func (d ModelDir) Status() (answers.Meaning, error) {
	if on, err := d.Verify(); !on || err != nil {
		return answers.Meaning{}, err
	}
	m, _ := d.installed()
	return answers.Meaning{On: true, Model: m.Name, Folder: string(d)}, nil
}

// Status is ModelDir.Status, with how many of the store's decisions have vectors.
func (x Index) Status(ctx context.Context) (answers.Meaning, error) {
	status, err := x.Model.Status()
	if !status.On {
		return status, err
	}
	return x.withCoverage(ctx, status)
}

// withCoverage adds to a status how many of the store's decisions have vectors.
func (x Index) withCoverage(ctx context.Context, status answers.Meaning) (answers.Meaning, error) {
	m, _ := x.Model.installed()
	err := x.Graph.Read(ctx, func(r *graph.Reader) error {
		_, status.MeaningCoverage = x.load(r, m)
		status.Beyond = r.Counts().Decisions - status.Total
		return nil
	})
	return status, err
}

// makeFolder makes the folder of vectors if it is missing, and removes from it what other models have left.
func (x Index) makeFolder(m manifest) error {
	// Not MkdirAll, which would bring back a store that was just deleted.
	if err := os.Mkdir(x.Store.Path(folderName), 0o777); !errors.Is(err, os.ErrExist) {
		return err
	}
	entries, err := os.ReadDir(x.Store.Path(folderName))
	for _, entry := range entries {
		if name := entry.Name(); name != stateFile && name != m.vectorsFile() {
			err = errors.Join(err, robustio.RemoveAll(x.path(name)))
		}
	}
	return err
}
