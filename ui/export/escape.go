package export

import (
	"fmt"
	"regexp"
	"strings"
	"sync"

	"precedent/ui/text"
)

// Markdown returns s as one line of Markdown that shows as the same text in a paragraph,
// a heading, a list item or a table cell. A web address in it becomes a link.
func Markdown(s string) string { return escapeWithLinks(text.Line(s), true) }

// linkText is Markdown for the text of a link, which cannot hold another link.
func linkText(s string) string { return escapeMarkdown(text.Line(s), true) }

// Code returns s as a code span, or as plain text where a code span would not be safe.
func Code(s string) string {
	var w phrase
	w.code(text.Line(s))
	return w.String()
}

// webAddress matches what a git host would make a link of by itself. It would take a backslash
// there for a part of the address, so an address is written as a link and never escaped.
var webAddress = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)(?:https?://|\bwww\.)[\pL\pN][^\s\pZ<>"` + "`" + `，。、；（）“”]*`)
})

// escapeWithLinks is escapeMarkdown, but it keeps web addresses working.
func escapeWithLinks(s string, startsLine bool) string {
	if !strings.Contains(s, "://") && !strings.Contains(s, "www.") {
		return escapeMarkdown(s, startsLine)
	}
	var b strings.Builder
	done := 0
	for _, match := range webAddress().FindAllStringIndex(s, -1) {
		address := trimAddress(s[match[0]:match[1]])
		b.WriteString(escapeMarkdown(s[done:match[0]], startsLine && done == 0))
		switch done = match[0] + len(address); {
		case strings.HasSuffix(address, "…"): // it was cut short, so a link would lead to the wrong place
			b.WriteString(Code(address))
		case strings.EqualFold(address[:3], "www"):
			b.WriteString(webLink(linkText(address), "http://"+address))
		default:
			b.WriteString(addressLink(address))
		}
	}
	return b.String() + escapeMarkdown(s[done:], startsLine && done == 0)
}

// trimAddress takes off the punctuation of the sentence around an address. A closing bracket stays if the address opens it.
func trimAddress(address string) string {
	unopened := map[byte]int{
		')': strings.Count(address, ")") - strings.Count(address, "("),
		']': strings.Count(address, "]") - strings.Count(address, "["),
	}
	for {
		address = strings.TrimRight(address, ".,:;!?*'")
		last := address[len(address)-1]
		if unopened[last] <= 0 {
			return address
		}
		unopened[last]--
		address = address[:len(address)-1]
	}
}

// addressLink shows an address as a link to itself, in the short form where that needs no escaping.
func addressLink(address string) string {
	if text.Inert(address) != address { // no real address holds a control character
		return Code(address)
	} else if isWebAddress(address) && encodeAddress(address) == address {
		return "<" + address + ">"
	}
	return webLink(linkText(address), address)
}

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

func isWebAddress(target string) bool {
	lower := strings.ToLower(target)
	return strings.HasPrefix(lower, "https://") || strings.HasPrefix(lower, "http://")
}

// webLink links a label, which is Markdown already, to a web address. Any other target is only shown.
func webLink(label, target string) string {
	if isWebAddress(target) {
		return "[" + label + "](" + encodeAddress(target) + ")"
	}
	if shown := linkText(target); shown != label && shown != "" {
		return label + " (" + Markdown(target) + ")"
	}
	return label
}

// encodeAddress writes an address so that it is safe as the target of a link, also in a table.
func encodeAddress(address string) string {
	mayHoldEntity := strings.Contains(address, ";") // such as &copy;
	var b strings.Builder
	for _, c := range []byte(address) {
		switch {
		case c == '&' && mayHoldEntity:
			b.WriteString("&amp;")
		case isWordByte(c) || strings.IndexByte("-._~:/?#@!$&'*+,;=%", c) >= 0:
			b.WriteByte(c)
		default:
			fmt.Fprintf(&b, "%%%02X", c)
		}
	}
	return b.String()
}
