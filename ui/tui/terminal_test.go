//go:build unix

package tui

import (
	"encoding/base64"
	"errors"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"precedent/app"
	"precedent/app/drafts"
	"precedent/internal/slowtest"
	"precedent/log"
)

// TestTheTerminal holds what the UI takes for granted of Bubble Tea, the terminal and the system.
func TestTheTerminal(t *testing.T) {
	slowtest.Mark(t)
	tell(t, map[string]func(*testing.T, team){
		"every way out restores it":                   restoredTerminal,
		"keys as the kitty protocol sends them":       kittyKeys,
		"a long paste arrives whole":                  longPaste,
		"a copy just before quitting is made":         copyAndQuit,
		"ctrl+c in the editor is the editor's":        interruptedEditor,
		"a suspended UI holds no lock":                suspended,
		"with no shell, ctrl+z does not hang":         noJobControl,
		"a credential helper is kept off it":          noisyHelper,
		"a store that is moved away is waited for":    movedStore,
		"text that is not marked as a paste keeps up": unmarkedPaste,
		"a busy store leaves the keys working":        busyStore,
		"a remote that never answers can be let go":   silentRemote,
	})
}

func restoredTerminal(t *testing.T, team team) {
	ada := team.join("Ada")
	for _, leave := range []func(user) error{
		func(u user) error { return u.Type("<ctrl+c>") },
		func(u user) error { return u.Signal(syscall.SIGINT) },
		func(u user) error { return u.Signal(syscall.SIGTERM) },
	} {
		u := launch(t, ada.Dir()).do("", "No elements yet").do("nx", "New decision", "not what was decided")
		u.check(leave(u))
		u.check(u.Wait())
		for on, off := range map[string]string{"[?1049h": "[?1049l", "[?1002h": "[?1002l", "[?2004h": "[?2004l", "[?25l": "[?25h", "[>5u": "[<1u", "[5 q": "[0 q"} {
			if at := strings.LastIndex(u.Output(), "\x1b"+on); at < 0 || !strings.Contains(u.Output()[at:], "\x1b"+off) {
				t.Errorf("%q was not undone by %q:\n%q", on, off, u.Output())
			}
		}
	}
	launch(t, ada.Dir()).do("n", "draft restored")
}

func kittyKeys(t *testing.T, team team) {
	const (
		answer, altX, shiftEnter, ctrlBracket = "\x1b[?5u", "\x1b[120;3u", "\x1b[13;2u", "\x1b[91;5u"
		cyrillicCtrlS, dvorakCtrlS            = "\x1b[1099::115;5u", "\x1b[115::59;5u"
	)
	ada := team.join("Ada")
	launch(t, ada.Dir()).do("", "No elements yet").
		do(answer+"nOne"+altX+" title<enter>topic:X<shift+tab><shift+tab>a"+shiftEnter+"b"+cyrillicCtrlS, "Preview", "One title").
		do(ctrlBracket, "New decision").do(dvorakCtrlS, "Preview").do("<enter>", "Recorded")
	if got := must(ada.Log(t.Context(), "", app.Page{Limit: 1}))(t).Decisions[0].Rationale; got != "a\nb" {
		t.Errorf("the rationale is %q", got)
	}
}

func longPaste(t *testing.T, team team) {
	ada, pasted := team.join("Ada"), strings.Repeat("予約を守る 🚢 q\r", 900)+"The end."
	launch(t, ada.Dir()).do("", "No elements yet").
		do("nPasted<enter>topic:X<shift+tab><shift+tab>\x1b[200~"+pasted+"\x1b[201~", "The end.").do("<ctrl+s><enter>", "Recorded")
	if got := must(ada.Log(t.Context(), "", app.Page{Limit: 1}))(t).Decisions[0].Rationale; got != strings.ReplaceAll(pasted, "\r", "\n") {
		t.Errorf("%d bytes were pasted and %d recorded", len(pasted), len(got))
	}
}

func copyAndQuit(t *testing.T, team team) {
	ada := team.join("Ada").set("One", "topic:A", "k=1")
	u := launch(t, ada.Dir(), "PRECEDENT_AUTOSYNC=off").do("", "topic:A", "in force").do("yq")
	u.check(u.Wait())
	id := must(ada.Lookup(t.Context(), "topic:A"))(t).ID
	if !strings.Contains(u.Output(), "\x1b]52;c;"+base64.StdEncoding.EncodeToString([]byte(id))) {
		t.Error("the id was not sent to the clipboard")
	}
}

func interruptedEditor(t *testing.T, team team) {
	launch(t, team.join("Ada").Dir(), "EDITOR=echo Still editing; read line; true").do("", "No elements yet").
		do("nKept<ctrl+o>", "Still editing").do("<ctrl+c>", "the editor", "failed").do("and going on", "Kept", "and going on")
}

// silentServer is the URL of a bucket that never answers. asked waits for its first request.
func silentServer(t *testing.T) (url string, asked func()) {
	first := make(chan struct{})
	heard := sync.OnceFunc(func() { close(first) })
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		heard()
		<-r.Context().Done()
	}))
	t.Cleanup(server.Close)
	return "s3://team/shop?endpoint=" + server.URL, func() {
		select {
		case <-first:
		case <-time.After(time.Minute):
			t.Fatal("the bucket was never asked")
		}
	}
}

