package agent

// command is also the server's name. It is no absolute path, since teammates share these files.
const command = "precedent"

// WorkspaceFolder is the variable that Cursor replaces with the project's folder. Its command-line agent passes it on as it is.
const WorkspaceFolder = "${workspaceFolder}"

type client struct {
	name string
	// signs are the files and folders that show that a project uses it.
	signs []string
	files []clientFile
	note  string
}

// clientFile is one of a client's settings files, and the ways to put Precedent's part in and to take it out again.
type clientFile struct {
	path               string
	mergeInto, takeOut func(content string) (string, error)
}

func (f clientFile) part() part {
	alone, _ := f.mergeInto("") // an empty file always merges
	return part{f.path, alone, f.mergeInto}
}

// Gemini hides from a server the variables that look like secrets, unless its entry lists them. A sync needs these.
var hiddenByGemini = []string{
	"AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY", "AWS_SESSION_TOKEN", "AWS_DEFAULT_REGION", "AWS_SHARED_CREDENTIALS_FILE", "AWS_WEB_IDENTITY_TOKEN_FILE",
}

func clients() []client {
	const mcp = `"args": ["mcp"]`
	return []client{
		{
			"claude", []string{".claude", claudeFile, ".mcp.json"},
			[]clientFile{jsonFile(".mcp.json", server("mcpServers", mcp)), jsonFile(".claude/settings.json", hooks("claude", `"timeout": 5`)...)},
			"Claude Code asks once whether to trust this project's servers. Its /mcp and /hooks commands show their state.",
		},
		{
			"cursor", []string{".cursor", ".cursorrules"},
			[]clientFile{
				// Cursor does not say which folder it starts a server in.
				jsonFile(".cursor/mcp.json", server("mcpServers", `"args": ["mcp", "--project", "`+WorkspaceFolder+`"]`)),
				jsonFile(".cursor/hooks.json", cursorHooks()...),
			},
			"In Cursor, switch the server on in the list of MCP servers.",
		},
		{
			"vscode", []string{".vscode"}, []clientFile{jsonFile(".vscode/mcp.json", server("servers", mcp))},
			"VS Code asks whether to trust the server when it first starts it.",
		},
		{
			"codex", []string{".codex"},
			[]clientFile{
				{".codex/config.toml", mergeCodex, removeCodex},
				// On Windows, Codex may run a hook with cmd.exe, which has no semicolon between commands.
				jsonFile(".codex/hooks.json", hooks("codex", `"commandWindows": "`+command+` hook codex", "timeout": 5`)...),
			},
			"Codex reads .codex only in a project that you have trusted, and runs a hook only once you have approved it in /hooks.",
		},
		{
			"gemini", []string{".gemini", geminiFile},
			[]clientFile{jsonFile(".gemini/settings.json", append([]setting{server("mcpServers", mcp+passOn(hiddenByGemini))}, hooks("gemini", `"timeout": 5000`)...)...)},
			"Gemini CLI reads .gemini only in a folder that you have trusted.",
		},
	}
}

// Clients lists the values of Request.Client.
func Clients() (names []string) {
	for _, c := range clients() {
		names = append(names, c.name)
	}
	return names
}

// geminiFile is what Gemini reads in place of AGENTS.md.
const geminiFile = "GEMINI.md"
