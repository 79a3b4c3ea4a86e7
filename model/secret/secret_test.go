package secret_test

import (
	"encoding/base64"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"precedent/model/secret"
)

const (
	digits = "0123456789"
	lower  = "abcdefghijklmnopqrstuvwxyz"
	upper  = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	hex    = digits + "abcdef"
	base62 = digits + lower + upper
)

// Every credential here is made up while the test runs, so that no scanner takes this file for a leak.
type generator struct{ *rand.Rand }

func newGenerator() generator { return generator{rand.New(rand.NewPCG(1, 2))} }

func (g generator) text(alphabet string, length int) string {
	text := make([]byte, length)
	for i := range text {
		text[i] = alphabet[g.IntN(len(alphabet))]
	}
	return string(text)
}

// fill puts a value in the place of the § in a wording.
func fill(wording, value string) string { return strings.ReplaceAll(wording, "§", value) }

func encoded(login string) string { return base64.StdEncoding.EncodeToString([]byte(login)) }

func TestTokensAreFoundWhereverTheyStand(t *testing.T) {
	g := newGenerator()
	for token, want := range map[string]string{
		"AKIA" + g.text(upper+digits, 16):                                                 "an AWS access key",
		"-----BEGIN RSA " + "PRIVATE KEY-----\n" + g.text(base62, 64):                     "a private key",
		"AGE-SECRET-" + "KEY-1" + g.text(upper+digits, 58):                                "a private key",
		"ghp_" + g.text(base62, 36):                                                       "a GitHub token",
		"github_pat_" + g.text(base62, 82):                                                "a GitHub token",
		"glpat-" + g.text(base62, 20):                                                     "a GitLab token",
		"xoxb-" + g.text(digits, 11) + "-" + g.text(base62, 24):                           "a Slack token",
		"https://discord.com/api/webhooks/12/" + g.text(base62, 68):                       "a Discord webhook",
		"sk_live_" + g.text(base62, 24):                                                   "a Stripe key",
		"sk-ant-" + g.text(base62, 60):                                                    "a model provider's API key",
		"hf_" + g.text(lower+upper, 34):                                                   "a model provider's API key",
		"AIza" + g.text(base62, 35):                                                       "a Google API key",
		"GOCSPX-" + g.text(base62, 28):                                                    "a Google OAuth credential",
		"npm_" + g.text(base62, 36):                                                       "an npm token",
		"pypi-AgE" + g.text(base62, 70):                                                   "a PyPI token",
		"dckr_pat_" + g.text(base62, 27):                                                  "a Docker Hub token",
		"SG." + g.text(base62, 22) + "." + g.text(base62, 43):                             "a SendGrid key",
		"hvs." + g.text(base62, 90):                                                       "a Vault token",
		g.text(base62, 14) + ".atlasv1." + g.text(base62, 67):                             "a Terraform Cloud token",
		"dop_v1_" + g.text(hex, 64):                                                       "a DigitalOcean token",
		"shpat_" + g.text(hex, 32):                                                        "a Shopify token",
		"ATATT3" + g.text(base62, 180):                                                    "an Atlassian token",
		"glsa_" + g.text(base62, 32):                                                      "a Grafana token",
		"dapi" + g.text(hex, 32):                                                          "a Databricks token",
		"AccountKey=" + g.text(base62, 86) + "==":                                         "an Azure storage key",
		"https://example.com/a?sv=1&sig=" + g.text(base62, 43) + "%3D":                    "a presigned URL",
		"eyJ" + g.text(base62, 30) + ".eyJ" + g.text(base62, 900) + "." + g.text(hex, 43): "a signed web token",
	} {
		for _, wording := range []string{"§", "Use § for now.", "CI_§", `first\n§\nlast`, "a%3D§", "\x1b[1;32m§\x1b[0m", "token=§", "密钥是§。"} {
			if got := secret.Kinds(fill(wording, token)); !slices.Equal(got, []string{want}) {
				t.Errorf("%q holds %q, want %q", fill(wording, token), got, want)
			}
		}
	}
}

func refuses(t *testing.T, wordings, values []string) {
	t.Helper()
	for _, wording := range wordings {
		for _, value := range values {
			if secret.Find(fill(wording, value)) == "" {
				t.Errorf("nothing was found in %q", fill(wording, value))
			}
		}
	}
}

