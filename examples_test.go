package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"precedent/app/answers"
	"precedent/internal/slowtest"
	"precedent/ui/cli"
)

// commandLines splits a script into lines, joining those that a backslash continues.
func commandLines(script string) []string {
	return strings.Split(strings.ReplaceAll(strings.TrimSpace(script), "\\\n", " "), "\n")
}

// checkCalls makes sure that each call of precedent in a script names a real command and real flags.
func checkCalls(t *testing.T, script string) {
	t.Helper()
	quoted := regexp.MustCompile(`"(?:[^"\\]|\\.)*"|'[^']*'`)
	call := regexp.MustCompile(`(?:^|[|&;(!$]|=\S*|--)\s*precedent((?: +[^\s|&;<>)#]+)*)`)
	for _, line := range commandLines(script) {
		for _, match := range call.FindAllStringSubmatch(quoted.ReplaceAllString(line, "TEXT"), -1) {
			cmd, rest, err := cli.Commands().Find(strings.Fields(match[1]))
			if err != nil || cmd.HasSubCommands() && len(rest) > 0 && rest[0][0] != '-' && rest[0] != "help" {
				t.Errorf("no such command: %s", line)
				continue
			}
			for _, word := range rest {
				name, _, _ := strings.Cut(word, "=")
				if flag, ok := strings.CutPrefix(name, "--"); ok && flag != "help" && flag != "version" && cmd.Flag(flag) == nil {
					t.Errorf("%s has no flag %s: %s", cmd.CommandPath(), name, line)
				}
			}
		}
	}
}

// TestDocExamples runs the blocks of each page that open with "```sh test", in order, as one
// script in an empty git repository. The calls in its other shell blocks are only checked.
func TestDocExamples(t *testing.T) {
	pages, err := filepath.Glob("docs/*.md")
	if err != nil || len(pages) == 0 {
		t.Fatalf("no pages: %v", err)
	}
	fence := regexp.MustCompile("(?ms)^ *```(?:sh|bash|shell|console)( test)?\n(.*?)^ *```")
	for _, page := range append(pages, "README.md") {
		t.Run(page, func(t *testing.T) {
			content, err := os.ReadFile(page)
			if err != nil {
				t.Fatal(err)
			}
			var script strings.Builder
			for _, block := range fence.FindAllStringSubmatch(strings.ReplaceAll(string(content), "\r\n", "\n"), -1) {
				if checkCalls(t, block[2]); block[1] != "" {
					script.WriteString(block[2])
				}
			}
			if script.Len() > 0 {
				needs(t, "bash", "git")
				if strings.Contains(script.String(), "jq ") {
					needs(t, "jq")
				}
				t.Parallel()
				p := newProject(t)
				p.must("git", "init", "-q", "-b", "main")
				p.must("bash", "-e", "-x", "-o", "pipefail", "-c", script.String())
			}
		})
	}
}

// TestHelpExamples runs each line of each command's examples, in a project of its own that has
// the shop's history and an open branch. Those that need a screen, a server or a model are only checked.
func TestHelpExamples(t *testing.T) {
	slowtest.Mark(t)
	needs(t, "bash", "git")
	shop, ids := exampleProject(t)
	elsewhere := regexp.MustCompile(`s3://|^precedent (demo|ui|meaning on|meaning update)|^claude `)
	var visit func(cmd *cobra.Command)
	visit = func(cmd *cobra.Command) {
		if cmd.Example == "" {
			t.Errorf("%s has no example", cmd.CommandPath())
		}
		checkCalls(t, cmd.Example)
		for _, line := range commandLines(cmd.Example) {
			if line = strings.TrimSpace(line); elsewhere.MatchString(line) {
				continue
			}
			t.Run(cmd.Name(), func(t *testing.T) {
				t.Parallel()
				p := newProject(t)
				if err := os.CopyFS(filepath.Dir(p.dir), os.DirFS(filepath.Dir(shop.dir))); err != nil {
					t.Fatal(err)
				}
				if strings.HasPrefix(line, "precedent join") { // it runs in a clone of a team's repository
					p.write(".precedent.toml", "remote = '../team'\n")
					p.must("git", "init", "-q", "--bare", "../shop.git")
					p.must("git", "remote", "add", "origin", "../shop.git")
					line += " --yes"
				}
				p.must("bash", "-o", "pipefail", "-c", ids.Replace(line))
			})
		}
		for _, sub := range cmd.Commands() {
			visit(sub)
		}
	}
	root := cli.Commands()
	root.InitDefaultHelpCmd()
	visit(root)
}

// exampleProject also returns what turns the ids that the help shows into its own.
func exampleProject(t *testing.T) (project, *strings.Replacer) {
	t.Helper()
	history, err := os.ReadFile("testdata/shop.json")
	if err != nil {
		t.Fatal(err)
	}
	p := newProject(t)
	for name, content := range map[string]string{
		"decisions.json":              string(history),
		"CLAUDE.md":                   "# Shop\n",
		"docs/adr/0001-use-queues.md": "# 1. Use queues\n\nDate: 2024-05-01\n\n## Status\n\nAccepted\n\n## Decision\n\nWe will queue emails.\n",
	} {
		p.write(name, content)
	}
	if err := writeKgaiStore(filepath.Join(p.dir, ".kgai/store")); err != nil {
		t.Fatal(err)
	}
	p.must("git", "init", "-q", "-b", "main", "--template=")
	p.must("git", "commit", "-q", "--allow-empty", "-m", "Start")
	moved := p.branch()
	var older answers.Log
	if err := json.Unmarshal([]byte(p.run("log", `"for a week"`)), &older); err != nil || older.Total != 1 {
		t.Fatalf("found %+v: %v", older, err)
	}
	p.run("remote", "--unset")
	proposal := p.propose("Ship on Fridays", "--on", "Storefront", "--why", "It is quiet.")
	return p, strings.NewReplacer("d_5f1c09ab", string(older.Decisions[0].ID), "d_36df6d9e", moved, "d_a41e07c3", proposal)
}

// propose runs that command, and returns the id of the proposal.
func (p project) propose(args ...string) string {
	p.t.Helper()
	var receipt answers.Receipt
	if err := json.Unmarshal([]byte(p.run(append([]string{"propose"}, args...)...)), &receipt); err != nil {
		p.t.Fatal(err)
	}
	return string(receipt.Decisions[0].ID)
}
