package agent

import (
	"errors"
	"slices"
	"strings"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
)

const (
	agentsFile = "AGENTS.md"
	claudeFile = "CLAUDE.md"

	beginMark = "<!-- precedent:begin"
	endMark   = "<!-- precedent:end -->"
	paragraph = beginMark + " (`precedent agent setup` rewrites this block) -->" + `
## Decisions

This team records why things are built as they are in Precedent. Before you change code, call its
` + "`context`" + ` tool with the files that you will touch, and before you propose a design, call ` + "`search`" + `.
Follow the decisions in force, and say so if the task goes against one. Once a structural choice is
agreed (a boundary, dependency, data store, protocol or convention), call ` + "`record`" + ` with the reason, and
with ` + "`replaces`" + ` if it overturns a decision. If it is not agreed yet, call ` + "`propose`" + `. Record a dead end
with ` + "`note`" + `. Do not record refactors or bug fixes, and leave accepting and rejecting to people.
Without the tools, set ` + "`PRECEDENT_AGENT`" + ` to your name and use ` + "`precedent context --paths FILE`" + `,
` + "`precedent search WORDS`, `precedent record` and `precedent propose`" + `.
` + endMark
)

// guidance is the paragraph that tells an agent when to look up and when to record.
func guidance(path string) part {
	return part{path, paragraph + "\n", func(content string) (string, error) {
		begin, end := strings.Index(content, beginMark), strings.Index(content, endMark)
		switch {
		case begin < 0 && end < 0:
			return appendParagraph(content, paragraph+"\n"), nil
		case begin < 0 || end < begin || strings.Count(content[:end], beginMark) > 1:
			return "", errors.New("its precedent:begin and precedent:end comments do not pair up")
		}
		return content[:begin] + inLineEndingsOf(content, paragraph) + content[end+len(endMark):], nil
	}}
}

// claudeGuidance brings the paragraph to Claude Code, which reads CLAUDE.md at the top or in .claude.
// A new file imports AGENTS.md. One that does not gets a copy, since importing the rest would change how the agent works.
func claudeGuidance(p project) []part {
	file, toAgents := claudeFile, agentsFile
	if inner := ".claude/" + claudeFile; p.has(inner) && !p.has(file) {
		file, toAgents = inner, "../"+agentsFile
	}
	importLine := "@" + toAgents + "\n"
	claude, err := p.read(file)
	agents, _ := p.read(agentsFile) // its own part reports on it
	switch {
	case err == nil && claude.target == agents.target:
		return nil
	case imports(claude.content, toAgents):
		return []part{{file, importLine, func(content string) (string, error) { return content, nil }}}
	case claude.action == Create:
		return []part{{file, importLine, func(string) (string, error) { return importLine, nil }}}
	}
	return []part{guidance(file)}
}

// imports reports whether Markdown has @file outside code and comments, where Claude Code ignores it.
func imports(markdown, file string) (found bool) {
	source := []byte(markdown)
	_ = ast.Walk(parser.New().Parse(source), func(n ast.Node, _ bool) (ast.WalkStatus, error) {
		if text, ok := n.(*ast.Text); ok {
			words := strings.Fields(text.Value.Value(source))
			found = found || slices.Contains(words, "@"+file) || slices.Contains(words, "@./"+file)
		}
		return ast.WalkContinue, nil
	})
	return found
}
