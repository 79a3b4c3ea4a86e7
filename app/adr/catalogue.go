package adr

import (
	"cmp"
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// catalogue finds the record that a link or a mention means.
type catalogue struct {
	files   map[string]*entry
	paths   map[string]*entry // in lower case, without the extension
	stems   map[string][]*entry
	slugs   map[string][]*entry
	titles  map[string][]*entry
	numbers map[int][]*entry
}

func newCatalogue(entries []*entry) *catalogue {
	c := &catalogue{map[string]*entry{}, map[string]*entry{}, map[string][]*entry{}, map[string][]*entry{}, map[string][]*entry{}, map[int][]*entry{}}
	for _, e := range entries {
		c.files[e.File], c.paths[strings.ToLower(e.name.path)] = e, e
		stem, title := fold(e.name.stem), fold(e.Title)
		c.stems[stem], c.titles[title] = append(c.stems[stem], e), append(c.titles[title], e)
		if slug := fold(e.name.slug); slug != "" {
			c.slugs[slug] = append(c.slugs[slug], e)
		}
		if e.name.number != noNumber {
			c.numbers[e.name.number] = append(c.numbers[e.name.number], e)
		}
	}
	return c
}

// only picks the one candidate other than from, or the one that shares its folder.
func only(from *entry, candidates []*entry) *entry {
	candidates = slices.DeleteFunc(slices.Clone(candidates), func(e *entry) bool { return e == from })
	if len(candidates) > 1 {
		candidates = slices.DeleteFunc(candidates, func(e *entry) bool { return path.Dir(e.Name) != path.Dir(from.Name) })
	}
	if len(candidates) != 1 {
		return nil
	}
	return candidates[0]
}

// targetName is the file that a link leads to, and whether it is on another site.
func targetName(from *entry, target string) (name fileName, remote bool) {
	if u, err := url.Parse(target); err == nil {
		target, remote = u.Path, u.Host != ""
	}
	if target == "" {
		return fileName{number: noNumber}, remote
	}
	if !among(strings.ToLower(path.Ext(target)), ".md", ".markdown", ".mdx", ".html") {
		target = strings.TrimSuffix(target, "/") + ".md"
	}
	return parseFileName(norm.NFC.String(path.Join(path.Dir(from.File), strings.ReplaceAll(target, `\`, "/")))), remote
}

// byAddress follows a link that has the right file name, if not the right folder.
func (c *catalogue) byAddress(from *entry, target string) *entry {
	name, _ := targetName(from, target)
	if e, ok := c.paths[strings.ToLower(name.path)]; ok {
		return e
	}
	if !name.numbered() {
		return nil
	}
	return only(from, c.stems[fold(name.stem)])
}

// byLink also follows a broken link, by its number or its text.
func (c *catalogue) byLink(from *entry, p passage, l span) *entry {
	if e := c.byAddress(from, l.target); e != nil {
		return e
	}
	name, remote := targetName(from, l.target)
	if remote {
		return nil // its number is that of an issue, or of another project's record
	}
	text := p.text[l.start:l.end]
	// Files are renumbered as well as renamed, so words that match come before a number that does.
	if e := cmp.Or(only(from, c.slugs[fold(name.slug)]), only(from, c.titles[fold(from.withoutNumber(text))])); e != nil {
		return e
	}
	if name.number != noNumber {
		return c.byNumber(from, name.number)
	}
	return c.byMention(from, text)
}

// byMention reads "ADR-7", "0007" or a file's name.
func (c *catalogue) byMention(from *entry, mention string) *entry {
	name, _ := targetName(from, mention)
	if e := only(from, c.stems[fold(name.stem)]); e != nil {
		return e
	}
	m := patterns().numberInText.FindStringSubmatch(mention)
	if m == nil || !name.date.IsZero() {
		return nil
	}
	number, _ := strconv.Atoi(m[1])
	return c.byNumber(from, number)
}

func (c *catalogue) byNumber(from *entry, number int) *entry {
	e := only(from, c.numbers[number])
	if e == nil && len(c.numbers[number]) > 1 {
		from.doubt("it names record %d, but more than one file has that number: link to the file", number)
	}
	return e
}

// named returns the records that p starts by naming, and the text after them.
func (c *catalogue) named(from *entry, p passage) (found []*entry, rest string) {
	for {
		at := len(patterns().referenceGap.FindString(p.text))
		var e *entry
		if len(p.links) > 0 && p.links[0].start <= at {
			e, at = c.byLink(from, p, p.links[0]), p.links[0].end
		} else if mention := patterns().reference.FindString(p.text[at:]); mention != "" && !isCount(p.text[:at], mention, p.text[at+len(mention):]) {
			e, at = c.byMention(from, mention), at+len(mention)
		} else if title, _, _ := strings.Cut(p.text, "\n"); len(found) == 0 {
			e, at = only(from, c.titles[fold(title)]), len(title)
		}
		if e == nil {
			return found, p.text
		}
		found, p = append(found, e), p.from(at)
		// Its title may follow its number, before the next one in the list.
		if m := patterns().aside.FindStringSubmatch(p.text); m != nil && !patterns().partial.MatchString(m[0]) {
			p = p.from(len(m[0]))
		}
	}
}

// isCount tells the 3 of "replaces 3 queues" from a record's number.
func isCount(before, mention, after string) bool {
	_, err := strconv.Atoi(mention)
	return err == nil && mention[0] != '0' && among(fold(before), "", "and", "the") &&
		strings.HasPrefix(after, " ") && !strings.HasPrefix(after, " and ") && fold(after[:min(2, len(after))]) != ""
}

// mentioned returns the records that p links to, or else those that it names by number.
func (c *catalogue) mentioned(from *entry, p passage) (found []*entry) {
	for _, l := range p.links {
		found = append(found, c.byLink(from, p, l))
	}
	for _, mention := range patterns().mention.FindAllString(p.text, -1) {
		if len(p.links) == 0 {
			found = append(found, c.byMention(from, mention))
		}
	}
	return slices.DeleteFunc(found, func(e *entry) bool { return e == nil || e == from })
}
