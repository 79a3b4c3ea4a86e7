package redact

import (
	"crypto/sha256"
	"fmt"
	"strings"
)

// A label stands in for removed text. It has no space or colon, so it can be a name, a ref or a pattern.
const (
	labelStart   = "[purged_"
	labelPattern = `\[purged_[0-9a-f]{6}\]`
)

var anyLabel = compileLater(labelPattern)

// labels gives equal texts the same label, and different texts different ones. So two values that
// agreed or were disputed still are, and two elements stay two.
//
// A label is made from the event in which it is first needed, and never from the text. Two stores that
// rewrite the same event therefore agree on it.
type labels struct {
	of   map[string]string
	used map[string]bool
	at   labelPlace
}

// labelPlace is the event that is being rewritten, and how many labels have been made for it.
type labelPlace struct {
	entry *entry
	made  int
}

// replace returns the label of a text.
func (l *labels) replace(text string) string {
	if l.of[text] == "" {
		l.learn(text, labelStart+l.fresh()+"]")
	}
	return l.of[text]
}

// learn notes the label that a text has been given, unless it has one.
func (l *labels) learn(text, label string) {
	if l.used[label[len(labelStart):len(label)-1]] = true; l.of[text] == "" {
		l.of[strings.Clone(text)] = strings.Clone(label)
	}
}

// fresh returns six hex digits that no label has.
func (l *labels) fresh() string {
	for {
		l.at.made++
		seed := fmt.Append(nil, l.at.made)
		if e := l.at.entry; e != nil {
			seed = fmt.Appendf(seed, " %s %d", e.install, e.order.Lamport())
		}
		sum := sha256.Sum256(seed)
		if digits := fmt.Sprintf("%x", sum[:3]); !l.used[digits] {
			l.used[digits] = true
			return digits
		}
	}
}

// HasLabel reports whether a purge has removed a part of a text.
func HasLabel(text string) bool { return strings.Contains(text, labelStart) }
