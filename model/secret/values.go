package secret

import (
	"encoding/base64"
	"slices"
	"strings"
)

var (
	// masked matches a value that was hidden or cut short.
	masked = compileLater(`(?i)x{5}|0{8}|\*{3}|\.{3}|…|•{3}|#{4}|^[x*.]+$`)
	// digest matches the start of a digest that names its algorithm.
	digest = compileLater(`^(?i:sha-?\d+|md5|blake\w+|h1)[:-]`)
	// reference matches a value that says where the credential is, in place of giving it.
	reference = compileLater(strings.Join([]string{
		`\$\{[A-Za-z_{]|^\$\(|\{\{|^<[\w .:/|-]*(?:>|$)`,                      // ${NAME}, $(command), {{ name }}, <name>
		`^\$(?:[A-Z_][A-Z0-9_]*|[a-z_][a-z0-9_]*|[A-Za-z_:.]+)(?:$|[/:.,-])`,  // $NAME
		`^%\w+%|^@\w+@$|^__\w+__$|^%[a-z]$`,                                   // %NAME%, @name@, %s
		`^\$(?:2[aby]|argon2\w+|scrypt|pbkdf2[\w-]*|apr1|[156y])\$`,           // the hash of a password
		`^[a-z][a-z0-9+-]*://|^(?i:arn|urn|vault|env|file|ssm|ref|secrets?):`, // op://shop/db, vault:shop/db
		`^(?:~|\.\.?)/|^[A-Za-z]:\\|^/[a-z]{3,}/`,                             // a file
		`^[\w.-]+@[\w-]+\.[a-z.]+$|\]\(`,                                      // a mail address or a Markdown link
	}, "|"))
	// code matches a call such as os.Getenv(NAME), a type such as Option<Login>, or a name in brackets. Generated passwords can look the same.
	code = compileLater(`^[A-Z]\w+<[\w:<>]+>$|^[&*@]?[A-Za-z_][\w.:>-]+[(\[{][\w.,:&*$()\[\]'"]*$|^[#%]?[\[{(][\w .:/$<\[{(|-]*(?:[>\]})]|$)`)
	// assignment matches a value that is itself a setting, as in "the password: DB_PASSWORD=…". It is judged under its own name.
	assignment = compileLater(`^[A-Za-z_-]{3,}=[^=]`)
	// shortID matches the short hash of a commit, or a ticket such as OPS-12.
	shortID    = compileLater(`^(?:[0-9a-f]{7,12}|[A-Z]{2,6}-?\d+)$`)
	fullCommit = compileLater(`^[0-9a-f]{40}$`)
)

// standsIn reports whether the text only shows where a credential would go, or where it is kept.
func standsIn(text string) bool {
	return !isFilledIn(text) || reference().MatchString(text) || digest().MatchString(text) || code().MatchString(text) && !isRandom(text)
}

// isFilledIn reports whether text in the form of a credential is more than a placeholder such as ghp_xxxxxx.
func isFilledIn(text string) bool {
	return !masked().MatchString(text) && !repeatsOneByte(text) && (isRandom(text) || !slices.ContainsFunc(lowerWords(text), isPlaceholderWord))
}

// repeatsOneByte reports whether text is a number with one byte over and over, as the made-up key 0x46464646… is.
func repeatsOneByte(text string) bool {
	digits, isHex := strings.CutPrefix(text, "0x")
	return isHex && len(digits) > 2 && digits[2:] == digits[:len(digits)-2]
}

// isWholeAndRandom leaves out a token that was cut short or masked.
func isWholeAndRandom(text string) bool { return isRandom(text) && isFilledIn(text) }

// couldBeCredential makes the checks that hold for the value of any name.
func (v value) couldBeCredential(shortest int) bool {
	switch {
	case len(v.text) < shortest:
		return false
	case v.tie != assigned && (strings.Contains(v.text, " ") || isOneWord(v.text) || shortID().MatchString(v.text)):
		return false
	case v.tie == beside && fullCommit().MatchString(v.text):
		return false
	}
	return !assignment().MatchString(v.text) && !standsIn(v.text)
}

