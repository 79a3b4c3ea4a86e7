package tui

import (
	"cmp"
	"image/color"
	"slices"
	"unicode"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"

	"precedent/ui/draw"
)

// terminal is what the terminal has said about itself so far. Nothing waits for it to answer.
type terminal struct {
	width, height int
	method        ansi.Method
	profile       colorprofile.Profile
	background    color.Color
	theme         draw.Theme
	// exactKeys means that it speaks the kitty protocol, in which escape cannot be mistaken.
	exactKeys bool
}

// learn takes in a message, and reports whether it was about the terminal.
func (t *terminal) learn(msg tea.Msg) bool {
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		t.width, t.height = msg.Width, msg.Height
	case tea.BackgroundColorMsg:
		t.background = msg.Color
		t.chooseTheme()
	case tea.ColorProfileMsg:
		t.profile = msg.Profile
		t.chooseTheme()
	case tea.KeyboardEnhancementsMsg:
		t.exactKeys = msg.SupportsKeyDisambiguation()
	case tea.ModeReportMsg: // measure text as Bubble Tea's renderer now does
		if msg.Mode == ansi.ModeUnicodeCore && (msg.Value.IsSet() || msg.Value == ansi.ModeReset) {
			t.method = ansi.GraphemeWidth
		}
	default:
		return false
	}
	return true
}

func (t *terminal) chooseTheme() {
	if t.theme = draw.BasicTheme(); t.background != nil && t.profile >= colorprofile.ANSI256 {
		t.theme = draw.ThemeOn(t.background, tea.BackgroundColorMsg{Color: t.background}.IsDark(), t.profile == colorprofile.TrueColor)
	}
}

// usualKey gives a key the name that it has on a plain terminal. Bubble Tea asks for the kitty
// protocol and for xterm's modifyOtherKeys, which tell apart keys that people use as one.
func usualKey(key tea.KeyPressMsg) tea.KeyPressMsg {
	if key.Code <= unicode.MaxASCII { // use the key's position on the keyboard only if the layout has no Latin letters
		key.BaseCode = 0
	}
	switch key.String() {
	case "ctrl+m", "shift+enter", "ctrl+j": // the last is enter, typed before the terminal was in raw mode
		return tea.KeyPressMsg{Code: tea.KeyEnter}
	case "ctrl+i":
		return tea.KeyPressMsg{Code: tea.KeyTab}
	case "ctrl+[":
		return tea.KeyPressMsg{Code: tea.KeyEscape}
	}
	return key
}

// afterEscape handles escape followed quickly by another key, which a plain terminal reports as alt with that key.
// It returns the second key. Only text fields use alt, to move by words.
func (t *terminal) afterEscape(key tea.KeyPressMsg, typing bool) (tea.KeyPressMsg, bool) {
	byWords := []string{"alt+b", "alt+f", "alt+d", "alt+backspace", "alt+delete", "alt+left", "alt+right"}
	if t.exactKeys || !key.Mod.Contains(tea.ModAlt) || key.Text != "" || typing && slices.Contains(byWords, key.String()) {
		return key, false
	}
	switch key.Mod &^= tea.ModAlt; {
	case !unicode.IsPrint(key.Code):
	case key.Mod == 0:
		key.Text = string(key.Code)
	case key.Mod == tea.ModShift:
		key.Text = string(cmp.Or(key.ShiftedCode, unicode.ToUpper(key.Code)))
	}
	return usualKey(key), true
}
