package secret

import (
	"iter"
	"regexp"
	"strings"
	"sync"
)

// A pattern is a form that only a credential has.
type pattern struct {
	kind string
	// starts lists the ways in which a match can start, with spaces between them.
	starts string
	// expression must match at such a start. Its group, or the whole match if it has none, is the credential.
	expression string
	// isReal tells a credential from a placeholder.
	isReal func(string) bool
}

// argument matches one argument of a command, without its opening quote.
const argument = `["']?([^\s"'` + "`" + `]+)`

// A gap in an expression skips any amount of text. It ends in "*?", so that it skips as little as it can.
const (
	// commandGap skips other arguments. A backslash continues the line.
	commandGap = `\b(?:\\\r?\n|[^\n|;` + "`" + `])*?`
	lineGap    = `.*?`
	tokenGap   = `[\w-]*?`
)

// sameCommand skips to the space before a flag.
const sameCommand = commandGap + `\s`

var patterns = []pattern{
	{"an AWS access key", "AKIA ASIA", `(?:AKIA|ASIA)([A-Z0-9]{16})(?:[^A-Za-z0-9]|$)`, isFilledIn},
	// The first line of a key is enough, unless a sentence or a placeholder follows it.
	{"a private key", "BEGIN", `BEGIN [A-Z0-9 ]{0,24}PRIVATE KEY(?: BLOCK)?-----(?:\s*$|[ \r]*\n\s*[^\s.…<$\[{(*"'X-]|\W{0,24}[A-Za-z0-9+/]{20})`, isFilledIn},
	{"a private key", "AGE-SECRET PuTTY-User", `AGE-SECRET-KEY-1[A-Z0-9]{58}|PuTTY-User-Key-File-\d: `, isFilledIn},
	{"a GitHub token", "ghp_ gho_ ghu_ ghs_ ghr_ github_pat_", `gh[pousr]_[A-Za-z0-9]{30,}|github_pat_\w{22,}`, isFilledIn},
	{"a GitLab token", "glpat- glrt- gldt- glptt-", `gl(?:pat|rt|dt|ptt)-[\w-]{20,}`, isFilledIn},
	{"a Slack token", "xox xapp- hooks.slack", `(?:xox[abeprs]|xapp)-\d[A-Za-z0-9-]{9,}|hooks\.slack\.com/services/T\w+/B\w+/\w{20,}`, isFilledIn},
	{"a Discord webhook", "discord", `discord(?:app)?\.com/api/webhooks/\d+/[\w-]{60,}`, isFilledIn},
	{"a Stripe key", "sk_ rk_ whsec_", `(?:[sr]k_(?:live|test)|whsec)_[A-Za-z0-9]{16,}`, isFilledIn},
	{"a model provider's API key", "sk- hf_ gsk_ xai-", `sk-(?:ant|proj|svcacct|admin|or)-[\w-]{20,}|(?:sk-|hf_|gsk_|xai-)[A-Za-z0-9]{32,}`, isFilledIn},
	{"a Google API key", "AIza", `AIza[\w-]{35}`, isFilledIn},
	{"a Google OAuth credential", "ya29. GOCSPX-", `(?:ya29\.(?:c\.)?|GOCSPX-)[\w-]{24,}`, isFilledIn},
	{"an npm token", "npm_", `npm_[A-Za-z0-9]{36}`, isFilledIn},
	{"a PyPI token", "pypi-Ag", `pypi-Ag[\w-]{50,}`, isFilledIn},
	{"a Docker Hub token", "dckr_", `dckr_[po]at_[\w-]{24,}`, isFilledIn},
	{"a SendGrid key", "SG.", `SG\.[\w-]{22}\.[\w-]{43}`, isFilledIn},
	{"a Vault token", "hvs. hvb.", `hv[sb]\.[\w-]{24,}`, isRandom},
	{"a Terraform Cloud token", "atlasv1.", `atlasv1\.[\w-]{50,}`, isFilledIn},
	{"a DigitalOcean token", "dop_v1 doo_v1 dor_v1", `do[por]_v1_[0-9a-f]{64}`, isFilledIn},
	{"a Shopify token", "shpat_ shpss_ shpca_", `shp(?:at|ss|ca)_[0-9a-fA-F]{32}`, isFilledIn},
	{"an Atlassian token", "ATATT3", `ATATT3[\w-]{50,}`, isFilledIn},
	{"a Grafana token", "glsa_ glc_", `gl(?:sa|c)_[\w+/]{32,}`, isRandom},
	{"a Databricks token", "dapi", `dapi[0-9a-f]{32}`, isFilledIn},
	{"an Azure storage key", "AccountKey=", `AccountKey=[A-Za-z0-9/+]{86}==`, isFilledIn},
	{"a presigned URL", "X-Amz-Sig X-Goog-Sig sig=", `(?i)X-(?:Amz|Goog)-Signature=[0-9a-f]{64}|sig=[a-z0-9%+/]{43,}(?:%3D|=)`, isFilledIn},
	{"a signed web token", "eyJ", `eyJ[\w-]{10}` + tokenGap + `\.eyJ(?:[\w-]{10,}\.[\w-]{16,}|[\w-]{200})`, isFilledIn},

	{"an authorization header", "Basic", `(?i)Basic +([a-z0-9+/]{8,}=*)`, isEncodedLogin},
	{"an authorization header", "Authorization", `(?i)Authorization["'\]*]*[ \t]*(?:=>|[:=,])[ \t*]*["']?(?:[a-z-]+ +)?([\w.~+/=|-]{12,})`, isHeaderToken},
	{"a bearer token", "Bearer", `(?i)Bearer:?\s+["'` + "`" + `]?([\w.~+/=|-]{16,})`, isWholeAndRandom},
	{"a session cookie", "Cookie:", `(?i)Cookie:` + lineGap + `(?:sess|sid|auth)[\w.-]*=([\w.%+/:-]{16,})`, isRandom},
	{"a registry login", `auth`, `auth"?\s*[:=]\s*"?([A-Za-z0-9+/]{12,}=*)`, isEncodedLogin},

	{"a password in a command", "curl", `curl` + sameCommand + `(?:-[a-zA-Z]*u|--user|--proxy-user)[ =]?["']?[^\s:]*:` + argument, isLoginPassword},
	{"a password in a command", "mysql mariadb", `(?:mysql|mariadb)\w*` + sameCommand + `-p` + argument, isPasswordArgument},
	{"a password in a command", "sshpass login mongo", `(?:sshpass|login|mongo\w*)` + sameCommand + `-p *` + argument, isPasswordArgument},
	{"a password in a command", "redis-cli", `redis-cli` + sameCommand + `-a +` + argument, isPasswordArgument},
	{"a password in a command", "IDENTIFIED", `(?i)IDENTIFIED (?:WITH \w+ )?BY ["']` + argument, isLoginPassword},
	{"a password in a URL", "jdbc:oracle", `jdbc:oracle:\w+:\w+/(\S+)@`, isLoginPassword},
}

