package text

import (
	"unicode/utf8"

	"precedent/model"
)

// Colour is a colour by name. Package draw gives it a shade that suits the terminal.
type Colour int

// The colours that a standing can have.
const (
	Grey Colour = iota
	Green
	Yellow
	Red
	Cyan
	Magenta
)

// StandingLook is how one standing is shown in every front end. It has a mark and a word
// as well as a colour, so that colour is never the only signal.
type StandingLook struct {
	Standing   model.Standing
	Mark, Word string
	Colour     Colour
	// Faded says that the decision no longer applies, so its title is shown less brightly.
	Faded bool
	// Meaning explains the standing in the help.
	Meaning string
}

// Standings has one row for each standing, in the order in which the help lists them.
var Standings = []StandingLook{
	{model.InForce, "●", "in force", Green, false, "every value that it set still holds, or it is a rule that nothing has replaced"},
	{model.PartlyReplaced, "◐", "partly replaced", Yellow, false, "some of its values hold, and others were overwritten"},
	{model.Replaced, "○", "replaced", Grey, true, "it was replaced outright, all that it set is overwritten, or the element is closed"},
	{model.Disputed, "◆", "disputed", Yellow, false, "another side of an open branch decided otherwise"},
	{model.Proposed, "◇", "proposed", Cyan, false, "it is waiting to be accepted or rejected"},
	{model.Rejected, "×", "rejected", Red, false, "it was proposed, and turned down"},
	{model.Note, "□", "note", Magenta, false, "it changed nothing here: a dead end or a remark, or a mention by a decision about another element"},
	{model.Retracted, "⊘", "retracted", Grey, true, "it should never have been recorded, and counts for nothing"},
}

// Standing returns the row of Standings for s. A standing that has no row is shown by its own name.
func Standing(s model.Standing) StandingLook {
	for _, look := range Standings {
		if look.Standing == s {
			return look
		}
	}
	return StandingLook{Standing: s, Mark: "·", Word: string(s)}
}

// Badge is the mark and the word together, as in "● in force".
func (l StandingLook) Badge() string { return l.Mark + " " + l.Word }

// StandingWidth is the width of a column that has room for the word of any standing.
func StandingWidth() (width int) {
	for _, look := range Standings {
		width = max(width, utf8.RuneCountInString(look.Word))
	}
	return width
}
