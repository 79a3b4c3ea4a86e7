package secret

import (
	"strings"
)

// The functions here judge text by its characters alone.

var (
	base64Text     = compileLater(`^[\w+/-]+=*$`)
	endsInNumber   = compileLater(`^(?:[A-Za-z]{3,}[_.-]?)+\d{2,}$|^\d{8,}$`)
	hyphenatedName = compileLater(`^[a-z][a-z0-9]*(?:[_-][a-z0-9]+)+$`)
	path           = compileLater(`^[\w@/.:-]*[A-Za-z]{2}[\w-]*(?:/|::?|->|\.[A-Za-z_])[\w/.:#>@-]*$`)
	// mixed matches a digit that touches a letter, or a symbol that names and sentences do not have.
	mixed = compileLater(`[A-Za-z]{3}\d|\d[A-Za-z]{3}|[A-Za-z]\d+[A-Za-z]|\d[A-Za-z]+\d|[A-Za-z0-9][!@#$%^&]`)
	// technicalTerm matches the usual names that mix letters and digits, and amounts such as "90days".
	technicalTerm = compileLater(`(?i)argon2(?:id|i|d)?|pbkdf2|(?:sha|aes|rsa|base|utf|ipv|tls|u?int|fido|oauth|saml|erc|rfc|cve|iso)v?-?\d+|` +
		`md5|[ex]d?25519|secp\d+[kr]1|x?chacha20|poly1305|blake[23][bs]?|x509|pkcs#?\d+|1password|auth0|aws4|\b(?:k8s|s3|ec2|[hre]s\d{3}|[2m]fa|i18n)\b|` +
		`\b\d+[+-]?(?:bits?|bytes?|chars?|characters|digits?|days?|hours?|min|minutes?)\b`)
)

// isPath reports whether the text reads as a path or a dotted name, such as prod/db or var.db_password.
func isPath(text string) bool { return path().MatchString(text) }

// isMixed reports whether the text mixes letters with digits or symbols, as "hunter2" does and "argon2id" does not.
func isMixed(text string) bool {
	return mixed().MatchString(text) && mixed().MatchString(technicalTerm().ReplaceAllString(text, " "))
}

func hasBothCases(text string) bool {
	return text != strings.ToLower(text) && text != strings.ToUpper(text)
}

// isASCII reports whether the text has only printable ASCII characters.
func isASCII(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' })
}

// longestWord is more letters than the words of a name or a sentence have.
const longestWord = 20

// isOneWord reports whether the text is a single word, such as "required" or "Required". It is a
// quick way out for most prose.
func isOneWord(text string) bool {
	return len(text) < longestWord && !isDigit(text[0]) && wordLength(text) == len(text)
}

// wordLength returns the length of the word or the number that the text starts with, or 0 if it starts with neither.
func wordLength(text string) int {
	span := func(from int, belongs func(byte) bool) int {
		for from < len(text) && belongs(text[from]) {
			from++
		}
		return from
	}
	capitals := span(0, isUpper)
	switch end := span(capitals, isLower); {
	case end == 0:
		return span(0, isDigit)
	case capitals > 1 && end > capitals: // the last capital starts the next word, as in "APIKey"
		return capitals - 1
	default:
		return end
	}
}

// splitWords splits text into words and numbers: "myAPIKey_v2" gives my, API, Key, v and 2.
func splitWords(text string) []string {
	var words []string
	for text != "" {
		n := wordLength(text)
		if n > 0 {
			words = append(words, text[:n])
		}
		text = text[max(n, 1):]
	}
	return words
}

func lowerWords(text string) []string {
	words := splitWords(text)
	for i := range words {
		words[i] = strings.ToLower(words[i])
	}
	return words
}

// isRandom reports whether the text looks generated rather than written. It does if half of its letters
// and digits are not part of anything that reads as a word, or if it often switches between letters and digits.
//
//	"prod-db-login-v2"  has only words and short parts between its signs, so it is not random.
//	"x7Kq9ZtenP4w"      splits into x 7 Kq 9 Zten P 4 w. Pieces of under three characters on average are not words.
func isRandom(text string) bool {
	if strings.ContainsAny(text, "0123456789") {
		text = technicalTerm().ReplaceAllString(text, " ")
	}
	const leastNoise, manyNumbers = 8, 3
	noise, total := 0, 0
	for part := range strings.FieldsFuncSeq(text, func(r rune) bool { return r > '~' || !isAlphanumeric(byte(r)) }) {
		total += len(part)
		words := splitWords(part)
		if len(words) <= 2 && len(part) <= 6 || len(words) == 1 && len(part) < 16 {
			continue
		}
		numbers, isChoppy := 0, len(words) > 3 && len(part) < 3*len(words)
		for _, word := range words {
			if isDigit(word[0]) {
				numbers++
			}
			if isChoppy || !readsAsWord(word) {
				noise += len(word)
			}
		}
		if numbers >= manyNumbers && len(part) >= leastNoise {
			return true
		}
	}
	return noise >= leastNoise && 2*noise >= total
}

// readsAsWord reports whether letters could be spoken: there are three or more, with a vowel and never five consonants in a row.
func readsAsWord(word string) bool {
	consonants := 0
	for i := range len(word) {
		if consonants++; strings.IndexByte("aeiouyAEIOUY", word[i]) >= 0 {
			consonants = 0
		} else if consonants == 5 {
			return false
		}
	}
	return 3 <= len(word) && len(word) < longestWord && consonants < len(word)
}