// passwordSettings leave no doubt that their value is a password.
var passwordSettings = []string{
	"DB_PASSWORD=§", "Title\nsmtp_password=§\nport=25", "export PGPASSWORD='§'", "docker run -e MYSQL_ROOT_PASSWORD=§ mysql",
	"DB_PASS=§", "DB_PASSWORD_PROD=§", "spring.datasource.password = §", "  POSTGRES_PASSWORD: §\r\n", "Run `MYSQL_PWD=§ make`.",
	"jdbc:postgresql://db/shop?user=ada&password=§&ssl=true", "Server=db;User Id=sa;Password=§;Encrypt=true", "Uid=sa;Pwd=§;",
	`{"password": "§"}`, `{\"dbPassword\":\"§\"}`, `'password' => '§',`, `password := "§"`, "password = “§”", "<password>§</password>",
	"- name: DB_PASSWORD\n  value: §", `<add key="Password" value="§"/>`, "variable \"db_password\" {\n  default = \"§\"\n}",
	"psql --password=§", "CREATE USER ada WITH PASSWORD '§';", "CREATE USER ada IDENTIFIED BY '§';",
	"postgres://shop:§@db.example.com/shop", "redis://:§@cache:6379", "smtp://ada@example.com:§@mail.example.com", "shop:§@tcp(db:3306)/shop",
	"jdbc:oracle:thin:shop/§@db:1521", "curl -s \\\n  -u ada:§ https://example.com", "mysql -u root -p§ shop", "sshpass -p '§' ssh db",
	"docker login -u ada -p § example.com", "redis-cli -h cache -a §",
}

var passwordsInProse = []string{
	"Password: §", "**Password:** `§`", "The password is §.", "The password for the admin user is §, for now.", "| password | § |",
	"We changed the password to §", "Log in as ada with password § today", "machine db login ada password §", "psql --password §",
	`os.Setenv("DB_PASSWORD", "§")`, "The password:\n\n```\n§\n```", "requirepass §",
}

var keyWordings = []string{
	"aws_secret_access_key     = §", "Secret access key: §", "Secret Access Key\t§", `secret_key = "§"`, `"SecretAccessKey": "§",`,
	"aws configure set aws_secret_access_key §", "client_secret=§", "SECRET_KEY_BASE=§", "apiKey: §", "X-Api-Key: §", "APIKEY=§",
	"https://example.com/?access_token=§&page=2", "//example.com/:_authToken=§", "The API key is `§`.", "vault login --token §",
	"Authorization: Bearer §", `-H "authorization: token §"`, `{"Authorization": "Bearer §"}`, "send Bearer § with it",
	"Cookie: theme=dark; sessionid=§", "client-key-data: §", "Secret access key:\n§",
	"AWS Secret Access Key [None]: §", `const apiKey: string = "§"`,
}

func TestPasswordsAreFoundInAnyWording(t *testing.T) {
	chosen := []string{"hunter" + "2", "Winter" + "2031!", "Tr0ub" + "4dor&3", "p@ss" + "W0rd#9", "k9/Qz" + "+x7Lm/2w", newGenerator().text(base62, 16)}
	refuses(t, slices.Concat(passwordSettings, passwordsInProse), chosen)
	refuses(t, passwordSettings, []string{"sword" + "fish", "purple-horse" + "-battery-staple", "Winter" + "-2031", "Blue.Tiger" + ".42", "123/abc" + "XYZ9"})
	refuses(t, []string{"Authorization: Basic §", `{"auth": "§"}`}, []string{encoded("ada:" + chosen[0])})
}

func TestKeysAreFoundInAnyWording(t *testing.T) {
	g := newGenerator()
	uuid := strings.Join([]string{g.text(hex, 8), g.text(hex, 4), g.text(hex, 4), g.text(hex, 4), g.text(hex, 12)}, "-")
	refuses(t, keyWordings, []string{g.text(base62, 40), "/" + g.text(base62, 20) + "/+" + g.text(base62, 17), g.text(hex, 32), uuid})
	refuses(t, []string{"MAPS_KEY=§", "redis_auth=§", "https://§@example.com/shop.git"}, []string{g.text(base62, 40)})
}

