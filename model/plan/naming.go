package plan

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"precedent/model"
	"precedent/model/codes"
)

// maxName bounds a kind, a name, a key and a link kind, which are parts of index keys.
const maxName = 512

// usage says what a decision does with an element, and so how renames and merges are followed.
type usage int

const (
	asSubject   usage = iota // it is written to: see batch.writeTo
	asReference              // it is pointed at: a name leads to the root of its family, and an id is exact
	asWritten                // nothing is followed
)

// resolve finds the element that text means. A bare name means the one element of that name, and
// a new concept if there is none.
func (b *batch) resolve(c *compiled, field, text string, as usage) (model.ElementID, model.Name, error) {
	if id := model.ElementID(strings.TrimSpace(text)); id.Valid() {
		name, upserted := c.spelled[id]
		if e := b.element(id); !upserted && !e.exists && e.name.Name == "" {
			return "", name, model.Refuse(codes.NoSuchElement, "there is no element %s", id).About(model.Details{Element: id})
		} else if !upserted {
			name = e.name
		}
		if as == asSubject {
			id, name = b.follow(c, id, name, as)
		}
		return id, name, nil
	}
	name := model.ParseName(text)
	if name.Kind == "" {
		found, err := b.bareName(c, name.Name)
		if err != nil {
			return "", name, err
		}
		name = found
	}
	return b.resolveName(c, field, name, as)
}

func (b *batch) bareName(c *compiled, bare string) (model.Name, error) {
	concept := model.Name{Kind: model.DefaultKind, Name: bare}
	composed := model.Norm(norm.NFC.String(bare))
	names := slices.Concat(b.world.Named(bare), b.named[composed], c.called[composed])
	if len(names) == 0 || slices.ContainsFunc(names, func(n model.Name) bool { return model.Norm(n.Kind) == model.DefaultKind }) {
		return concept, nil
	}
	return model.OnlyName(bare, names)
}

func (b *batch) resolveName(c *compiled, field string, name model.Name, as usage) (model.ElementID, model.Name, error) {
	if err := cmp.Or(checkName(field, name.Name), checkName("kind", name.Kind)); err != nil {
		return "", name, err
	}
	name = b.encodedAsKnown(name)
	id := name.ID()
	if len(b.element(id).entity.Handovers()) > 0 { // only a name that was given up can have been given to another element
		name = name.LastUse(b.world.Exists)
		id = name.ID()
	}
	id, name = b.follow(c, id, name, as)
	return id, name, nil
}

// follow returns what an element has become, if c follows renames. Either way it notes that there is one.
func (b *batch) follow(c *compiled, id model.ElementID, name model.Name, as usage) (model.ElementID, model.Name) {
	to := id
	switch as {
	case asSubject:
		to = b.writeTo(id)
	case asReference:
		to = b.root(id)
	}
	if c.forwarded = c.forwarded || to != id; to != id && c.follow {
		return to, b.element(to).name
	}
	return id, name
}

// encodedAsKnown gives a name's accents the encoding that the log has for it, or else the usual one.
func (b *batch) encodedAsKnown(name model.Name) model.Name {
	if encodings := model.Encodings(name.String()); len(encodings) > 1 {
		for _, text := range encodings {
			if known := model.ParseName(text); b.element(known.ID()).name.Name != "" {
				return known
			}
		}
	}
	return model.Name{Kind: norm.NFC.String(name.Kind), Name: norm.NFC.String(name.Name)}
}

func checkName(field, name string) error {
	switch {
	case name == "":
		return model.Refuse(codes.BadInput, "%q is missing or empty", field).Advise("an element is kind:name, and a link kind is a word such as DEPENDS_ON")
	case len(name) > maxName:
		return model.Refuse(codes.TooLarge, "%q is longer than %d bytes", field, maxName).Advise("keep names short, and put the rest in the rationale")
	case !utf8.ValidString(name):
		return errNotUTF8
	}
	return nil
}

// key cleans a key, unless another client has written it just so: it must be possible to change that value.
func (b *batch) key(id model.ElementID, given string) (string, error) {
	key, err := cleanKey(given)
	if key != given && b.held(model.Write{Element: id, Key: model.ValueKey{Key: given}}).Decision != "" {
		return given, nil
	}
	return key, err
}

func cleanKey(key string) (string, error) {
	key = norm.NFC.String(strings.TrimSpace(key))
	k := model.ValueKey{Key: key}
	switch {
	case key == "":
		return "", model.Refuse(codes.BadInput, "a property needs a key").Advise("name it, as in storage=postgres")
	case strings.ContainsAny(key, "=\r\n"):
		return "", model.Refuse(codes.BadInput, "the key %.60q holds = or a line break", key).Advise("leave those out of the key; a value may hold anything")
	case k.IsState() || k == model.NameKey:
		return key, model.Refuse(codes.BadInput, "the key %.60q is kept for Precedent's own use", key).Advise("choose another key")
	}
	return key, checkName("key", key)
}
