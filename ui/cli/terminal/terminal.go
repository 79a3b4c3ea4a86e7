// Package terminal finds out whether a stream is a terminal, how wide it is and whether it takes colour.
// It prints pages and progress to suit.
package terminal

import (
	"io"
	"os"
	"strconv"

	"charm.land/lipgloss/v2"
	"golang.org/x/term"

	"precedent/ui/cli/view"
)

// terminalFile returns a stream's file if it is a terminal.
func terminalFile[S any](stream S) (*os.File, bool) {
	file, ok := any(stream).(*os.File)
	return file, ok && term.IsTerminal(int(file.Fd()))
}

// Is reports whether a stream is a terminal.
func Is[S any](stream S) bool {
	_, ok := terminalFile(stream)
	return ok
}

// takesEscapes reports whether w understands escape sequences. The terminal itself is never asked.
func takesEscapes(w io.Writer) bool {
	file, ok := terminalFile(w)
	if !ok || os.Getenv("TERM") == "dumb" {
		return false
	}
	lipgloss.EnableLegacyWindowsANSI(file)
	return true
}

func widthOf(w io.Writer) int {
	if file, ok := terminalFile(w); ok {
		if width, _, err := term.GetSize(int(file.Fd())); err == nil && width > 0 {
			return width
		}
	}
	if width, err := strconv.Atoi(os.Getenv("COLUMNS")); err == nil && width > 0 {
		return width
	}
	return 100
}

// Print lays out one page on w, at its width and in colour if it takes that.
func Print(w io.Writer, draw func(*view.Page)) error {
	forced := os.Getenv("CLICOLOR_FORCE")
	colour := os.Getenv("NO_COLOR") == "" && (takesEscapes(w) || forced != "" && forced != "0")
	page := view.NewPage(w, widthOf(w), colour)
	draw(page)
	return page.Flush()
}
