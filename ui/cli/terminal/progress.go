package terminal

import (
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/charmbracelet/x/ansi"

	"precedent/app/answers"
	"precedent/ui/cli/view"
)

// Progress shows long work on standard error: one line that is redrawn on a terminal, and a
// line every few seconds in a log. Work that is soon over shows nothing.
type Progress struct {
	out io.Writer

	mu     sync.Mutex
	latest answers.Progress
	quit   chan struct{} // nil while nothing is being shown
	done   chan struct{}
}

// NewProgress returns a Progress that shows nothing until the first report.
func NewProgress(out io.Writer) *Progress { return &Progress{out: out} }

// Report takes the latest state of the work, as app.Options.Progress does. It never waits for the terminal.
func (p *Progress) Report(now answers.Progress) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.latest = now
	if p.quit == nil {
		p.quit, p.done = make(chan struct{}), make(chan struct{})
		go p.draw(p.quit, p.done)
	}
}

// Begin names work that may send no reports, such as waiting for a server.
func (p *Progress) Begin(stage string) { p.Report(answers.Progress{Stage: stage}) }

// Stop clears the line. A later report starts another.
func (p *Progress) Stop() {
	p.mu.Lock()
	quit, done := p.quit, p.done
	p.quit = nil
	p.mu.Unlock()
	if quit != nil {
		close(quit)
		<-done
	}
}

func (p *Progress) draw(quit, done chan struct{}) {
	defer close(done)
	const clearLine = "\r" + ansi.EraseLineRight
	live := takesEscapes(p.out)
	wait, interval := 5*time.Second, 5*time.Second
	if live {
		wait, interval = 300*time.Millisecond, 100*time.Millisecond
	}
	start := time.Now()
	for drawn := false; ; drawn, wait = true, interval {
		select {
		case <-quit:
			if live && drawn {
				fmt.Fprint(p.out, clearLine)
			}
			return
		case <-time.After(wait):
		}
		p.mu.Lock()
		line := view.Progress(p.latest, time.Since(start))
		p.mu.Unlock()
		if live {
			fmt.Fprint(p.out, clearLine+ansi.Truncate(line, widthOf(p.out)-1, ""))
		} else {
			fmt.Fprintln(p.out, line)
		}
	}
}

// StoppedBy returns a writer to w that clears the progress line before it writes, since both may be on one terminal.
func (p *Progress) StoppedBy(w io.Writer) io.Writer { return afterProgress{w, p} }

type afterProgress struct {
	io.Writer
	progress *Progress
}

func (w afterProgress) Write(p []byte) (int, error) {
	w.progress.Stop()
	return w.Writer.Write(p)
}
