package view

import (
	"context"
	"sync"

	"precedent/app"
	"precedent/app/drafts"
)

// draftSaver writes what is typed into forms to the store's folder, in the background and in order.
type draftSaver struct {
	mu      sync.Mutex // guards unsaved, and is never held across I/O
	unsaved map[string]func(drafts.Drafts) error
	saving  sync.Mutex
	// kept is every draft typed here and not yet removed. Only Update touches it.
	kept map[string]app.Entry
}

// KeepDraft saves a draft soon. Nil removes it.
func (e *Env) KeepDraft(name string, draft *app.Entry) {
	d := &e.drafts
	if d.kept == nil {
		d.kept = map[string]app.Entry{}
	}
	if delete(d.kept, name); draft != nil {
		d.kept[name] = *draft
	}
	e.SaveSoon(name, func(to drafts.Drafts) error { return to.Save(name, draft) })
}

// SaveSoon calls save in the background, unless a later call with the same name takes its place first.
func (e *Env) SaveSoon(name string, save func(drafts.Drafts) error) {
	d := &e.drafts
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.unsaved == nil {
		d.unsaved = map[string]func(drafts.Drafts) error{}
		Run(e.Tasks, func() (Once, error) { return Once{}, e.FlushDrafts() }, func(_ Once, err error) {
			if err != nil {
				e.Fail(err)
			}
		})
	}
	d.unsaved[name] = save
}

// DraftReader returns the function that reads a draft in the background. What was typed here comes
// before the file, which may not have been written, or may be another terminal's by now.
func (e *Env) DraftReader(name string) func(context.Context) (*app.Entry, error) {
	if draft, ok := e.drafts.kept[name]; ok {
		return func(context.Context) (*app.Entry, error) { return &draft, nil }
	}
	return func(context.Context) (*app.Entry, error) {
		_ = e.FlushDrafts() // KeepDraft reports a draft that could not be saved
		return drafts.Of(e.App).Load(name)
	}
}

// FlushDrafts returns once every draft that was kept before the call is on disk. It does I/O.
func (e *Env) FlushDrafts() error {
	d := &e.drafts
	d.saving.Lock()
	defer d.saving.Unlock()
	d.mu.Lock()
	unsaved := d.unsaved
	d.unsaved = nil
	d.mu.Unlock()
	var failed error
	for _, save := range unsaved {
		if err := save(drafts.Of(e.App)); err != nil {
			failed = err
		}
	}
	return failed
}
