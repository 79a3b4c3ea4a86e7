package view

import (
	"cmp"
	"strings"
	"time"

	"precedent/app/answers"
	"precedent/ui/draw"
	"precedent/ui/text"
)

// Sync prints what a sync moved, what it left undone, and some of the branches that are open.
func Sync(p *Page, run answers.SyncRun, open []answers.BranchHeads) {
	moved := "pushed " + text.Number(run.Pushed) + ", pulled " + text.Number(run.Pulled)
	switch {
	case run.Remote == "" && len(run.Problems) == 0:
		Remote(p, "")
	case len(run.Problems) > 0 && run.Pushed+run.Pulled > 0:
		Warning(p, "Synced in part with "+run.Remote+": "+moved+".")
	case run.Pushed+run.Pulled > 0:
		Done(p, "Synced with "+run.Remote+": "+moved+".")
	case len(run.Problems) == 0:
		Done(p, "Up to date with "+run.Remote+".")
	}
	p.arrivals(run.Arrived, run.Notes)
	const listed = 5
	for i := range open[:min(len(open), listed)] {
		p.branchWarning(open[i].ElementRef)
	}
	if run.Conflicts > listed {
		Warning(p, text.Count(run.Conflicts, "branch")+" are open in all: see `precedent conflicts`.")
	}
	if len(run.Problems) > 1 { // a lone problem is the command's error
		p.problems(run.Problems)
	}
}

func (p *Page) arrivals(arrived []answers.Arrival, notes []string) {
	for _, a := range arrived {
		p.hang(indent(2), plain(text.Count(a.Events, "decision")+" from "), bold.of(cmp.Or(a.Actor, string(a.Install))))
	}
	for _, note := range notes {
		Warning(p, note)
	}
}

// Writers prints one row for each install, and why any is held back.
func Writers(p *Page, writers []answers.Writer) {
	if len(writers) == 0 {
		Say(p, "Nobody has recorded a decision here yet.")
		return
	}
	rows := []row{nil}
	for _, heading := range text.WriterHeadings {
		rows[0] = append(rows[0], line{dim.of(heading)})
	}
	var held []answers.Problem
	for _, w := range writers {
		trust, colour := text.WriterTrust(&w)
		name, last := line{bold.of(w.Actor)}, ""
		if w.Self {
			name = append(name, dim.of(text.OwnWriter))
		}
		if w.HeldBack != nil {
			held = append(held, *w.HeldBack)
		}
		if w.Last != nil {
			last = text.DayInWords(w.Last.When)
		}
		install := string(w.Install)
		rows = append(rows, append(row{name}, cells(dim.of(install[:min(len(install), minColumn)]),
			plain(text.Number(w.Events)), plain(text.Number(w.There)), style(draw.StyleOf(colour)).of(trust), plain(last))...))
	}
	p.table(0, rows)
	p.problems(held)
}

// Adoption prints what was taken over from a kgai store.
func Adoption(p *Page, a answers.Adoption) {
	if a.Events == 0 {
		Done(p, "This store already holds everything in that one.")
	} else {
		Done(p, "Imported "+text.Count(a.Events, "decision")+".")
	}
	p.arrivals(a.Arrived, a.Notes)
}

// Stale says how old an answer is whose pull has not finished. lastGood is zero if there has been no sync.
func Stale(lastGood time.Time) string {
	if lastGood.IsZero() {
		return "The first sync is still running, so this answer may lack the team's decisions."
	}
	age := text.Ago(time.Now(), lastGood)
	if since := time.Since(lastGood); since >= 0 && since < time.Minute {
		age = text.Count(int(since.Seconds()), "second") + " ago" // "just now" would be no warning
	}
	return "This answer is from the last sync, " + age + ". A new one is still running."
}

// Sentences joins a refusal's message and its fix, for a place that is not an error.
func Sentences(message, fix string) string {
	if message = strings.TrimSpace(message) + "."; strings.HasPrefix(message, "this ") {
		message = "T" + message[1:]
	}
	if fix == "" {
		return message
	}
	return message + " Fix: " + fix + "."
}

// Remote prints the URL of the remote, or that there is none.
func Remote(p *Page, url string) {
	if url == "" {
		Say(p, "No remote is set, so nothing leaves this machine. Set one with `precedent remote URL`.")
	} else {
		p.say(span{text: url, whole: true})
	}
}
