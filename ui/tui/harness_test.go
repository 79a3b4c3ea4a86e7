package tui

import (
	"context"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
	"unicode"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"precedent/app"
	"precedent/app/autosync"
	"precedent/app/demo"
)

var update = flag.Bool("update", false, "rewrite the golden screens and the key reference")

// scratch holds what the tests share: the settings, the sample team and the binary.
var scratch string

func TestMain(m *testing.M) { os.Exit(runTests(m)) }

func runTests(m *testing.M) int {
	base := "/tmp" // where there is one, since a longer path would wrap in the golden screens
	if _, err := os.Stat(base); err != nil {
		base = ""
	}
	var err error
	if scratch, err = os.MkdirTemp(base, "tui"); err != nil {
		fmt.Println(err)
		return 1
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	for name, value := range map[string]string{"PRECEDENT_HOME": scratch, "TMPDIR": scratch, "PRECEDENT_AUTOSYNC": "off", "AWS_EC2_METADATA_DISABLED": "true"} {
		_ = os.Setenv(name, value)
	}
	return m.Run()
}

func today() time.Time { return time.Date(2026, time.November, 18, 12, 0, 0, 0, time.UTC) }

// sampleTeam is shared, so a test that uses it must not write to it.
var sampleTeam = sync.OnceValues(func() (*demo.Team, error) { return demo.Start(context.Background(), today) })

func must[T any](value T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

// session drives the frame without a terminal. Background work runs when the test says, and timers never fire.
type session struct {
	testing.TB
	*frame
	pending []tea.Cmd
	// shuffle, if set, finishes background work in a random order.
	shuffle *rand.Rand
	// emitted is what the frame has asked of Bubble Tea itself.
	emitted []tea.Msg
}

func startSession(t testing.TB, c config, width, height int) *session {
	c.pace.Next, c.wait = autosync.NextPoll, func(context.Context, time.Duration) bool { return false }
	s := &session{TB: t, frame: must(newFrame(t.Context(), c))(t)}
	t.Cleanup(s.env.Graph.Stop)
	s.pending = append(s.pending, s.Init())
	s.send(tea.WindowSizeMsg{Width: width, Height: height})
	return s
}

func openStore(t testing.TB, a *app.App, width, height int) *session {
	options := app.Options{Actor: must(a.Actor(t.Context()))(t), Now: today}
	return startSession(t, config{dir: a.Dir(), options: options}, width, height).finish()
}

func sampleOptions(team *demo.Team) app.Options {
	return app.Options{Actor: demo.You, Now: today, WorkDir: team.Checkout()}
}

// startSample opens the sample team, without the drafts of earlier tests and before anything has loaded.
func startSample(t testing.TB, width, height int) *session {
	team := must(sampleTeam())(t)
	dir := team.Dir()
	if err := os.RemoveAll(filepath.Join(dir, "drafts")); err != nil {
		t.Fatal(err)
	}
	return startSession(t, config{dir: dir, options: sampleOptions(team), sample: true}, width, height)
}

func (s *session) send(msgs ...tea.Msg) *session {
	for _, msg := range msgs {
		_, cmd := s.Update(msg)
		s.pending = append(s.pending, cmd)
	}
	return s
}

// step finishes one piece of background work.
func (s *session) step() {
	i := 0
	if s.shuffle != nil {
		i = s.shuffle.IntN(len(s.pending))
	}
	cmd := s.pending[i]
	if s.pending = slices.Delete(s.pending, i, i+1); cmd == nil {
		return
	}
	switch msg := cmd().(type) {
	case nil:
	case tea.BatchMsg:
		s.pending = append(s.pending, msg...)
	default:
		s.deliver(msg)
	}
}

func (s *session) deliver(msg tea.Msg) {
	if sequence := reflect.ValueOf(msg); sequence.CanConvert(reflect.TypeFor[[]tea.Cmd]()) { // Bubble Tea does not export its type
		for _, cmd := range sequence.Convert(reflect.TypeFor[[]tea.Cmd]()).Interface().([]tea.Cmd) {
			s.deliver(cmd())
		}
		return
	}
	s.emitted = append(s.emitted, msg)
	s.send(msg)
}

func (s *session) finish() *session {
	for steps := 0; len(s.pending) > 0; steps++ {
		if s.step(); steps > 100_000 {
			s.Fatalf("the UI never comes to rest:\n%s", s.text())
		}
	}
	return s
}

// press types keys slowly: everything that one starts has finished before the next.
func (s *session) press(typed string) *session {
	for _, key := range parseKeys(typed) {
		s.send(key).finish()
	}
	return s
}

// notice is what the watcher does when another process has written.
func (s *session) notice() *session {
	s.env.Changed()
	return s.resize(s.terminal.width, s.terminal.height)
}

func (s *session) resize(width, height int) *session {
	return s.send(tea.WindowSizeMsg{Width: width, Height: height}).finish()
}

func (s *session) text() string { return ansi.Strip(s.View().Content) }

// shows checks for texts on the screen, and for the absence of those that start with "not ".
func (s *session) shows(texts ...string) *session {
	s.Helper()
	for _, want := range texts {
		if text, absent := strings.CutPrefix(want, "not "); strings.Contains(s.text(), text) == absent {
			s.Fatalf("want %q on the screen:\n%s", want, s.text())
		}
	}
	return s
}

var keyToken = regexp.MustCompile(`<[a-z+0-9]+>|(?s).`)

// parseKeys reads text in which keys with names are written as <enter> or <ctrl+s>.
func parseKeys(typed string) (msgs []tea.Msg) {
	for _, token := range keyToken.FindAllString(typed, -1) {
		if len(token) > 2 && token[0] == '<' {
			token = token[1 : len(token)-1]
		}
		msgs = append(msgs, keyNamed(token))
	}
	return msgs
}

func keyNamed(name string) (key tea.KeyPressMsg) {
	for prefix, mod := range map[string]tea.KeyMod{"ctrl+": tea.ModCtrl, "shift+": tea.ModShift, "alt+": tea.ModAlt} {
		if rest, ok := strings.CutPrefix(name, prefix); ok {
			return tea.KeyPressMsg{Code: keyNamed(rest).Code, Mod: mod}
		}
	}
	if code, ok := map[string]rune{
		"enter": tea.KeyEnter, "esc": tea.KeyEscape, "tab": tea.KeyTab, "backspace": tea.KeyBackspace, "f1": tea.KeyF1,
		"up": tea.KeyUp, "down": tea.KeyDown, "left": tea.KeyLeft, "right": tea.KeyRight,
		"home": tea.KeyHome, "end": tea.KeyEnd, "pgup": tea.KeyPgUp, "pgdown": tea.KeyPgDown,
	}[name]; ok {
		return tea.KeyPressMsg{Code: code}
	} else if name == "space" {
		name = " "
	}
	return tea.KeyPressMsg{Code: unicode.ToLower([]rune(name)[0]), Text: name}
}

// team is stores that share a remote.
type team struct {
	testing.TB
	remote string
	now    func() time.Time
}

func newTeam(t testing.TB, now func() time.Time) team { return team{t, t.TempDir(), now} }

type member struct {
	t testing.TB
	*app.App
}

func (t team) join(name string) member {
	a, _, err := app.Join(t.Context(), filepath.Join(t.TempDir(), "store"), t.remote, true, app.Options{Actor: name, Now: t.now})
	return member{t, must(a, err)(t)}
}

func (m member) record(e app.Entry) member {
	m.t.Helper()
	if e.Why == "" {
		e.Why = "Because of " + e.Title + "."
	}
	must(m.Record(m.t.Context(), e, app.WriteOptions{}))(m.t)
	return m
}

func (m member) set(title, on string, values ...string) member {
	m.t.Helper()
	return m.record(app.Entry{Title: title, On: on, Set: values})
}

func (m member) sync() member {
	m.t.Helper()
	must(m.Sync(m.t.Context()))(m.t)
	return m
}

// values is what an element holds, as sorted label=value items.
func (m member) values(element string) string {
	m.t.Helper()
	var items []string
	for _, v := range must(m.Element(m.t.Context(), element, time.Time{}, 0))(m.t).Values {
		items = append(items, v.Label()+"="+v.Value)
	}
	slices.Sort(items)
	return strings.Join(items, ", ")
}

func (m member) holds(element, want string) {
	m.t.Helper()
	if got := m.values(element); got != want {
		m.t.Fatalf("%s holds %q, want %q", element, got, want)
	}
}

// disagree gives the cart a branch with a side for each of some authors, who make the changes
// given for them. The last side is the newest, and so is side A. Everyone has pushed, and the first has not pulled.
func (t team) disagree(sides ...[]string) []member {
	members := []member{t.join("Ada").set("Keep carts in Redis", "service:Cart", "storage=redis", "ttl=7d", "owner=web").sync()}
	for _, name := range []string{"Bo", "Cy", "Di"}[:len(sides)-1] {
		members = append(members, t.join(name))
	}
	for i, m := range members {
		for n := range i { // moves the clock on, so that the order of the sides is not left to their hashes
			m.set(fmt.Sprint("Aside ", i, n), fmt.Sprint("topic:Aside ", i), fmt.Sprint("n=", n))
		}
		m.set("Cart, by "+must(m.Actor(m.t.Context()))(t), "service:Cart", sides[i]...).sync()
	}
	return members
}