func suspended(t *testing.T, _ team) {
	url, asked := silentServer(t)
	ada := must(app.Init(t.TempDir(), app.Options{Actor: "Ada"}))(t)
	if err := ada.SetRemote(t.Context(), url, true); err != nil {
		t.Fatal(err)
	}
	u := launchWith(t, []string{"sh", "-mc", `"$0"; echo In the shell; read line; fg`, must(binary())(t)}, ada.Dir()).do("", "No elements yet")
	asked()
	u.do("3", "No decisions yet").do("nHalf<ctrl+z>", "In the shell")
	store := must(log.Open(ada.Dir()))(t)
	if store.Pinned() {
		t.Error("the stopped process keeps the graph open")
	}
	if done := must(store.TryLockJob("sync"))(t); done == nil {
		t.Error("the stopped process keeps others from syncing")
	} else {
		done()
	}
	u.do("<enter>", "New decision", "Half").do(" done", "Half done", "syncing", "not sync failed").do("<ctrl+c>")
	u.check(u.Wait())
}

func noJobControl(t *testing.T, team team) {
	launch(t, team.join("Ada").Dir()).do("", "No elements yet").do("<ctrl+z>", "no shell here").do("3", "No decisions yet")
}

func busyStore(t *testing.T, team team) {
	ada := team.join("Ada")
	manyDecisions(ada, 0, 20)
	store := must(log.Open(ada.Dir()))(t)
	u := launch(t, ada.Dir(), "PRECEDENT_AUTOSYNC=off").do("", "P9980").do("3jj", "3 of 20")

	lock := func() (unlock func()) {
		unlock = must(store.Lock())(t)
		u.check(store.AwaitReaders()) // while the UI keeps the graph open, it needs no lock
		return unlock
	}
	unlock := lock()
	u.do("4", "waiting for the store").do("<enter>", "1 key waits").do("3", "3 of 20", "not key waits").do("jjk", "4 of 20")
	u.do("?", "Half a screen down").do("<esc>", "not Half a screen down").do("nStill typing<enter>topic:X<enter>k=v", "Still typing", "k=v", "waiting for the store")
	unlock()
	u.do("", "topic:X is a new element", "not waiting for the store").do("<esc>", "4 of 20")

	defer lock()()
	u.do("5", "waiting for the store").do("jj<enter>q")
	u.check(u.Wait())
}

func silentRemote(t *testing.T, _ team) {
	url, asked := silentServer(t)
	store := filepath.Join(t.TempDir(), "store")
	u := launch(t, store).do("", "Join a team").do("j<enter>"+url+"<enter>", "connecting")
	asked()
	u.do("<esc>", "stopped before the remote answered").do("<esc>", "not stopped before").do("q")
	u.check(u.Wait())
	if _, err := os.Stat(store); err == nil {
		t.Error("a join that was given up left a store")
	}
}

func noisyHelper(t *testing.T, _ team) {
	url, asked := silentServer(t)
	ada, folder := must(app.Init(t.TempDir(), app.Options{Actor: "Ada"}))(t), t.TempDir()
	helper, config := filepath.Join(folder, "helper"), filepath.Join(folder, "config")
	if err := errors.Join(ada.SetRemote(t.Context(), url+"&profile=noisy", true),
		os.WriteFile(helper, []byte(`echo Your code, please >&2; read code; echo '{"Version":1,"AccessKeyId":"test","SecretAccessKey":"test"}'`), 0o600),
		os.WriteFile(config, []byte("[profile noisy]\ncredential_process = sh "+helper+"\n"), 0o600)); err != nil {
		t.Fatal(err)
	}
	u := launch(t, ada.Dir(), "AWS_CONFIG_FILE="+config).do("", "No elements yet")
	asked()
	if strings.Contains(u.Output(), "Your code") {
		t.Error("the helper wrote on the screen")
	}
	u.do("q", "Your code, please")
}

func movedStore(t *testing.T, team team) {
	ada := team.join("Ada").set("First", "service:Cart", "storage=redis")
	u := launch(t, ada.Dir(), "PRECEDENT_AUTOSYNC=off").do("", "in force").do("nHalf a thought", "Half a thought", "service:Cart now")
	u.check(os.Rename(ada.Dir(), ada.Dir()+".away"))
	u.do("", "moved or deleted")
	if err := drafts.Of(ada.App).Save("new", &app.Entry{Title: "Late"}); err == nil {
		t.Fatal("a draft brought the store's folder back")
	}
	u.check(os.Rename(ada.Dir()+".away", ada.Dir()))
	u.do("", "Half a thought").do("<shift+tab>Why.<ctrl+s><enter>", "Recorded: Half a thought")
}

func unmarkedPaste(t *testing.T, team team) {
	ada, why := team.join("Ada"), strings.Repeat(strings.Repeat("up end q? 日本 ", 100)+"end\n", 3)+"Done."
	launch(t, ada.Dir()).do("", "No elements yet").
		do("nLong<enter>topic:X<shift+tab><shift+tab>"+strings.ReplaceAll(why, "\n", "<enter>")+"<ctrl+s><enter>", "Recorded: Long")
	if got := must(ada.Log(t.Context(), "", app.Page{Limit: 1}))(t).Decisions[0].Rationale; got != why {
		t.Errorf("it was recorded as %q", got)
	}
}
