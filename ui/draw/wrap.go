package draw

import (
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"
)

// Unbroken returns the line marked so that Wrap never breaks it, even if it is too wide.
// It is for commands and addresses, which must stay on one line to be copied.
func (l Line) Unbroken() Line {
	marked := slices.Clone(l)
	for i := range marked {
		marked[i].unbroken = true
	}
	return marked
}

// Wrap breaks the line into lines of at most a width. It breaks at spaces, and inside a word only
// if the word is too long. Unlike ansi.Wrap it does not break at hyphens, which would split flags and dates.
func (l Line) Wrap(width int) []Line {
	var lines []Line
	for {
		head, tail := l.split(max(width, 2))
		if tail == nil {
			return append(lines, head)
		}
		if tail[0].unbroken || !strings.HasPrefix(tail[0].text, " ") {
			head, tail = l.breakWord(head, tail)
		}
		lines, l = append(lines, head), trimStart(tail)
		if len(l) == 0 {
			return lines
		}
	}
}

// breakWord takes a cut of l that fell inside a word or an unbroken span, and returns a better one.
// That is the last space before it, if there is one.
func (l Line) breakWord(head, tail Line) (Line, Line) {
	for i, sp := range slices.Backward(head) {
		if at := strings.LastIndexByte(sp.text, ' '); at >= 0 && i+at > 0 && !sp.unbroken {
			return l.cut(i, at)
		}
	}
	last := len(head) - 1
	switch {
	case tail[0].unbroken && l[:last].Width() > 0:
		return l.cut(last, 0)
	case tail[0].unbroken:
		return l.cut(last, len(l[last].text))
	case head.String() == "": // one character is wider than the line
		cluster, _ := ansi.FirstGraphemeCluster(tail[0].text, ansi.GraphemeWidth)
		return tail.cut(0, len(cluster))
	}
	return head, tail
}

// trimStart drops the spaces at the start of a line. It changes the line that it is given.
func trimStart(l Line) Line {
	for ; len(l) > 0; l = l[1:] {
		if l[0].text = strings.TrimLeft(l[0].text, " "); l[0].text != "" {
			break
		}
	}
	return l
}

// Hang puts first before the first line, and rest before each of the others.
func Hang(first, rest Line, lines []Line) []Line {
	hung := make([]Line, len(lines))
	for i, line := range lines {
		hung[i], first = first.Join(line), rest
	}
	return hung
}

// Labelled wraps text to a width, beside a label.
func Labelled(label, content Line, width int) []Line {
	return Hang(label, Space(label.Width()), content.Wrap(width-label.Width()))
}
