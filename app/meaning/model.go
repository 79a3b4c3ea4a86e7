// Package meaning is search by meaning. It installs a user's embedding model, keeps the vectors of a store's decisions
// up to date, and makes the vector of a question. Only Fetch uses the network, and it sends no recorded text.
package meaning

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
	"github.com/rogpeppe/go-internal/robustio"
	"github.com/tphakala/simd/f32"

	"precedent/internal/bert"
	"precedent/internal/files"
	"precedent/model"
	"precedent/model/codes"
)

// ModelDir is the folder that holds a user's model. Meaning is on, for all of the user's stores, while a model
// is there. The empty ModelDir never has one.
type ModelDir string

// UserModelDir returns the ModelDir of the user who runs this process.
func UserModelDir() ModelDir {
	if home := os.Getenv("PRECEDENT_HOME"); home != "" {
		dir, _ := filepath.Abs(filepath.Join(home, "model")) // it is "" on a failure
		return ModelDir(dir)
	}
	if cache, err := os.UserCacheDir(); err == nil {
		return ModelDir(filepath.Join(cache, "precedent", "model"))
	}
	return ""
}

// manifestFile is written when a model is installed, and removed before its files when it is uninstalled.
const manifestFile = "manifest.json"

// manifest describes an installed model.
type manifest struct {
	Name string `json:"name"`
	// Hash is that of all the model's files. Vectors are only compared if the same model made them.
	Hash string `json:"hash"`
	// Baseline is as in vectors.Question.
	Baseline float32 `json:"baseline"`
	// Installed is when, in nanoseconds since 1970. A model that is installed again gets a new try after a failure.
	Installed int64 `json:"installed"`
}

var modelFiles = []string{bert.ConfigFile, bert.VocabularyFile, bert.WeightsFile}

func (d ModelDir) path(name string) string { return filepath.Join(string(d), name) }

func (m manifest) isValid() bool { return len(m.Hash) == 2*sha256.Size }

// installed returns the model's manifest. on is false if there is no model. A model whose manifest is damaged or lost
// is still on, and fails check.
func (d ModelDir) installed() (m manifest, on bool) {
	if d == "" || !d.has(manifestFile) && !d.has(hashedFile) {
		return m, false
	}
	if files.ReadJSON(d.path(manifestFile), &m) != nil {
		return manifest{}, true
	}
	return m, true
}

func (d ModelDir) has(name string) bool {
	_, err := os.Stat(d.path(name))
	return err == nil
}

func copyFrom(to io.Writer, path string) error {
	from, err := os.Open(path)
	if err != nil {
		return err
	}
	defer from.Close()
	_, err = io.Copy(to, from)
	return err
}

// CopyFrom installs the model that is in a folder, in place of any other. The folder is not needed afterwards.
func (d ModelDir) CopyFrom(ctx context.Context, folder string) error {
	err := bert.CheckUsage(folder)
	// A copy of an installed model says which hash it must have.
	source := ModelDir(folder)
	if m, _ := source.installed(); err == nil && m.isValid() && source.check(m, source.hash) != nil {
		err = fmt.Errorf("its files do not have the hash that its %s gives", manifestFile)
	}
	if err == nil {
		_, err = measureBaseline(folder)
	}
	if err != nil {
		return model.Refuse(codes.BadModel, "%s does not hold a model that can be used: %w", folder, err)
	}
	full, err := filepath.Abs(folder)
	if err != nil {
		return err
	}
	return d.install(ctx, filepath.Base(full), func(name string, to io.Writer) error { return copyFrom(to, filepath.Join(folder, name)) })
}

