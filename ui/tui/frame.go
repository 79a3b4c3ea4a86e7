package tui

import (
	"context"
	"errors"
	"image/color"
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"

	"precedent/app"
	"precedent/ui/tui/branches"
	"precedent/ui/tui/draw"
	"precedent/ui/tui/elements"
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
	// sample marks the store as the demo's.
	sample bool
	pace   syncing.Pace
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
	stack []view.View
	// undecided holds until the user has chosen a tab, or the inbox has turned out empty or not.
	undecided bool
	wantsDemo bool

	inbox  *inbox.Tab
	unread int
	syncer *syncing.Syncer
	status view.Query[view.Once, app.Status]

	input   input
	message message

	terminal terminal
	screen   draw.Screen
}

// terminal is what the terminal has said about itself so far. Nothing waits for it to answer.
type terminal struct {
	width, height int
	method        ansi.Method
	profile       colorprofile.Profile
	background    color.Color
	theme         draw.Theme
}

func (t *terminal) chooseTheme() {
	if t.theme = draw.BasicTheme(); t.background != nil && t.profile >= colorprofile.ANSI256 {
		t.theme = draw.ThemeOn(t.background, tea.BackgroundColorMsg{Color: t.background}.IsDark())
	}
}

func newFrame(ctx context.Context, c config) (*frame, error) {
	f := &frame{config: c, progress: newProgressFeed()}
	if f.options.Progress = f.progress.report; f.options.Now == nil {
		f.options.Now = time.Now
	}
	f.env = &view.Env{Frame: f, Tasks: &view.Tasks{}, Ctx: ctx, Now: f.options.Now}
	f.terminal.chooseTheme()
	switch a, err := app.Open(f.dir, f.options); {
	case errors.Is(err, app.ErrNoStore):
		f.stack = []view.View{&welcome.Screen{
			Env: f.env, Dir: f.dir, Options: f.options,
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
	f.tabs = []tab{
		{"Inbox", keys.ShowInbox, f.inbox},
		{"Graph", keys.ShowGraph, elements.New(f.env)},
		{"Timeline", keys.ShowTimeline, timeline.New(f.env)},
		{"Branches", keys.ShowBranches, branches.New(f.env)},
		{"Sync", keys.ShowSync, syncing.NewTab(f.env, f.syncer)},
	}
	f.stack, f.undecided = []view.View{f.inbox}, true
	f.watchLog(fingerprint)
	f.tick()
	f.syncer.Soon()
}

func (f *frame) front() view.View { return f.stack[len(f.stack)-1] }

// visible is the view in front and, if that is a dialog, those that it floats on.
func (f *frame) visible() []view.View {
	for i, v := range slices.Backward(f.stack) {
		if _, floats := v.(view.Dialog); !floats {
			return f.stack[i:]
		}
	}
	return f.stack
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
		f.enqueue(msg)
	case tea.WindowSizeMsg:
		f.terminal.width, f.terminal.height = msg.Width, msg.Height
	case tea.BackgroundColorMsg:
		f.terminal.background = msg.Color
		f.terminal.chooseTheme()
	case tea.ColorProfileMsg:
		f.terminal.profile = msg.Profile
		f.terminal.chooseTheme()
	case tea.ModeReportMsg: // measure text as Bubble Tea's renderer now does
		if msg.Mode == ansi.ModeUnicodeCore && (msg.Value.IsSet() || msg.Value == ansi.ModeReset) {
			f.terminal.method = ansi.GraphemeWidth
		}
	default:
		return f, nil
	}
	for f.applyNext(f.settle()) {
	}
	return f, f.env.Commands()
}

// settle brings reads and the screen up to date with the state, and returns what input must wait for.
func (f *frame) settle() view.Hold {
	f.load()
	f.draw()
	return f.load() // drawing has told lists their height
}

func (f *frame) load() view.Hold {
	if f.env.App != nil {
		var known bool
		if f.unread, known = f.inbox.Unread(); known && f.undecided {
			if f.undecided = false; f.unread == 0 && f.inbox.Err() == nil {
				f.stack[0] = f.tabFor(keys.ShowGraph)
			}
		}
		f.status.Want(f.env.Tasks, view.Once{}, f.env.App.Status)
		f.syncer.Load()
	}
	for _, behind := range f.visible()[:len(f.visible())-1] {
		behind.Load()
	}
	return f.env.Holding(f.front().Load)
}

// View implements tea.Model. Update has already drawn the screen.
func (f *frame) View() tea.View {
	v := tea.NewView(f.screen.Render(&f.terminal.theme))
	v.AltScreen, v.MouseMode = true, tea.MouseModeCellMotion
	if caret := f.screen.Caret; caret != nil {
		v.Cursor = tea.NewCursor(caret.X, caret.Y)
		v.Cursor.Shape = tea.CursorBar
	}
	return v
}
