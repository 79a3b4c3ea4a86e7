// Package demo is the sample team: a year of a ferry operator's decisions, recorded through the
// real write and sync path into stores and a folder remote that are removed afterwards.
package demo

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"precedent/app"
	"precedent/app/answers"
	"precedent/model"
)

// You is the author whose store the user sees.
const You = "you"

// Team is the sample team's stores and their remote.
type Team struct {
	root    string
	now     func() time.Time
	story   story
	writers map[string]*app.App
	// ids has the id of each decision, by its title.
	ids map[string]model.DecisionID
	// recorded counts the live turns that have been played.
	recorded int

	stop    context.CancelFunc
	working sync.WaitGroup
	failed  error
}

// Start plays the story up to now, in a temporary folder.
func Start(ctx context.Context, now func() time.Time) (*Team, error) {
	story, err := readStory()
	if err != nil {
		return nil, err
	}
	root, err := os.MkdirTemp("", "precedent-demo-")
	if err != nil {
		return nil, err
	}
	t := &Team{root: root, now: now, story: story, writers: map[string]*app.App{}, ids: map[string]model.DecisionID{}, stop: func() {}}
	err = errors.Join(os.Mkdir(t.remote(), 0o700), t.writeCheckout(ctx))
	for _, turn := range story.Past {
		if err == nil {
			err = t.play(ctx, turn)
		}
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("could not set up the demo: %w", err), t.Close())
	}
	return t, nil
}

// Dir is the folder of the user's own store.
func (t *Team) Dir() string { return filepath.Join(t.root, You) }

func (t *Team) remote() string { return filepath.Join(t.root, "bucket") }

// writer returns a member's store, which joins the team the first time.
func (t *Team) writer(ctx context.Context, name string) (*app.App, error) {
	if a := t.writers[name]; a != nil {
		return a, nil
	}
	a, err := app.Init(filepath.Join(t.root, name), app.Options{Actor: name, Now: t.now})
	if err != nil {
		return nil, err
	}
	t.writers[name] = a
	return a, a.SetRemote(ctx, t.remote(), true)
}

func (t *Team) play(ctx context.Context, turn turn) error {
	a, err := t.writer(ctx, turn.Writer)
	if err == nil && turn.InCheckout {
		a, err = app.Open(a.Dir(), app.Options{Actor: turn.Writer, Now: t.now, Project: t.Checkout()})
	}
	if err == nil && !turn.Unaware {
		_, err = a.Sync(ctx)
	}
	if err == nil {
		err = t.record(ctx, a, turn)
	}
	if err == nil && !turn.Offline && len(turn.Decisions)+len(turn.Rules)+len(turn.Proposals)+len(turn.Comments) > 0 {
		_, err = a.Sync(ctx)
	}
	if err != nil || !turn.ReadsInbox {
		return err
	}
	inbox, err := a.Inbox(ctx)
	if err != nil {
		return err
	}
	return a.MarkAllRead(ctx, inbox)
}

// record writes what a turn decides, proposes and says.
func (t *Team) record(ctx context.Context, a *app.App, turn turn) (err error) {
	// The user may have decided anything in the meantime, and the story goes on regardless.
	options := app.WriteOptions{Policy: model.Policy{Override: true}}
	keep := func(receipt answers.Receipt, failed error) {
		err = errors.Join(err, failed)
		for _, d := range receipt.Decisions {
			t.ids[d.Title] = d.ID
		}
	}
	var drafts []model.Draft
	for _, d := range turn.Decisions {
		drafts = append(drafts, d.draft(t.now()))
	}
	if len(drafts) > 0 {
		keep(a.Ingest(ctx, drafts, options))
	}
	for i, d := range slices.Concat(turn.Rules, turn.Proposals) {
		keep(a.Record(ctx, d.entry(t.now(), i >= len(turn.Rules)), options))
	}
	for _, title := range slices.Sorted(maps.Keys(turn.Comments)) {
		keep(a.Comment(ctx, string(t.ids[title]), turn.Comments[title], options))
	}
	return err
}

// Next has a teammate record and push the next decision. It reports false once the story has run out.
func (t *Team) Next(ctx context.Context) (bool, error) {
	if t.recorded == len(t.story.Live) {
		return false, nil
	}
	t.recorded++
	return true, t.play(ctx, t.story.Live[t.recorded-1])
}

// KeepWorking calls Next in the background until Close: soon at first, and then less often.
func (t *Team) KeepWorking(ctx context.Context) {
	ctx, t.stop = context.WithCancel(ctx)
	t.working.Go(func() {
		for pause, more := 5*time.Second, true; more; pause += 5 * time.Second {
			select {
			case <-ctx.Done():
				return
			case <-time.After(pause):
			}
			var err error
			if more, err = t.Next(ctx); err != nil && ctx.Err() == nil {
				t.failed = fmt.Errorf("a teammate of the demo could not record: %w", err)
				return
			}
		}
	})
}

// Close stops the teammates and removes everything.
func (t *Team) Close() error {
	t.stop()
	t.working.Wait()
	return errors.Join(t.failed, os.RemoveAll(t.root))
}
