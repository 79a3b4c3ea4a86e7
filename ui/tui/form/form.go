// Package form owns every way in which the UI writes to the log: a form whose draft is kept,
// then a preview, then the confirming key.
package form

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"precedent/app"
	"precedent/app/answers"
	"precedent/model"
	"precedent/ui/draw"
	"precedent/ui/tui/keys"
	"precedent/ui/tui/view"
)

// Spec says what a form asks for and what it does with the answers.
type Spec struct {
	Title string
	// Draft is the name under which what is typed is kept.
	Draft  string
	Fields []Field
	// Start holds the suggested answers.
	Start app.Entry
	// AtRationale starts the cursor there, and not in the first field.
	AtRationale bool
	// Write records, or previews. It runs in the background.
	Write func(context.Context, app.Entry, app.WriteOptions) (answers.Receipt, error)
	// Prose describes the field of many lines, if that is not the rationale.
	Prose Prose
	// Kinds are the ways in which the entry can be recorded, if the user has a choice.
	Kinds []kind
	// Recorded, if set, is called after the write.
	Recorded func()
	// Subject, if set, is shown beside the fields.
	Subject Subject
}

// Subject is the thing that a form is about.
type Subject interface {
	// Load is like a view's, given the answers so far.
	Load(app.Entry)
	// Describe returns the panel's title and text.
	Describe(width int) (string, []draw.Line)
	// Obstacle is why the form cannot be recorded as it stands, if anything.
	Obstacle() error
}

// Form is the view that asks for a decision.
type Form struct {
	env  *view.Env
	spec Spec
	rows []*row
	why  *rationale
	kind kind
	// focus is an index into rows, or len(rows) for the rationale.
	focus, top int
	completion completion
	restoring  view.Query[view.Once, *app.Entry]
	opened     bool
	restored   bool
	err        error
	// policy is that of the last preview.
	policy model.Policy
}

// New returns a form, which fills itself from its draft if there is one.
func New(env *view.Env, spec Spec) *Form {
	spec.Prose = cmp.Or(spec.Prose, rationaleProse)
	f := &Form{env: env, spec: spec, why: newRationale(spec.Prose.placeholder)}
	f.fill(spec.Start, true)
	f.restoring.Arrived = func() {
		f.opened, f.err = true, f.restoring.Err
		if draft := f.restoring.Value; draft != nil {
			draft.Title, draft.On = cmp.Or(draft.Title, spec.Start.Title), cmp.Or(draft.On, spec.Start.On)
			f.fill(*draft, false)
			f.restored = true
		}
	}
	return f
}

// fill sets every field. Those that hold what Start does are suggestions, which typing replaces.
func (f *Form) fill(entry app.Entry, fresh bool) {
	f.rows, f.focus, f.kind = nil, 0, kindOf(&entry)
	for i := range f.spec.Fields {
		field := &f.spec.Fields[i]
		for _, value := range field.values(&entry) {
			r := newRow(field)
			if r.input.Set(value); fresh || slices.Contains(field.values(&f.spec.Start), value) {
				r.input.Suggest(value)
			}
			f.rows = append(f.rows, r)
		}
	}
	if f.why.set(entry.Why); f.spec.AtRationale {
		f.focus = len(f.rows)
	}
}

func (f *Form) entry() app.Entry {
	entry := app.Entry{Why: strings.TrimSpace(f.why.value()), Note: f.kind == asNote, Propose: f.kind == asProposal}
	for _, r := range f.rows {
		r.field.store(&entry, strings.TrimSpace(r.input.Value()))
	}
	return entry
}

// draft is the entry as it is kept. A title that was only suggested is left out, since the next suggestion may differ.
func (f *Form) draft() app.Entry {
	entry := f.entry()
	if entry.Why = f.why.value(); entry.Title == f.spec.Start.Title {
		entry.Title = ""
	}
	return entry
}

func (f *Form) edited() {
	f.err, f.restored = nil, false
	if draft := f.draft(); f.untouched(draft) {
		f.env.KeepDraft(f.spec.Draft, nil) // or the next form would open on this one's suggestions
	} else {
		f.env.KeepDraft(f.spec.Draft, &draft)
	}
}

// untouched reports whether a draft holds no more than the form opened with.
func (f *Form) untouched(draft app.Entry) bool {
	draft.Title = cmp.Or(draft.Title, f.spec.Start.Title)
	return draft.Why == f.spec.Start.Why && kindOf(&draft) == kindOf(&f.spec.Start) && !slices.ContainsFunc(f.spec.Fields, func(field Field) bool {
		return !slices.Equal(field.values(&draft), field.values(&f.spec.Start))
	})
}

func (f *Form) current() *row {
	if f.focus < len(f.rows) {
		return f.rows[f.focus]
	}
	return nil
}

// Scopes implements view.View.
func (*Form) Scopes() []keys.Scope { return []keys.Scope{keys.Form, keys.Typing} }

// Offers implements view.View.
func (f *Form) Offers(action keys.Action) bool {
	if action == keys.RecordAs {
		return len(f.spec.Kinds) > 0
	}
	return action != keys.Insist || f.lifted() != f.policy
}

