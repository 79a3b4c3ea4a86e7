package agent

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

// Codex gives a server only the environment variables that are listed, and a sync needs those
// of every source of AWS credentials, and of the way to the bucket.
const codexEntry = `[mcp_servers.` + command + `]
command = "` + command + `"
args = ["mcp"]
env_vars = [
  "PRECEDENT_STORE", "PRECEDENT_ACTOR", "PRECEDENT_HOME", "PRECEDENT_AUTOSYNC", "PRECEDENT_SYNC_WAIT", "XDG_CONFIG_HOME",
  "AWS_PROFILE", "AWS_REGION", "AWS_DEFAULT_REGION", "AWS_ENDPOINT_URL", "AWS_ENDPOINT_URL_S3",
  "AWS_CONFIG_FILE", "AWS_SHARED_CREDENTIALS_FILE",
  "AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY", "AWS_SESSION_TOKEN",
  "AWS_ROLE_ARN", "AWS_ROLE_SESSION_NAME", "AWS_WEB_IDENTITY_TOKEN_FILE", "AWS_EC2_METADATA_DISABLED",
  "AWS_CONTAINER_CREDENTIALS_FULL_URI", "AWS_CONTAINER_CREDENTIALS_RELATIVE_URI",
  "AWS_CONTAINER_AUTHORIZATION_TOKEN", "AWS_CONTAINER_AUTHORIZATION_TOKEN_FILE",
  "AWS_CA_BUNDLE", "SSL_CERT_FILE", "SSL_CERT_DIR",
  "HTTPS_PROXY", "HTTP_PROXY", "NO_PROXY", "https_proxy", "http_proxy", "no_proxy",
]
`

func mergeCodex(content string) (string, error) {
	if has, err := hasCodexEntry(content); has || err != nil {
		return content, err
	}
	merged := appendParagraph(content, codexEntry)
	if has, _ := hasCodexEntry(merged); !has {
		return "", errors.New("its mcp_servers is an inline table, which cannot be added to")
	}
	return merged, nil
}

// removeCodex removes the server's table, and those under it. Comments that follow a table stay.
func removeCodex(content string) (string, error) {
	if has, err := hasCodexEntry(content); !has || err != nil {
		return content, err
	}
	// A table is its header, and the lines up to the last one before the next header that is no comment.
	table := regexp.MustCompile(`(?m)^[ \t]*\[mcp_servers\."?` + command + `"?[\].].*(?:\n(?:\s*#.*\n)*\s*[^\s\[#].*)*`)
	for at := table.FindStringIndex(content); at != nil; at = table.FindStringIndex(content) {
		content = joinParagraphs(content[:at[0]], content[at[1]:])
	}
	if has, err := hasCodexEntry(content); has || err != nil {
		return "", errors.New("its entry for " + command + " is not a plain table of its own")
	}
	return content, nil
}

func hasCodexEntry(content string) (bool, error) {
	var config struct {
		Servers map[string]struct{} `toml:"mcp_servers"`
	}
	err := toml.Unmarshal([]byte(content), &config)
	if syntax, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := syntax.Position()
		err = fmt.Errorf("line %d: %s", line, strings.TrimPrefix(err.Error(), "toml: "))
	}
	if err != nil {
		return false, fmt.Errorf("it is not valid TOML: %w", err)
	}
	_, has := config.Servers[command]
	return has, nil
}
