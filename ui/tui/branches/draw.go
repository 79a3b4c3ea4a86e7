package branches

import (
	"slices"
	"strings"

	"precedent/app/answers"
	"precedent/model"
	"precedent/model/derive"
	"precedent/ui/draw"
	"precedent/ui/text"
	"precedent/ui/tui/keys"
	"precedent/ui/tui/present"
	"precedent/ui/tui/view"
)

const (
	// stackBelow is the width under which sides go one above the other.
	stackBelow    = 84
	minSideWidth  = 38
	minSideHeight = 4
	// measuredRows is how many values size a table's columns. A branch may have thousands.
	measuredRows = 200
)

// layout places the sides and the table of values under the heading.
type layout struct {
	stacked bool
	// sides is the width of each side on screen, or its height if they are stacked.
	sides              []int
	sidesHeight, table int
}

func layOut(width, height, sides, values int) layout {
	l := layout{stacked: width < stackBelow}
	if values > 0 {
		l.table = min(values+3, max(5, height*9/20))
	}
	if l.sidesHeight = height - l.table; l.stacked {
		l.sides = draw.Even(l.sidesHeight, max(1, min(sides, l.sidesHeight/minSideHeight)))
	} else {
		l.sides = draw.Even(width, min(sides, width/minSideWidth))
	}
	return l
}

// Draw implements view.View.
func (p *Page) Draw(c draw.Canvas) {
	if !p.query.OK() {
		inside := c.Panel(draw.Accent, present.Element(p.element, draw.Bold), nil)
		if p.Resolved() {
			view.ShowEmpty(inside, "This branch has been settled", "The element's history shows who settled it, and why. "+
				keys.For(keys.New)+" records a decision on it, with any rationale that you had written here.")
		} else if p.query.Err != nil {
			view.ShowError(inside, p.query.Err)
		}
		return
	}
	b := &p.branch
	comments := present.LatestComments(b.Comments, c.Height()/10, c.Width()-2)
	l := layOut(c.Width(), c.Height()-1-len(comments), len(b.Sides), len(b.Values))
	first := p.side.Window(len(l.sides), len(b.Sides))
	bands := c.Stack(1+len(comments), l.sidesHeight, l.table)
	bands[0].Put(1, 0, p.heading(c.Width()-2, first, len(l.sides)))
	bands[0].Inset(1, 0).Below(1).Lines(comments...)
	panels := bands[1].Beside(l.sides...)
	if l.stacked {
		panels = bands[1].Stack(l.sides...)
	}
	for i, panel := range panels {
		p.drawSide(panel, first+i)
	}
	p.drawTable(bands[2])
}

func (p *Page) heading(width, first, shown int) draw.Line {
	b := &p.branch
	parted := draw.Dim.Textf("%d sides with no shared history", len(b.Sides))
	if after := b.PartedAfter; after != nil {
		parted = draw.Dim.Textf("%d sides, parted after ", len(b.Sides)).Add(draw.Plain, "“"+after.Title+"”").Add(draw.Dim, " ("+text.DayInWords(after.When)+")")
	}
	var right draw.Line
	if len(p.unseen) > 0 {
		right = (draw.Warn | draw.Bold).Text("! a new head arrived: side " + text.SideLetter(slices.Index(b.Heads, p.unseen[0])))
	} else if shown < len(b.Sides) {
		right = draw.Accent.Textf("◀ %s–%s of %d ▶", text.SideLetter(first), text.SideLetter(first+shown-1), len(b.Sides))
	}
	return draw.Spread(width, draw.Dotted(present.Element(b.ElementRef, draw.Bold), parted), right)
}

// drawTable draws each value before, on each side, and as the choice so far would leave it.
func (p *Page) drawTable(c draw.Canvas) {
	b, outcomes := &p.branch, p.branch.Outcomes(p.choice)
	shown := min(len(b.Sides), max(2, (c.Width()-44)/12))
	first := draw.Follow(0, p.side.Index, shown, len(b.Sides))

	header := []draw.Line{draw.Dim.Text("  value"), draw.Dim.Text("before")}
	for side := first; side < first+shown; side++ {
		style := draw.Hue(side) | draw.Bold
		if side == p.side.Index {
			style |= draw.Underline
		}
		header = append(header, style.Text(text.SideLetter(side)))
	}
	labels := labels(b.Values)
	widths := slices.Repeat([]int{draw.Rest}, len(header)+1) // until the cells have been measured
	cells := func(i int) []draw.Line {
		v := &b.Values[i]
		row := []draw.Line{valueLabel(labels[i], v.Disputed), present.Value(v.Slot, distinguishing(v, v.Before, widths[1]), draw.Dim)}
		for side := first; side < first+shown; side++ {
			row = append(row, sideValue(v, side, widths[len(row)]))
		}
		return append(row, result(v, outcomes[i], p.choice, b.Heads))
	}
	rows, open := [][]draw.Line{append(header, draw.Dim.Text("result"))}, 0
	for i := range outcomes {
		if i < measuredRows {
			rows = append(rows, cells(i))
		}
		if outcomes[i].Open {
			open++
		}
	}
	note := draw.Good.Text("✓ ready: " + keys.For(keys.Resolve) + " resolves")
	if open > 0 {
		note = draw.Warn.Textf("%d to decide", open)
	}
	inside := c.Panel(draw.Faint, draw.Bold.Text("values"), note)
	widths = spreadColumns(inside.Width()-2, rows)
	inside.Put(1, 0, draw.Cells(widths, rows[0]...))
	p.rows.Draw(inside.Below(1), view.Rows{Total: len(b.Values), Focused: true, Draw: func(row draw.Canvas, i int) {
		row.Put(0, 0, draw.Cells(widths, cells(i)...))
	}})
	if len(b.Values) == 0 {
		return
	}
	// If the value that the space key would choose is clipped in its row, show it in full.
	v, side := &b.Values[p.rows.Index], p.side.Index
	if cells(p.rows.Index)[0].Width() > widths[0] || sideValue(v, side, draw.Rest).Width() > widths[2+side-first] {
		label := draw.Plain.Text(v.FullLabel()).Add(draw.Dim, " on "+text.SideLetter(side)+": ")
		c.Caption(label.Join(changed(v, distinguishing(v, v.Sides.At(side).Value, c.Width()-6-label.Width()), draw.Hue(side))))
	}
}

