//go:build unix

package main

import (
	"context"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/creack/pty"

	"precedent/internal/slowtest"
	"precedent/log"
)

// screen is precedent on a terminal that answers no query.
type screen struct {
	t    *testing.T
	cmd  *exec.Cmd
	tty  *os.File
	seen strings.Builder
}

func (p project) onTerminal(columns uint16, args ...string) *screen {
	p.t.Helper()
	ctx, cancel := context.WithTimeout(p.t.Context(), time.Minute)
	p.t.Cleanup(cancel)
	cmd := p.with("TERM=xterm-256color").command(ctx, "precedent", args...)
	tty, err := pty.StartWithSize(cmd, &pty.Winsize{Cols: columns, Rows: 30})
	if err != nil {
		p.t.Fatal(err)
	}
	p.t.Cleanup(func() { tty.Close() })
	return &screen{t: p.t, cmd: cmd, tty: tty}
}

func (s *screen) read() bool {
	buffer := make([]byte, 4096)
	n, err := s.tty.Read(buffer)
	s.seen.Write(buffer[:n])
	return err == nil
}

// answer waits for some text, and then types.
func (s *screen) answer(shown, keys string) *screen {
	s.t.Helper()
	for !strings.Contains(ansi.Strip(s.seen.String()), shown) {
		if !s.read() {
			s.t.Fatalf("never saw %q in:\n%s", shown, &s.seen)
		}
	}
	if _, err := s.tty.WriteString(keys); err != nil {
		s.t.Fatal(err)
	}
	return s
}

// ends returns everything that the terminal got.
func (s *screen) ends(want int) string {
	s.t.Helper()
	for more := true; more; {
		more = s.read()
	}
	if code := exitCodeOf(s.cmd.Wait()); code != want {
		s.t.Fatalf("%v ended with %d, not %d:\n%s", s.cmd.Args, code, want, &s.seen)
	}
	return strings.ReplaceAll(s.seen.String(), "\r\n", "\n")
}

func TestTerminalGetsWrappedTextInColour(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.branch()
	colours := regexp.MustCompile("\x1b\\[[0-9;]*m")
	for _, args := range [][]string{{"history", "Cart"}, {"show", "Cart"}, {"log"}, {"search", "redis"}, {"diff", "2025-01-01"}} {
		coloured := p.onTerminal(72, args...).ends(0)
		bare := p.with("NO_COLOR=yes").onTerminal(72, args...).ends(0)
		if coloured == bare || colours.ReplaceAllString(coloured, "") != bare || strings.Contains(bare, "\x1b") {
			t.Errorf("%v should differ in colour alone, and send nothing else:\n%q\n%q", args, coloured, bare)
		}
		for line := range strings.SplitSeq(bare, "\n") {
			if ansi.StringWidth(line) > 72 {
				t.Errorf("%v is wider than the terminal: %s", args, line)
			}
		}
	}
	if got := p.onTerminal(72, "status", "--json").ends(0); !strings.HasPrefix(got, `{"ok":true,`) {
		t.Errorf("--json gave %s", got)
	}
}

func TestIngestSaysWhatItWaitsFor(t *testing.T) {
	t.Parallel()
	got := newProject(t).onTerminal(200, "ingest").answer("Waiting for JSON", `{"title":"Typed in"}`+"\n\x04").ends(0)
	if !strings.Contains(ansi.Strip(got), "Recorded Typed in") {
		t.Errorf("got %s", got)
	}
}

func TestAnotherTeamsRemoteIsAskedAbout(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.branch()
	p.onTerminal(80, "remote", "../other").answer("[y/N]", "\n").ends(1)
	if got := p.run("remote"); !strings.Contains(got, `team"`) {
		t.Errorf("after no, the remote is %s", got)
	}
	p.onTerminal(80, "remote", "../other").answer("[y/N]", "y\n").ends(0)
	if got := p.run("remote"); !strings.Contains(got, `other"`) {
		t.Errorf("after yes, the remote is %s", got)
	}
}

func TestAcceptShowsWhatMovedAndAsks(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	proposal := p.propose("Use Beta", "--on", "service:Ship", "--why", "Fast.", "--set", "carrier=beta")
	p.run("record", "Use Gamma", "--on", "Ship", "--why", "Green.", "--set", "carrier=gamma")
	p.onTerminal(80, "accept", proposal).answer("Use Gamma", "\n").ends(1)
	if got := p.run("show", "Ship"); !strings.Contains(got, `"value":"gamma"`) {
		t.Errorf("after no: %s", got)
	}
	asked := p.onTerminal(80, "accept", proposal).answer("Fast.", "").answer("[y/N]", "")
	p.run("amend", proposal, "--why", "Cheap.")
	if got := ansi.Strip(asked.answer("[y/N]", "y\n").ends(1)); !strings.Contains(got, `"Use Beta" was amended while you were reading`) {
		t.Errorf("after an amendment: %s", got)
	}
	p.onTerminal(80, "accept", proposal, "--why", "Agreed.").answer("Cheap.", "").answer("[y/N]", "y\n").ends(0)
	if got := p.run("show", "Ship"); !strings.Contains(got, `"value":"beta"`) {
		t.Errorf("after yes: %s", got)
	}
}

func TestSilentServerShowsProgressAndCanBeInterrupted(t *testing.T) {
	t.Parallel()
	silent := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }))
	t.Cleanup(silent.Close)
	p := newProject(t).with("AWS_ACCESS_KEY_ID=made-up", "AWS_SECRET_ACCESS_KEY=made-up", "AWS_REGION=us-east-1")
	p.onTerminal(80, "join", "s3://team/shop?endpoint="+silent.URL).answer("…", "\x03").ends(130)
	if got := p.run("status"); !strings.Contains(got, `"initialized":false`) {
		t.Errorf("the join left a store behind: %s", got)
	}
}

func TestOneInterruptEndsACommandThatWaitsForTheStore(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.run("init")
	store, err := log.Open(filepath.Join(p.dir, ".precedent"))
	if err != nil {
		t.Fatal(err)
	}
	unlock, err := store.Lock()
	if err != nil {
		t.Fatal(err)
	}
	p.onTerminal(80, "log").answer("…", "\x03").ends(130)
	p.onTerminal(80, "record", "Too late", "--on", "Cart", "--why", "None.").answer("…", "\x03").ends(130)
	unlock()
	if got := p.run("log"); strings.Contains(got, "Too late") {
		t.Errorf("the interrupted write was recorded: %s", got)
	}
}

func TestNoArgumentsOpensTheUI(t *testing.T) {
	slowtest.Mark(t)
	t.Parallel()
	p := newProject(t)
	p.branch()
	p.onTerminal(100).answer("Timeline", "q").ends(0)
	p.onTerminal(100, "demo").answer("Timeline", "q").ends(0)
}

func TestTheUIWritesItsDebugLogToTheStore(t *testing.T) {
	t.Parallel()
	p := newProject(t).with("PRECEDENT_DEBUG=1")
	shown := p.onTerminal(100).answer("Start a store here", "\r").answer("No elements yet", "q").ends(0)
	written, err := os.ReadFile(filepath.Join(p.dir, ".precedent", "debug.log"))
	if err != nil || !strings.Contains(string(written), `msg="lock taken"`) || strings.Contains(shown, "level=DEBUG") {
		t.Errorf("the file holds %q (%v), and the terminal got %q", written, err, shown)
	}
}
