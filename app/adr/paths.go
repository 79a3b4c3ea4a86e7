package adr

import (
	"slices"
	"strings"

	"precedent/app/adr/words"
)

// remarkInBrackets starts with a space, since a folder may have a name such as app/(shop).
var remarkInBrackets = words.Pattern(`[ \t]+\([^()]*\)`)

// paths lists the files and folders that the record governs.
func (e *entry) paths() (paths []string) {
	for _, f := range e.doc.inHeader(words.PathsKey) {
		items := f.items()
		if f.place != inMetadata {
			items = e.pathsInText(f.text())
		}
		for _, item := range items {
			// Site generators use "path: /adr/7" for the address of the page.
			isAddress := strings.Contains(item, "://") || f.label == "path" && strings.HasPrefix(item, "/")
			if !isAddress && !slices.Contains(paths, item) {
				paths = append(paths, item)
			}
		}
	}
	return paths
}

// pathsInText reads a list that a person wrote, such as "src/cart (the store), db and web/*.tsx". It reports what it leaves out.
// If the list has a sentence in it, a plain word such as "db" may be part of that, and is left out too.
func (e *entry) pathsInText(text string) (paths []string) {
	var leftOut []string
	for _, item := range splitItems(remarkInBrackets().ReplaceAllString(text, "")) {
		for part := range strings.SplitSeq(strings.TrimPrefix(item, "and "), " and ") {
			if names := strings.Fields(part); len(names) == 1 || !slices.ContainsFunc(names, isPlainWord) {
				paths = append(paths, names...)
			} else {
				leftOut = append(leftOut, part)
			}
		}
	}
	if len(leftOut) == 0 {
		return paths
	}
	for _, path := range paths {
		if isPlainWord(path) {
			leftOut = append(leftOut, path)
		}
	}
	e.doubt("its paths leave out %.200q, which may not be files or folders: list those with commas between them", leftOut)
	return slices.DeleteFunc(paths, isPlainWord)
}

func isPlainWord(word string) bool { return !strings.ContainsAny(strings.TrimSuffix(word, "."), "/.*") }