// distinguishing returns one text of a value, for a column of a width. If it would look the same there as another
// text of that value, its start is left out so that the difference shows.
func distinguishing(v *answers.BranchValue, value string, width int) string {
	if v.IsLink() || draw.Plain.Text(value).Width() <= width {
		return value
	}
	shared := sharedStart(value, v.Before)
	for _, side := range v.Sides.All() {
		shared = max(shared, sharedStart(value, side.Value))
	}
	if draw.Plain.Text(value[:shared]).Width() < width-2 {
		return value
	}
	if word := strings.LastIndexAny(value[:shared], " /,") + 1; shared-word < width/2 {
		shared = word
	}
	return "…" + value[shared:]
}

// sharedStart is how many bytes two texts start with alike, in whole characters. For equal texts it is 0.
func sharedStart(a, b string) int {
	if a == b {
		return 0
	}
	at := 0
	for i, r := range a { // it stops before the last character, so that something is left to show
		if at = i; i > len(b) || !strings.HasPrefix(b[i:], string(r)) {
			break
		}
	}
	return at
}

// spreadColumns returns column widths that fill the width. The last column shows the result and is not measured,
// so that the others do not move when a choice changes it.
func spreadColumns(width int, rows [][]draw.Line) []int {
	last := len(rows[0]) - 1
	fixed := make([][]draw.Line, len(rows))
	for i, row := range rows {
		fixed[i] = row[:last]
	}
	resultWidth := max(14, width/4-4)
	widths := draw.Columns(width-resultWidth-2, fixed)
	spare := width - resultWidth - 2*last
	for _, w := range widths {
		spare -= w
	}
	for i := range widths {
		extra := min(6, spare/(last-i))
		widths[i], spare = widths[i]+extra, spare-extra
	}
	return append(widths, resultWidth+spare)
}

// labels names the values, and gives a link's target its kind only where two have one name.
func labels(values []answers.BranchValue) []string {
	all, uses := make([]string, len(values)), map[string]int{}
	for i := range values {
		all[i] = values[i].Label()
		uses[all[i]]++
	}
	for i, label := range all {
		if uses[label] > 1 {
			all[i] = values[i].FullLabel()
		}
	}
	return all
}

func valueLabel(label string, disputed bool) draw.Line {
	if disputed {
		return (draw.Warn | draw.Bold).Text("! " + label)
	}
	return draw.Plain.Text("  " + label)
}

// changed shows a value as a change to what was there before.
func changed(v *answers.BranchValue, value string, style draw.Style) draw.Line {
	switch {
	case !v.IsLink() || value == v.Before:
		return present.Value(v.Slot, value, style)
	case value == "":
		return style.Text("retired")
	}
	return style.Text("added")
}

func sideValue(v *answers.BranchValue, side, width int) draw.Line {
	if v.Sides.At(side).By == "" {
		return draw.Dim.Text("·")
	}
	return changed(v, distinguishing(v, v.Sides.At(side).Value, width), draw.Hue(side))
}

// result is an outcome, with the side that it comes from.
func result(v *answers.BranchValue, outcome answers.Outcome, choice answers.Choice, heads []model.DecisionID) draw.Line {
	if outcome.Open {
		return (draw.Warn | draw.Bold).Text("? ").Join(changed(v, v.Current, draw.Dim)).Add(draw.Dim, " until settled")
	}
	if outcome.Ends {
		return (draw.Bad | draw.Bold).Text(text.Ended)
	}
	if v.Decision != nil && outcome.Value == "" { // the choice keeps the decision, and not what replaced it
		return draw.Dim.Text("↩ ").Add(draw.Bold, "not replaced")
	}
	sets := func(s derive.SideValue) bool { return s.By != "" && s.Value == outcome.Value }
	from := slices.Index(heads, choice.Take)
	if from < 0 || !sets(v.Sides.At(from)) {
		from = slices.IndexFunc(v.Sides.All(), sets)
	}
	value := changed(v, outcome.Value, draw.Bold)
	switch {
	case from >= 0:
		return (draw.Hue(from) | draw.Bold).Text(text.SideLetter(from) + " ").Join(value)
	case outcome.Value == v.Before:
		return draw.Dim.Text("↩ ").Join(value).Add(draw.Dim, " as before")
	}
	return draw.Good.Text("» ").Join(value).Add(draw.Dim, " typed")
}
