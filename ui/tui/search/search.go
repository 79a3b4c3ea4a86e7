// Package search is the page that searches everything as the user types.
package search

import (
	"cmp"
	"context"
	"strings"

	tea "charm.land/bubbletea/v2"

	"precedent/app/answers"
	"precedent/model"
	"precedent/ui/draw"
	"precedent/ui/text"
	"precedent/ui/tui/decision"
	"precedent/ui/tui/keys"
	"precedent/ui/tui/present"
	"precedent/ui/tui/view"
)

// batch is how many more results are asked for each time that the cursor reaches the last.
const batch = 30

type request struct {
	text  string
	limit int
}

// Page is the query, its results and a preview.
type Page struct {
	env   *view.Env
	input *view.Input
	limit int
	// moved is set once the user has gone from the text to its results.
	moved   bool
	query   view.Query[request, answers.Results]
	results answers.Results
	// answered is the text that results are for.
	answered string
	// snippets has the snippet of each hit that has been drawn, by its id.
	snippets map[string]string
	cursor   view.Cursor
	preview  present.Preview
}

// New returns the page, with nothing typed.
func New(env *view.Env) *Page {
	p := &Page{env: env, input: view.NewInput("words, a \"phrase\" or a path/"), limit: batch}
	p.query.Hold, p.cursor.OnPoint = view.HoldOthers, p.wantMore
	p.query.Arrived = func() {
		view.Keep(&p.cursor, p.results.Hits, p.query.Value.Hits, func(h answers.Hit) string { return h.ID })
		if p.results = p.query.Value; p.answered != p.text() {
			p.answered, p.cursor = p.text(), view.Cursor{OnPoint: p.wantMore}
		}
		p.snippets = map[string]string{}
		p.preview.Find(p.highlighter())
	}
	return p
}

func (p *Page) text() string { return strings.TrimSpace(p.input.Value()) }

// highlighter marks the words of the present results, also after others have arrived.
func (p *Page) highlighter() view.Highlighter {
	results := p.results
	return results.Highlights
}

func (p *Page) selected() answers.Hit {
	if p.cursor.Index < len(p.results.Hits) {
		return p.results.Hits[p.cursor.Index]
	}
	return answers.Hit{}
}

func selection(hit answers.Hit) view.Selection {
	if hit.Kind == "element" {
		return view.Selection{Element: answers.ElementRef{ID: model.ElementID(hit.ID), Name: hit.Name, Kind: hit.Extra}}
	}
	return view.Selection{Decision: model.DecisionID(hit.ID)}
}

// Scopes implements view.View.
func (*Page) Scopes() []keys.Scope { return []keys.Scope{keys.Finding, keys.Typing} }

// Offers implements view.View.
func (p *Page) Offers(action keys.Action) bool {
	return action != keys.Open || len(p.results.Hits) > 0 || p.isPath()
}

// isPath reports whether the text is meant as a file or folder, and the user has not moved on to a result.
func (p *Page) isPath() bool {
	return strings.Contains(p.text(), "/") && !strings.ContainsAny(p.text(), ` ":`) && !p.moved
}

// Load implements view.View.
func (p *Page) Load() {
	want := request{p.text(), p.limit}
	p.query.Want(p.env.Tasks, want, func(ctx context.Context) (answers.Results, error) {
		if want.text == "" {
			return answers.Results{}, nil
		}
		defer p.env.App.Meaning().Start()
		return p.env.App.Search(ctx, want.text, want.limit)
	})
	if p.query.Ready() { // while the search is behind the typing, do not spend reads on the preview
		p.preview.Want(p.env, selection(p.selected()))
	}
}

// Type implements view.Typist.
func (p *Page) Type(msg tea.Msg) {
	before := p.text()
	if p.input.Type(msg); p.text() != before {
		p.limit, p.moved = batch, false
	}
}

// Do implements view.View.
func (p *Page) Do(action keys.Action) {
	switch to := selection(p.selected()); {
	case action != keys.Open:
		if !p.isPath() {
			p.cursor.Move(action, len(p.results.Hits))
		}
		p.wantMore()
	case p.isPath():
		p.env.OpenPath(p.text())
	case to.Decision != "":
		p.env.Push(decision.Found(p.env, to.Decision, p.highlighter()))
	default:
		p.env.Open(to)
	}
}

