package syncing

import (
	"fmt"
	"slices"
	"strings"

	"precedent/app/answers"
	"precedent/ui/draw"
	"precedent/ui/text"
	"precedent/ui/tui/keys"
	"precedent/ui/tui/present"
	"precedent/ui/tui/view"
)

// Draw implements view.View.
func (t *Tab) Draw(c draw.Canvas) {
	width := c.Width() - 4
	remote := t.remoteLines(width)
	bands := c.Stack(draw.Share(c.Height(),
		draw.Want{Min: min(len(remote)+2, c.Height()-8), Max: len(remote) + 2},
		draw.Want{Min: 5, Max: max(len(t.shown), 1) + 3}, draw.Want{Min: 3, Max: draw.Rest})...)

	inside := bands[0].Panel(draw.Faint, draw.Bold.Text("remote"), nil).Inset(1, 0)
	inside.Lines(draw.Head(remote, inside.Height(), width)...)
	t.drawWriters(bands[1].Panel(draw.Accent, draw.Bold.Text("writers"), nil))
	bands[2].Panel(draw.Faint, draw.Bold.Text("recent runs"), nil).Inset(1, 0).Lines(t.runLines(width)...)
}

func (t *Tab) remoteLines(width int) []draw.Line {
	s, now := t.syncer, &t.syncer.state.Value
	url, health := draw.Bold.Text(now.Remote), draw.Dotted(s.health(), s.backlog())
	if now.Remote == "" {
		url = draw.Plain.Text("none. Press " + keys.For(keys.SetRemote) + " to share this store through a bucket or a folder.")
	}
	problems := t.problems()
	if t.env.Progress.Stage != "" {
		health = present.Progress(t.env.Progress, width/2)
	} else if t.mending {
		health = draw.Accent.Text("mending…")
	} else if len(problems) > 0 && !now.LastGood.IsZero() {
		health = draw.Dotted(health, draw.Dim.Text("last good sync "+text.Ago(t.env.Now(), now.LastGood)))
	}
	label := func(text string) draw.Line { return draw.Dim.Text(text).Fit(8) }
	lines := append(draw.Labelled(label("url"), url, width), label("state").Join(health), label("digest").Join(t.digestLine()))
	for _, p := range problems {
		lines = append(append(lines, nil), view.ErrorLines(p.Refusal(), width)...)
		if action := fixAction(p.Fix); action != keys.None {
			lines = append(lines, draw.Space(2).Add(draw.Accent|draw.Bold, "Press "+keys.For(action)+" to "+string(p.Fix)+"."))
		}
	}
	if now.LastSync != nil {
		for _, note := range now.LastSync.Notes {
			lines = append(lines, draw.Labelled(label("note"), draw.Plain.Text(note), width)...)
		}
	}
	return lines
}

func (t *Tab) digestLine() draw.Line {
	switch {
	case t.writers.Err != nil:
		return draw.Dim.Text("unknown")
	case !t.wantsDigest():
		return draw.Dim.Text("press " + keys.For(keys.Digest) + " to work it out")
	case t.digest.Err != nil:
		return draw.Bad.Text(t.digest.Err.Error())
	case !t.digest.Ready():
		return draw.Dim.Text("working it out…")
	}
	return draw.Plain.Text(t.digest.Value.Digest)
}

func (t *Tab) drawWriters(c draw.Canvas) {
	if t.writers.Err != nil {
		view.ShowError(c, t.writers.Err)
		return
	}
	digits := len("remote")
	for _, w := range t.shown {
		digits = max(digits, len(text.Number(max(w.Events, w.There))))
	}
	count := func(text string) string { return fmt.Sprintf("%*s", digits, text) }
	rows := [][]draw.Line{nil}
	for i, heading := range text.WriterHeadings {
		if isCount := i == 2 || i == 3; isCount {
			heading = count(heading)
		}
		rows[0] = append(rows[0], draw.Dim.Text(heading))
	}
	for _, w := range t.shown {
		trust, colour := text.WriterTrust(&w)
		name, last := present.Author(w.Actor), draw.Line(nil)
		if w.Self {
			name = name.Add(draw.Dim, text.OwnWriter)
		}
		if w.Last != nil {
			last = draw.Dim.Text(text.DayInWords(w.Last.When)+" ").Add(draw.Plain, w.Last.Title)
		}
		if w.HeldBack != nil {
			last = draw.Bad.Text(w.HeldBack.Error)
		}
		there := draw.Plain
		if w.There != w.Events {
			there = draw.Warn
		}
		rows = append(rows, []draw.Line{name, draw.Dim.Textf("%.9s", w.Install),
			draw.Plain.Text(count(text.Number(w.Events))), there.Text(count(text.Number(w.There))), draw.StyleOf(colour).Text(trust), last})
	}
	lines := draw.Table(c.Width()-2, rows)
	c.Put(1, 0, lines[0])
	t.cursor.Draw(c.Below(1), view.Rows{Total: len(t.shown), Focused: true, Draw: func(row draw.Canvas, i int) { row.Put(0, 0, lines[i+1]) }})
}

func (t *Tab) runLines(width int) []draw.Line {
	var rows [][]draw.Line
	for _, run := range t.syncer.state.Value.Recent {
		mark, outcome := draw.Good.Text("✓"), draw.Plain.Text(moved(run))
		if len(run.Problems) > 0 {
			mark, outcome = draw.Bad.Text("✗"), draw.Bad.Text(run.Problems[0].Error)
		}
		outcome = draw.Dotted(outcome, draw.Dim.Text(strings.Join(run.Notes, "; ")))
		arrived := slices.SortedFunc(slices.Values(run.Arrived), func(a, b answers.Arrival) int { return strings.Compare(a.Actor, b.Actor) })
		for _, from := range arrived[:min(len(arrived), 8)] {
			outcome = draw.Dotted(outcome, present.Author(from.Actor).Join(draw.Dim.Textf(" %d", from.Events)))
		}
		rows = append(rows, []draw.Line{mark, draw.Dim.Text(text.Ago(t.env.Now(), run.At)), draw.Dim.Textf("%4d ms", run.Millis), outcome})
	}
	if rows == nil {
		return []draw.Line{draw.Dim.Text("None yet.")}
	}
	return draw.Table(width, rows)
}

func moved(run answers.SyncRun) string {
	if run.Pushed+run.Pulled == 0 {
		return "nothing new"
	}
	return "pushed " + text.Number(run.Pushed) + ", pulled " + text.Number(run.Pulled)
}
