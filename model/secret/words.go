package secret

import (
	"slices"
	"strings"
	"sync"
)

// A wordList is a set of words in lower case, which is built when it is first used.
type wordList func() map[string]bool

func listOf(words string) wordList {
	return sync.OnceValue(func() map[string]bool {
		set := map[string]bool{}
		for word := range strings.FieldsSeq(words) {
			set[word] = true
		}
		return set
	})
}

func (list wordList) has(word string) bool { return list()[word] }

var (
	// neutralEndings do not change what a name means: DB_PASSWORD_PROD is still a password.
	neutralEndings = listOf(`prod production staging stage dev development test qa live old new current previous
		primary secondary admin root ro rw v value data string plain plaintext raw base b hex`)

	// secretQualifiers stand before "key" in the name of a secret one.
	secretQualifiers = listOf(`access account admin api app application auth client consumer crypto deploy encryption
		hmac integration jwt licence license master private secret service shared signing subscription webhook write`)

	// publicQualifiers stand before "key" or "token" in the name of one that opens nothing.
	publicQualifiers = listOf(`cache cancellation change concurrency continuation dedup deduplication design fencing
		foreign gpg host idempotency index lock lookup next object page pagination partition pgp pub public
		publishable resume row shard site socket sort ssh sync verification`)

	// actions stand before "password" in the name of a feature, such as reset_password.
	actions = listOf(`allow change confirm forgot hash hide remember require reset rotate show store use validate verify`)

	// keyAsUser lists the schemes whose URLs have a public key before the host.
	keyAsUser = listOf(`enode enrtree`)

	placeholderWords = listOf(`changeit changeme dummy example here insert omitted placeholder redacted removed replace
		replaceme sample tbd todo`)

	// ordinaryWords are what people write about a password, or in place of one.
	ordinaryWords = listOf(`
		a an and any are as ask at be by each every for from has in is it me must my never no not of on once one only
		or our per same see some the this to use via when with without
		absent always auto blank boolean change custom default empty false forbidden given hidden kept local long
		mandatory manual max maximum min minimum new nil none null off old optional plain plaintext present private
		prompt random reset sensitive set short static strong text true undefined unique unknown unset weak yes
		dynamic ephemeral external internal secure temporary cleartext written invalid incorrect wrong
		admin app auth bar baz config database db demo dev env environment field file foo hash id input key keys length link
		login manager name pass passkey passkeys passphrase passwd policy prod pw pwd root runtime secret mysecret stdin store str string
		test token user username value var variable
		ansible aws azure bcrypt bitwarden cognito conjur consul cyberark docker doppler gcp github gitlab gopass hashicorp
		iam infisical keepass kerberos keychain keycloak keyring keystore keyvault kms kubernetes lastpass ldap mysql netrc
		oidc okta otp pgpass postgres scram scrypt secrets secretsmanager sops ssm sso terraform totp vault webauthn yescrypt`)
)

func isPlaceholderWord(word string) bool {
	return placeholderWords.has(word) || strings.HasPrefix(word, "your")
}

// isOrdinaryWord reports whether a word in lower case is more likely to describe a password than to be one.
// The endings cover words such as "rotated", "monthly" and "dbpassword".
func isOrdinaryWord(word string) bool {
	endings := []string{"ed", "ly", "ing", "tion", "able", "less", "password"}
	return ordinaryWords.has(word) ||
		len(word) < longestWord && slices.ContainsFunc(endings, func(ending string) bool { return strings.HasSuffix(word, ending) })
}
