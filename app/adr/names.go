package adr

import (
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"precedent/app/adr/words"
)

const noNumber = -1

// fileName is what the name of a file, or of a record within a file, says about the record.
type fileName struct {
	path string // without the extension
	stem string // the last part of path
	// prefix is the letters before the number, folded, as in "eip-20".
	prefix string
	number int
	date   time.Time
	slug   string // the words after the number or the date
	// usual is set if the name has a form that is usual for records and rare for other files.
	usual bool
}

var (
	usualNumber = words.Pattern(`(?i)^((?:[a-z]+[-_ ])?(?:adr|madr|rfc|decision|dr|ad)(?:[-_ ][a-z]+)?[-_ .]?|[a-z]{1,5}[-_]?0)?(\d+)[a-z]?(?:[^\pL\d]+|$)`)
	otherNumber = words.Pattern(`(?i)^([a-z]{1,5}[-_ ]?)(\d+)[a-z]?(?:[^\pL\d]+|$)`)
	datedName   = words.Pattern(`(?:^|\D)((?:19|20)\d\d)[-_.]?(\d\d)[-_.]?(\d\d)(?:\d{4}|\d{6})?(?:\D|$)`)
	// logName matches the folded name or title of a file that lists decisions.
	//
	//nolint:misspell // other languages
	logName = words.Pattern(`\b(?:decision ?(?:log|records?|register|history)|adrs|adr log|entscheidungen|entscheidungslog|decisions|decisiones|decisoes)\b|` +
		`^adr$|決定|决策|결정`)
)

func parseFileName(file string) fileName {
	name := parseStem(strings.TrimSuffix(file, path.Ext(file)))
	// A record with attachments is often a folder with a README in it.
	if folder := parseStem(path.Dir(file)); name.isIndex() && !name.isAboutProject() && (folder.usual || folder.number != noNumber) {
		// A folder that is only a number may be a year, so the README must show that it is a record.
		folder.usual = folder.usual && folder.slug != ""
		return folder
	}
	return name
}

func parseStem(withoutExtension string) fileName {
	stem := path.Base(withoutExtension)
	name := fileName{path: withoutExtension, stem: stem, number: noNumber, slug: stem}
	if m := datedName().FindStringSubmatchIndex(stem); m != nil {
		if name.date = words.CalendarDay(stem[m[2]:m[3]], stem[m[4]:m[5]], stem[m[6]:m[7]]); !name.date.IsZero() {
			name.usual, name.slug = true, stem[:m[2]]+stem[m[7]:]
		}
	}
	m := usualNumber().FindStringSubmatch(name.slug)
	if name.usual = name.usual || m != nil; !name.usual {
		m = otherNumber().FindStringSubmatch(name.slug)
	}
	if m != nil {
		if number, err := strconv.Atoi(m[2]); err == nil {
			name.prefix, name.number, name.slug = words.Fold(strings.TrimSuffix(m[1], "0")), number, name.slug[len(m[0]):]
		}
	}
	name.slug = strings.Join(strings.FieldsFunc(name.slug, func(r rune) bool { return strings.ContainsRune("-_ ", r) }), " ")
	return name
}

// NumberOf returns the number in the name of a record's file, and whether there is one.
func NumberOf(file string) (int, bool) {
	number := parseFileName(file).number
	return number, number != noNumber
}

func (n fileName) isOneOf(names ...string) bool {
	first, _, _ := strings.Cut(n.slug, ".") // README.fr
	return n.number <= 0 && n.date.IsZero() && slices.Contains(names, words.Fold(first))
}

func (n fileName) isIndex() bool {
	return n.isOneOf("readme", "index", "toc", "summary", "contents", "adr index") || n.isAboutProject()
}

// isAboutProject reports whether the file is one of those that any repository has, which never hold records.
func (n fileName) isAboutProject() bool {
	return n.isOneOf("agents", "claude", "contributing", "changelog", "license")
}

// isLog reports whether the name says that the file lists decisions, as DECISIONS.md does.
func (n fileName) isLog() bool {
	const firstYear = 1970 // 2024-decisions.md is a log, and 0001-record-decisions.md is a record
	return (n.number == noNumber || n.number >= firstYear) && n.date.IsZero() && logName().MatchString(words.Fold(n.slug))
}

func isTemplateWord(word string) bool {
	return slices.Contains([]string{"template", "templates", "modele", "plantilla", "vorlage", "skeleton", "模板", "テンプレート", "템플릿"}, word)
}

func (n fileName) isTemplate() bool {
	slug := strings.Fields(words.Fold(n.slug))
	// A numbered record may well be about templates.
	saysNothingElse := !slices.ContainsFunc(slug, func(word string) bool { return !isTemplateWord(word) && word != "adr" })
	inTemplateFolder := slices.ContainsFunc(strings.Fields(words.Fold(path.Base(path.Dir(n.path)))), isTemplateWord)
	return slices.ContainsFunc(slug, isTemplateWord) && (n.number <= 0 && n.date.IsZero() || saysNothingElse && n.number >= 999) ||
		!n.usual && inTemplateFolder
}
