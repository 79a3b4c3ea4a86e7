package cli

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"

	"charm.land/lipgloss/v2"
	"golang.org/x/term"

	"precedent/ui/cli/view"
)

// terminal returns a stream's file if it is a terminal.
func terminal[S any](stream S) (*os.File, bool) {
	file, ok := any(stream).(*os.File)
	return file, ok && term.IsTerminal(int(file.Fd()))
}

func isTerminal[S any](stream S) bool {
	_, ok := terminal(stream)
	return ok
}

// takesEscapes reports whether w understands escape sequences. The terminal itself is never asked.
func takesEscapes(w io.Writer) bool {
	file, ok := terminal(w)
	if !ok || os.Getenv("TERM") == "dumb" {
		return false
	}
	lipgloss.EnableLegacyWindowsANSI(file)
	return true
}

func widthOf(w io.Writer) int {
	if file, ok := terminal(w); ok {
		if width, _, err := term.GetSize(int(file.Fd())); err == nil && width > 0 {
			return width
		}
	}
	if width, err := strconv.Atoi(os.Getenv("COLUMNS")); err == nil && width > 0 {
		return width
	}
	return 100
}

// write lays out one page on w.
func write(w io.Writer, draw func(*view.Page)) error {
	forced := os.Getenv("CLICOLOR_FORCE")
	colour := os.Getenv("NO_COLOR") == "" && (takesEscapes(w) || forced != "" && forced != "0")
	page := view.NewPage(w, widthOf(w), colour)
	draw(page)
	return page.Flush()
}

// aside tells a person something on standard error. If that fails there is nowhere left to say so.
func (c *cli) aside(draw func(*view.Page, string), message string) {
	if c.forPeople() || isTerminal(c.Err) {
		c.progress.stop()
		_ = write(c.Err, func(p *view.Page) { draw(p, message) })
	}
}

// canAsk reports whether somebody is there to answer a question.
func (c *cli) canAsk() bool { return isTerminal(c.In) && isTerminal(c.Err) }

// confirm asks a question. Anything but yes is no.
func (c *cli) confirm(warning, question string) bool {
	c.aside(view.Warning, warning)
	fmt.Fprint(c.Err, question+" [y/N] ")
	reply, _ := bufio.NewReader(c.In).ReadString('\n')
	reply = strings.ToLower(strings.TrimSpace(reply))
	return reply == "y" || reply == "yes"
}
