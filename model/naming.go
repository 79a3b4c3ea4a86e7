package model

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"precedent/model/codes"
)

// maxName bounds a kind, a name, a key and a link kind, which are parts of index keys.
const maxName = 512

// resolve finds the element that text means. An id means exactly that element. A bare name
// means the one element of that name, and a new concept if there is none.
func (b *batch) resolve(c *compiled, field, text string) (ElementID, Name, error) {
	if id := ElementID(strings.TrimSpace(text)); id.Valid() {
		if name, ok := c.spelled[id]; ok {
			return id, name, nil
		}
		if e := b.element(id); e.exists || e.Name.Name != "" {
			return id, e.Name, nil
		}
		return "", Name{}, Refuse(codes.NoSuchElement, "there is no element %s", id).About(Details{Element: id})
	}
	name := ParseName(text)
	if name.Kind == "" {
		found, err := b.bareName(c, name.Name)
		if err != nil {
			return "", Name{}, err
		}
		name = found
	}
	return b.resolveName(c, field, name)
}

func (b *batch) bareName(c *compiled, bare string) (Name, error) {
	concept := Name{DefaultKind, bare}
	composed := Norm(norm.NFC.String(bare))
	names := slices.Concat(b.world.Named(bare), b.named[composed], c.called[composed])
	if len(names) == 0 || slices.ContainsFunc(names, func(n Name) bool { return Norm(n.Kind) == DefaultKind }) {
		return concept, nil
	}
	return OnlyName(bare, names)
}

// OnlyName returns the one element among names, which are all called bare, or an error that lists them.
func OnlyName(bare string, names []Name) (Name, error) {
	if !slices.ContainsFunc(names, func(n Name) bool { return n.ID() != names[0].ID() }) {
		return names[0], nil
	}
	var all []string
	for _, name := range names {
		all = append(all, name.String())
	}
	return Name{}, Refuse(codes.AmbiguousName, "several elements are called %q", bare).About(Details{Candidates: sortedSet(all)})
}

func (b *batch) resolveName(c *compiled, field string, name Name) (ElementID, Name, error) {
	if err := cmp.Or(checkName(field, name.Name), checkName("kind", name.Kind)); err != nil {
		return "", Name{}, err
	}
	name = b.encodedAsKnown(name)
	id := name.ID()
	if root := b.element(id).root(); root != id {
		c.forwarded = true
		if c.follow {
			return root, b.element(root).Name, nil
		}
	}
	return id, name, nil
}

// encodedAsKnown gives a name's accents the encoding that the log has for it, or else the usual one.
func (b *batch) encodedAsKnown(name Name) Name {
	if encodings := Encodings(name.String()); len(encodings) > 1 {
		for _, text := range encodings {
			if known := ParseName(text); b.element(known.ID()).Name.Name != "" {
				return known
			}
		}
	}
	return Name{norm.NFC.String(name.Kind), norm.NFC.String(name.Name)}
}

func checkName(field, name string) error {
	switch {
	case name == "":
		return Refuse(codes.BadInput, "%q is missing or empty", field).Advise("an element is kind:name, and a link kind is a word such as DEPENDS_ON")
	case len(name) > maxName:
		return Refuse(codes.TooLarge, "%q is longer than %d bytes", field, maxName).Advise("keep names short, and put the rest in the rationale")
	case !utf8.ValidString(name):
		return errNotUTF8
	}
	return nil
}

// key cleans a key, unless another client has written it just so: it must be possible to change that value.
func (b *batch) key(id ElementID, given string) (string, error) {
	key, err := cleanKey(given)
	if key != given && b.world.Value(id, ValueKey{Key: given}).Decision != "" {
		return given, nil
	}
	return key, err
}

func cleanKey(key string) (string, error) {
	key = norm.NFC.String(strings.TrimSpace(key))
	if key == "" {
		return "", Refuse(codes.BadInput, "a property needs a key").Advise("name it, as in storage=postgres")
	}
	if strings.ContainsAny(key, "=\r\n") {
		return "", Refuse(codes.BadInput, "the key %.60q holds = or a line break", key).Advise("leave those out of the key; a value may hold anything")
	}
	return key, checkName("key", key)
}