// install has write produce each of a model's files in a scratch folder. Only when they are all there, and the
// model works, does that folder take the place of d.
func (d ModelDir) install(ctx context.Context, modelName string, write func(file string, to io.Writer) error) (err error) {
	unlock, err := d.lock(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	scratch := d.scratch()
	defer func() { err = errors.Join(err, scratch.removeFiles()) }()
	if err := os.MkdirAll(string(scratch), 0o777); err != nil {
		return d.unusable(err)
	}
	for _, name := range modelFiles {
		file, err := os.Create(scratch.path(name))
		if err != nil {
			return d.unusable(err)
		}
		if err := errors.Join(write(name, file), file.Sync(), file.Close()); err != nil {
			return err
		}
	}
	m := manifest{Name: modelName, Installed: time.Now().UnixNano()}
	if m.Baseline, err = measureBaseline(string(scratch)); err != nil {
		return err
	}
	if m.Hash, err = scratch.hash(); err != nil {
		return err
	}
	if err := errors.Join(files.WriteJSON(scratch.path(manifestFile), m), d.removeFiles()); err != nil {
		return d.unusable(err)
	}
	return d.unusable(robustio.Rename(string(scratch), string(d)))
}

func (d ModelDir) scratch() ModelDir { return d + ".new" }

// unrelatedTexts have nothing in common but their language.
var unrelatedTexts = []string{
	"How are invoices numbered?", "The cluster restarts failed pods.", "Bake the bread for an hour.",
	"Which font does the logo use?", "Parental leave lasts six months.", "We compress old backups.",
}

// measureBaseline returns the mean cosine that the model in a folder gives to unrelated texts. It is about 0 for
// some models and 0.7 for others. Measuring from there lets one set of thresholds serve them all.
func measureBaseline(folder string) (float32, error) {
	opened, err := bert.Open(folder)
	if err != nil {
		return 0, err
	}
	defer opened.Close()
	var earlier [][]float32
	var cosines []float32
	for _, text := range unrelatedTexts {
		vector := opened.Embed(text)
		for _, other := range earlier {
			cosines = append(cosines, f32.DotProduct(vector, other))
		}
		earlier = append(earlier, vector)
	}
	if baseline := f32.Mean(cosines); baseline < 0.99 { // which is also false if it is not a number
		return max(baseline, 0), nil
	}
	return 0, errors.New("it does not tell different texts apart")
}

// Remove uninstalls the model, if there is one.
func (d ModelDir) Remove(ctx context.Context) error {
	if _, err := os.Stat(filepath.Dir(string(d))); d == "" || errors.Is(err, os.ErrNotExist) {
		return nil
	}
	unlock, err := d.lock(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	return d.unusable(errors.Join(d.removeFiles(), d.scratch().removeFiles()))
}

// removeFiles removes the folder. It removes only the files that this package writes, since PRECEDENT_HOME
// may name a place where somebody keeps other things.
func (d ModelDir) removeFiles() error {
	for _, name := range append([]string{hashedFile, manifestFile}, modelFiles...) {
		if err := robustio.RemoveAll(d.path(name)); err != nil {
			return err
		}
	}
	if err := os.Remove(string(d)); !errors.Is(err, os.ErrNotExist) {
		return err
	}
	return nil
}

func (d ModelDir) lockFile() *flock.Flock { return flock.New(string(d) + ".lock") }

// lock keeps two processes from changing the folder at once.
func (d ModelDir) lock(ctx context.Context) (unlock func(), err error) {
	if d == "" {
		return nil, model.Refuse(codes.CannotKeepModel, "there is no folder for the model, since this user has no home folder")
	}
	if err := os.MkdirAll(filepath.Dir(string(d)), 0o700); err != nil {
		return nil, d.unusable(err)
	}
	lock := d.lockFile()
	if _, err := lock.TryLockContext(ctx, 50*time.Millisecond); err != nil {
		return nil, d.unusable(err)
	}
	return func() { _ = lock.Close() }, nil // the lock ends with the process in any case
}

// unusable words a failure to change the folder. It returns nil for nil.
func (d ModelDir) unusable(err error) error {
	if err == nil {
		return nil
	}
	return model.Refuse(codes.CannotKeepModel, "cannot change the model's folder %s: %w", d, err)
}
