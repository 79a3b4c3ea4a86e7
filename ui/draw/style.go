// Package draw lays text out for a terminal. The command line and the UI share its styles, lines,
// wrapping and tables. The UI also uses its Markdown and its canvas, which clips.
// Text is made inert as it enters a Line
// and a canvas takes nothing else, so no view can overflow or emit a control sequence.
package draw

import (
	"image/color"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"

	"precedent/ui/text"
)

// Style is one colour role combined with any attributes, as in Accent|Bold.
type Style uint16

// The colour roles. A Theme gives each its colour.
const (
	Plain Style = iota
	Dim
	Faint
	Accent
	Good
	Warn
	Bad
	firstHue
	hues            = 6
	colorMask Style = 15
)

// The attributes.
const (
	Bold Style = 16 << iota
	Italic
	Underline
	Strike
	// Badge swaps the colour with the background.
	Badge
	// Selected is the background of the row under the cursor.
	Selected
)

// The first two hues, by name.
const (
	Cyan    = firstHue
	Magenta = firstHue + 1
)

// StyleOf returns the style that shows a named colour.
func StyleOf(c text.Colour) Style {
	return [...]Style{text.Grey: Dim, text.Green: Good, text.Yellow: Warn, text.Red: Bad, text.Cyan: Cyan, text.Magenta: Magenta}[c]
}

// Hue returns one of six colours that mean nothing and only tell things apart, such as sides. They repeat as n grows.
func Hue(n int) Style { return firstHue + Style(n%hues) }

// Theme gives each colour role its colour.
type Theme struct {
	colors    [firstHue + hues]color.Color
	selection color.Color
}

// BasicTheme uses the terminal's own sixteen colours, which suit a background that is not known.
// Dim text uses the faint attribute and not bright black, which some palettes use as the background and NO_COLOR removes.
func BasicTheme() Theme {
	return Theme{colors: [...]color.Color{
		nil, nil, nil, ansi.Blue, ansi.Green, ansi.Yellow, ansi.Red,
		ansi.Cyan, ansi.Magenta, ansi.Green, ansi.Yellow, ansi.Blue, ansi.Red,
	}}
}

// ThemeOn is the theme for a terminal with this background, and with true colour or else 256.
func ThemeOn(background color.Color, dark, trueColor bool) Theme {
	palette := [...]string{
		"#626b80", "#b4bbc9", "#2456c9", "#27763a", "#a15c00", "#c62846",
		"#0272a3", "#7b3fc4", "#00796b", "#bb4d0a", "#b0307c", "#5f7410",
	}
	if dark {
		palette = [...]string{
			"#8d96b5", "#4b5373", "#7aa2f7", "#9ece6a", "#e5b567", "#f7768e",
			"#7dcfff", "#c0a0fa", "#73daca", "#ff9e64", "#f5a9d0", "#c9d97e",
		}
	}
	var t Theme
	for i, hex := range palette {
		t.colors[Dim+Style(i)] = lipgloss.Color(hex)
	}
	if t.selection = lipgloss.Blend1D(8, background, t.colors[Accent])[1]; !trueColor {
		t.selection = color.GrayModel.Convert(t.selection) // of the 256, only the greys are fine enough
	}
	return t
}

// sequence switches the terminal to a style, from any other.
func (t *Theme) sequence(s Style) string { return t.codes(ansi.Style{}.Reset(), s).String() }

// codes appends the terminal's codes for a style.
func (t *Theme) codes(codes ansi.Style, s Style) ansi.Style {
	if c := t.colors[s&colorMask]; c != nil {
		codes = codes.ForegroundColor(c)
	} else if s&colorMask != Plain {
		codes = codes.Faint()
	}
	if s&Selected != 0 && t.selection != nil {
		codes = codes.BackgroundColor(t.selection)
	} else if s&Selected != 0 {
		s |= Bold
	}
	if s&Bold != 0 {
		codes = codes.Bold()
	}
	if s&Italic != 0 {
		codes = codes.Italic(true)
	}
	if s&Underline != 0 {
		codes = codes.Underline(true)
	}
	if s&Strike != 0 {
		codes = codes.Strikethrough(true)
	}
	if s&Badge != 0 {
		codes = codes.Reverse(true)
	}
	return codes
}
