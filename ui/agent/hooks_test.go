package agent_test

import (
	"encoding/json"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/tailscale/hujson"

	"precedent/ui/agent"
)

func remove(t *testing.T, dir, client string) {
	t.Helper()
	if _, err := agent.Setup(agent.Request{Client: client, Dir: dir, Write: true, Remove: true}); err != nil {
		t.Fatal(err)
	}
}

func allFiles(t *testing.T, dir string) files {
	t.Helper()
	all := files{}
	err := fs.WalkDir(os.DirFS(dir), ".", func(path string, d fs.DirEntry, err error) error {
		if err == nil && !d.IsDir() {
			all[path] = read(dir, path)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return all
}

func TestEachClientGetsItsHooks(t *testing.T) {
	type hook struct {
		Matcher, Command string
		Hooks            []struct{ Command string }
	}
	for _, c := range []struct {
		client, file string
		matchers     map[string]string
	}{
		{"claude", ".claude/settings.json", map[string]string{"SessionStart": "", "PostToolUse": "Read|Edit|MultiEdit|Write|NotebookEdit", "Stop": ""}},
		{"codex", ".codex/hooks.json", map[string]string{"SessionStart": "", "PostToolUse": "Bash|apply_patch", "Stop": ""}},
		{"cursor", ".cursor/hooks.json", map[string]string{"sessionStart": "", "preCompact": "", "postToolUse": "Read|Write|Edit|StrReplace|Delete", "stop": ""}},
		{"gemini", ".gemini/settings.json", map[string]string{"SessionStart": "", "PreCompress": "manual", "AfterTool": "read_file|write_file|replace", "AfterAgent": ""}},
	} {
		dir := newProject(t, files{})
		write(t, dir, c.client)
		var config struct {
			Version    int
			Hooks      map[string][]hook
			McpServers map[string]server
		}
		if err := json.Unmarshal([]byte(read(dir, c.file)), &config); err != nil {
			t.Fatal(err)
		}
		matchers := map[string]string{}
		for event, list := range config.Hooks {
			command := list[0].Command
			if c.client != "cursor" {
				command = list[0].Hooks[0].Command
			}
			want := "precedent hook " + c.client
			if c.client != "cursor" { // which adds its event to the end of the command
				want += "; exit 0"
			}
			if matchers[event] = list[0].Matcher; command != want {
				t.Errorf("%s runs %q at %s", c.client, command, event)
			}
		}
		if !maps.Equal(matchers, c.matchers) || (config.Version == 1) != (c.client == "cursor") {
			t.Errorf("%s: %s", c.client, read(dir, c.file))
		}
		if c.client == "gemini" && (config.McpServers["precedent"].Command != "precedent" || !strings.Contains(read(dir, "GEMINI.md"), "## Decisions")) {
			t.Errorf("Gemini lacks its server or its paragraph: %v", allFiles(t, dir))
		}
	}
}

func TestRemovingUndoesSettingUp(t *testing.T) {
	const settings = "{\n\t// mine\n\t\"model\": \"m\",\n\t\"hooks\": {\n\t\t\"Stop\": [\n\t\t\t{\"hooks\": [{\"command\": \"lint\"}]} // last\n\t\t]\n\t}\n}\n"
	used := files{
		".claude/settings.json": settings, ".codex/hooks.json": strings.ReplaceAll(settings, "\n", "\r\n"), ".gemini/settings.json": settings,
		".cursor/hooks.json": "{\n  \"version\": 1,\n  \"hooks\": {\n    \"stop\": [\n      {\"command\": \"lint\"}\n    ]\n  }\n}",
		".mcp.json":          "{\n  \"mcpServers\": {\n    \"other\": {}\n  }\n}\n",
		".codex/config.toml": "# mine\nmodel = 'm'\n", "AGENTS.md": "# Rules\r\n", "CLAUDE.md": "Be brief.\n", "GEMINI.md": "Be kind.\n",
	}
	for _, before := range []files{{}, used} {
		dir := newProject(t, before)
		for _, client := range agent.Clients() {
			write(t, dir, client)
		}
		connected := allFiles(t, dir)
		if _, err := agent.Setup(agent.Request{Dir: dir, Remove: true}); err != nil || !maps.Equal(connected, allFiles(t, dir)) {
			t.Fatalf("it removed without --write, or failed: %v", err)
		}
		remove(t, dir, "codex")
		if read(dir, "AGENTS.md") != connected["AGENTS.md"] || strings.Contains(read(dir, ".codex/config.toml"), "precedent") {
			t.Errorf("removing one client left %v", allFiles(t, dir))
		}
		remove(t, dir, "")
		if diff := cmp.Diff(before, allFiles(t, dir)); diff != "" {
			t.Error(diff)
		}
	}
}

func TestRemovingLeavesWhatIsTheUsers(t *testing.T) {
	const ours, lint, both = `{"command":"precedent hook claude"}`, `{"command":"lint"}`, `{"command":"lint && precedent hook claude"}`
	stop := func(hooks ...string) string {
		return `{"hooks":{"Stop":[{"hooks":[` + strings.Join(hooks, ",") + `]}]}}`
	}
	for _, c := range [][3]string{
		{".claude/settings.json", stop(ours, lint, ours), stop(lint)},
		{".claude/settings.json", stop(both), stop(both)},
		{".claude/settings.json", "{}", "{}"},
		{".mcp.json", "{\"mcpServers\":{ // why\n\"precedent\":{}}}", "{\"mcpServers\":{ // why\n}}"},
		{".mcp.json", `{"mcpServers":{"precedent":{} /* c */ ,"b":{},}}`, `{"mcpServers":{ /* c */ "b":{},}}`},
		{
			".codex/config.toml",
			"[mcp_servers.precedent]\n# tuned\nargs = [\n  'mcp',\n]\n\n# next\n[mcp_servers.precedent2]\nx = 1\n\n[mcp_servers.precedent.env]\nA = 'b'\n",
			"# next\n[mcp_servers.precedent2]\nx = 1\n",
		},
		{"AGENTS.md", "above\n\n<!-- precedent:begin -->\nolder\n<!-- precedent:end -->\n\nbelow\n", "above\n\nbelow\n"},
	} {
		dir := newProject(t, files{c[0]: c[1]})
		if remove(t, dir, ""); read(dir, c[0]) != c[2] {
			t.Errorf("%q became %q", c[1], read(dir, c[0]))
		}
	}
	const inline = "mcp_servers.precedent.command = 'precedent'"
	dir := newProject(t, files{".codex/config.toml": inline})
	if _, err := agent.Setup(agent.Request{Dir: dir, Write: true, Remove: true}); err == nil || read(dir, ".codex/config.toml") != inline {
		t.Errorf("an entry that is no table: %v", err)
	}
}

func TestAHookThatWasTunedIsKept(t *testing.T) {
	const tuned = `[{"hooks":[{"command":"/opt/precedent hook claude --store /s"}]}]`
	dir := newProject(t, files{".claude/settings.json": `{"hooks":{"Stop":` + tuned + `,}}`})
	write(t, dir, "claude")
	standard, err := hujson.Standardize([]byte(read(dir, ".claude/settings.json")))
	var config struct{ Hooks map[string]json.RawMessage }
	if err != nil || json.Unmarshal(standard, &config) != nil || string(config.Hooks["Stop"]) != tuned ||
		!slices.Equal(slices.Sorted(maps.Keys(config.Hooks)), []string{"PostToolUse", "SessionStart", "Stop"}) {
		t.Errorf("%v: %s", err, standard)
	}
}
