package hook

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// The programs that matter in a shell command. A printer prints the files that it is given.
// A searcher takes a pattern first, and also reads folders.
var (
	printers  = []string{"cat", "sed", "head", "tail", "nl", "bat", "Get-Content"}
	searchers = []string{"grep", "rg"}
	shells    = []string{"sh", "bash", "zsh", "dash"}
)

// The patterns are compiled on first use, so that other commands do not pay for them at their start.
var (
	// quotedPart matches text in double or single quotes.
	quotedPart = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?s:"(?:[^"\\]|\\.)*"|'[^']*')`) })
	// token matches an operator, or a word that may have quoted parts.
	token = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`&&|\|\||[|&;\n()]|(?:` + quotedPart().String() + `|[^\s|&;()"'])+`)
	})
)

// maxTokens bounds how much of a script is looked at.
const maxTokens = 4 * maxFiles

// filesReadByShell finds the files and folders that a shell command reads, as in `cd src && sed -n 1,80p cart.go`.
// Codex has no other way to read a file. Nothing is run, so a path in a variable or in a program's output is not found.
func filesReadByShell(e *event, folder string) []string {
	paths := readByScript(e.Input.Command, folder)
	return paths[:min(len(paths), maxFiles)]
}

// readByScript follows the commands of a script that starts in folder.
func readByScript(script, folder string) (paths []string) {
	var (
		words        []string
		outerFolders []string // where to return to at the end of each open subshell
		piped        bool
	)
	for _, t := range append(token().FindAllString(script, maxTokens), ";") {
		if !slices.Contains([]string{"&&", "||", "|", "&", ";", "\n", "(", ")"}, t) {
			words = append(words, t)
			continue
		}
		if len(words) > 1 && words[0] == "cd" {
			folder = absolute(unquote(words[1]), folder)
		} else {
			paths = append(paths, readByCommand(words, folder, piped)...)
		}
		if last := len(outerFolders) - 1; t == "(" {
			outerFolders = append(outerFolders, folder)
		} else if t == ")" && last >= 0 {
			folder, outerFolders = outerFolders[last], outerFolders[:last]
		}
		words, piped = nil, t == "|"
	}
	return paths
}

// readByCommand lists what one command reads. Its program need not be the first word, as in `git grep` or `time cat`.
// piped says that its input is the output of another command.
func readByCommand(words []string, folder string, piped bool) []string {
	for i, word := range words {
		switch program, args := filepath.Base(unquote(word)), words[i+1:]; {
		case slices.Contains(printers, program):
			return slices.DeleteFunc(existingPaths(args, folder), isFolder)
		case slices.Contains(searchers, program):
			return searchedPaths(args, folder, piped)
		case slices.Contains(shells, program):
			if at := slices.IndexFunc(args, isScriptOption); at >= 0 && at+1 < len(args) {
				return readByScript(unquote(args[at+1]), folder)
			}
		}
	}
	return nil
}

// isScriptOption recognises a shell's -c, also among other letters as in -lc.
func isScriptOption(word string) bool {
	return strings.HasPrefix(word, "-") && !strings.HasPrefix(word, "--") && strings.Contains(word, "c")
}

// searchedPaths lists the files and folders after a searcher's pattern. With only a pattern, it searches its input or else folder.
func searchedPaths(args []string, folder string, piped bool) []string {
	operands := slices.DeleteFunc(slices.Clone(args), func(word string) bool { return strings.HasPrefix(word, "-") })
	switch {
	case len(operands) > 1:
		return existingPaths(operands[1:], folder)
	case len(operands) == 1 && !piped && !slices.Contains(args, "--files"):
		return []string{folder}
	}
	return nil
}

// existingPaths returns the files and folders that the words name. As in a shell, wildcards count only outside quotes.
func existingPaths(words []string, folder string) (paths []string) {
	for _, word := range words {
		path := absolute(unquote(word), folder)
		if _, err := os.Stat(path); err == nil {
			paths = append(paths, path)
		} else if strings.ContainsAny(quotedPart().ReplaceAllString(word, ""), "*?[") {
			matches, _ := filepath.Glob(path) // a bad pattern matches nothing
			paths = append(paths, matches[:min(len(matches), maxFiles)]...)
		}
	}
	return paths
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// unquote removes the quotes from a word. Other backslashes than that of \" stay, since on Windows they are part of a path.
func unquote(word string) string {
	return quotedPart().ReplaceAllStringFunc(word, func(part string) string {
		if part[0] == '"' {
			return strings.ReplaceAll(part[1:len(part)-1], `\"`, `"`)
		}
		return part[1 : len(part)-1]
	})
}
