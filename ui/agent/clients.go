package agent

import (
	"errors"
	"fmt"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

// command is also the server's name. It is no absolute path, since teammates share these files.
const command = "precedent"

type client struct {
	name string
	// signs are the files and folders that show that a project uses it.
	signs []string
	entry part
	note  string
}

func clients() []client {
	return []client{
		{"claude", []string{".claude", claudeFile, ".mcp.json"}, jsonEntry(".mcp.json", "mcpServers", `"mcp"`),
			"Claude Code asks once whether to trust this project's servers. Its /mcp command shows their state."},
		// Cursor does not say which folder it starts a server in.
		{"cursor", []string{".cursor", ".cursorrules"}, jsonEntry(".cursor/mcp.json", "mcpServers", `"mcp", "--project", "${workspaceFolder}"`),
			"In Cursor, switch the server on in the list of MCP servers."},
		{"vscode", []string{".vscode"}, jsonEntry(".vscode/mcp.json", "servers", `"mcp"`),
			"VS Code asks whether to trust the server when it first starts it."},
		{"codex", []string{".codex"}, part{".codex/config.toml", codexEntry, mergeCodex},
			"Codex reads .codex/config.toml only in a project that you have trusted."},
	}
}

// Clients lists the values of Request.Client.
func Clients() (names []string) {
	for _, c := range clients() {
		names = append(names, c.name)
	}
	return names
}

// Codex gives a server only the environment variables that are listed, and a sync needs the AWS ones.
const codexEntry = `[mcp_servers.` + command + `]
command = "` + command + `"
args = ["mcp"]
env_vars = [
  "PRECEDENT_STORE", "PRECEDENT_ACTOR", "PRECEDENT_HOME", "PRECEDENT_AUTOSYNC", "XDG_CONFIG_HOME",
  "AWS_PROFILE", "AWS_REGION", "AWS_DEFAULT_REGION", "AWS_ENDPOINT_URL", "AWS_ENDPOINT_URL_S3",
  "AWS_CONFIG_FILE", "AWS_SHARED_CREDENTIALS_FILE",
  "AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY", "AWS_SESSION_TOKEN",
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

func hasCodexEntry(content string) (bool, error) {
	var config struct {
		Servers map[string]struct{} `toml:"mcp_servers"`
	}
	if err := toml.Unmarshal([]byte(content), &config); err != nil {
		return false, fmt.Errorf("it is not valid TOML: %w", err)
	}
	_, has := config.Servers[command]
	return has, nil
}

// inLineEndingsOf gives text the line endings that a file already has.
func inLineEndingsOf(content, text string) string {
	if strings.Contains(content, "\r\n") {
		return strings.ReplaceAll(text, "\n", "\r\n")
	}
	return text
}

func appendParagraph(content, text string) string {
	for plain := strings.ReplaceAll(content, "\r\n", "\n"); plain != "" && !strings.HasSuffix(plain, "\n\n"); plain += "\n" {
		text = "\n" + text
	}
	return content + inLineEndingsOf(content, text)
}
