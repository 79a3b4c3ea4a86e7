package secret

import (
	"iter"
	"slices"
	"strings"
	"sync"
)

const (
	// longestName is how far a name is read on each side of its keyword.
	longestName = 64
	// longestValue is how much of a value is judged.
	longestValue = 128
)

// nameKeywords finds the words of which every name of a credential has one.
var nameKeywords = sync.OnceValue(func() *keywords[struct{}] {
	k := new(keywords[struct{}])
	for _, word := range []string{"pass", "pw", "secret", "token", "key", "credential", "auth"} {
		k.add(word, struct{}{})
	}
	return k
})

// findNamed yields the credentials that are given to a name, as in `smtp_password=…` or "the API key is …".
func findNamed(text string) iter.Seq[find] {
	return func(yield func(find) bool) {
		end := 0
		for at := range nameKeywords().in(text) {
			if at < end { // a further keyword in the same name
				continue
			}
			start := nameStart(text, at)
			end = nameEnd(text, at)
			kind, isCredential := meaningOf(text[start:end], wordBefore(text, start))
			if kind == "" {
				continue
			}
			v := valueAfter(text, start, end)
			if isCredential(v) && !yield(find{kind, v.start, v.start + len(v.text)}) {
				return
			}
		}
	}
}

func isInName(c byte) bool { return isAlphanumeric(c) || c == '_' || c == '-' || c == '.' }

func nameStart(text string, at int) int {
	start := at
	for start > max(0, at-longestName) && isInName(text[start-1]) {
		start--
	}
	return start
}

func nameEnd(text string, at int) int {
	end := at
	for end < min(len(text), at+longestName) && isInName(text[end]) {
		end++
	}
	return end
}

// wordBefore returns the word that one space parts from the name at start, or "".
func wordBefore(text string, start int) string {
	if start == 0 || text[start-1] != ' ' {
		return ""
	}
	return text[nameStart(text, start-1) : start-1]
}

// meaningOf returns the kind of credential that a name stands for, and the test for its value. The kind
// is "" for any other name. The last word decides: `smtp_password` is a password, and `password_hashing` is not.
// A name of one word is read together with the word before it, as in "API key".
func meaningOf(name, before string) (kind string, isCredential func(value) bool) {
	words := lowerWords(name)
	for len(words) > 1 && (isDigit(words[len(words)-1][0]) || neutralEndings.has(words[len(words)-1])) {
		words = words[:len(words)-1]
	}
	last, qualifier := words[len(words)-1], strings.ToLower(before)
	if len(words) > 1 {
		qualifier = words[len(words)-2]
	}
	endsIn := func(endings ...string) bool {
		return slices.ContainsFunc(endings, func(ending string) bool { return strings.HasSuffix(last, ending) })
	}
	switch {
	case endsIn("password") && len(words) > 1 && actions.has(qualifier):
		return "a password", value.isSecret
	case endsIn("password", "passwd", "passphrase", "passcode", "pwd", "requirepass", "storepass"):
		return "a password", value.isPassword
	case last == "pass" || last == "pw":
		if len(words) > 1 && name == strings.ToUpper(name) { // DB_PASS, unlike first_pass, has one meaning
			return "a password", value.isPassword
		}
		return "a password", value.isSecret
	case publicQualifiers.has(qualifier):
		return "", nil
	case endsIn("secret", "credential", "credentials"):
		return "a secret", value.isSecret
	case endsIn("token"):
		return "an access token", value.isSecret
	case last == "key" && qualifier == "access" && (slices.Contains(words, "secret") || len(words) == 1):
		return "an AWS secret key", value.isAWSSecret
	case last == "key" && secretQualifiers.has(qualifier), endsIn("key") && secretQualifiers.has(strings.TrimSuffix(last, "key")):
		return "a secret key", value.isSecret
	case last == "key", last == "auth":
		return "a secret key", value.isGeneratedKey
	}
	return "", nil
}

// A tie says how firmly the text ties a value to a name. The looser the tie, the more the value
// itself must look like a credential.
type tie int

const (
	beside   tie = iota // password Xy7…
	labelled            // Password: Xy7…, or "the password is Xy7…"
	assigned            // password=Xy7…, "password": "Xy7…" or --password "Xy7…"
)

// A value is what follows the name of a credential.
type value struct {
	name, text string
	start      int
	tie        tie
	// phrase is the text with the rest of its line if the whole line is `name=some words`, or else just the text.
	phrase string
}

