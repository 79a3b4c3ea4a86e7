package adr

import (
	"cmp"
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"precedent/app/adr/markup"
	"precedent/app/adr/words"
)

// catalogue finds the record that a link or a mention means.
type catalogue struct {
	locations map[Location]*entry
	paths     map[string]*entry // in lower case, without the extension
	stems     map[string][]*entry
	slugs     map[string][]*entry
	titles    map[string][]*entry
	numbers   map[int][]*entry
	// ownNumbering holds each pair of folders that both use some number.
	ownNumbering map[[2]string]bool
}

func newCatalogue(entries []*entry) *catalogue {
	c := &catalogue{
		locations: map[Location]*entry{}, paths: map[string]*entry{}, stems: map[string][]*entry{}, slugs: map[string][]*entry{},
		titles: map[string][]*entry{}, numbers: map[int][]*entry{}, ownNumbering: map[[2]string]bool{},
	}
	for _, e := range entries {
		c.locations[e.Location], c.paths[strings.ToLower(e.name.path)] = e, e
		stem, title := words.Fold(e.name.stem), words.Fold(e.Title)
		c.stems[stem], c.titles[title] = append(c.stems[stem], e), append(c.titles[title], e)
		if slug := words.Fold(e.name.slug); slug != "" {
			c.slugs[slug] = append(c.slugs[slug], e)
		}
		if e.name.number != noNumber {
			c.numbers[e.name.number] = append(c.numbers[e.name.number], e)
		}
	}
	for _, sharing := range c.numbers {
		folders := map[string]bool{}
		for _, e := range sharing {
			folders[e.folder()] = true
		}
		for a := range folders {
			for b := range folders {
				c.ownNumbering[[2]string{a, b}] = true
			}
		}
	}
	return c
}

// folder is the folder of the record, or its file if that holds several.
func (e *entry) folder() string { return path.Dir(e.name.path) }

var collectionFolder = words.Pattern(`(?i)^(?:.*/)?[._]?(?:[\w-]*decision[\w-]*|adrs?|rfcs?|proposals|\wps|\w\wps)(?:/|$)`)

// sameCollection reports whether two records are numbered in one series. Records in different
// folders are, as when a team sorts them by subject, unless both folders use the same number or
// each is below its own folder with a name such as "adr".
func (c *catalogue) sameCollection(a, b *entry) bool {
	root := func(e *entry) string { return strings.TrimSuffix(collectionFolder().FindString(e.folder()), "/") }
	return a.folder() == b.folder() || root(a) == root(b) && !c.ownNumbering[[2]string{a.folder(), b.folder()}]
}

// only picks the one candidate other than from, or else the one that shares its folder.
func only(from *entry, candidates []*entry) *entry {
	candidates = slices.DeleteFunc(slices.Clone(candidates), func(e *entry) bool { return e == from })
	if len(candidates) > 1 {
		candidates = slices.DeleteFunc(candidates, func(e *entry) bool { return e.folder() != from.folder() })
	}
	if len(candidates) != 1 {
		return nil
	}
	return candidates[0]
}

// nearby keeps the candidates that are in the same collection as from.
func (c *catalogue) nearby(from *entry, candidates []*entry) []*entry {
	return slices.DeleteFunc(slices.Clone(candidates), func(e *entry) bool { return !c.sameCollection(from, e) })
}

func isRecordFile(file string) bool {
	format := formatOf(file)
	return format == markdown || format == asciiDoc || format == restructuredText
}

