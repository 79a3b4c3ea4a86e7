package adr

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"precedent/app/adr/words"
	"precedent/model"
)

// read fills in the facts that need no other record.
func (e *entry) read(doc *document, o Options) {
	e.doc = doc
	e.Title, e.Author, e.Paths, e.Tags = e.title(), e.author(), e.paths(), e.tags()
	e.readStatus(o)
	// A name such as 0002-flags.md has no prefix, while other records cite it by its title's, "TEP-0002".
	if m := numberPrefix().FindStringSubmatch(e.doc.title); m != nil && e.name.prefix == "" {
		e.name.prefix = words.Fold(m[1])
	}
}

var errTemplate = errors.New("it is a template")

// isBlank reports whether a title is a template's, such as "[short title]".
func isBlank(title string) bool {
	if len(title) > 2 && slices.Contains([]string{"[]", "{}", "<>"}, title[:1]+title[len(title)-1:]) {
		return !strings.ContainsAny(title[1:len(title)-1], "]>")
	}
	return words.KeyOf(title) == words.TitleKey || slices.Contains([]string{"template", "adr template"}, words.Fold(title))
}

// whyNotRecord returns why a file is not taken for a record, or nil if it is one.
func (e *entry) whyNotRecord() error {
	d := e.doc
	statesStatus := e.statusPlace < inSubsection && (!e.StatusIsUnknown || e.name.number != noNumber || d.has(words.DateKey))
	switch {
	case e.name.isIndex() && (e.sidecar == "" || e.name.isAboutProject()):
		return errors.New("it is an index, a README or the like")
	case isBlank(e.Title) && (!statesStatus || e.name.number <= 0 || words.Fold(e.name.slug) == "template"):
		return errTemplate
	case e.name.isLog() && e.statusPlace > ownSection && !slices.ContainsFunc(d.all(words.DecisionKey), func(f field) bool { return f.in.Heading > 0 }):
		return errors.New("it looks like a log, but has no entries: give each a heading with a number, a date or a status, or a row in a table")
	case !e.name.usual && !statesStatus && (!d.has(words.DecisionKey) || !d.has(words.ContextKey) && !d.has(words.DateKey)):
		return errors.New("it does not look like a record: it has no number or date in its name, no status, and no context and decision")
	}
	return nil
}

// title prefers a metadata file's title, and then the heading, but not one that only says that this is a record.
func (e *entry) title() string {
	var stated []string
	for _, f := range e.doc.all(words.TitleKey) {
		stated = append(stated, f.firstLine())
	}
	candidates := slices.Concat([]string{e.doc.title}, stated, []string{e.doc.subtitle})
	if e.sidecar != "" {
		candidates = append(stated, candidates...)
	}
	for _, candidate := range candidates {
		title := e.withoutNumber(strings.Join(strings.Fields(candidate), " "))
		if !slices.Contains([]string{"", "adr", "architecture decision record", "architectural decision record", "decision record"}, words.Fold(title)) {
			return title
		}
	}
	e.doubt("it has no title, so its file name stands in")
	return cmp.Or(e.name.slug, e.name.stem)
}

var (
	titlePrefix = words.Pattern(`(?i)^[\[(]?(?:[a-z]+-)?(?:m?adr|rfc|(?:architectur(?:e|al) )?decision(?: record)?(?: \(adr\))?)` +
		`(?:(?:-[a-z]+)?[-_ :#№]*(?:\d{4}-\d\d-\d\d|\d+(?:\.\d+)?[a-z]?|x{3,}|n{3,})\b[\])]?[\s:：.|–—·-]*|[\])]\s*|\s*[:：–—]\s*|\s+-\s+)`)
	// numberPrefix has three groups: the letters, the number or date, and the separator.
	numberPrefix = words.Pattern(`(?i)^[\[#]?(?:([a-z]{1,5})-?)?(\d{4}-\d\d-\d\d|\d+)[a-z]?(\s*[.:)\]|–—·-]+\s+|\s*[：、]\s*|[-_.:]|\s+)`)
)

// withoutNumber takes "ADR-7:" or "7." off a title. A number that is part of the title stays, as in "12-factor apps".
func (e *entry) withoutNumber(title string) string {
	prefix := titlePrefix().FindString(title)
	title = strings.TrimSpace(title[len(prefix):])
	m := numberPrefix().FindStringSubmatch(title)
	if m == nil || strings.ContainsFunc(prefix, unicode.IsDigit) {
		return title
	}
	letters, digits, separator := m[1], m[2], m[3]
	punctuated := utf8.RuneCountInString(separator) > 1 && strings.TrimSpace(separator) != "" || strings.ContainsAny(separator, "：、")
	if letters != "" && !strings.Contains(m[0], letters+"-") && words.Fold(letters) != e.name.prefix {
		return title // a name such as S3
	}
	number, err := strconv.Atoi(digits)
	isDate := err != nil || len(digits) == len("20060102") && !e.name.date.IsZero()
	if isDate || number == e.name.number || digits[0] == '0' && separator != "." || punctuated && letters == "" {
		rest := title[len(m[0]):]
		return rest[len(titlePrefix().FindString(rest)):]
	}
	return title
}

// author is whoever the record says wrote it, or else decided it.
func (e *entry) author() string {
	const longest = 200
	for _, f := range slices.Concat(e.doc.inHeader(words.AuthorKey), e.doc.inHeader(words.DeciderKey)) {
		names := strings.Join(strings.Fields(strings.ReplaceAll(strings.ReplaceAll(f.text(), ",\n", ", "), "\n", ", ")), " ")
		names = strings.Trim(names, " |·•,;")
		if len(names) <= longest && !words.IsNothing(names) && !strings.ContainsAny(names[:1], "[{<") {
			return names
		}
	}
	return ""
}

func (e *entry) tags() (tags []string) {
	for _, f := range e.doc.inHeader(words.TagsKey) {
		for _, item := range f.items() {
			for tag := range strings.SplitSeq(item, " #") {
				if tag = strings.Trim(tag, "# "); tag != "" && !slices.Contains(tags, tag) {
					tags = append(tags, tag)
				}
			}
		}
	}
	return tags
}

// items splits the value of a field that lists things at its commas, semicolons and line ends.
// It leaves out a template's blanks.
func (f field) items() []string {
	if f.place == inMetadata {
		return splitItems(strings.Join(f.written, "\n"))
	}
	return splitItems(f.text())
}

func splitItems(text string) (items []string) {
	if inner, ok := strings.CutPrefix(text, "["); ok && strings.HasSuffix(text, "]") && !strings.Contains(inner, "[") {
		if text = strings.TrimSuffix(inner, "]"); strings.Count(text, " ") > 2*strings.Count(text, ",")+1 {
			return nil // a sentence in brackets, as templates have
		}
	}
	for item := range model.SplitPaths(strings.ReplaceAll(text, ";", ",")) {
		isBlank := item[0] == '<' || item[0] == '{' && strings.HasSuffix(item, "}") && !strings.Contains(item, ",")
		if item = strings.Trim(item, "`\"' "); !isBlank && (!words.IsNothing(item) || strings.Contains(item, "*")) {
			items = append(items, item)
		}
	}
	return items
}
