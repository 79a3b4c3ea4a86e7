package agent

import (
	"errors"
	"slices"
	"strings"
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
agreed (a boundary, dependency, data store, protocol or convention), or an approach proves a dead end,
call ` + "`record`" + ` with the reason. Do not record refactors or bug fixes. Without the tools, use
` + "`precedent context --paths FILE`, `precedent search WORDS` and `precedent record`" + `.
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

// claudeGuidance brings the paragraph to Claude Code, which reads CLAUDE.md. A new file imports
// AGENTS.md. One that does not gets a copy, since importing the rest would change how the agent works.
func claudeGuidance(p project) []part {
	const importLine = "@" + agentsFile + "\n"
	claude, err := p.read(claudeFile)
	agents, _ := p.read(agentsFile) // its own part reports on it
	imports := slices.ContainsFunc(strings.Fields(claude.content), func(word string) bool {
		return word == "@"+agentsFile || word == "@./"+agentsFile
	})
	switch {
	case err == nil && claude.target == agents.target:
		return nil
	case imports:
		return []part{{claudeFile, importLine, func(content string) (string, error) { return content, nil }}}
	case claude.action == Create:
		return []part{{claudeFile, importLine, func(string) (string, error) { return importLine, nil }}}
	}
	return []part{guidance(claudeFile)}
}
