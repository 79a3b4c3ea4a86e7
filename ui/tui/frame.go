package tui

import (
	"context"
	"errors"
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"precedent/app"
	"precedent/app/answers"
	"precedent/model"
	"precedent/ui/draw"
	"precedent/ui/tui/branches"
	"precedent/ui/tui/elements"
	"precedent/ui/tui/files"
	"precedent/ui/tui/inbox"
	"precedent/ui/tui/keys"
	"precedent/ui/tui/syncing"
	"precedent/ui/tui/timeline"
	"precedent/ui/tui/view"
	"precedent/ui/tui/welcome"
)

type config struct {
	dir     string
	options app.Options
	// path, if set, is a file or folder to open on, given from the top of the project.
	path *model.Place
	// sample marks the store as the demo's.
	sample bool
	pace   syncing.Pace
	// jobControl says that there is a shell to be suspended to.
	jobControl bool
	// wait is how every timer waits. It reports false if the timer is not to fire.
	wait func(context.Context, time.Duration) bool
}

type tab struct {
	name string
	show keys.Action
	view.View
}

// frame is the Bubble Tea model.
type frame struct {
	config
	env      *view.Env
	progress *progressFeed

	tabs []tab
	// stack starts with a tab, or with the first-run screen, and ends with the view in front.
	stack       []view.View
	branchPages map[model.ElementID]*branches.Page
	// choosingTab is set until the user has chosen a tab, or it is known whether the inbox is empty.
	choosingTab bool
	wantsDemo   bool
	// gone is set while the store is not where it was opened.
	gone error

	inbox  *inbox.Tab
	files  *files.Tab
	unread int
	syncer *syncing.Syncer
	status view.Query[view.Once, answers.Status]

	input   input
	waiting waiting
	message message

	terminal terminal
	screen   draw.Screen
}

func newFrame(ctx context.Context, c config) (*frame, error) {
	f := &frame{config: c, progress: newProgressFeed(), branchPages: map[model.ElementID]*branches.Page{}}
	if f.options.Progress = f.progress.report; f.options.Now == nil {
		f.options.Now = time.Now
	}
	f.env = &view.Env{Frame: f, Tasks: &view.Tasks{Ctx: ctx}, Now: f.options.Now}
	f.terminal.chooseTheme()
	switch a, err := app.Open(f.dir, f.options); {
	case errors.Is(err, app.ErrNoStore):
		f.stack = []view.View{&welcome.Screen{
			Env: f.env, Dir: f.dir, Options: f.options,
			Team:   welcome.InvitationFor(ctx, f.dir, f.options),
			Opened: func(a *app.App) { f.open(a, 0) },
			Demo: func() {
				f.wantsDemo = true
				f.quit()
			},
		}}
	case err != nil:
		return nil, err
	default:
		fingerprint, _ := a.Fingerprint() // if the log cannot be read, the views will say so
		f.open(a, fingerprint)
	}
	return f, nil
}

// open shows a store, and starts watching and syncing it.
func (f *frame) open(a *app.App, fingerprint uint64) {
	f.env.App = a
	f.inbox, f.syncer = inbox.New(f.env), syncing.NewSyncer(f.env, f.pace)
	f.files = files.New(f.env)
	f.tabs = []tab{
		{"Inbox", keys.ShowInbox, f.inbox},
		{"Graph", keys.ShowGraph, elements.New(f.env)},
		{"Timeline", keys.ShowTimeline, timeline.New(f.env)},
		{"Branches", keys.ShowBranches, branches.New(f.env)},
		{"Sync", keys.ShowSync, syncing.NewTab(f.env, f.syncer)},
		{"Files", keys.ShowFiles, f.files},
	}
	f.stack, f.choosingTab = []view.View{f.inbox}, true
	if f.path != nil {
		f.OpenPath(f.path.Path)
	}
	f.watchLog(fingerprint)
	f.tick()
	f.syncer.Soon()
}

func (f *frame) front() view.View { return f.stack[len(f.stack)-1] }

// browsing reports whether the view in front is a tab or a page, and not a form or a dialog.
func (f *frame) browsing() bool { return slices.Contains(f.front().Scopes(), keys.Browse) }

// backdrop is the view that the one in front floats on, if that is a dialog.
func (f *frame) backdrop() (view.View, bool) {
	for _, v := range slices.Backward(f.stack) {
		if _, floats := v.(view.Dialog); !floats {
			return v, v != f.front()
		}
	}
	return nil, false
}

func (f *frame) tabFor(show keys.Action) view.View {
	return f.tabs[slices.IndexFunc(f.tabs, func(t tab) bool { return t.show == show })].View
}

// Init implements tea.Model.
func (f *frame) Init() tea.Cmd {
	f.env.Command(tea.RequestBackgroundColor)
	f.watchProgress()
	f.load()
	return f.env.Commands()
}

// Update implements tea.Model.
func (f *frame) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	switch msg := msg.(type) {
	case view.Reply:
		msg()
	case tea.KeyPressMsg, tea.PasteMsg, tea.MouseClickMsg, tea.MouseWheelMsg:
		if f.enqueue(msg); f.input.gathering {
			return f, f.env.Commands()
		}
	default:
		if !f.terminal.learn(msg) {
			return f, nil
		}
	}
	f.refresh()
	for f.applyNext() {
		f.refresh()
	}
	return f, f.env.Commands()
}

// refresh brings reads and the screen up to date with the state.
func (f *frame) refresh() {
	f.load()
	f.draw()
	f.load() // drawing has given the lists their height, so they may need more rows
	f.env.CancelUnwanted()
}

func (f *frame) load() {
	if f.gone != nil {
		f.input.hold = view.HoldNone
		return
	}
	if f.env.App != nil {
		var known bool
		if f.unread, known = f.inbox.Unread(); known && f.choosingTab {
			if f.choosingTab = false; f.unread == 0 && f.inbox.Err() == nil {
				f.stack[0] = f.tabFor(keys.ShowGraph)
			}
		}
		f.status.Want(f.env.Tasks, view.Once{}, f.env.App.Status)
		f.syncer.Load()
	}
	if behind, ok := f.backdrop(); ok {
		behind.Load()
	}
	f.input.hold = f.env.Holding(f.front().Load)
	f.timeWaiting()
}

// View implements tea.Model. Update has already drawn the screen.
func (f *frame) View() tea.View {
	v := tea.NewView(f.screen.Render(&f.terminal.theme))
	v.AltScreen, v.MouseMode = true, tea.MouseModeCellMotion
	v.KeyboardEnhancements.ReportAlternateKeys = true // or no control key would work on a Cyrillic layout
	if caret := f.screen.Caret; caret != nil {
		v.Cursor = tea.NewCursor(caret.X, caret.Y)
		v.Cursor.Shape = tea.CursorBar
	}
	return v
}