// separator matches what may stand between a name and its value. Its first group is set where the value has
// a field or a type before it, the second for a sign such as "=" or ":", and the third for a word such as "is".
var separator = compileLater(`(?i)^(?:` +
	`(?:["']?[,\s{]+["']?(?:value|default)["']?|: str(?:ing)?) *([:=]) *` + // a further field `value: …`, or a type
	`|["'\]*` + "`" + `]*(?: [(\[][^)\]\n]{1,30}[)\]]| (?:for|of|on|to|in)(?: [\w.@'-]+){1,4}?)??` + // "password for the admin user"
	`(?:[ \t]*(=>|:=|=|>|:|\||\(|,|→|—)[*]*(?:\s*` + "```" + `\w*\n)?\s*` +
	`|( (?:is|was|are|to)(?: now| set to)?:?\s+))` +
	`|["'*` + "`" + `]*[ \t]+)`)

// valueEnd matches what ends a value without quotes: a space, a closing quote or tag, or the next setting of a list.
var valueEnd = compileLater(`^(?:[\s"` + "`" + `]|</|<br|[;&,][A-Za-z_][\w .-]*=|'(?:\W|$))`)

// valueEndStarts holds the bytes with which a match of valueEnd can start. Looking for those first is much quicker.
const valueEndStarts = " \t\r\n\f\"`<;&,'"

// saysChanged matches the verbs after which "to" leads to a new value.
var saysChanged = compileLater(`(?i)\b(?:set|reset|chang|updat|rotat)`)

// valueAfter reads the value after the name at text[nameStart:nameEnd]. Its text is "" if there is none.
func valueAfter(text string, nameStart, nameEnd int) value {
	const longestSeparator = 128
	match := separator().FindStringSubmatch(ahead(text, nameEnd, longestSeparator))
	if match == nil {
		return value{}
	}
	v := value{name: text[nameStart:nameEnd], start: nameEnd + len(match[0])}
	quote := v.read(text)
	sign, isLiteral := match[2], quote == `"` || quote == "'"
	lineBefore := text[max(0, nameStart-longestName):nameStart]
	startsLine := strings.Trim(lineBefore[strings.LastIndexByte(lineBefore, '\n')+1:], " \t-") == ""
	switch {
	case match[1] != "":
		v.tie = assigned
	case strings.Contains(match[0], "\n") && strings.Contains(sign, "="): // an empty value, and then another line
		return value{}
	case strings.TrimSpace(match[3]) == "to" && !saysChanged().MatchString(lineBefore): // "move the password to Postgres16"
		return value{}
	case strings.Contains(match[0], "\n"), sign == "(", sign == ",", sign == "—":
		v.tie = beside
	case match[0] == "=", sign == ">" && strings.HasSuffix(lineBefore, "<") && strings.HasPrefix(text[v.start+len(v.text):], "</"),
		isLiteral && (sign != "" && sign != "|" || v.name == "PASSWORD" || strings.HasPrefix(v.name, "--")),
		sign != "" && sign != "|" && startsLine && strings.ContainsAny(v.name, "_."):
		v.tie = assigned
	case sign != "", match[3] != "", strings.HasPrefix(v.name, "--"):
		v.tie = labelled
	}
	if v.phrase = v.text; startsLine && quote == "" {
		v.phrase, _, _ = strings.Cut(ahead(text, v.start, longestValue), "\n")
		v.phrase, _, _ = strings.Cut(v.phrase, ";")
	}
	return v
}

// read sets v.text to the value at v.start. It returns the quote around the value, or "" if there is none.
func (v *value) read(text string) (quote string) {
	rest := ahead(text, v.start, longestValue)
	if rest != "" && strings.Contains("\"'`", rest[:1]) {
		quote, rest = rest[:1], rest[1:]
		v.start++
		if end := strings.IndexAny(rest, quote+"\n"); end >= 0 && rest[end] != '\n' {
			v.text = rest[:end]
			return quote
		}
	}
	end := 0
	for end < len(rest) && (strings.IndexByte(valueEndStarts, rest[end]) < 0 || !valueEnd().MatchString(rest[end:])) {
		end++
	}
	v.text = trimPunctuation(rest[:end])
	return ""
}

// trimPunctuation takes off the end of a value what belongs to the sentence around it.
func trimPunctuation(text string) string {
	if strings.HasSuffix(text, "...") {
		return text
	}
	return strings.TrimRight(text, `.,;:?)]}|\`)
}
