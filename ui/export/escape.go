package export

import (
	"strings"

	"precedent/ui/text"
)

// Markdown returns s as one line of Markdown that shows as the same text in a paragraph,
// a heading, a list item, a table cell or the text of a link.
func Markdown(s string) string { return escapeMarkdown(text.Line(s), true) }

// escapeMarkdown escapes inert text that holds no line break.
func escapeMarkdown(s string, startsLine bool) string {
	var b strings.Builder
	digits := startsLine // the line is only digits so far, so a following . or ) would start a list
	for i, r := range s {
		switch {
		case r == '<':
			b.WriteString("&lt;")
		case r == '&':
			b.WriteString("&amp;")
		case r == '@' && (i == 0 || !isWordByte(s[i-1])):
			// A git host notifies whoever a comment mentions, escaped or not.
			b.WriteString("@&#8288;")
		case r == '_' && i > 0 && i+1 < len(s) && isWordByte(s[i-1]) && isWordByte(s[i+1]):
			b.WriteRune(r) // inside a word it is never emphasis
		case strings.ContainsRune("\\`*_[]>|~#${}", r),
			i == 0 && startsLine && strings.ContainsRune("+-=:", r),
			i > 0 && digits && (r == '.' || r == ')'),
			r == '!' && i+1 == len(s): // a link may follow
			b.WriteByte('\\')
			b.WriteRune(r)
		default:
			b.WriteRune(r)
		}
		digits = digits && '0' <= r && r <= '9'
	}
	return b.String()
}

func isWordByte(c byte) bool {
	return '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z'
}

// webLink links a label, which is Markdown already, to a web address. Any other target is only shown.
func webLink(label, target string) string {
	lower := strings.ToLower(target)
	if !strings.HasPrefix(lower, "https://") && !strings.HasPrefix(lower, "http://") {
		if shown := Markdown(target); shown != label && shown != "" {
			return label + " (" + shown + ")"
		}
		return label
	}
	var b strings.Builder
	for _, c := range []byte(target) {
		if isWordByte(c) || strings.IndexByte("-._~:/?#@!&'*+,;=%", c) >= 0 {
			b.WriteByte(c)
		} else {
			b.Write([]byte{'%', "0123456789ABCDEF"[c>>4], "0123456789ABCDEF"[c&15]})
		}
	}
	return "[" + label + "](" + b.String() + ")"
}
