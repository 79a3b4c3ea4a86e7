// Package welcome is the screen for a folder that has no store yet.
package welcome

import (
	"context"
	"path/filepath"
	"strings"

	"precedent/app"
	"precedent/app/settings"
	"precedent/app/team"
	"precedent/model"
	"precedent/model/codes"
	"precedent/ui/draw"
	"precedent/ui/tui/keys"
	"precedent/ui/tui/syncing"
	"precedent/ui/tui/view"
)

// Screen offers to start a store, join a team or open the demo.
type Screen struct {
	Env *view.Env
	// Dir is where the store would be, and Options how it would be opened.
	Dir     string
	Options app.Options
	// Team invites the user to the log that the project names, if any.
	Team team.Invitation
	// Opened is called with the new store, and Demo if the user chooses that.
	Opened func(*app.App)
	Demo   func()

	cursor view.Cursor
}

// InvitationFor is the Team of a screen with this Dir and these Options.
func InvitationFor(ctx context.Context, dir string, o app.Options) team.Invitation {
	return team.PendingInvitation(ctx, settings.Files{Dir: dir, Project: o.Project})
}

type choice struct {
	title, about string
	choose       func()
}

func (s *Screen) choices() []choice {
	start := choice{"Start a store here", "It stays on this machine until you set a remote.", s.start}
	demo := choice{"Open the demo", "Look around a sample team. Nothing is kept.", s.Demo}
	if url := s.Team.Target.URL; url != "" {
		return []choice{{"Join this project's team", url, s.join}, start, demo}
	}
	return []choice{start, {"Join a team", "Pull its log from a git repository, a folder or S3.", s.join}, demo}
}

func (s *Screen) start() {
	view.Write(s.Env.Tasks, func(context.Context) (*app.App, error) { return app.Init(s.Dir, s.Options) }, func(a *app.App, err error) {
		if err != nil {
			s.Env.Fail(err)
			return
		}
		s.Opened(a)
	})
}

func (s *Screen) join() {
	prompt := syncing.RemotePrompt(s.Env, "Join a team", func(ctx context.Context, url string, yes bool) (func(), error) {
		a, run, err := app.Join(ctx, s.Dir, url, yes, s.Options)
		if a != nil { // joined, if with problems: the status line and the Sync tab show those
			return func() {
				if s.Opened(a); len(run.Notes) > 0 {
					s.Env.Say(strings.Join(run.Notes, "; "))
				}
			}, nil
		}
		return nil, err
	})
	syncing.Offer(prompt, s.Team.Target)
	s.Env.Push(prompt)
}

// Scopes implements view.View.
func (*Screen) Scopes() []keys.Scope { return []keys.Scope{keys.Move, keys.Welcome} }

// Offers implements view.View.
func (*Screen) Offers(keys.Action) bool { return true }

// Load implements view.View.
func (*Screen) Load() {}

// Do implements view.View.
func (s *Screen) Do(action keys.Action) {
	if action == keys.Open {
		s.choices()[s.cursor.Index].choose()
		return
	}
	s.cursor.Move(action, len(s.choices()))
}

// Draw implements view.View.
func (s *Screen) Draw(c draw.Canvas) {
	const width = 62
	choices := s.choices()
	bands := c.Centre(width, 17).Stack(6, 2*len(choices)+2, 1, 2)
	a, b := draw.Hue(0), draw.Hue(1)
	bands[0].Inset(2, 0).Lines(
		draw.Good.Text("●").Add(b, "─╮"),
		a.Text("○").Add(b, " │   ").Add(draw.Accent|draw.Bold, "Precedent"),
		a.Text("│").Add(b, " ○   ").Add(draw.Plain, "Remember why your team built things as it did."),
		a.Text("○").Add(b, "─╯"),
	)
	s.cursor.Draw(bands[1].Panel(draw.Accent, draw.Bold.Text("There is no store here yet"), nil), view.Rows{
		Total: len(choices), Height: 2, Focused: true,
		Draw: func(row draw.Canvas, i int) {
			row.Lines(draw.Bold.Text(choices[i].title), draw.Dim.Text(choices[i].about))
		},
	})
	about := draw.Dim.Text("A store would be in " + s.Dir)
	if why := s.Team.Why; model.CodeOf(why) == codes.NotJoined {
		about = draw.Warn.Text("Your team has a log. Nothing is contacted until you join it.")
	} else if why != nil {
		about = draw.Warn.Text(strings.TrimPrefix(why.Error(), s.Options.Project+string(filepath.Separator)))
	}
	bands[3].Inset(2, 0).Lines(draw.Head(about.Wrap(width-4), 2, width-4)...)
}
