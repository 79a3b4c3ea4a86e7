package adr

import (
	"strconv"
	"strings"
	"unicode"

	"precedent/app/adr/markup"
	"precedent/app/adr/words"
)

// claim is what one record says about another, such as "supersedes ADR-3".
type claim struct {
	from, to *entry
	kind     words.LinkKind
	// binding is set if the claim stands in a field, where it may change a status. One in prose may not.
	binding bool
}

// claims lists what the record says about other records, in the order of its text.
func (e *entry) claims(c *catalogue) (claims []claim) {
	for i, b := range e.doc.blocks {
		relations := words.Relations(b.Text)
		for _, r := range relations {
			claims = append(claims, e.readRelation(b, r, c)...)
		}
		// A heading or a label such as "Supersedes" may have the records listed under it.
		label := strings.TrimRight(b.Text, ":： \n")
		if len(relations) == 0 || relations[len(relations)-1].End != len(label) {
			continue
		}
		for _, item := range e.doc.blocks[i+1:] {
			if item.Heading > 0 || b.Heading == 0 && item.Depth <= b.Depth {
				break
			}
			listed := b
			if listed.Passage = markup.Labelled(label, item.Passage); b.Heading > 0 {
				listed.section = words.LinksKey
			}
			claims = append(claims, e.readRelation(listed, relations[len(relations)-1], c)...)
		}
	}
	return claims
}

// readRelation reads the claims that one phrase in a block makes.
func (e *entry) readRelation(b block, r words.Relation, c *catalogue) (claims []claim) {
	lead, object := r.Lead(b.Text), b.From(r.End)
	targets, after := c.named(e, object)
	if r.Encloses {
		object = b.Slice(r.Start, r.End)
		targets, after = c.mentioned(e, object), ""
	}
	// "Supersedes the ADR-3 retry rule" is about a part of ADR-3.
	namesPart := strings.HasPrefix(object.Text, " the ") && len(after) > 1 && after[0] == ' ' && unicode.IsLower(rune(after[1]))
	saysPartly, isAboutRecord := words.IsPartial(lead+b.Text[r.Start:r.End]), words.IsAboutRecord(lead)
	ofPart := !isAboutRecord || words.IsPartial(b.Text[r.Start:r.End])
	narrowed := namesPart || words.Narrows(after)

	kind := r.Kind
	switch {
	case !isAboutRecord && !saysPartly && kind != words.SupersededBy, e.endsInOtherRecord(lead):
		return nil // it is about something else, such as a third record
	case kind == words.SupersededBy && (ofPart || narrowed && !e.ownStatus.IsClosed()):
		kind = words.AmendedBy
	case kind == words.Supersedes && (ofPart || narrowed):
		kind = words.Amends
	}
	binding := e.isBinding(b, r, lead) && !e.isBanner(b, r, after)
	if kind == words.SupersededBy && binding && len(targets) == 0 && namesSuccessor(object.Text) {
		e.close() // the successor is outside the folder
	}
	if kind == words.Supersedes && binding && e.ownStatus != words.Rejected {
		if name := unreadRecord(object, after, len(targets) > 0); name != "" {
			e.doubt("it names %.60q as superseded, but this import has not read that record, and so does not supersede it: import the folder that holds both", name)
		}
	}
	for _, target := range targets {
		claims = append(claims, claim{e, target, kind, binding})
	}
	return claims
}

// endsInOtherRecord reports whether the subject of a phrase is a third record, as in "0001 (superseded by 0002)".
func (e *entry) endsInOtherRecord(lead string) bool {
	m := lastNumber().FindStringSubmatch(lead)
	if m == nil {
		return false
	}
	number, _ := strconv.Atoi(m[1])
	return number != e.name.number
}

var (
	lastNumber = words.Pattern(`(?i)(?:(?:^|[\s(])0|\badr[- ]?)(\d+)[\s(]*(?:(?:is|was|which|now)\s+)*$`)
	fieldStart = words.Pattern(`(?:^|[|·•])[^\pL\d]*$`)
	recordName = words.Pattern(`^[:：\s]*\S*(?: \S*)?\d`)
)

// namesSuccessor reports whether the line after "superseded by" names a record: one of its first two
// words has a digit, and it is neither a placeholder nor a partial supersession.
func namesSuccessor(text string) bool {
	line, _, _ := strings.Cut(text, "\n")
	return recordName().MatchString(line) && !words.IsPlaceholder(line) && !words.IsPartial(line)
}

// unreadRecord returns the words with which a list names a record that was not found, or "".
// rest is what follows the records that were found, if there are any.
func unreadRecord(list markup.Passage, rest string, foundAny bool) string {
	line, _, _ := strings.Cut(rest[len(referenceGap().FindString(rest)):], "\n")
	if foundAny {
		if name := mention().FindString(line); strings.HasPrefix(line, name) {
			return name
		}
		return ""
	}
	startsWithLink := len(list.Links) > 0 && list.Links[0].Start <= len(referenceGap().FindString(list.Text))
	if !namesSuccessor(rest) && (!startsWithLink || words.IsPlaceholder(line)) {
		return ""
	}
	line, _, _ = strings.Cut(strings.TrimLeft(rest, ":： \n"), "\n")
	return line
}

// isBanner recognises a note under the title that goes on after naming a successor, such as
// "Superseded by ADR-2: copies are now kept for a month". It is weaker than a status field.
func (e *entry) isBanner(b block, r words.Relation, afterNames string) bool {
	const remarkWords = 3
	remark, _, _ := strings.Cut(afterNames, "\n")
	isField := strings.HasPrefix(b.Text[r.End:], ":")
	return r.Kind == words.SupersededBy && b.place == inPreamble && e.statusPlace != nowhere && !isField && len(strings.Fields(remark)) > remarkWords
}

// isBinding reports whether a phrase stands where it may change a status: in a status field, or
// at the start of a line of the metadata, the header or a section of links. Where the metadata
// gives the record's status, only the metadata can name its successor.
func (e *entry) isBinding(b block, r words.Relation, lead string) bool {
	if r.Kind == words.SupersededBy && e.statusPlace == inMetadata && b.place != inMetadata || b.place == inSubsection {
		return false
	}
	line := b.Text[strings.LastIndexByte(b.Text[:r.Start], '\n')+1:]
	label, _, _ := words.CutLabel(line)
	switch k := words.KeyOf(label); {
	case b.place <= inPreamble && (k == words.StatusKey || k == words.LinksKey), b.section == words.StatusKey:
		return true
	case b.place <= inPreamble, b.section == words.LinksKey:
		return fieldStart().MatchString(lead)
	}
	return false
}