// Chance makes some generated values read like words or like code, so a few are missed.
func TestNearlyAllGeneratedValuesAreFound(t *testing.T) {
	g := newGenerator()
	for _, c := range []struct {
		wording, alphabet string
		length, missed    int
	}{
		{"aws_secret_access_key = §", base62 + "+/", 40, 1},
		{"Secret access key: §", base62 + "+/", 40, 1},
		{"Authorization: Bearer §", base62 + "-_", 32, 1},
		{"api_key=§", hex, 32, 0},
		{"token: §", lower + digits, 20, 1},
		{"DB_PASSWORD=§", base62, 12, 2},
		{"DB_PASSWORD=§", base62 + "!@#$%^&*()-_+", 16, 10},
		{"postgres://shop:§@db/shop", base62 + "+/", 24, 1},
	} {
		var missed []string
		for range 1000 {
			if text := fill(c.wording, g.text(c.alphabet, c.length)); secret.Find(text) == "" {
				missed = append(missed, text)
			}
		}
		if len(missed) > c.missed {
			t.Errorf("%d of 1000 were missed, want at most %d: %q", len(missed), c.missed, missed)
		}
	}
}

func passes(t *testing.T, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if kind := secret.Find(text); kind != "" {
			t.Errorf("%q was taken for %s", text, kind)
		}
	}
}

func TestPlaceholdersAndReferencesPass(t *testing.T) {
	for _, wording := range slices.Concat(passwordSettings, passwordsInProse, keyWordings) {
		for _, value := range []string{
			"", "$DB_PASSWORD", "${S3_SECRET}", "$(cat /run/secrets/db)", "%DB_PASSWORD%", "{{ vault_db_password }}", "${{ secrets.DB2 }}",
			"<password>", "<your key here>", "[REDACTED]", "********", "xxxxxxxx", "...", "…", "changeme", "YOUR_API_KEY_HERE", "password",
		} {
			passes(t, fill(wording, value))
		}
	}
	for _, wording := range []string{"db_password=§", "api_key: §", `client_secret = "§"`, "The token is §."} {
		for _, value := range []string{
			"vault:kv/shop#db2", "op://shop/db/password", "arn:aws:secretsmanager:eu-west-1:123456789012:secret:db-Ab3dE9", "/run/secrets/db",
			"var.db_password", "process.env.S3_SECRET", "os.Getenv(name)", "secret/data/shop/db", "projects/123456789012/secrets/db/versions/3",
			"DB_PASSWORD", "kept in 1Password", "from-vault", "required", "rotated-every-90-days", "argon2id", "per-tenant", "none",
		} {
			passes(t, fill(wording, value))
		}
	}
	passes(t, "ghp_"+strings.Repeat("x", 36), "AKIA"+strings.Repeat("X", 16), "sk-ant-"+"your-api-key-goes-in-here", "Authorization: Basic "+encoded("user:password"))
}

func TestHashesAndIdsPass(t *testing.T) {
	g := newGenerator()
	for _, hash := range []string{g.text(hex, 7), g.text(hex, 40), g.text(hex, 64)} {
		for _, wording := range []string{
			"oci://nginx:1.25.3@sha256:§", "docker://example.com:5000/shop:v1.2@sha256:§", "The password was removed in §.", "commit=§",
			"Rotate the token (commit §)", "cache_key=§", "key: §", "token_sha256=§", "secret=sha256:§", "page_token=§", "secret_id=§",
			"git+https://example.com/shop.git@§", "https://example.com/token/commit/§", "password_hash=§",
		} {
			passes(t, fill(wording, hash))
		}
	}
	passes(t, "Stop logging the password: "+g.text(hex, 7), "public_key="+g.text(base62, 44))
}

