package model

import (
	"cmp"
	"encoding/json"
	"fmt"
	"iter"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"precedent/model/codes"
)

// Place is a file, a folder or a glob, relative to the top of the project, with forward slashes.
type Place struct {
	Path   string // "" is the top itself
	Folder bool
	// Files are the project's files that a glob matches, sorted. They are filled in only for a glob that is asked about.
	Files []string

	fixed string // see fixedPart
	// literals are pieces of a glob that every path which it matches must have.
	literals []string
}

// NewPlace reads a path. One that ends in a slash, /* or /** is a folder.
func NewPlace(text string) Place {
	text = strings.ReplaceAll(strings.TrimSpace(text), `\`, "/")
	p := Place{Folder: strings.HasSuffix(text, "/")}
	text = path.Clean(text)
	for range 2 { // src/**/* is src too
		if folder, last := path.Split(text); last == "*" || last == "**" || last == "." {
			text = strings.TrimSuffix(folder, "/")
			p.Folder = true
		}
		if !strings.HasSuffix(text, "**") {
			break
		}
	}
	p.Path = strings.TrimPrefix(text, "/")
	if p.fixed = fixedPart(p.Path); p.IsGlob() {
		p.literals = literalsOf(p.Path[len(p.fixed):])
	}
	return p
}

// SplitPaths yields the items of a list separated by commas or lines. A comma inside a
// glob's braces belongs to the glob. The list may also be written as JSON.
func SplitPaths(list string) iter.Seq[string] {
	return func(yield func(string) bool) {
		list := list
		if items, err := jsonPaths(list); err == nil && items != nil {
			list = strings.Join(items, "\n")
		}
		start, depth := 0, 0
		for i := 0; i <= len(list); i++ {
			switch {
			case i == len(list) || list[i] == '\n' || list[i] == ',' && depth <= 0:
				if item := strings.TrimSpace(list[start:i]); item != "" && !yield(item) {
					return
				}
				start = i + 1
			case list[i] == '{':
				depth++
			case list[i] == '}':
				depth--
			}
		}
	}
}

// CheckPaths refuses a list of patterns that starts like JSON and cannot be read as a list of strings.
func CheckPaths(list string) error {
	if _, err := jsonPaths(list); err != nil {
		return Refuse(codes.BadInput, "the paths %.80q are not a JSON list of strings", list).Advise("separate the patterns with commas, as in src/cart,web/cart")
	}
	return nil
}

// jsonPaths reads a list such as ["src/cart", "web"]. It returns nil for text that does not start
// like one, such as the pattern [id]/page.tsx.
func jsonPaths(list string) (items []string, err error) {
	inside, bracket := strings.CutPrefix(strings.TrimSpace(list), "[")
	if inside = strings.TrimSpace(inside); !bracket || inside == "" || !strings.ContainsAny(inside[:1], `"']`) {
		return nil, nil
	}
	var decoded []string
	err = json.Unmarshal([]byte(list), &decoded)
	return decoded, err
}

// SamePatternAs returns a test for a pattern in any spelling, such as src/cart and ./src/cart/.
func SamePatternAs(pattern string) func(string) bool {
	place := NewPlace(pattern)
	return func(other string) bool { return NewPlace(other).Path == place.Path }
}

// EditPaths returns the patterns without those in the lists of remove, and with those in the lists of add.
func EditPaths(patterns, add, remove []string) ([]string, error) {
	for _, list := range slices.Concat(add, remove) {
		if err := CheckPaths(list); err != nil {
			return nil, err
		} else if strings.Trim(list, " \t\r\n,") == "" || strings.Count(list, "{") != strings.Count(list, "}") {
			return nil, Refuse(codes.BadInput, "%.80q is not a pattern", list).Advise("name a file, a folder or a glob, and close each {")
		}
	}
	had, removed := map[string]bool{}, map[string]bool{} // by Place.Path, which is the same for every spelling
	for _, pattern := range patterns {
		had[NewPlace(pattern).Path] = true
	}
	for _, list := range remove {
		for pattern := range SplitPaths(list) {
			path := NewPlace(pattern).Path
			if removed[path] = true; !had[path] {
				return nil, Refuse(codes.BadInput, "the element has no pattern %.80q", pattern).
					Advise(fmt.Sprintf("its patterns are: %.400s", cmp.Or(strings.Join(patterns, ", "), "none")))
			}
		}
	}
	edited := slices.DeleteFunc(slices.Clone(patterns), func(pattern string) bool { return removed[NewPlace(pattern).Path] })
	for _, list := range add {
		for pattern := range SplitPaths(list) {
			path := NewPlace(pattern).Path
			if within(path, "..") {
				return nil, Refuse(codes.BadInput, "%.80q leads out of the project", pattern).Advise("write a pattern from the top of the project, whichever folder you are in")
			} else if !had[path] || removed[path] {
				edited, had[path], removed[path] = append(edited, pattern), true, false
			}
		}
	}
	return edited, nil
}