// wantMore asks for another batch once the cursor is near the last result.
func (p *Page) wantMore() {
	p.moved = len(p.results.Hits) > 0
	if hits := len(p.results.Hits); p.cursor.Index > hits-batch/2 && p.results.Unlisted() > 0 {
		p.limit = hits + batch
	}
}

// Draw implements view.View.
func (p *Page) Draw(c draw.Canvas) {
	var count draw.Line
	if p.answered != "" && p.query.OK() {
		count = draw.Dim.Text(text.Count(len(p.results.Hits)+p.results.Unlisted(), "result"))
		if p.results.AtLeast {
			count = draw.Dim.Text("at least ").Join(count)
		}
	}
	field := c.Sub(0, 0, c.Width(), 3).Panel(draw.Accent, draw.Bold.Text("search"), count)
	if p.isPath() {
		c.Sub(0, 0, c.Width(), 3).Caption(draw.Accent.Text(keys.For(keys.Open) + " shows what governs this path"))
	}
	field.Put(1, 0, (draw.Accent | draw.Bold).Text("/"))
	p.input.Draw(field.Sub(3, 0, field.Width()-4, 1), true)

	if c = c.Below(3); len(p.results.Hits) == 0 {
		p.drawNothing(c.Panel(draw.Faint, nil, nil))
		return
	}
	if doubts := text.Doubts(p.results.Confidence, true); len(doubts) > 0 && !p.isPath() {
		c.Put(2, 0, draw.Warn.Text(strings.Join(doubts, " ")).Clip(c.Width()-4))
		c = c.Below(1)
	}
	list, preview := present.Split(c)
	p.cursor.Draw(list.Panel(draw.Faint, draw.Dim.Text("results"), nil), view.Rows{Total: len(p.results.Hits), Height: 2, Focused: !p.isPath(),
		Draw: func(row draw.Canvas, i int) { p.drawHit(row, &p.results.Hits[i]) }})
	p.preview.Draw(preview)
}

func (p *Page) drawNothing(c draw.Canvas) {
	switch {
	case p.query.Err != nil:
		view.ShowError(c, p.query.Err)
	case p.answered != "":
		view.ShowEmpty(c, "Nothing matches", "Try fewer words, or take a filter away.")
	default:
		rows := [][]draw.Line{{draw.Bold.Text("Filters"), nil}, nil}
		for _, filter := range [][2]string{
			{"kind:service", "on elements of a kind"}, {"element:NAME", "on one element"}, {"author:NAME", "by one author"},
			{"since:DATE until:DATE", "within dates, as in 2026-03-01"}, {"is:in_force", "or another standing, as in is:proposed"},
			{"path:FILE repo:NAME", "governing a file, or from one repository"}, {"tag:NAME owner:NAME", "by a tag, or any other property"},
			{"a OR b  -word", "either word, or without one"},
		} {
			rows = append(rows, []draw.Line{draw.Accent.Text(filter[0]), draw.Dim.Text(filter[1])})
		}
		c.Centre(64, len(rows)).Lines(draw.Table(64, rows)...)
	}
}

func (p *Page) drawHit(c draw.Canvas, hit *answers.Hit) {
	mark := func(l draw.Line) draw.Line { return l.Clip(c.Width()).Mark(view.Match, p.results.Highlights) }
	if hit.Kind == "element" {
		c.Lines(draw.Accent.Text("▣ ").Join(mark(draw.Bold.Text(hit.Name))), draw.Space(2).Add(draw.Dim, hit.Extra))
		return
	}
	title := present.Mark(hit.Standing).Join(draw.Space(1)).Join(mark(present.Headline(hit.Name, hit.Standing, &hit.Updates)))
	byline := present.Byline(answers.DecisionRef{Author: hit.Author, When: hit.When})
	c.Lines(draw.Spread(c.Width(), title, present.Standing(hit.Standing)),
		draw.Space(2).Join(draw.Dotted(byline, mark(draw.Dim.Text(p.snippet(hit))))))
}

// snippet is a hit's summary, or the part of its rationale that has the words if they are nowhere else.
func (p *Page) snippet(hit *answers.Hit) string {
	snippet, known := p.snippets[hit.ID]
	if !known {
		summary := hit.Summarize()
		snippet = cmp.Or(p.results.MatchingPart(hit, summary), summary.Text)
		p.snippets[hit.ID] = snippet
	}
	return snippet
}