func TestOrdinaryPropertiesAndProsePass(t *testing.T) {
	passes(t, strings.Fields(`auth=token password_hashing=argon2id token_ttl=3600 secret_store=vault token=jwt token=opaque-v2
		password_min_length=12 password=bcrypt password=PBKDF2-SHA256 password_policy=nist-800-63b signing_key=ed25519
		encryption_key=aes-256-gcm secret=shop-db-login-v2 api_key=X-API-Key primary_key=tenant_id,order_id first_pass=lexer
		authorization=oauth2-client-credentials access_token=RS256 refresh_token=30days max_tokens=4096 require_password=true
		POSTGRES_PASSWORD=postgres PWD=/home/ada/shop paths=src/auth/password.go,src/token2 amqp://guest:guest@localhost
		http://localhost:8080/@ada https://example.com:8443/users?mail=ada@example.com https://[::1]:80/@ada`)...)
	passes(t,
		"Passwords are hashed with Argon2id. The password is never logged, and the token is short-lived.",
		"Password: at least 12 characters.", "Password reset: e-mail first.", "The password is SHA-256-hashed.", "password=\nport=tcp5432",
		"Use Bearer authentication, or Basic authentication/authorization.", "Authorization: role-based, per tenant",
		"The file starts with -----BEGIN "+"PRIVATE KEY----- and is kept in Vault.", "-----BEGIN "+"PRIVATE KEY-----\n...\n",
		"Run mysql -u root -p and type it.", "docker run --name mongo -p 27017:27017 mongo", "Never share a password!",
		"Rotate the DB password: OPS-4821 has the steps", "Move the password to Postgres16", "The login job runs mkdir -p build/out",
		"Authorization: AWS4-HMAC-SHA256", "secret=route53-login", "reset_password=self-service", "auth=Auth0UniversalLoginPage",
	)
}

func TestEachKindIsListedOnce(t *testing.T) {
	g := newGenerator()
	text := "token=ghp_" + g.text(base62, 36) + " a_password=" + g.text(base62, 12) + " b_password=" + g.text(base62, 12)
	if got, want := secret.Kinds(text), []string{"a GitHub token", "a password"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestPublicDecisionRecordsPass(t *testing.T) {
	const dir = "../../../shared/adr"
	if _, err := os.Stat(dir); err != nil {
		t.Skip("the public sample data is not there")
	}
	err := filepath.WalkDir(dir+"/", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := os.ReadFile(path)
		if kind := secret.Find(string(content)); kind != "" {
			t.Errorf("%s was taken to hold %s", path, kind)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

func FuzzFindAgreesWithKinds(f *testing.F) {
	for _, wording := range slices.Concat(passwordSettings, passwordsInProse, keyWordings) {
		f.Add(fill(wording, newGenerator().text(base62, 20)))
	}
	f.Fuzz(func(t *testing.T, text string) {
		if first, all := secret.Find(text), append(secret.Kinds(text), ""); first != all[0] {
			t.Errorf("Find gives %q, and Kinds %q", first, all)
		}
	})
}

func BenchmarkFind(b *testing.B) {
	text := strings.Repeat("Carts are small, short-lived and read on every page, so they stay in Redis. ", 5) +
		"The key is the session's id.\nstorage=redis\npaths=src/cart\nhttps://example.com/pull/12"
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		secret.Find(text)
	}
}

func TestPublicKeysTypesAndMadeUpKeysPass(t *testing.T) {
	g := newGenerator()
	for _, text := range []string{
		"enode://" + g.text(hex, 128) + "@nodes.example.org:30303",
		"signed with the private key `0x" + strings.Repeat("46", 32) + "`",
		"Authorization: Bearer " + g.text(base62, 18) + "...",
		"    credentials: Option<S3Credentials>,",
		"the user token: `" + g.text(hex, 56) + ".(100)TestToken`",
		"repositorycredentials, gitopsdeploymentsyncruns",
	} {
		if kind := secret.Find(text); kind != "" {
			t.Errorf("%q is taken for %s", text, kind)
		}
	}
}

func TestACredentialIsFoundAfterAnyRunOfItsOwnKeyword(t *testing.T) {
	value := newGenerator().text(base62, 20)
	for ending, runs := range map[string][]string{
		"curl -u ada:" + value:        {"curl ", "curly ", "CURL ", "curl; ", "curl \\\n", "curl -u ada:xxxxx "},
		"Cookie: session=" + value:    {"Cookie: ", "Cookie:\n"},
		"ada:" + value + "@tcp(db)/a": {"@tcp( "},
	} {
		for _, run := range runs {
			for n := range 230 {
				if secret.Find(strings.Repeat(run, n)+ending) == "" {
					t.Fatalf("missed after %d times %q", n, run)
				}
			}
		}
	}
}

func BenchmarkFindAmongKeywords(b *testing.B) {
	for _, word := range []string{"curl ", "Cookie: ", "BEGIN ", "@tcp(", "key=", "password="} {
		text := strings.Repeat(word, 1<<20/len(word))
		b.Run(word, func(b *testing.B) {
			for b.Loop() {
				secret.Find(text)
			}
		})
	}
}
