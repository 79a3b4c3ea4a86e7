package secret

import (
	"iter"
	"strings"
	"sync"
)

// loginMarks finds what follows the scheme of a URL, and what follows the login in a MySQL
// address such as ada:password@tcp(db:3306)/shop. The value says whether the login comes after the mark.
var loginMarks = sync.OnceValue(func() *keywords[bool] {
	marks := new(keywords[bool])
	marks.add("://", true)
	marks.add("@tcp(", false)
	return marks
})

var (
	// People paste passwords without encoding them, so one may hold "/", "?", "#" and even "@".
	// The groups are the user, the password and the start of the host.
	loginAndHost = compileLater(`^([^/?#:\[]*)(?::([^@]*(?:@[^@/?]*)*))?@([\w\[$<{/][^@]*)`)
	startsAsPort = compileLater(`^(?:\d{1,5}|(?i:port))[/?#,)\]]`)
)

// urlEnds holds the characters that cannot be part of a URL in prose.
const urlEnds = " \t\r\n\"`"

// findInURLs yields the passwords and tokens that stand before the host of a URL.
func findInURLs(text string) iter.Seq[find] {
	return func(yield func(find) bool) {
		if !strings.Contains(text, "@") {
			return
		}
		lastMark := 0
		for at, loginFollows := range loginMarks().in(text) {
			start, length := at+len("://"), window
			if !loginFollows {
				from := max(lastMark, at-window)
				start = from + strings.LastIndexAny(text[from:at], urlEnds+"'=") + 1
				length, lastMark = at+len("@tcp")-start, at
			}
			address := ahead(text, start, length)
			if end := strings.IndexAny(address, urlEnds); end >= 0 {
				address = address[:end]
			}
			if login := secretLogin(text[nameStart(text, at):at], address); login != "" && !yield(find{"a password in a URL", start, start + len(login)}) {
				return
			}
		}
	}
}

// secretLogin takes a URL's scheme and the rest of it. It returns the part before the host if that holds a credential, or else "".
func secretLogin(scheme, address string) string {
	if !strings.Contains(address, "@") {
		return ""
	}
	match := loginAndHost().FindStringSubmatch(address)
	if match == nil {
		return ""
	}
	user, password, host := match[1], match[2], match[3]
	login := match[0][:len(match[0])-len(host)]
	// Tokens that are used as the user's name are longer than this. Public ids, such as Sentry's, are not.
	const longestPublicID = 32
	switch {
	case digest().MatchString(host): // an image, as in oci://nginx:1.25@sha256:…
		return ""
	case isHostAndPort(user, password):
		return ""
	case password != user && isLoginPassword(password), len(user) > longestPublicID && isRandom(user) && !keyAsUser.has(scheme):
		return login
	}
	return ""
}

// isHostAndPort reports whether what looks like user:password is a host, its port and a path that
// holds "@", as in http://localhost:8080/@ada.
func isHostAndPort(user, password string) bool {
	isHost := user == "localhost" || strings.Contains(user, ".") && !strings.Contains(user, "@")
	return startsAsPort().MatchString(password) && (isHost || strings.HasSuffix(password, "/") || !hasBothCases(password) && !isRandom(password))
}
