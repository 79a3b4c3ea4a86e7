package tui

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"

	"precedent/app/demo"
	"precedent/internal/slowtest"
	"precedent/ui/tui/keys"
)

// randomKey is usually a key that the view in front has a use for.
func (s *session) randomKey(r *rand.Rand, except ...keys.Action) tea.Msg {
	bindings := slices.DeleteFunc(s.bindings(), func(b keys.Binding) bool { return slices.Contains(except, b.Action) })
	if r.IntN(5) == 0 {
		return keyNamed([]string{"a", "i", "o", "=", ":", "界", "backspace"}[r.IntN(7)])
	}
	names := strings.Fields(bindings[r.IntN(len(bindings))].Keys)
	return keyNamed(names[r.IntN(len(names))])
}

// leaving is the actions that give up the terminal, or point the store at a remote with a random name.
// The palette leads to all of them.
var leaving = []keys.Action{keys.Palette, keys.Quit, keys.Abort, keys.Suspend, keys.Editor, keys.SetRemote}

func TestRandomInputWritesOnlyOnTheConfirmingKey(t *testing.T) {
	slowtest.Mark(t)
	team := must(demo.Start(t.Context(), today))(t)
	defer func() { _ = team.Close() }()
	s := startSession(t, config{dir: team.Dir(), options: sampleOptions(team)}, 100, 30).finish()
	r := rand.New(rand.NewPCG(1, 2))
	s.shuffle = r
	// Chance alone would seldom get as far as a preview, so some of the input leads to one.
	routes := []string{"4<enter>trwhy<ctrl+s>", "1nTitle<enter>topic:X<enter>k=v<shift+tab><shift+tab><shift+tab>why<ctrl+s>", "3<enter>uwhy<ctrl+s>", "2Xwhy<ctrl+s>"}
	writes := 0
	for range 800 {
		var msgs []tea.Msg
		x, y := r.IntN(s.terminal.width), r.IntN(s.terminal.height)
		switch n := r.IntN(100); {
		case n < 3:
			msgs = append(msgs, tea.WindowSizeMsg{Width: 78 + r.IntN(80), Height: 23 + r.IntN(30)})
		case n < 4:
			must(team.Next(t.Context()))(t)
			s.syncer.Now()
			s.notice()
		case n < 8:
			msgs = append(msgs, tea.MouseClickMsg{X: x, Y: y, Button: tea.MouseLeft}, tea.MouseClickMsg{X: x, Y: y, Button: tea.MouseLeft})
		case n < 11:
			msgs = append(msgs, tea.MouseWheelMsg{X: x, Y: y, Button: tea.MouseWheelDown})
		case n < 13:
			msgs = append(msgs, tea.PasteMsg{Content: "\r\nq\x13\r"})
		case n < 15 && slices.Contains(s.front().Scopes(), keys.Browse):
			msgs = parseKeys(routes[r.IntN(len(routes))])
		default:
			msgs = append(msgs, s.randomKey(r, leaving...))
		}
		for _, msg := range msgs {
			before, confirms := must(s.env.App.Fingerprint())(t), strings.Contains(s.text(), "nothing is recorded until") && fmt.Sprint(msg) == "enter"
			synced := s.actionOf(msg) == keys.SyncNow
			if s.send(msg).finish().checkFits(); must(s.env.App.Fingerprint())(t) == before || synced {
				continue
			}
			if writes++; !confirms {
				t.Fatalf("%v wrote to the log:\n%s", msg, s.text())
			}
		}
	}
	if writes == 0 {
		t.Error("the run never recorded anything, so it shows nothing")
	}
}

func TestTypingAheadDoesWhatTypingSlowlyDoes(t *testing.T) {
	slowtest.Mark(t)
	readOnly := append([]keys.Action{keys.Confirm, keys.MarkRead, keys.MarkAllRead, keys.SyncNow, keys.Preview, keys.Discard}, leaving...)
	for seed := range uint64(20) {
		r := rand.New(rand.NewPCG(seed, 0))
		slow := startSample(t, 110, 30).finish()
		var typed []tea.Msg
		for range 30 {
			typed = append(typed, slow.randomKey(r, readOnly...))
			slow.send(typed[len(typed)-1]).finish()
		}
		fast := startSample(t, 110, 30)
		fast.shuffle = r
		for _, key := range typed {
			if fast.send(key); r.IntN(3) == 0 {
				fast.step()
			}
		}
		if fast.finish(); fast.text() != slow.text() {
			t.Fatalf("seed %d, keys %v\nslowly:\n%s\nahead:\n%s", seed, typed, slow.text(), fast.text())
		}
	}
}
