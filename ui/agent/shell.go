package agent

import "os"

// RunningThisShell names the coding agent that started this process, by the variable that each sets for
// the commands it runs. It returns "" if there is none.
func RunningThisShell() string {
	for _, client := range []struct{ variable, name string }{
		{"CLAUDECODE", "claude-code"}, {"CODEX_THREAD_ID", "codex"}, {"CURSOR_AGENT", "cursor"}, {"GEMINI_CLI", "gemini"},
	} {
		if os.Getenv(client.variable) != "" {
			return client.name
		}
	}
	return ""
}
