package agent_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/pelletier/go-toml/v2"
	"github.com/tailscale/hujson"

	"precedent/model"
	"precedent/model/codes"
	"precedent/ui/agent"
)

type files map[string]string

func newProject(t *testing.T, f files) string {
	t.Helper()
	dir := t.TempDir()
	f[".git/HEAD"] = ""
	for name, content := range f {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func read(dir, name string) string {
	content, _ := os.ReadFile(filepath.Join(dir, name))
	return string(content)
}

// write sets a client up, and checks that doing so again changes nothing.
func write(t *testing.T, dir, client string) agent.Plan {
	t.Helper()
	plan, err := agent.Setup(agent.Request{Client: client, Dir: dir, Write: true})
	if err != nil {
		t.Fatal(err)
	}
	again, err := agent.Setup(agent.Request{Client: client, Dir: dir, Write: true})
	if err != nil || slices.ContainsFunc(again.Files, func(f agent.File) bool { return f.Action != agent.Unchanged }) {
		t.Fatalf("a second run: %+v, %v", again.Files, err)
	}
	return plan
}

type server struct {
	Type, Command string
	Args          []string
}

func TestEachClientGetsItsFormat(t *testing.T) {
	for _, c := range []struct {
		client, file, key string
		want              server
	}{
		{"Claude Code", ".mcp.json", "mcpServers", server{"stdio", "precedent", []string{"mcp"}}},
		{"cursor", ".cursor/mcp.json", "mcpServers", server{"stdio", "precedent", []string{"mcp", "--project", "${workspaceFolder}"}}},
		{"vscode", ".vscode/mcp.json", "servers", server{"stdio", "precedent", []string{"mcp"}}},
		{"codex", ".codex/config.toml", "mcp_servers", server{"", "precedent", []string{"mcp"}}},
	} {
		dir := newProject(t, files{"src/a.go": ""})
		shown, err := agent.Setup(agent.Request{Client: c.client, Dir: dir})
		if err != nil || read(dir, c.file)+read(dir, "AGENTS.md") != "" {
			t.Fatalf("%s wrote without being asked to, or failed: %v", c.client, err)
		}
		write(t, filepath.Join(dir, "src"), c.client)
		for _, f := range shown.Files {
			if read(dir, f.Path) != f.Text {
				t.Errorf("%s is not what was shown:\n%s", f.Path, read(dir, f.Path))
			}
		}
		var config map[string]map[string]server
		unmarshal := json.Unmarshal
		if c.client == "codex" {
			unmarshal = toml.Unmarshal
		}
		if err := unmarshal([]byte(read(dir, c.file)), &config); err != nil || !cmp.Equal(config[c.key]["precedent"], c.want) {
			t.Errorf("%s: %+v, %v", c.client, config, err)
		}
	}
}

func TestJSONKeepsItsCommentsOrderAndIndentation(t *testing.T) {
	const before = "// mine\r\n{\r\n\t\"servers\": {\r\n\t\t\"z\": {\"command\": \"z\"} // last\r\n\t},\r\n\t\"inputs\": [],\r\n}"
	const after = "// mine\r\n{\r\n\t\"servers\": {\r\n\t\t\"z\": {\"command\": \"z\"}, // last\r\n" +
		"\t\t\"precedent\": {\r\n\t\t\t\"type\": \"stdio\",\r\n\t\t\t\"command\": \"precedent\",\r\n\t\t\t\"args\": [\"mcp\"]\r\n\t\t}\r\n" +
		"\t},\r\n\t\"inputs\": [],\r\n}"
	dir := newProject(t, files{".vscode/mcp.json": before})
	write(t, dir, "")
	if diff := cmp.Diff(after, read(dir, ".vscode/mcp.json")); diff != "" {
		t.Error(diff)
	}
}

func TestAnyShapeOfJSONIsMergedInto(t *testing.T) {
	for _, before := range []string{
		"", "{}", "\ufeff{}", `{"servers":{}}`, `{"inputs":[]} // end`, `{"servers":{"a":{},}}`, `{"servers":{"a":{} /* , */ }}`,
		"{\"servers\":{ // none\n}}", `{"servers":{"a":{}},"servers":{"b":{}}}`, `{"inputs":[] , }`,
	} {
		dir := newProject(t, files{".vscode/mcp.json": before})
		write(t, dir, "vscode")
		after := read(dir, ".vscode/mcp.json")
		standard, err := hujson.Standardize([]byte(after + "\n"))
		var config struct{ Servers map[string]server }
		if err != nil || json.Unmarshal(standard, &config) != nil || config.Servers["precedent"].Command != "precedent" {
			t.Errorf("%q became %q: %v", before, after, err)
		}
		for _, r := range strings.TrimPrefix(before, "\ufeff") {
			var kept bool
			if _, after, kept = strings.Cut(after, string(r)); !kept {
				t.Fatalf("%q lost %q", before, r)
			}
		}
	}
}

func TestAnEntryThatWasTunedIsKept(t *testing.T) {
	f := files{
		".mcp.json":          `{"mcpServers":{"precedent":{"command":"/opt/precedent"}}}`,
		".codex/config.toml": "mcp_servers.precedent.command = '/opt/precedent'",
	}
	dir := newProject(t, f)
	if plan := write(t, dir, ""); !slices.Equal(plan.Clients, []string{"claude", "codex"}) {
		t.Errorf("found %v", plan.Clients)
	}
	for name, before := range f {
		if read(dir, name) != before {
			t.Errorf("%s became %s", name, read(dir, name))
		}
	}
}

func TestTextIsAddedAfterWhatIsThere(t *testing.T) {
	f := files{".codex/config.toml": "# mine\nmodel = 'm'\n[mcp_servers.other]\ncommand = 'x'", "AGENTS.md": "# Rules\r\n", "CLAUDE.md": "Be brief.\n"}
	dir := newProject(t, f)
	write(t, dir, "")
	for name, gap := range map[string]string{".codex/config.toml": "\n\n[mcp_servers.precedent]", "AGENTS.md": "\r\n<!-- precedent:begin", "CLAUDE.md": "\n<!-- precedent:begin"} {
		if !strings.HasPrefix(read(dir, name), f[name]+gap) {
			t.Errorf("%s became %q", name, read(dir, name))
		}
	}
}

func TestAnOlderParagraphIsReplacedInPlace(t *testing.T) {
	dir := newProject(t, files{"AGENTS.md": "above\n<!-- precedent:begin -->\nolder\n<!-- precedent:end -->\nbelow\n"})
	plan := write(t, dir, "codex")
	if got := read(dir, "AGENTS.md"); got != "above\n"+plan.Files[2].Text+"below\n" {
		t.Error(got)
	}
}

func TestAFileThatCannotBeMergedStopsEverything(t *testing.T) {
	for _, c := range [][3]string{
		{"vscode", ".vscode/mcp.json", `{"servers": {`},
		{"vscode", ".vscode/mcp.json", `{"servers": []}`},
		{"claude", ".mcp.json", `[]`},
		{"claude", ".claude/settings.json", `{"hooks": []}`},
		{"cursor", ".cursor/hooks.json", `{"hooks": {"stop": {}}}`},
		{"codex", ".codex/config.toml", `model = `},
		{"codex", ".codex/config.toml", `mcp_servers = {a = {command = "a"}}`},
		{"claude", "CLAUDE.md", "<!-- precedent:begin -->\nand my own text"},
	} {
		dir := newProject(t, files{c[1]: c[2]})
		_, err := agent.Setup(agent.Request{Client: c[0], Dir: dir, Write: true})
		if err == nil || !strings.Contains(err.Error(), c[1]) || model.RefusalOf(err).Code == codes.Failed || read(dir, c[1]) != c[2] || read(dir, "AGENTS.md") != "" {
			t.Errorf("%q: %v", c[2], err)
		}
		if plan, err := agent.Setup(agent.Request{Client: c[0], Dir: dir}); err != nil || !strings.Contains(strings.Join(plan.Notes, ""), c[1]) {
			t.Errorf("%q without --write: %v, %v", c[2], plan.Notes, err)
		}
	}
}

func TestLinksAreFollowedOnlyInsideTheProject(t *testing.T) {
	dir := newProject(t, files{})
	if err := os.Symlink("AGENTS.md", filepath.Join(dir, "CLAUDE.md")); err != nil {
		t.Skip(err)
	}
	write(t, dir, "claude")
	if _, err := os.Readlink(filepath.Join(dir, "CLAUDE.md")); err != nil || strings.Count(read(dir, "CLAUDE.md"), "## Decisions") != 1 {
		t.Errorf("%v: %s", err, read(dir, "CLAUDE.md"))
	}
	outside := t.TempDir()
	if err := os.Symlink(outside, filepath.Join(dir, ".cursor")); err != nil {
		t.Fatal(err)
	}
	if _, err := agent.Setup(agent.Request{Client: "cursor", Dir: dir, Write: true}); err == nil || read(outside, "mcp.json") != "" {
		t.Errorf("wrote outside the project: %v", err)
	}
}

func TestLinksInACircleAreRefused(t *testing.T) {
	dir := newProject(t, files{})
	for from, to := range map[string]string{"AGENTS.md": "absent/../other", "other": "absent/../AGENTS.md"} {
		if err := os.Symlink(to, filepath.Join(dir, from)); err != nil {
			t.Skip(err)
		}
	}
	if _, err := agent.Setup(agent.Request{Client: "codex", Dir: dir, Write: true}); err == nil || !strings.Contains(err.Error(), "AGENTS.md") {
		t.Error(err)
	}
}

func TestClaudeGetsTheParagraphOnce(t *testing.T) {
	for _, c := range []struct {
		file, content string
		copied        bool
	}{
		{"CLAUDE.md", "See @AGENTS.md first.\n", false},
		{"CLAUDE.md", "- @./AGENTS.md\r\n", false},
		{"CLAUDE.md", "To import, write:\n\n```\n@AGENTS.md\n```\n", true},
		{"CLAUDE.md", "<!-- @AGENTS.md -->\n", true},
		{".claude/CLAUDE.md", "@../AGENTS.md\n", false},
		{".claude/CLAUDE.md", "Be brief.\n", true},
	} {
		dir := newProject(t, files{c.file: c.content})
		write(t, dir, "claude")
		if got := read(dir, c.file); strings.Contains(got, "## Decisions") != c.copied || c.file != "CLAUDE.md" && read(dir, "CLAUDE.md") != "" {
			t.Errorf("%s became %q", c.file, got)
		}
	}
}

func TestCodexPassesOnWhatASyncNeeds(t *testing.T) {
	dir := newProject(t, files{})
	write(t, dir, "codex")
	var config map[string]map[string]struct {
		Names []string `toml:"env_vars"`
	}
	if err := toml.Unmarshal([]byte(read(dir, ".codex/config.toml")), &config); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"AWS_PROFILE", "AWS_WEB_IDENTITY_TOKEN_FILE", "AWS_CA_BUNDLE", "HTTPS_PROXY"} {
		if !slices.Contains(config["mcp_servers"]["precedent"].Names, name) {
			t.Errorf("%s is not passed on", name)
		}
	}
}

func TestTheClientMustBeKnown(t *testing.T) {
	for _, client := range []string{"", "emacs"} {
		_, err := agent.Setup(agent.Request{Client: client, Dir: newProject(t, files{}), Write: true})
		if !strings.Contains(model.RefusalOf(err).Advice, "claude, cursor, vscode, codex") {
			t.Errorf("%q: %v", client, err)
		}
	}
}
