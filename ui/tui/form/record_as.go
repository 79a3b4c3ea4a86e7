package form

import (
	"precedent/app"
	"precedent/ui/draw"
	"precedent/ui/tui/keys"
)

// kind is what an entry is recorded as. A decision that changes no value is a rule.
type kind string

const (
	asDecision kind = "decision or rule"
	asProposal kind = "proposal"
	asNote     kind = "note"
)

func kindOf(e *app.Entry) kind {
	switch {
	case e.Note:
		return asNote
	case e.Propose:
		return asProposal
	}
	return asDecision
}

func (f *Form) recordAs(k kind) {
	f.kind = k
	f.edited()
}

// drawKinds draws the choice of kinds on the bottom border of the form's panel.
func (f *Form) drawKinds(panel draw.Canvas) {
	if len(f.spec.Kinds) == 0 {
		return
	}
	const captionStart = 3
	line := draw.Dim.Text(keys.For(keys.RecordAs) + " ")
	for _, k := range f.spec.Kinds {
		option := draw.Dim.Text(" ○ " + string(k) + " ")
		if k == f.kind {
			option = (draw.Accent | draw.Badge | draw.Bold).Text(" ● " + string(k) + " ")
		}
		panel.Sub(captionStart+line.Width(), panel.Height()-1, option.Width(), 1).OnClick(func() bool { f.recordAs(k); return false })
		line = line.Join(option)
	}
	panel.Caption(line)
}
