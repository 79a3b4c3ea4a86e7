package redact

import (
	"slices"
	"strings"
	"unicode"

	"precedent/model"
	"precedent/model/secret"
)

// A source cuts the text of one purged event into phrases.
type source struct {
	*phrases
	// since is the event's index.
	since int
}

var (
	// idOrLabel matches what a purged decision may mention, and is not its own text.
	idOrLabel   = compileLater(labelPattern + `|\b` + idPattern)
	sentenceEnd = compileLater(`[.!?:;]\s+|[\n。！？]`)
	mailAddress = compileLater(`[\pL\pN._%+-]+@[\pL\pN-]+(?:\.[\pL\pN-]+)+`)
	// longNumber matches seven or more digits, as in a telephone number.
	longNumber = compileLater(`\d(?:[ ()./-]{0,2}\d){6,}`)
	// phoneNumber matches one such as +44 7700 900123 or 07700 900123, and captures the part that both have.
	phoneNumber = compileLater(`(?:\+\d{1,3}[ -]|\b0)([1-9](?:[ -]?\d){8,})`)
	date        = compileLater(`^(?:19|20)\d\d[-/.]?[01]\d[-/.]?[0-3]\d(?:$|[T ])`)
	// properName matches two capitalised words in a row.
	properName = compileLater(`\p{Lu}\p{Ll}+(?:[ -]\p{Lu}\p{Ll}+)+`)
	// plainCompound matches a word such as "human-readable".
	plainCompound = compileLater(`^\pL\p{Ll}*-\p{Ll}+$`)
)

// addDecision adds all that a decision says.
func (s source) addDecision(d *model.Decision) {
	amendment := model.Amendment{}
	switch verbOf(d) {
	case "":
		s.addProse(d.Title)
	case model.Amend: // the title of a statement only names its subject
		amendment = d.Amendment()
		s.addProse(amendment.Title)
	}
	s.addProse(d.Rationale)
	s.addValue(d.Author)
	for _, ref := range slices.Concat(strings.Fields(d.OwnRefs()), amendment.AddRefs, amendment.DropRefs) {
		s.addValue(model.ParseRef(ref).URL)
	}
	for _, m := range d.Mutations {
		s.addValue(m.Name)
		s.addKey(m.Kind)
	}
	for w := range d.Writes() {
		if w.Key.IsState() {
			continue
		}
		s.addKey(w.Key.Key)
		if !w.Key.IsLink() && !hasMeaning(w) {
			s.addCredentials(w.Key.Key + "=" + w.Value)
			s.add(model.ValueInTitle(w.Value), phrase{reach: inCopies, since: s.since}) // it may end inside a word
			for _, part := range partsOf(w) {
				s.addValue(part)
			}
		}
	}
}

// addKey adds a key or a kind. Teams share those, so only a word that looks like a secret reaches far.
func (s source) addKey(text string) {
	s.add(text, phrase{reach: inCopies, since: s.since})
	if s.addCredentials(text); reachOfWord(text) == unlessKnown {
		s.add(text, phrase{reach: unlessKnown, since: s.since, notable: true})
	}
}

// addValue adds a name or a value. One of several words, such as a person's name, is unlikely to come up again by chance.
func (s source) addValue(text string) {
	if text == "" || idOrLabel().MatchString(text) {
		s.addProse(text)
		return
	}
	words, whole := appendWords(nil, text), phrase{reach: inCopies, since: s.since, notable: true}
	if lengthOf(words) > 1 {
		whole.reach = unlessCommon
	}
	if len(words) <= longestPhrase {
		s.addWords(text, words, whole)
	}
	s.addProse(text)
}

