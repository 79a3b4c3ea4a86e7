package syncing

import (
	"context"
	"slices"

	"precedent/app"
	"precedent/app/answers"
	"precedent/ui/text"
	"precedent/ui/tui/keys"
	"precedent/ui/tui/view"
)

// quickDigest is the largest number of events for which the digest is shown without being asked for. Working it
// out reads the whole graph.
const quickDigest = 20_000

// Tab shows the remote, its problems and their fixes, the writers and the recent runs.
type Tab struct {
	env     *view.Env
	syncer  *Syncer
	writers view.Query[int, []answers.Writer]
	shown   []answers.Writer
	cursor  view.Cursor
	// digest is keyed by the number of events. digestAt is the number at which the user last asked for it.
	digest   view.Query[int, app.Digests]
	digestAt int
	mending  bool
}

// NewTab returns the tab.
func NewTab(env *view.Env, syncer *Syncer) *Tab {
	t := &Tab{env: env, syncer: syncer}
	t.digest.Hold, t.writers.Hold = view.HoldNone, view.HoldOthers
	t.writers.Arrived = func() {
		view.Keep(&t.cursor, t.shown, t.writers.Value, func(w answers.Writer) string { return string(w.Install) })
		t.shown = t.writers.Value
	}
	return t
}

func (t *Tab) events() (total int) {
	for _, w := range t.shown {
		total += w.Events
	}
	return total
}

func (t *Tab) wantsDigest() bool { return t.events() <= quickDigest || t.events() == t.digestAt }

func (t *Tab) problems() []answers.Problem {
	problems := slices.Clone(t.syncer.problems())
	if why := t.syncer.state.Value.team.Why; why != nil {
		problems = slices.Insert(problems, 0, app.ProblemOf(why))
	}
	for _, w := range t.shown {
		if w.HeldBack != nil && !slices.ContainsFunc(problems, func(p answers.Problem) bool { return p.Install == w.Install && p.Error == w.HeldBack.Error }) {
			problems = append(problems, *w.HeldBack)
		}
	}
	return problems
}

// Scopes implements view.View.
func (*Tab) Scopes() []keys.Scope { return []keys.Scope{keys.Sync, keys.Move, keys.Browse} }

// Offers implements view.View.
func (t *Tab) Offers(action keys.Action) bool {
	switch action {
	case keys.Rotate, keys.Repair:
		return !t.mending && slices.ContainsFunc(t.problems(), func(p answers.Problem) bool { return fixAction(p.Fix) == action })
	case keys.Open:
		return t.Selection().Decision != ""
	case keys.Digest:
		return !t.wantsDigest()
	}
	return true
}

func fixAction(fix answers.Fix) keys.Action {
	return map[answers.Fix]keys.Action{answers.FixRotate: keys.Rotate, answers.FixRepair: keys.Repair}[fix]
}

// Selection implements view.Selector.
func (t *Tab) Selection() view.Selection {
	if t.cursor.Index < len(t.shown) && t.shown[t.cursor.Index].Last != nil {
		return view.Selection{Decision: t.shown[t.cursor.Index].Last.ID}
	}
	return view.Selection{}
}

// Load implements view.View.
func (t *Tab) Load() {
	t.writers.Want(t.env.Tasks, t.syncer.looks, t.env.App.Writers)
	if t.writers.OK() && t.wantsDigest() {
		t.digest.Want(t.env.Tasks, t.events(), t.env.App.Digests)
	}
}

// Do implements view.View.
func (t *Tab) Do(action keys.Action) {
	a, ctx := t.env.App, t.env.Ctx
	switch action {
	case keys.Open:
		t.env.Open(t.Selection())
	case keys.Digest:
		t.digestAt = t.events()
	case keys.SetRemote:
		t.askRemote()
	case keys.Rotate:
		t.mend("Rotate to a fresh shard?", "This store gets a new install id, and its stranded decisions are recorded again, in order, under that id. Nothing is lost.",
			func() (string, error) {
				rotation, err := a.Rotate(ctx)
				return "Rotated: " + text.Count(rotation.Rerecorded, "decision") + " recorded again", err
			})
	case keys.Repair:
		t.mend("Repair the bucket?", "Segments that the bucket lost or damaged are put back from the verified copies here. Anything overwritten is copied aside first.",
			func() (string, error) {
				found, err := a.Doctor(ctx, true)
				return "Repaired " + text.Count(len(found.Repaired), "thing") + ", with " + text.Count(len(found.Problems), "problem") + " left", err
			})
	default:
		t.cursor.Move(action, len(t.shown))
	}
}

func (t *Tab) mend(title, text string, work func() (string, error)) {
	t.env.Push(&view.Question{Env: t.env, Title: title, Text: text, Yes: func() {
		t.mending = true
		view.Run(t.env.Tasks, work, func(outcome string, err error) {
			if t.mending = false; err != nil {
				t.env.Fail(err)
				return
			}
			t.env.Say(outcome)
			t.env.Changed()
			t.syncer.Now()
		})
	}})
}

func (t *Tab) askRemote() {
	prompt := RemotePrompt(t.env, "Set the remote", func(ctx context.Context, url string, yes bool) (func(), error) {
		return func() { t.syncer.Look(); t.syncer.Now() }, t.env.App.SetRemote(ctx, url, yes)
	})
	prompt.Input.Suggest(t.syncer.state.Value.Remote)
	Offer(prompt, t.syncer.state.Value.team.Target)
	t.env.Push(prompt)
}