// compileLater returns a function that compiles the expression when it is first called.
func compileLater(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

type compiledPattern struct {
	*pattern
	regexp func() *regexp.Regexp
	// reach matches the start of the expression, and all that its gap can skip. It is nil if there is no gap.
	reach func() *regexp.Regexp
}

var patternStarts = sync.OnceValue(func() *keywords[*compiledPattern] {
	starts := new(keywords[*compiledPattern])
	for i := range patterns {
		p := &compiledPattern{pattern: &patterns[i], regexp: compileLater(`^(?:` + patterns[i].expression + `)`)}
		for _, gap := range []string{commandGap, lineGap, tokenGap} {
			if before, _, found := strings.Cut(p.expression, gap); found {
				p.reach = compileLater(`^(?:` + before + strings.TrimSuffix(gap, "?") + `)`)
			}
		}
		for start := range strings.FieldsSeq(p.starts) {
			starts.add(start, p)
		}
	}
	return starts
})

// An attempt is the last try of a pattern that has a gap. In "curl curl curl …" the try at the first word
// has seen all that one at the second would, so that one is left out.
type attempt struct {
	// It started at start, and has dealt with no start from end on.
	start, end int
	// measured is set once end takes account of where the gap stops.
	measured bool
}

func (a *attempt) covers(text string, at int, p *compiledPattern) bool {
	if at < a.end && !a.measured {
		a.end, a.measured = a.start+len(p.reach().FindString(text[a.start:a.end])), true
	}
	return at < a.end
}

// findPatterns yields the credentials that match one of the patterns.
func findPatterns(text string) iter.Seq[find] {
	return func(yield func(find) bool) {
		attempts := map[*compiledPattern]attempt{}
		for at, p := range patternStarts().in(text) {
			if !startsWord(text, at) {
				continue
			}
			length := window
			if last := attempts[p]; p.reach != nil {
				covered := last.covers(text, at, p)
				if attempts[p], length = last, 2*window; covered { // so a start that is left out has a whole window too
					continue
				}
			}
			match, dealtWith := p.regexp().FindStringSubmatchIndex(ahead(text, at, length)), min(at+window, len(text))
			if match != nil {
				start, end := at+match[len(match)-2], at+match[len(match)-1]
				if dealtWith = min(dealtWith, start); p.isReal(text[start:end]) && !yield(find{p.kind, start, end}) {
					return
				}
			}
			if p.reach != nil {
				attempts[p] = attempt{start: at, end: dealtWith}
			}
		}
	}
}

// endsInEscape matches text that ends in an encoded character, such as %3D, or in a terminal's colour code.
var endsInEscape = compileLater(`(?:%[0-9A-Fa-f]{2}|\\u[0-9A-Fa-f]{4}|\[[0-9;]*m)$`)

// startsWord reports whether a word starts at this position: "sk-" does so in "key_sk-" and
// in "key%3Dsk-", but not in "task-".
func startsWord(text string, at int) bool {
	if at == 0 || !isAlphanumeric(text[at-1]) {
		return true
	}
	before := text[max(0, at-12):at]
	return strings.ContainsAny(before, `%\[`) && endsInEscape().MatchString(before)
}
