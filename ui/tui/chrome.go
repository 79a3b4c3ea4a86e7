package tui

import (
	"slices"
	"time"

	"precedent/ui/draw"
	"precedent/ui/fix"
	"precedent/ui/tui/keys"
	"precedent/ui/tui/view"
)

const minWidth, minHeight = 80, 24

// cover returns a notice that fills the screen while the views cannot be used, and otherwise nil.
func (f *frame) cover() []draw.Line {
	switch t := &f.terminal; {
	case t.width < minWidth || t.height < minHeight:
		return []draw.Line{draw.Bold.Text("The terminal is too small"), draw.Dim.Textf("It is %dx%d, and Precedent needs %dx%d.", t.width, t.height, minWidth, minHeight)}
	case f.gone != nil:
		return []draw.Line{draw.Bold.Text("The store has been moved or deleted"), draw.Plain.Text(f.env.App.Dir()), nil,
			draw.Dim.Text("Put it back, or " + fix.For(f.gone).UI + ". You will then be where you were, with all that you typed."), nil, hint(keys.For(keys.Abort), "quit")}
	}
	return nil
}

func (f *frame) draw() {
	t := &f.terminal
	c := f.screen.Reset(t.width, t.height, t.method)
	if notice := f.cover(); notice != nil {
		c.Notice(notice...)
		return
	}
	bands := c.Stack(1, t.height-3, 1, 1)
	if behind, ok := f.backdrop(); ok {
		behind.Draw(bands[1])
		if _, filtering := f.front().(*view.FilterBar); !filtering {
			bands[1].Fade()
		}
	}
	f.front().Draw(bands[1])
	f.drawMessage(bands[1])
	bands[2].Put(1, 0, footer(f.working(), t.width-2))
	if f.env.App == nil {
		return
	}
	f.drawTabs(bands[0])
	status := f.syncer.StatusLine(f.status.Value.Conflicts, f.sample)
	if f.waiting.long {
		status = f.waitingLine()
	}
	bands[3].Inset(1, 0).Put(0, 0, status)
}

func (f *frame) drawTabs(c draw.Canvas) {
	counts := map[keys.Action]int{keys.ShowInbox: f.unread, keys.ShowBranches: f.status.Value.Conflicts}
	x := 0
	for _, t := range f.tabs {
		key, name, count := draw.Dim, draw.Plain, draw.Warn|draw.Bold
		if t.View == f.stack[0] {
			key = draw.Accent | draw.Badge | draw.Bold
			name, count = key, key
		}
		label := key.Text(" "+keys.For(t.show)+" ").Add(name, t.name+" ")
		if n := counts[t.show]; n > 999 {
			label = label.Add(count, "(999+) ")
		} else if n > 0 {
			label = label.Join(count.Textf("(%d) ", n))
		}
		if c.Put(x, 0, label); f.browsing() {
			c.Sub(x, 0, label.Width(), 1).OnClick(func() bool { f.do(t.show); return false })
		}
		x += label.Width()
	}
	right := draw.Dim.Text("precedent ")
	if f.sample {
		right = (draw.Warn | draw.Badge | draw.Bold).Text(" sample data ")
	}
	if f.sample && x+right.Width() > c.Width() {
		right = (draw.Warn | draw.Badge | draw.Bold).Text(" sample ")
	}
	if x+right.Width() <= c.Width() {
		c.Put(c.Width()-right.Width(), 0, right)
	}
}

// working returns the key bindings that do something at the moment.
func (f *frame) working() []keys.Binding {
	all := f.bindings()
	var working []keys.Binding
	for i, b := range all {
		if _, shadowed := keys.Find(all[:i], b.Key()); !shadowed && f.offers(b.Action) {
			working = append(working, b)
		}
	}
	return working
}

// footer lists as many keys as fit. The keys for the palette and for help always have a place, at the end.
func footer(bindings []keys.Binding, width int) draw.Line {
	var line, help draw.Line
	bindings = slices.DeleteFunc(bindings, func(b keys.Binding) bool {
		switch b.Action {
		case keys.Help:
			help = help.Join(hint(b.Key(), b.Footer))
		case keys.Palette:
			help = hint(b.Key(), b.Footer).Join(draw.Space(2)).Join(help)
		}
		return b.Footer == "" || b.Action == keys.Help || b.Action == keys.Palette
	})
	for i := 0; i < len(bindings); i++ {
		key, label := bindings[i].Key(), bindings[i].Footer
		for ; i+1 < len(bindings) && bindings[i+1].Footer == label; i++ {
			key += "/" + bindings[i+1].Key()
		}
		longer := line.Join(hint(key, label)).Join(draw.Space(2))
		if longer.Width()+help.Width() > width {
			break
		}
		line = longer
	}
	return line.Join(help)
}

func hint(key, label string) draw.Line {
	return (draw.Accent | draw.Bold).Text(key).Add(draw.Dim, " "+label)
}

// message is a notice or an error, shown above the footer until the next key. A notice also disappears after a
// while.
type message struct {
	news *string
	err  error
}

const newsTime = 4 * time.Second

// Say implements view.Frame.
func (f *frame) Say(news string) {
	f.message.news = &news
	f.After(newsTime, func() {
		if f.message.news == &news {
			f.message.news = nil
		}
	})
}

// Fail implements view.Frame.
func (f *frame) Fail(err error) { f.message.err = err }

func (f *frame) drawMessage(c draw.Canvas) {
	if err := f.message.err; err != nil {
		lines := view.ErrorLines(err, c.Width()-4)
		box := c.Below(max(0, c.Height()-len(lines)-2))
		box.Clear()
		box.Panel(draw.Bad, nil, nil).Inset(1, 0).Lines(lines...)
	} else if news := f.message.news; news != nil {
		line := (draw.Good | draw.Badge).Text(" " + *news + " ").Clip(c.Width() - 4)
		c.Put(c.Width()-line.Width()-2, c.Height()-1, line)
	}
}