// isPassword judges the value of a name such as `db_password`. People choose passwords, so even plain words
// count if they are assigned to the name, unless they describe a password, as "required" or "from-vault" do.
func (v value) isPassword() bool {
	if !v.couldBeCredential(6) {
		return false
	}
	if !strings.Contains(v.text, " ") && (isRandom(v.text) || isMixed(v.text)) {
		return v.tie != beside || !isPath(v.text) && strings.ContainsAny(v.text, "0123456789")
	}
	nameWords := lowerWords(v.name)
	describes := func(word string) bool { return isOrdinaryWord(word) || slices.Contains(nameWords, word) }
	if isPath(v.text) && !endsInNumber().MatchString(v.text) || !isASCII(v.text) || technicalTerm().MatchString(v.text) || slices.ContainsFunc(lowerWords(v.phrase), describes) {
		return false
	}
	return len(lowerWords(v.text)) > 0 && (v.tie == assigned || v.tie == labelled && endsInNumber().MatchString(v.text))
}

// isSecret judges the value of a name such as `api_key`, `token` or `secret`. Plain words never count,
// because such a name is as often given a type ("opaque") or the name of a stored secret ("db-login").
func (v value) isSecret() bool {
	const shortestInProse = 16
	if !v.couldBeCredential(8) || strings.Contains(v.text, " ") {
		return false
	}
	if v.tie != assigned && strings.Contains(v.text, "(") { // no service makes such a token
		return false
	}
	if v.tie == beside { // a long name in a list, such as gitopsdeploymentsyncruns, has only small letters
		return len(v.text) >= shortestInProse && isRandom(v.text) && !isOneWord(v.text[:shortestInProse])
	}
	return isRandom(v.text) || isMixed(v.text) && !isPath(v.text) && !hyphenatedName().MatchString(v.text) &&
		(v.tie == assigned || len(v.text) >= shortestInProse)
}

// isAWSSecret judges the value of `secret_access_key`. At AWS it is 40 characters of base64, which by chance may read like words.
func (v value) isAWSSecret() bool {
	return v.isSecret() || len(v.text) == 40 && base64Text().MatchString(v.text) && !strings.ContainsAny(v.text, "-_") &&
		hasBothCases(v.text) && !masked().MatchString(v.text)
}

// isGeneratedKey judges the value of any other name that ends in "key" or "auth". Most such values are ids, hashes or
// paths, so only a long random value in both upper and lower case counts.
func (v value) isGeneratedKey() bool {
	return v.tie != beside && v.couldBeCredential(20) && base64Text().MatchString(v.text) && isRandom(v.text) && hasBothCases(v.text)
}

// isLoginPassword judges text in a place that can only hold a password, as in a URL.
func isLoginPassword(text string) bool {
	text = trimPunctuation(text)
	return len(text) >= 4 && !standsIn(text) &&
		slices.ContainsFunc(lowerWords(text), func(word string) bool { return !isOrdinaryWord(word) })
}

// isPasswordArgument judges the argument of a flag such as -p, which may also give a port or a folder.
func isPasswordArgument(text string) bool {
	return strings.Trim(text, "0123456789:.") != "" && isLoginPassword(text) && (!isPath(text) || !strings.Contains(text, "/") || isRandom(text))
}

// isHeaderToken judges the last word of an Authorization header.
func isHeaderToken(text string) bool {
	v := value{text: trimPunctuation(text), tie: assigned}
	return (v.isSecret() || isMixed(v.text) && hasBothCases(v.text) && !standsIn(v.text)) && !isEncodedPlaceholder(text)
}

// decodePassword returns the password in text that is "user:password" in base64, or else "".
func decodePassword(text string) string {
	login, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(text, "="))
	if err != nil || !isASCII(string(login)) {
		return ""
	}
	_, password, _ := strings.Cut(string(login), ":")
	return password
}

func isEncodedLogin(text string) bool { return isLoginPassword(decodePassword(text)) }

func isEncodedPlaceholder(text string) bool {
	return decodePassword(text) != "" && !isEncodedLogin(text)
}
