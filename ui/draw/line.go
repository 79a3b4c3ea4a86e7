package draw

import (
	"fmt"
	"iter"
	"net/url"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"

	"precedent/ui/text"
)

type span struct {
	text  string
	style Style
	link  string
	// pads marks the spaces that fill a column up to its width.
	pads bool
	// unbroken keeps Wrap from breaking the span.
	unbroken bool
}

// Line is one row of styled text. Its methods return new lines.
type Line []span

// Text is a line in one style. Line breaks in s become spaces.
func (s Style) Text(content string) Line {
	return Line{{text: strings.ReplaceAll(text.Inert(content), "\n", " "), style: s}}
}

// Textf is Text with a format.
func (s Style) Textf(format string, args ...any) Line { return s.Text(fmt.Sprintf(format, args...)) }

// Space is a blank line of a width.
func Space(width int) Line { return Line{{text: spaces(width)}} }

func spaces(n int) string { return strings.Repeat(" ", max(n, 0)) }

func padding(width int) span { return span{text: spaces(width), pads: true} }

// Add appends text.
func (l Line) Add(s Style, content string) Line { return l.Join(s.Text(content)) }

// Join appends another line.
func (l Line) Join(other Line) Line { return slices.Concat(l, other) }

// Dotted joins the lines that are not empty, with a dot between them.
func Dotted(parts ...Line) Line {
	var all Line
	for _, part := range parts {
		if part.String() == "" {
			continue
		}
		if all != nil {
			all = all.Add(Faint, " · ")
		}
		all = all.Join(part)
	}
	return all
}

// LinkTo makes the line a terminal link, if the address is a plain web address.
func (l Line) LinkTo(address string) Line {
	u, err := url.Parse(address)
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Host == "" || len(address) > 2000 ||
		strings.ContainsFunc(u.String(), func(r rune) bool { return r <= ' ' || r > '~' }) {
		return l
	}
	linked := slices.Clone(l)
	for i := range linked {
		linked[i].link = u.String()
		linked[i].style |= Underline
	}
	return linked
}

// Mark restyles the byte ranges that find reports in each run of the line's text.
func (l Line) Mark(s Style, find func(string) [][2]int) Line {
	var marked Line
	for _, sp := range l {
		at := 0
		for _, r := range find(sp.text) {
			marked = append(marked, span{text: sp.text[at:r[0]], style: sp.style, link: sp.link}, span{text: sp.text[r[0]:r[1]], style: s, link: sp.link})
			at = r[1]
		}
		sp.text = sp.text[at:]
		marked = append(marked, sp)
	}
	return marked
}

// String is the text without its styles.
func (l Line) String() string {
	var b strings.Builder
	for _, sp := range l {
		b.WriteString(sp.text)
	}
	return b.String()
}

// AppendTo appends the line to out as text for a terminal or a pipe, without the spaces at its end.
// With a nil theme the text has no escape sequences.
func (l Line) AppendTo(out []byte, theme *Theme) []byte {
	for len(l) > 0 && strings.TrimRight(l[len(l)-1].text, " ") == "" {
		l = l[:len(l)-1]
	}
	for i, sp := range l {
		if i == len(l)-1 {
			sp.text = strings.TrimRight(sp.text, " ")
		}
		if theme != nil && sp.style != Plain && sp.text != "" {
			sp.text = theme.codes(nil, sp.style).String() + sp.text + ansi.ResetStyle
		}
		out = append(out, sp.text...)
	}
	return out
}

// clusters yields each character of s, as a reader sees it, with the cells that it takes.
func clusters(s string, measure func(string) int) iter.Seq2[string, int] {
	return func(yield func(string, int) bool) {
		for s != "" {
			cluster, width := s[:1], 1
			if isLoneLine(s) {
				cluster = s[:len("─")]
			} else if s[0] >= utf8.RuneSelf || len(s) > 1 && s[1] >= utf8.RuneSelf {
				cluster, _ = ansi.FirstGraphemeCluster(s, ansi.GraphemeWidth)
				width = measure(cluster)
			}
			if !yield(cluster, width) {
				return
			}
			s = s[len(cluster):]
		}
	}
}

// isLoneLine reports whether s starts with a box-drawing character that nothing combines with, because ASCII, another
// such character or nothing follows it. Borders are made of these, and working out their clusters is slow.
func isLoneLine(s string) bool {
	isLine := func(r rune) bool { return r >= '─' && r <= '╿' }
	first, size := utf8.DecodeRuneInString(s)
	if !isLine(first) {
		return false
	}
	next, _ := utf8.DecodeRuneInString(s[size:])
	return len(s) == size || next < utf8.RuneSelf || isLine(next)
}

// widest is the most cells that a terminal may give a character. They disagree on joined emoji.
func widest(cluster string) int {
	width := ansi.StringWidth(cluster)
	if utf8.RuneCountInString(cluster) > 1 {
		width = max(width, ansi.StringWidthWc(cluster))
	}
	return width
}

// isASCII reports whether each byte of s is one character, which in inert text takes one cell.
func isASCII(s string) bool {
	for i := range len(s) {
		if s[i] >= utf8.RuneSelf {
			return false
		}
	}
	return true
}

// Width is how many cells the line needs.
func (l Line) Width() int {
	total := 0
	for _, sp := range l {
		if isASCII(sp.text) {
			total += len(sp.text)
			continue
		}
		for _, width := range clusters(sp.text, widest) {
			total += width
		}
	}
	return total
}

// split cuts the line after as much as fits in width.
func (l Line) split(width int) (head, tail Line) {
	for i, sp := range l {
		if len(sp.text) <= width && isASCII(sp.text) {
			width -= len(sp.text)
			continue
		}
		at := 0
		for cluster, w := range clusters(sp.text, widest) {
			if width -= w; width < 0 {
				return l.cut(i, at)
			}
			at += len(cluster)
		}
	}
	return l, nil
}

// cut divides the line at byte at of span i. Both results are copies.
func (l Line) cut(i, at int) (head, tail Line) {
	head, tail = slices.Clone(l[:i+1]), slices.Clone(l[i:])
	head[i].text, tail[0].text = l[i].text[:at], l[i].text[at:]
	return head, tail
}

// Clip shortens the line to a width, with an ellipsis where it cut.
func (l Line) Clip(width int) Line {
	if width <= 0 {
		return nil
	}
	if _, tail := l.split(width); tail == nil {
		return l
	}
	head, _ := l.split(width - 1)
	return head.Add(head[len(head)-1].style, "…")
}

// Fit clips or pads the line to a width.
func (l Line) Fit(width int) Line {
	l = l.Clip(width)
	return l.Join(Line{padding(width - l.Width())})
}

// Spread puts one line at each end of a width. If both do not fit, the left one is clipped first, to as little as a third of the width.
func Spread(width int, left, right Line) Line {
	right = right.Clip(max(width*2/3, width-left.Width()) - 1)
	if right.String() == "" {
		return left.Fit(width)
	}
	return left.Fit(width - right.Width() - 1).Join(Space(1)).Join(right)
}

// Head keeps at most n lines, and marks the last if it dropped any.
func Head(lines []Line, n, width int) []Line {
	if len(lines) <= n || n <= 0 {
		return lines[:min(len(lines), max(n, 0))]
	}
	for n > 1 && lines[n-1].String() == "" {
		n--
	}
	lines = slices.Clone(lines[:n])
	last, _ := lines[n-1].split(width - 2)
	lines[n-1] = last.Add(Dim, " …")
	return lines
}
