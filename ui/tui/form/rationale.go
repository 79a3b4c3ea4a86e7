package form

import (
	"strings"

	"charm.land/bubbles/v2/key"
	"charm.land/bubbles/v2/textarea"
	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"precedent/model"
	"precedent/model/codes"
	"precedent/ui/draw"
	"precedent/ui/tui/keys"
)

// Above these limits the text area becomes slow, and then drops lines. Longer text is kept whole, and can be
// changed only in an editor.
const (
	maxAreaBytes = 32 << 10
	maxAreaLines = 2000
)

// quickAreaBytes is the most text with which the text area keeps up with a burst of keys.
const quickAreaBytes = 512

// Prose is what a form's field of many lines asks for.
type Prose struct {
	label, placeholder string
	// optional lets the field be previewed while it is empty. The write may still refuse that.
	optional bool
}

var rationaleProse = Prose{label: "Rationale", placeholder: "why this, and what else was considered"}

// rationale is the text field of many lines.
type rationale struct {
	area textarea.Model
	// text is exact. The area's copy has spaces for tabs, so it replaces text only once it is edited.
	text          string
	placeholder   string
	width, height int
}

func newRationale(placeholder string) *rationale {
	area := textarea.New()
	area.Prompt, area.ShowLineNumbers, area.MaxHeight, area.MaxWidth = "", false, 0, 0
	area.SetStyles(textarea.Styles{})
	area.SetVirtualCursor(false)
	k := &area.KeyMap
	for _, unused := range []*key.Binding{&k.Paste, &k.CopySelection, &k.SelectAll, &k.SelectLineUp, &k.SelectLineDown,
		&k.SelectCharacterForward, &k.SelectCharacterBackward, &k.SelectWordForward, &k.SelectWordBackward} {
		unused.SetEnabled(false)
	}
	area.Focus()
	return &rationale{area: area, placeholder: placeholder}
}

func tooLong(text string) bool {
	return len(text) > maxAreaBytes || strings.Count(text, "\n") > maxAreaLines
}

func (r *rationale) value() string { return r.text }

func (r *rationale) set(text string) {
	if r.text = text; !tooLong(text) {
		r.area.SetValue(text)
		r.width = 0
	}
}

func (r *rationale) update(msg tea.Msg) error {
	if tooLong(r.text) {
		return model.Refuse(codes.TooLarge, "the rationale is too long to edit here").Advise(keys.For(keys.Editor) + " opens it in your editor")
	}
	if paste, ok := msg.(tea.PasteMsg); ok {
		pasted := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(paste.Content)
		if tooLong(pasted) {
			r.text += pasted
			return nil
		}
		msg = tea.PasteMsg{Content: pasted}
	}
	before := r.area.Value()
	if r.area, _ = r.area.Update(msg); r.area.Value() != before {
		r.text = r.area.Value()
	}
	return nil
}

// move goes a line up or down, and reports whether there was one.
func (r *rationale) move(action keys.Action) bool {
	line, offset := r.area.Line(), r.area.LineInfo().RowOffset
	code := tea.KeyDown
	if action == keys.Up {
		code = tea.KeyUp
	}
	r.area, _ = r.area.Update(tea.KeyPressMsg{Code: code})
	return !tooLong(r.text) && (line != r.area.Line() || offset != r.area.LineInfo().RowOffset)
}

func (r *rationale) draw(c draw.Canvas, focused bool) {
	if tooLong(r.text) {
		c.Lines(draw.Excerpt(r.text, c.Width(), c.Height())...)
		return
	}
	if c.Width() != r.width || c.Height() != r.height {
		r.width, r.height = c.Width(), c.Height()
		r.area.SetWidth(r.width)
		r.area.SetHeight(r.height)
		r.area, _ = r.area.Update(nil) // scrolls to the caret
	}
	caret := r.area.Cursor()
	for y, line := range strings.Split(ansi.Strip(r.area.View()), "\n") {
		c.Put(0, y, draw.Plain.Text(strings.TrimRight(line, " ")))
		if focused && caret != nil && caret.Y == y { // the area counts joined emoji as one, whatever the terminal does
			c.Caret(draw.Plain.Text(ansi.Truncate(line, caret.X, "")), y)
		}
	}
	if r.text == "" {
		c.Put(0, 0, (draw.Dim | draw.Italic).Text(r.placeholder))
	}
}