// targetName is the file that a link leads to, and whether it is on another site.
func targetName(from *entry, target string) (name fileName, remote bool) {
	if u, err := url.Parse(target); err == nil {
		target, remote = u.Path, u.Host != ""
	}
	if target == "" {
		return fileName{number: noNumber}, remote
	}
	if !isRecordFile(target) && path.Ext(target) != ".html" {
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
	if !name.usual || name.slug == "" && name.prefix == "" { // a bare number is that of an issue
		return nil
	}
	return only(from, c.stems[words.Fold(name.stem)])
}

// byLink also follows a broken link, by its number or its text.
func (c *catalogue) byLink(from *entry, p markup.Passage, l markup.Link) *entry {
	if e := c.byAddress(from, l.Target); e != nil {
		return e
	}
	name, remote := targetName(from, l.Target)
	if remote {
		return nil // its number is that of an issue, or of another project's record
	}
	text := p.Text[l.Start:l.End]
	// Files are renumbered as well as renamed, so words that match come before a number that does.
	bySlug, byTitle := c.slugs[words.Fold(name.slug)], c.titles[words.Fold(from.withoutNumber(text))]
	if e := cmp.Or(only(from, c.nearby(from, bySlug)), only(from, c.nearby(from, byTitle))); e != nil {
		return e
	}
	switch {
	case strings.HasPrefix(name.path, "../") && strings.Count(l.Target, "/") > 2:
		return nil // it leads to another collection, outside the folder
	case name.number != noNumber:
		return c.byNumber(from, "", name.number)
	}
	return c.byMention(from, text)
}

var numberInText = words.Pattern(`(?i)^\W*(?:(?:\pL+-)?(\pL+)[-_ #]*)?(\d+)\b`)

// byMention reads "ADR-7", "0007" or a file's name.
func (c *catalogue) byMention(from *entry, mention string) *entry {
	if strings.Contains(mention, "/") {
		return c.byAddress(from, mention)
	}
	name, _ := targetName(from, mention)
	if e := only(from, c.nearby(from, c.stems[words.Fold(name.stem)])); e != nil {
		return e
	}
	m := numberInText().FindStringSubmatch(mention)
	if m == nil || !name.date.IsZero() {
		return nil
	}
	number, _ := strconv.Atoi(m[2])
	return c.byNumber(from, words.Fold(m[1]), number)
}

// byNumber finds the record with a number in from's own collection. Letters before the number must
// be a general word such as "ADR", or that record's own, so that "Python 2" names no record.
func (c *catalogue) byNumber(from *entry, prefix string, number int) *entry {
	isGeneral := slices.Contains([]string{"", "adr", "madr", "rfc", "dr", "decision"}, prefix)
	candidates := slices.DeleteFunc(slices.Clone(c.numbers[number]), func(e *entry) bool {
		return e == from || !isGeneral && !slices.Contains(strings.Fields(e.name.prefix), prefix) && prefix != from.name.prefix
	})
	near := c.nearby(from, candidates)
	if len(near) > 1 && prefix != "" { // a log may number D-1 and A-1 apart
		if own := slices.DeleteFunc(slices.Clone(near), func(e *entry) bool { return e.name.prefix != prefix }); len(own) == 1 {
			return own[0]
		}
	}
	e := only(from, near)
	if e == nil && len(near) > 1 {
		from.doubt("it names record %d, but more than one file has that number: link to the file", number)
	} else if len(near) == 0 && len(candidates) > 0 {
		from.doubt("it names record %d, which only another collection has: link to the file if that one is meant", number)
	}
	return e
}

var (
	reference = words.Pattern(`(?i)^(?:https?://[^\s,]+|[\pL\d][\pL\d_./-]*(?:\.(?:md|adoc|rst)\b|/\d+-[\pL\d_./-]+)|` +
		`(?:\pL+-)?(?:\pL{1,8}[-_ #]*|[-_ #]*)\d+(?:[-_][\pL\d]+)*)`)
	referenceGap = words.Pattern(`(?i)^(?:[\s,;:：、&+/#\[\]"'“”→—–-]|\.+/|(?:and|et|y|e|und|the|a|la|el|o|by|see|` +
		`adrs?|decision|record|document|proposal|décision|decisión|decisão)(?:\s|:)|l['’]|和|与)*`)
	aside   = words.Pattern(`^\s*\([^()]*\)`)
	mention = words.Pattern(`(?i)\b(?:adr[-_ #]*|[a-z]{1,5}-|[a-z]?0)\d+`)
)

// named returns the records that p starts by naming, and the text after them.
func (c *catalogue) named(from *entry, p markup.Passage) (found []*entry, rest string) {
	for {
		at := len(referenceGap().FindString(p.Text))
		name := reference().FindString(p.Text[at:])
		var e *entry
		if len(p.Links) > 0 && p.Links[0].Start <= at+max(len(name)-1, 0) {
			e, at = c.byLink(from, p, p.Links[0]), p.Links[0].End
		} else if name != "" && !isCount(p.Text[:at], name, p.Text[at+len(name):]) {
			e, at = c.byMention(from, name), at+len(name)
		}
		if title, _, _ := strings.Cut(p.Text, "\n"); e == nil && len(found) == 0 {
			e, at = only(from, c.nearby(from, c.titles[words.Fold(title)])), len(title)
		}
		if e == nil || e == from {
			return found, p.Text
		}
		found, p = append(found, e), p.From(at)
		// Its title may follow its number, before the next one in the list.
		if title := aside().FindString(p.Text); !words.IsPartial(title) {
			p = p.From(len(title))
		}
	}
}

// isCount tells the 3 of "replaces 3 queues" from a record's number.
func isCount(before, name, after string) bool {
	_, err := strconv.Atoi(name)
	return err == nil && name[0] != '0' && slices.Contains([]string{"", "and", "the"}, words.Fold(before)) &&
		strings.HasPrefix(after, " ") && !strings.HasPrefix(after, " and ") && words.Fold(after[:min(2, len(after))]) != ""
}

// mentioned returns the records that p links to, or else those that it names by number.
func (c *catalogue) mentioned(from *entry, p markup.Passage) (found []*entry) {
	for _, l := range p.Links {
		found = append(found, c.byLink(from, p, l))
	}
	if len(p.Links) == 0 {
		for _, name := range mention().FindAllString(words.WithoutDates(p.Text), -1) {
			found = append(found, c.byMention(from, name))
		}
	}
	return slices.DeleteFunc(found, func(e *entry) bool { return e == nil || e == from })
}
