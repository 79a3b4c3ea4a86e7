package paths

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"unicode"

	"precedent/app/answers"
	"precedent/app/project"
	"precedent/graph/words"
	"precedent/model"
)

const (
	// A word that more names have, such as "test" or "main", says nothing about which of them is meant.
	maxNamesWithWord = 5
	maxAlikeNames    = 3
)

// nameIndex finds the files and folders whose names are like a decision's title.
type nameIndex struct {
	// withWord lists the files and folders that have each word in their last name.
	withWord map[string][]string
	// A folder's name is chosen with more care than a file's, so a word's rarity is counted among folders alone.
	foldersWithWord map[string]int
	tree            *project.Tree
}

func indexNames(tree *project.Tree, isCode func(name string) bool) *nameIndex {
	x := &nameIndex{map[string][]string{}, map[string]int{}, tree}
	for name := range tree.FilesAndFolders() {
		if !isCode(name) || slices.ContainsFunc(strings.Split(name, "/"), isDocsFolder) {
			continue
		}
		for _, word := range x.wordsOfName(name) {
			if x.withWord[word] = append(x.withWord[word], name); !tree.Has(name) {
				x.foldersWithWord[word]++
			}
		}
	}
	return x
}

func (x *nameIndex) wordsOfName(name string) []string {
	last := path.Base(name)
	if x.tree.Has(name) {
		last = strings.TrimSuffix(last, path.Ext(last))
	}
	return keywords(last)
}

// keywords returns the different words of a text in the singular, without numbers and very short words.
func keywords(text string) (found []string) {
	spaced := strings.Join(strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) }), " ")
	for _, word := range words.Wholes(spaced) {
		if len(word) >= 3 {
			found = append(found, strings.TrimSuffix(word, "s"))
		}
	}
	slices.Sort(found)
	return slices.Compact(found)
}

// alike suggests the files and folders whose names a title repeats. The title must have every word of the name,
// but for those that many folders have. So "Networking outline" gives infra-networking, where many folders start with "infra".
// The word for the element's kind does not count, unless it is the whole title. So app:Mobile app does not give apps/.
func (x *nameIndex) alike(title, kind, evidence string) (found []Suggestion) {
	asked, matched := keywords(title), map[string]int{}
	for _, word := range asked {
		if word == kind && len(asked) > 1 {
			continue
		}
		names := x.withWord[word]
		for _, name := range names {
			if len(names) <= maxNamesWithWord || !x.tree.Has(name) && x.foldersWithWord[word] <= maxNamesWithWord {
				matched[name]++
			}
		}
	}
	var names []string
	for name := range matched {
		isMissing := func(word string) bool {
			return !slices.Contains(asked, word) && x.foldersWithWord[word] <= maxNamesWithWord
		}
		if !slices.ContainsFunc(x.wordsOfName(name), isMissing) {
			names = append(names, name)
		}
	}
	slices.SortFunc(names, func(a, b string) int {
		return cmp.Or(matched[b]-matched[a], strings.Count(a, "/")-strings.Count(b, "/"), strings.Compare(a, b))
	})
	for _, name := range names[:min(len(names), maxAlikeNames)] {
		found = append(found, Suggestion{Pattern: model.PatternFor(name), Evidence: evidence})
	}
	return found
}

// namedLike suggests by an element's name. For an imported record, whose name is only that of its file, it goes by the title.
func (x *nameIndex) namedLike(e answers.ElementRef, d *answers.Decision) []Suggestion {
	if answers.RecordFile(d.Refs) != "" {
		return x.alike(d.Title, "", "its name is in the title")
	}
	return x.alike(e.Name, model.Norm(e.Kind), "it is named like the element")
}

func isDocsFolder(name string) bool { return name == "doc" || name == "docs" }
