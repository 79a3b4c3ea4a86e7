package model

import (
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"precedent/model/codes"
)

// Name is an element's kind and name as someone spelled them.
type Name struct {
	Kind string `json:"kind"`
	Name string `json:"name"`
}

// ParseName splits "kind:name". Kind is empty where the text has none.
func ParseName(text string) Name {
	kind, name, ok := strings.Cut(text, ":")
	if !ok {
		kind, name = "", text
	}
	return Name{Kind: strings.TrimSpace(kind), Name: strings.TrimSpace(name)}
}

// Encodings lists the ways in which systems encode the accents of one text: as given, then
// composed, as most keyboards type them, then decomposed, as macOS names files. Ids tell them
// apart and people cannot, so a name is looked for in each.
func Encodings(text string) []string {
	return slices.Compact([]string{text, norm.NFC.String(text), norm.NFD.String(text)})
}

// reusedMark is added to a name each time that it is given to another element. An id is made
// from the name, and the old id still belongs to the element that was renamed. It is an invisible character.
const reusedMark = "\u2060"

// Reused is the name under which the next element to be called n is stored.
func (n Name) Reused() Name { return Name{n.Kind, n.Name + reusedMark} }

// Shown is the name as people write it, however often it has been reused.
func (n Name) Shown() Name { return Name{n.Kind, strings.TrimRight(n.Name, reusedMark)} }

// LastUse is the name of the latest element to be called n, or n if there is none.
func (n Name) LastUse(exists func(ElementID) bool) Name {
	for exists(n.ID()) && exists(n.Reused().ID()) {
		n = n.Reused()
	}
	return n
}

// OnlyName returns the one element among names, which are all called bare, or a refusal that lists them.
func OnlyName(bare string, names []Name) (Name, error) {
	if !slices.ContainsFunc(names, func(n Name) bool { return n.ID() != names[0].ID() }) {
		return names[0], nil
	}
	var all []string
	for _, name := range names {
		all = append(all, name.Shown().String())
	}
	slices.Sort(all)
	return Name{}, Refuse(codes.AmbiguousName, "several elements are called %q", bare).About(Details{Candidates: slices.Compact(all)})
}

// ID is the id of the element with this name.
func (n Name) ID() ElementID { return NewElementID(n.Kind, n.Name) }

func (n Name) String() string { return n.Kind + ":" + n.Name }
