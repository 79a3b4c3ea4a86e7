package agent

import (
	"slices"
	"strings"
)

// removals lists the edits that take Precedent's parts out of the files of the chosen clients. The paragraph
// in AGENTS.md stays while another client is still connected.
func removals(p project, chosen []client) (parts []part) {
	var names []string
	for _, c := range chosen {
		names = append(names, c.name)
		for _, file := range c.files {
			parts = append(parts, part{path: file.path, mergeInto: file.takeOut})
		}
	}
	stillNeeded := slices.ContainsFunc(clients(), func(c client) bool { return !slices.Contains(names, c.name) && c.isConnected(p) })
	agents, _ := p.read(agentsFile) // its own part reports on it
	if !stillNeeded {
		parts = append(parts, part{path: agentsFile, mergeInto: removeParagraph})
	}
	rest, _ := removeParagraph(agents.content)
	agentsFileGoes := !stillNeeded && rest == "" && agents.content != ""
	for _, own := range []struct{ client, path, importLine string }{
		{"claude", claudeFile, "@" + agentsFile}, {"claude", ".claude/" + claudeFile, "@../" + agentsFile}, {"gemini", geminiFile, ""},
	} {
		if file, _ := p.read(own.path); !slices.Contains(names, own.client) || !p.has(own.path) || file.target == agents.target {
			continue
		}
		parts = append(parts, part{path: own.path, mergeInto: func(content string) (string, error) {
			if agentsFileGoes && strings.TrimSpace(content) == own.importLine {
				return "", nil
			}
			return removeParagraph(content)
		}})
	}
	return parts
}

// isConnected reports whether any of a client's files has a part of Precedent's.
func (c client) isConnected(p project) bool {
	return slices.ContainsFunc(c.files, func(file clientFile) bool {
		e, err := p.prepare(part{path: file.path, mergeInto: file.takeOut})
		return err == nil && e.action != Unchanged
	})
}

func removeParagraph(content string) (string, error) {
	// Bringing the paragraph up to date checks its marks, and gives it a known text.
	updated, err := guidance("").mergeInto(content)
	if err != nil || !strings.Contains(content, beginMark) {
		return content, err
	}
	before, after, _ := strings.Cut(updated, inLineEndingsOf(content, paragraph))
	return joinParagraphs(before, after), nil
}

// joinParagraphs closes the gap that a removed paragraph leaves, and so undoes appendParagraph.
func joinParagraphs(before, after string) string {
	if after = strings.TrimLeft(after, "\r\n"); after != "" || before == "" {
		return before + after
	}
	return strings.TrimRight(before, "\r\n") + inLineEndingsOf(before, "\n")
}
