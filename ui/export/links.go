package export

import (
	"cmp"
	"strings"

	"precedent/app/answers"
	"precedent/model"
	"precedent/ui/text"
)

const (
	indexPage    = "README.md"
	elementsDir  = "elements"
	decisionsDir = "decisions"
)

// slug keeps what is safe in a file name on every system. The id that follows it makes the name unique.
func slug(s string) string {
	words := strings.FieldsFunc(strings.ToLower(s), func(r rune) bool { return r >= 0x80 || !isWordByte(byte(r)) })
	joined := strings.Join(words, "-")
	if joined = strings.TrimSuffix(joined[:min(len(joined), 60)], "-"); joined == "" {
		return ""
	}
	return joined + "-"
}

func elementPath(e answers.ElementRef) string {
	return elementsDir + "/" + slug(e.Kind+" "+e.Name) + strings.TrimPrefix(string(e.ID), model.ElementPrefix) + ".md"
}

func decisionPath(d answers.DecisionRef) string {
	return decisionsDir + "/" + slug(text.Day(d.When)+" "+d.Title) + strings.TrimPrefix(string(d.ID), model.DecisionPrefix) + ".md"
}

// level is the relative path from a page to the top of the folder.
type level string

const (
	top   level = ""
	below level = "../"
)

func (l level) index() string { return "[Index](" + string(l) + indexPage + ")" }

func (l level) element(e answers.ElementRef) string {
	if e.Name == "" { // no decision here has named it, so it has no page
		return Markdown(e.String())
	}
	return "[" + linkText(e.String()) + "](" + string(l) + elementPath(e) + ")"
}

func (l level) decision(d answers.DecisionRef) string {
	return "[" + cmp.Or(linkText(d.Title), string(d.ID)) + "](" + string(l) + decisionPath(d) + ")"
}
