// Package view owns what every view is made of: the interface that the frame drives, the
// background reads that feed it, and the lists, documents and text fields that it shows.
package view

import (
	"time"

	tea "charm.land/bubbletea/v2"

	"precedent/app"
	"precedent/app/answers"
	"precedent/model"
	"precedent/ui/draw"
	"precedent/ui/tui/keys"
)

// View is one tab, page or dialog. After every message the frame calls Load and then Draw on
// the view in front. No method does I/O.
type View interface {
	// Scopes are the groups of keys that apply, strongest first.
	Scopes() []keys.Scope
	// Offers reports whether an action works now. Others are not listed and not sent.
	Offers(keys.Action) bool
	// Load states which reads the view needs, by calling Want on its queries and lists.
	Load()
	Do(keys.Action)
	Draw(draw.Canvas)
}

// Typist is a view with a text field. It gets pastes, and the keys that no binding claims.
type Typist interface{ Type(tea.Msg) }

// SlowTypist is a Typist for which a key can cost as much as a paste. While it does, it is given a burst of text as one paste.
type SlowTypist interface{ TypesSlowly() bool }

// Dialog is a view that is drawn over the one before it.
type Dialog interface{ Floats() }

// Nested is a view with a part or a filter inside it, which the key that goes back leaves.
type Nested interface{ Back() }

// Selection is what the cursor is on. Either part may be empty.
type Selection struct {
	Element  answers.ElementRef
	Decision model.DecisionID
}

// Selector is a view that has a selection, to copy or to record a decision on.
type Selector interface{ Selection() Selection }

// Frame is what a view can ask of the program around it.
type Frame interface {
	Push(View)
	// Close removes a view, and any in front of it.
	Close(View)
	OpenDecision(model.DecisionID)
	OpenElement(answers.ElementRef)
	OpenBranch(answers.ElementRef)
	// OpenPath shows a file or folder, given from the top of the project.
	OpenPath(string)
	// Say shows a short message. Fail shows an error with its fix.
	Say(string)
	Fail(error)
	// After calls a function inside Update, once some time has passed.
	After(time.Duration, func())
	// Wrote announces a change to the store, so that views reload and a sync follows.
	Wrote()
}

// Env is what views share.
type Env struct {
	Frame
	*Tasks
	App *app.App
	Now func() time.Time
	// Progress is the long work under way, if its Stage is set.
	Progress answers.Progress
	// AsOf is the day that Graph and Timeline show, and Mark the other end of a diff. Zero is today, and no mark.
	AsOf, Mark time.Time

	drafts draftSaver
}

// Open shows the page of a selection: the decision if it has one, or else the element.
func (e *Env) Open(s Selection) {
	if s.Decision != "" {
		e.OpenDecision(s.Decision)
	} else if s.Element.ID != "" {
		e.OpenElement(s.Element)
	}
}
