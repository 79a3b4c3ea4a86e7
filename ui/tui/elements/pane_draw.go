package elements

import (
	"errors"
	"slices"
	"strings"

	"precedent/app"
	"precedent/app/answers"
	"precedent/model"
	"precedent/ui/draw"
	"precedent/ui/text"
	"precedent/ui/tui/asof"
	"precedent/ui/tui/present"
	"precedent/ui/tui/view"
)

// paneLayout is the rows of each part of the pane. A part of no rows is left out, with its divider.
type paneLayout struct{ links, values, history, reason int }

// layOutPane divides the inside of the pane, given how many rows each part could fill.
func layOutPane(height, links, values, history int) paneLayout {
	titled := func(rows int) int { return rows + min(rows, 1) }
	sizes := draw.Share(height,
		draw.Want{Min: 3, Max: max(1, min(links, 9))}, draw.Want{Min: 4, Max: titled(values)},
		draw.Want{Min: 4, Max: titled(max(history, 1))}, draw.Want{Min: height / 5, Max: draw.Rest})
	for i := 1; i <= 2; i++ { // a blank line under the values and the history, if the reason can spare it
		if sizes[i] > 0 && sizes[3] > 6 {
			sizes[i], sizes[3] = sizes[i]+1, sizes[3]-1
		}
	}
	untitled := func(rows int) int { return max(0, rows-1) }
	return paneLayout{sizes[0], untitled(sizes[1]), untitled(sizes[2]), untitled(sizes[3])}
}

func (p *pane) draw(c draw.Canvas, focused bool) {
	e, border := &p.element.Value, asof.Border(p.env, focused)
	if !p.element.OK() {
		inside := c.Panel(border, present.Element(p.ref, draw.Bold), asof.Badge(p.env))
		if errors.Is(p.element.Err, app.ErrNotFound) && !p.env.AsOf.IsZero() {
			asof.ShowNothingYet(inside, "There was no element of this name by this day")
		} else if p.element.Err != nil {
			view.ShowError(inside, p.element.Err)
		}
		return
	}
	title := present.Element(e.ElementRef, draw.Bold)
	if len(e.Formerly) > 0 {
		var names []string
		for _, former := range e.Formerly {
			names = append(names, text.ElementName(former))
		}
		title = draw.Dotted(title, draw.Dim.Text("formerly "+strings.Join(names, ", ")))
	}
	var branched draw.Line
	if len(e.Heads) > 1 {
		branched = (draw.Warn | draw.Bold).Textf("! branched: %d sides", len(e.Heads))
	} else if len(e.Branches) > 0 {
		branched = (draw.Warn | draw.Bold).Text("! branched as " + text.ElementName(e.Branches[0]))
	}
	inside := c.Panel(border, title, draw.Dotted(present.Fate(&e.Element), branched, asof.Badge(p.env)))
	comments := present.LatestComments(e.Comments, inside.Height()/10, inside.Width()-2)
	inside.Inset(1, 0).Lines(comments...)
	layout := layOutPane(inside.Height()-len(comments), max(e.LinksIn, e.LinksOut)+2, len(p.values), p.history.Total())
	p.drawNeighbourhood(inside.Sub(0, len(comments), inside.Width(), layout.links), focused)

	y := len(comments) + layout.links
	part := func(rows int, title, note draw.Line) draw.Canvas {
		if rows > 0 {
			c.Divider(y+1, border, title, note)
			y += rows + 1
		}
		return inside.Sub(0, y-rows, inside.Width(), rows)
	}
	p.drawValues(part(layout.values, draw.Bold.Text("values"), nil), focused && p.section == values)
	count := draw.Dim.Text(text.Count(p.history.Total(), "decision"))
	p.drawHistory(part(layout.history, draw.Bold.Text("history"), count), focused && p.section == history)

	id := p.selection().Decision
	reason, _ := p.loaded(id)
	if reason.ID != id || id == "" {
		part(layout.reason, draw.Bold.Text("why"), nil)
		return
	}
	why := part(layout.reason, draw.Dotted(draw.Bold.Text("why"), draw.Plain.Text(reason.Title)), present.Byline(reason.DecisionRef)).Inset(1, 0)
	why.Lines(reasonLines(&reason, why.Width(), why.Height())...)
}

// reasonLines is a decision's rationale, after what has happened to the decision and before its comments. Each of
// those two takes at most a third of the height, or one line.
func reasonLines(d *answers.Decision, width, height int) []draw.Line {
	third := max(min(1, height), height/3)
	updates := draw.Head(present.Updates(&d.Updates, width), third, width)
	comments := draw.Head(present.ShortComments(d.Comments, d.OmittedComments, width, 2), height/3, width)
	return slices.Concat(updates, rationaleLines(d, min(width, present.ProseWidth), height-len(updates)-len(comments)), comments)
}

// rationaleLines is the start of a rationale. An imported record starts with its title, date and status, so for
// that it is the part which says what was decided.
func rationaleLines(d *answers.Decision, width, height int) []draw.Line {
	if !slices.ContainsFunc(d.Refs, func(ref model.Ref) bool { return ref.System == answers.FileRef }) {
		return draw.Excerpt(d.Rationale, width, height)
	}
	summary := d.Summarize()
	lines := append(draw.Plain.Text(summary.Text).Wrap(width), nil, draw.Dim.Text("The whole record, "+summary.File+", is on the decision's page."))
	return draw.Head(lines, height, width)
}

func (p *pane) drawValues(c draw.Canvas, focused bool) {
	const dateWidth = len("2006-01")
	rows := make([][]draw.Line, len(p.values))
	for i, v := range p.values {
		rows[i] = append(present.ValueCells(v), draw.Dim.Text(v.SetBy.Title))
	}
	widths := draw.Columns(c.Width()-dateWidth-4, rows)
	p.cursors[values].Draw(c, view.Rows{Total: len(rows), Focused: focused, Quiet: true, Draw: func(row draw.Canvas, i int) {
		month := draw.Dim.Text(text.DayInWords(p.values[i].SetBy.When)[:dateWidth])
		row.Put(0, 0, draw.Cells(widths, rows[i]...).Fit(row.Width()-dateWidth).Join(month))
	}})
}

func (p *pane) drawHistory(c draw.Canvas, focused bool) {
	rows, offset := p.history.Loaded()
	drawn := lanes(rows, offset+len(rows) < p.history.Total())
	lanesWidth := 0
	for _, line := range drawn {
		lanesWidth = max(lanesWidth, min(line.Width(), c.Width()/4))
	}
	widths := []int{0, present.AuthorWidth(c.Width()), 0, text.StandingWidth()}
	if widths[0] = c.Width() - 7 - widths[3] - widths[1] - lanesWidth; c.Width() > 70 {
		widths[0], widths[2] = widths[0]-12, 10
	}
	p.history.Draw(c, view.Rows{Focused: focused, Quiet: true}, func(row draw.Canvas, i int, d answers.Decision) {
		title, standing := present.Headline(d.Title, d.Standing, &d.Updates), present.Standing(d.Standing)
		if d.Mention {
			title, standing = (draw.Dim | draw.Italic).Text(d.Title), draw.Dim.Text("mention")
		}
		row.Put(0, 0, drawn[i-offset].Fit(lanesWidth).Join(draw.Space(1)).Join(draw.Cells(widths,
			title, present.Author(d.Author), present.Day(&d), standing)))
	})
}
