package tui

import (
	"cmp"
	"maps"
	"slices"

	tea "charm.land/bubbletea/v2"

	"precedent/app/answers"
	"precedent/model"
	"precedent/ui/tui/branches"
	"precedent/ui/tui/decision"
	"precedent/ui/tui/elements"
	"precedent/ui/tui/form"
	"precedent/ui/tui/keys"
	"precedent/ui/tui/search"
	"precedent/ui/tui/view"
)

// Push implements view.Frame.
func (f *frame) Push(v view.View) { f.show(append(f.stack, v)) }

// Close implements view.Frame.
func (f *frame) Close(v view.View) {
	if i := slices.Index(f.stack, v); i > 0 {
		f.show(slices.Clone(f.stack[:i]))
	}
}

// show changes the stack. A view that comes to the front may be out of date, so keys wait for it.
func (f *frame) show(stack []view.View) {
	f.stack = stack
	f.env.RequireFresh()
}

// OpenDecision implements view.Frame.
func (f *frame) OpenDecision(id model.DecisionID) { f.Push(decision.New(f.env, id)) }

// OpenElement implements view.Frame.
func (f *frame) OpenElement(element answers.ElementRef) { f.Push(elements.NewPage(f.env, element)) }

// OpenPath implements view.Frame.
func (f *frame) OpenPath(path string) {
	f.files.GoTo(path)
	f.do(keys.ShowFiles)
}

// OpenBranch implements view.Frame.
// A page on which something was chosen is shown again, so that looking elsewhere loses nothing.
func (f *frame) OpenBranch(element answers.ElementRef) {
	maps.DeleteFunc(f.branchPages, func(_ model.ElementID, p *branches.Page) bool { return !p.HasChoices() })
	page := f.branchPages[element.ID]
	if page == nil {
		page = branches.NewPage(f.env, element)
		f.branchPages[element.ID] = page
	}
	if i := slices.Index(f.stack, view.View(page)); i >= 0 { // the page is already open further down the stack
		f.stack = f.stack[:i]
	}
	f.Push(page)
}

// Wrote implements view.Frame.
func (f *frame) Wrote() {
	f.env.Changed()
	f.env.RequireFresh()
	f.syncer.Soon()
}

// do applies the actions that mean the same in every view, and hands the others to the one in front.
func (f *frame) do(action keys.Action) {
	switch action {
	case keys.ShowInbox, keys.ShowGraph, keys.ShowTimeline, keys.ShowBranches, keys.ShowSync, keys.ShowFiles:
		f.choosingTab = false
		f.files.Relist()
		f.show([]view.View{f.tabFor(action)})
	case keys.Back:
		if nested, ok := f.front().(view.Nested); ok {
			nested.Back()
		}
		f.Close(f.front())
	case keys.Search:
		f.Push(search.New(f.env))
	case keys.New:
		if path := f.files.Pattern(); f.front() == f.files && path != "" {
			f.Push(form.RecordOnPath(f.env, path))
			return
		}
		draft := form.NewDraft
		if page, ok := f.front().(*branches.Page); ok && page.Resolved() {
			draft = page.Draft() // otherwise the draft of the resolution could not be opened again
		}
		f.Push(form.Record(f.env, f.selection().Element, draft))
	case keys.Copy:
		selected := f.selection()
		id := cmp.Or(string(selected.Decision), string(selected.Element.ID))
		f.env.Await(tea.SetClipboard(id), func() { f.Say("Copied " + id) })
	case keys.SyncNow:
		f.syncer.Now()
	case keys.Palette:
		f.openPalette()
	case keys.Help:
		f.Push(newHelp(f.bindings()))
	case keys.Suspend:
		f.suspend()
	case keys.Quit, keys.Abort:
		f.quit()
	default:
		f.front().Do(action)
	}
}

// suspend first lets all work end, since a process that stops with one of the store's locks shuts every command out.
func (f *frame) suspend() {
	if !f.jobControl {
		f.Say("There is no shell here to be suspended to")
		return
	}
	if f.syncer != nil {
		f.syncer.Pause()
	}
	f.env.Await(func() tea.Msg {
		f.env.Pause()
		return tea.Suspend()
	}, func() {
		if f.env.Resume(); f.syncer != nil {
			f.syncer.Resume()
		}
		f.input.queue = nil // what was typed meanwhile was meant for the shell
	})
}

func (f *frame) quit() {
	f.input.closed = true
	f.env.Command(tea.Quit)
}

func (f *frame) selection() view.Selection {
	if selector, ok := f.front().(view.Selector); ok {
		return selector.Selection()
	}
	return view.Selection{}
}

func (f *frame) offers(action keys.Action) bool {
	if action == keys.Copy {
		return f.selection() != view.Selection{}
	}
	return f.front().Offers(action)
}

// bindings are those of the view in front, whether or not they work now.
func (f *frame) bindings() []keys.Binding { return keys.In(append(f.front().Scopes(), keys.Always)...) }
