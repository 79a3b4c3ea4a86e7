package adr

import (
	"cmp"
	"errors"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"
)

const noNumber = -1

// fileName is what a file's name says about it.
type fileName struct {
	path   string // without the extension
	stem   string // the last part of path
	number int
	date   time.Time
	slug   string // the words after the number or the date
}

func parseFileName(file string) fileName {
	name := parseStem(strings.TrimSuffix(file, path.Ext(file)))
	// A record with attachments is often a folder with a README in it.
	if folder := parseStem(path.Dir(file)); name.isIndex() && folder.numbered() && folder.slug != "" {
		return folder
	}
	return name
}

func parseStem(withoutExtension string) fileName {
	stem := path.Base(withoutExtension)
	name := fileName{path: withoutExtension, stem: stem, number: noNumber, slug: stem}
	if m := patterns().datedName.FindStringSubmatchIndex(stem); m != nil {
		if day, ok := calendarDay(stem[m[2]:m[3]], stem[m[4]:m[5]], stem[m[6]:m[7]]); ok {
			name.date, name.slug = day, stem[:m[2]]+stem[m[7]:]
		}
	}
	if m := patterns().numberedName.FindStringSubmatch(name.slug); m != nil {
		if number, err := strconv.Atoi(m[1]); err == nil {
			name.number, name.slug = number, name.slug[len(m[0]):]
		}
	}
	name.slug = strings.Join(strings.FieldsFunc(name.slug, func(r rune) bool { return strings.ContainsRune("-_ ", r) }), " ")
	return name
}

func (n fileName) numbered() bool { return n.number != noNumber || !n.date.IsZero() }

func (n fileName) isIndex() bool {
	first, _, _ := strings.Cut(n.slug, ".") // README.fr
	return n.number <= 0 && n.date.IsZero() && among(fold(first), "readme", "index", "toc", "summary", "contents", "adr index",
		"agents", "claude", "contributing", "changelog", "license")
}

func among(word string, list ...string) bool { return slices.Contains(list, word) }

var errTemplate = errors.New("it is a template")

func (n fileName) whyNotRecord() error {
	isTemplate := func(word string) bool {
		return among(word, "template", "templates", "modele", "plantilla", "vorlage", "skeleton", "模板", "テンプレート", "템플릿")
	}
	slug := strings.Fields(fold(n.slug))
	// A numbered record may well be about templates.
	onlyTemplate := !slices.ContainsFunc(slug, func(word string) bool { return !isTemplate(word) && word != "adr" })
	switch {
	case n.isIndex():
		return errors.New("it is an index, a README or the like")
	case slices.ContainsFunc(slug, isTemplate) && (n.number <= 0 && n.date.IsZero() || onlyTemplate && n.number >= 999),
		!n.numbered() && isTemplate(fold(path.Base(path.Dir(n.path)))):
		return errTemplate
	}
	return nil
}

func (e *entry) whyNotRecord() error {
	d, title := e.doc, e.Title
	placeholder := len(title) > 2 && among(title[:1]+title[len(title)-1:], "[]", "{}", "<>") && !strings.ContainsAny(title[1:len(title)-1], "]>") ||
		keyOf(title) == titleKey || among(fold(title), "template", "adr template")
	statuses := d.all(statusKey)
	stated := len(statuses) > 0 && readStatus(statuses[0]) != ""
	switch {
	case placeholder && (!stated || e.name.number <= 0 || fold(e.name.slug) == "template"):
		return errTemplate
	case !e.name.numbered() && !stated && (!d.has(decisionKey) || !d.has(contextKey) && !d.has(dateKey)):
		return errors.New("it does not look like a record: it has no number or date in its name, no status, and no context and decision")
	}
	return nil
}

// title prefers the first heading, but not one that only says that this is a record.
func (e *entry) title() string {
	candidates := []string{e.doc.title}
	for _, f := range e.doc.all(titleKey) {
		candidates = append(candidates, f.firstLine())
	}
	for _, candidate := range append(candidates, e.doc.subtitle) {
		title := e.withoutNumber(strings.Join(strings.Fields(candidate), " "))
		if !among(fold(title), "", "adr", "architecture decision record", "architectural decision record", "decision record") {
			return title
		}
	}
	e.doubt("it has no title, so its file name stands in")
	return cmp.Or(e.name.slug, e.name.stem)
}

// withoutNumber takes "ADR-7:" or "7." off a title. A number that is part of the title stays, as in "12-factor apps".
func (e *entry) withoutNumber(title string) string {
	prefix := patterns().titlePrefix.FindString(title)
	title = strings.TrimSpace(title[len(prefix):])
	m := patterns().numberPrefix.FindStringSubmatch(title)
	if m == nil || strings.ContainsFunc(prefix, unicode.IsDigit) {
		return title
	}
	rest := title[len(m[0]):]
	number, err := strconv.Atoi(m[2])
	isDate := err != nil || len(m[2]) == len("20060102") && !e.name.date.IsZero()
	punctuated := utf8.RuneCountInString(m[3]) > 1 && strings.TrimSpace(m[3]) != "" || strings.ContainsAny(m[3], "：、")
	if isDate || number == e.name.number || m[2][0] == '0' && m[3] != "." || punctuated && m[1] == "" {
		return rest[len(patterns().titlePrefix.FindString(rest)):]
	}
	return title
}

const maxAuthor = 200

// author is whoever the file says wrote the record, or else decided it.
func (e *entry) author() string {
	for _, f := range slices.Concat(e.doc.all(authorKey), e.doc.all(deciderKey)) {
		if f.place > ownSection {
			continue
		}
		names := strings.Join(strings.Fields(strings.ReplaceAll(strings.ReplaceAll(f.text(), ",\n", ", "), "\n", ", ")), " ")
		names = strings.Trim(names, " |·•,;")
		if len(names) <= maxAuthor && !among(fold(names), "", "tbd", "todo", "n a", "none") && !strings.ContainsAny(names[:1], "[{<") {
			return names
		}
	}
	return ""
}