// Load implements view.View.
func (f *Form) Load() {
	if !f.opened {
		f.restoring.Want(f.env.Tasks, view.Once{}, f.env.DraftReader(f.spec.Draft))
	}
	entry := f.entry()
	f.completion.load(f.env, f.current(), entry.On)
	if f.spec.Subject != nil {
		f.spec.Subject.Load(entry)
	}
}

// Type implements view.Typist.
func (f *Form) Type(msg tea.Msg) {
	if r := f.current(); r != nil {
		f.typeInRow(r, msg)
		f.completion.reopen()
	} else if f.err = f.why.update(msg); f.err != nil {
		return
	}
	f.edited()
}

// typeInRow gives each line that is pasted into a list a row of its own.
func (f *Form) typeInRow(r *row, msg tea.Msg) {
	paste, ok := msg.(tea.PasteMsg)
	if !ok || r.field.list == nil {
		r.input.Type(msg)
		return
	}
	for i, line := range strings.FieldsFunc(paste.Content, func(c rune) bool { return c == '\n' || c == '\r' }) {
		if i > 0 {
			r, f.focus = newRow(r.field), f.focus+1
			f.rows = slices.Insert(f.rows, f.focus, r)
		}
		r.input.Type(tea.PasteMsg{Content: line})
	}
}

// TypesSlowly implements view.SlowTypist. The text area lays all of its text out again for each key.
func (f *Form) TypesSlowly() bool { return f.current() == nil && len(f.why.value()) > quickAreaBytes }

// Do implements view.View.
func (f *Form) Do(action keys.Action) {
	switch action {
	case keys.Preview:
		f.preview(model.Policy{})
	case keys.Insist:
		f.preview(f.lifted())
	case keys.RecordAs:
		f.recordAs(f.spec.Kinds[(slices.Index(f.spec.Kinds, f.kind)+1)%len(f.spec.Kinds)])
	case keys.Editor:
		f.openEditor()
	case keys.Discard:
		f.env.Push(&view.Question{Env: f.env, Title: "Discard the draft?", Text: "What you typed in this form will be gone.", Yes: func() {
			f.fill(f.spec.Start, true)
			f.err, f.restored = nil, false
			f.env.KeepDraft(f.spec.Draft, nil)
		}})
	case keys.Previous:
		f.moveTo((f.focus + len(f.rows)) % (len(f.rows) + 1))
	default:
		if r := f.current(); r != nil {
			f.inRow(r, action)
		} else {
			f.inRationale(action)
		}
	}
}

func (f *Form) inRow(r *row, action keys.Action) {
	if text, taken := f.completion.take(action); taken {
		r.input.Set(text)
		f.edited()
		return
	} else if f.completion.move(action) {
		return
	}
	switch {
	case action == keys.Up:
		f.moveTo(max(0, f.focus-1))
	case action == keys.NextRow && r.field.list != nil && r.input.Value() != "":
		f.rows = slices.Insert(f.rows, f.focus+1, newRow(r.field))
		fallthrough
	default:
		f.moveTo(f.focus + 1)
	}
}

func (f *Form) inRationale(action keys.Action) {
	switch {
	case action == keys.Next:
		f.moveTo(0)
	case action == keys.NextRow:
		f.Type(tea.KeyPressMsg{Code: tea.KeyEnter})
	case !f.why.move(action) && action == keys.Up:
		f.moveTo(max(0, f.focus-1))
	}
}

// moveTo changes field. A row that is left empty goes, unless it is the only one of its field.
func (f *Form) moveTo(focus int) {
	if r := f.current(); r != nil && r.input.Value() == "" && focus != f.focus &&
		slices.ContainsFunc(f.rows, func(other *row) bool { return other != r && other.field == r.field }) {
		if f.rows = slices.Delete(f.rows, f.focus, f.focus+1); focus > f.focus {
			focus--
		}
	}
	f.focus = focus
	f.completion.close()
}

// lifted returns the policy of the last preview. If a guard refused that preview and the user may override it, the
// policy overrides that guard too.
func (f *Form) lifted() model.Policy {
	policy := f.policy
	if refusal, ok := errors.AsType[*model.Refusal](f.err); ok {
		policy.Override = policy.Override || slices.Contains(refusal.Lifts, model.Override)
		policy.AllowSecret = policy.AllowSecret || slices.Contains(refusal.Lifts, model.AllowSecret)
	}
	return policy
}

func (f *Form) obstacle() error {
	if f.spec.Subject == nil {
		return nil
	}
	return f.spec.Subject.Obstacle()
}

func (f *Form) preview(policy model.Policy) {
	entry := f.entry()
	missing := slices.IndexFunc(f.rows, func(r *row) bool { return r.field.required && strings.TrimSpace(r.input.Value()) == "" })
	noReason := model.CheckReason(entry.Why)
	switch {
	case f.obstacle() != nil:
	case missing >= 0:
		f.err = errors.New(f.rows[missing].field.label + " is still empty")
		f.moveTo(missing)
	case noReason != nil && !f.spec.Prose.optional:
		f.err = noReason
		f.moveTo(len(f.rows))
	default:
		f.err, f.policy = nil, policy
		f.env.Push(newPreview(f, entry, policy))
	}
}
