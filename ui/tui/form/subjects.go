package form

import (
	"cmp"
	"context"
	"time"

	"precedent/app"
	"precedent/app/answers"
	"precedent/model"
	"precedent/model/codes"
	"precedent/ui/draw"
	"precedent/ui/tui/keys"
	"precedent/ui/tui/present"
	"precedent/ui/tui/view"
)

type named struct {
	answers.Resolved
	element answers.Element
}

// elementSubject shows what the form's element holds now, or warns that it would be new.
type elementSubject struct {
	env *view.Env
	// fixed is the element, if the form does not ask for it.
	fixed string
	// renames says that the form takes the element's name away, which an open branch does not allow.
	renames bool
	query   view.Query[string, named]
}

func (s *elementSubject) Load(entry app.Entry) {
	name := cmp.Or(s.fixed, entry.On)
	s.query.Hold = view.HoldNone
	s.query.Want(s.env.Tasks, name, func(ctx context.Context) (n named, err error) {
		if name == "" {
			return n, nil
		}
		if n.Resolved, err = s.env.App.Lookup(ctx, name); err == nil && n.Existed {
			n.element, err = s.env.App.Element(ctx, string(n.ID), time.Time{}, 20)
		}
		return n, err
	})
}

func (s *elementSubject) Obstacle() error {
	if open := s.query.Value.element.Branches; s.renames && len(open) > 0 {
		return model.Refuse(codes.OpenBranch, "%s has an open branch", open[0]).
			Advise("settle it first: " + keys.For(keys.Back) + " goes back, and " + keys.For(keys.OpenBranch) + " opens it")
	}
	return nil
}

func (s *elementSubject) Describe(width int) (string, []draw.Line) {
	var t view.Text
	switch n := &s.query.Value; {
	case s.query.Err != nil:
		t.Add(view.ErrorLines(s.query.Err, width)...)
	case n.ID == "":
		t.Add(draw.Dim.Text("Name the element that this is about, and its values appear here. " +
			"Enter adds another row to Set, Link, Unlink or Refs. A decision with no change is a rule. A note keeps a dead end or a remark.").Wrap(width)...)
	case !n.Existed:
		t.Add(present.Element(n.ElementRef, draw.Bold).Add(draw.Good, " is a new element").Wrap(width)...)
		if len(n.Similar) > 0 {
			t.Add(present.Warning(didYouMean(n.Similar), width)...)
		}
	default:
		if len(n.element.Branches) > 0 && !s.renames {
			t.Add(present.Warning("It has an open branch, and this will not settle it.", width)...)
		}
		present.Values(&t, &n.element, width)
		present.Comments(&t, n.element.Comments, width)
		return n.element.String() + " now", t.Lines
	}
	return "element", t.Lines
}

// decisionSubject shows the decision that a form is about.
type decisionSubject struct {
	env  *view.Env
	id   model.DecisionID
	page view.Query[view.Once, answers.DecisionPage]
	// first is the page as it was first read, or nil until then.
	first *answers.DecisionPage
	// check, if set, is a dry run, so that nobody writes a rationale for something that will be refused.
	check func(context.Context) (answers.Receipt, error)
	trial view.Query[view.Once, answers.Receipt]
	// lines is the text for a width. A long decision is too slow to lay out again for each key.
	lines []draw.Line
	width int
}

func (s *decisionSubject) Load(app.Entry) {
	s.page.Hold, s.page.Arrived = view.HoldNone, s.arrived
	s.page.Want(s.env.Tasks, view.Once{}, func(ctx context.Context) (answers.DecisionPage, error) { return s.env.App.Decision(ctx, string(s.id)) })
	if s.trial.Hold = view.HoldNone; s.check != nil {
		s.trial.Want(s.env.Tasks, view.Once{}, s.check)
	}
}

func (s *decisionSubject) arrived() {
	if s.width = 0; s.first == nil && s.page.OK() {
		s.first = new(s.page.Value)
	}
}

func (s *decisionSubject) Obstacle() error { return cmp.Or(s.page.Err, s.trial.Err) }

func (s *decisionSubject) Describe(width int) (string, []draw.Line) {
	if d := &s.page.Value; width != s.width && s.page.OK() {
		var t view.Text
		t.Add(present.Byline(d.DecisionRef))
		present.Changes(&t, d.Changes, width)
		t.Add(nil)
		t.Add(draw.Excerpt(d.Rationale, width, 12)...)
		present.Comments(&t, d.Comments, width)
		s.lines, s.width = t.Lines, width
	}
	return "the decision", s.lines
}