// Governs scores how closely an element's paths property speaks for the places: 0 is not at
// all, below 1 is for something inside a folder or glob, and from 1 up it covers a place,
// the more narrowly the higher.
func Governs(paths string, places []Place) float64 {
	best := 0.0
	for item := range SplitPaths(paths) {
		pattern := NewPlace(item)
		for _, place := range places {
			best = max(best, pattern.Governs(place))
		}
	}
	return best
}

// Governs is the function Governs for one pattern and one place.
func (p Place) Governs(place Place) float64 {
	switch {
	case !within(place.fixed, p.fixed) && !within(p.fixed, place.fixed):
		return 0
	case p.Covers(place.Path):
		return 1 + float64(depth(p.fixed)) + 0.5*float64(min(depth(p.Path)-depth(p.fixed), 1))
	case place.mayHold(p) || p.coversAny(place.Files):
		return 1 / float64(2+depth(p.fixed))
	}
	return 0
}

// fixedPart is the folders of a glob that come before its first wildcard.
func fixedPart(glob string) string {
	folder := 0
	for i := range len(glob) {
		switch glob[i] {
		case '/':
			folder = i
		case '*', '?', '[', '{':
			return glob[:folder]
		}
	}
	return glob
}

// literalsOf lists what stands between the wildcards and slashes of a glob, up to its first bracket or brace.
// For **/cart/*.go that is cart and .go.
func literalsOf(glob string) []string {
	if end := strings.IndexAny(glob, "[{"); end >= 0 {
		glob = glob[:end]
	}
	return strings.FieldsFunc(glob, func(r rune) bool { return r == '*' || r == '?' || r == '/' })
}

func depth(p string) int { return strings.Count(p, "/") + min(len(p), 1) }

func within(p, folder string) bool {
	return folder == "" || strings.HasPrefix(p, folder) && (len(p) == len(folder) || p[len(folder)] == '/')
}

// Fixed is the part of the path that has no wildcard: all of it, or the folders before the first.
func (p Place) Fixed() string { return p.fixed }

// IsGlob reports whether the path has a wildcard.
func (p Place) IsGlob() bool { return p.fixed != p.Path }

// WithFixed returns the pattern with another fixed part. For src/cart/*.go and lib/basket it is lib/basket/*.go.
func (p Place) WithFixed(fixed string) string { return path.Join(fixed, p.Path[len(p.fixed):]) }

// PatternFor returns a pattern for one file. A wildcard stands in for each character that a list of patterns cannot hold.
func PatternFor(file string) string {
	if !strings.ContainsAny(file, ",\n{}\\") {
		return file
	}
	return strings.Map(func(r rune) rune {
		if strings.ContainsRune(",\n{}\\[]", r) {
			return '?'
		}
		return r
	}, file)
}

// Covers reports whether a file is one that this place, as a pattern, stands for.
// It tries the pattern as a plain path first, since real folders have names like [id].
func (p Place) Covers(file string) bool {
	if within(file, p.Path) {
		return true
	}
	// Most files are ruled out by these two tests, which take far less time than matching a glob.
	if !p.IsGlob() || slices.ContainsFunc(p.literals, func(literal string) bool { return !strings.Contains(file, literal) }) {
		return false
	}
	glob := p.Path
	if p.Folder || !strings.ContainsAny(path.Base(glob), "*?") {
		glob += "/**"
	}
	return doublestar.MatchUnvalidated(glob, file)
}

// Covered yields those of some sorted files that this place covers.
func (p Place) Covered(sorted []string) iter.Seq[string] {
	return func(yield func(string) bool) {
		first, _ := slices.BinarySearch(sorted, p.fixed)
		for _, file := range sorted[first:] {
			if !strings.HasPrefix(file, p.fixed) || p.Covers(file) && !yield(file) {
				return
			}
		}
	}
}

func (p Place) coversAny(sorted []string) bool {
	for range p.Covered(sorted) {
		return true
	}
	return false
}

// mayHold reports whether files that the pattern matches can lie in this place.
func (p Place) mayHold(pattern Place) bool {
	if p.Covers(pattern.Path) {
		return true
	}
	if !p.Folder {
		return false
	}
	parts := strings.Split(pattern.Path, "/")
	for n := 1; n < len(parts); n++ {
		if doublestar.MatchUnvalidated(strings.Join(parts[:n], "/"), p.Path) {
			return true
		}
	}
	return false
}