// addProse adds the credentials of a text, and its passages, sentences and unusual words.
func (s source) addProse(text string) {
	s.addCredentials(text)
	text = idOrLabel().ReplaceAllString(text, "\n")
	s.addPassages(text)
	for _, sentence := range sentenceEnd().Split(text, -1) {
		s.addSentence(sentence)
	}
	for _, found := range slices.Concat(mailAddress().FindAllString(text, -1), longNumber().FindAllString(text, -1), otherPhoneForms(text)) {
		if !date().MatchString(found) {
			s.add(found, phrase{reach: unlessKnown, since: s.since, notable: true})
		}
	}
	for field := range strings.FieldsSeq(text) {
		// The whole of a URL or a setting is never more than unusual. A part of it may be a secret.
		s.addWord(field, unlessCommon)
		for part := range strings.FieldsFuncSeq(field, func(r rune) bool { return r > '~' || strings.ContainsRune("=:,;\"'`()<>[]{}/\\@&?", r) }) {
			s.addWord(part, unlessKnown)
		}
	}
}

// otherPhoneForms lists each telephone number of a text without its country code or its first 0, and with a 0 in their place.
func otherPhoneForms(text string) (forms []string) {
	for _, match := range phoneNumber().FindAllStringSubmatch(text, -1) {
		forms = append(forms, match[1], "0"+match[1])
	}
	return forms
}

func (s source) addCredentials(text string) {
	for _, credential := range secret.Credentials(text) {
		if !slices.Contains(s.credentials, credential) && !idOrLabel().MatchString(credential) {
			s.credentials = append(s.credentials, credential)
		}
	}
}

// addPassages adds every run of six words, so that a quotation is found wherever it starts and ends.
func (s source) addPassages(text string) {
	const passageWeight = 6 * wordWeight
	words := appendWords(nil, text)
	for start, first := range words {
		if first.weight == 0 {
			continue
		}
		end, weight := start, 0
		for ; end < len(words) && (weight < passageWeight || words[end].weight == 0); end++ {
			weight += words[end].weight
		}
		if weight >= passageWeight {
			s.addWords(text, words[start:end], phrase{reach: unlessCommon, since: s.since})
		}
	}
}

func (s source) addSentence(sentence string) {
	words, whole := appendWords(nil, sentence), phrase{reach: inCopies, since: s.since}
	if length := lengthOf(words); length > 3 || length == 3 && len(sentence) >= 16 {
		whole.reach = unlessCommon
	}
	s.addWords(sentence, words, whole)
	for _, at := range properName().FindAllStringIndex(sentence, -1) {
		name := phrase{reach: unlessCommon, since: s.since, notable: true}
		if at[0] <= words[0].start { // any word has a capital there, as in "Use Redis"
			name.reach = inCopies
			if _, rest, _ := strings.Cut(sentence[at[0]:at[1]], " "); strings.Contains(rest, " ") {
				s.add(rest, phrase{reach: unlessCommon, since: s.since, notable: true})
			}
		}
		s.add(sentence[at[0]:at[1]], name)
	}
}

// addWord adds text that has no space in it, if it is unusual, with at most the given reach.
func (s source) addWord(text string, most reach) {
	text = strings.TrimFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	if reach := min(reachOfWord(text), most); reach > inCopies {
		s.add(text, phrase{reach: reach, since: s.since, notable: true})
	}
}

// reachOfWord judges text that has no space in it by its look. "x7Kq9ZtenP4w" is generated, "hunter2"
// and "src/jane/notes" are unusual, and "database" is neither.
func reachOfWord(text string) reach {
	length := len([]rune(text))
	hasDigit, hasLetter := strings.ContainsFunc(text, unicode.IsDigit), strings.ContainsFunc(text, unicode.IsLetter)
	onlyLetters := !strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) })
	switch {
	case length < 6 || date().MatchString(text) || plainCompound().MatchString(text):
		return inCopies
	case secret.LooksGenerated(text), hasDigit && hasLetter && length >= 12:
		return unlessKnown
	case hasDigit && (hasLetter || length >= 8), !onlyLetters && length >= 12, length >= 16:
		return unlessCommon
	}
	return inCopies
}
