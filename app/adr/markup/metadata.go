package markup

import (
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"go.yaml.in/yaml/v3"

	"precedent/app/adr/words"
)

var (
	yamlMatter = words.Pattern(`(?s)\A(?:<!--.*?-->\s*)?---[ \t]*\n(.*?\n)??(?:---|\.\.\.)[ \t]*(?:\n|\z)`)
	tomlMatter = words.Pattern(`(?s)\A\+\+\+[ \t]*\n(.*?\n)??\+\+\+[ \t]*(?:\n|\z)`)
	camelCase  = words.Pattern(`(\p{Ll})(\p{Lu})`)
	comment    = words.Pattern(`\s+#\s.*`)
)

// cutFrontMatter returns the entries of the YAML or TOML front matter, and the text that follows it.
func cutFrontMatter(text string) (entries []Entry, body string) {
	if m := tomlMatter().FindStringSubmatch(text); m != nil {
		return TOML(m[1]), text[len(m[0]):]
	}
	m := yamlMatter().FindStringSubmatch(text)
	if m == nil {
		return nil, text
	}
	if entries = YAML(m[1]); len(entries) == 0 && strings.TrimSpace(m[1]) != "" {
		return nil, text // two rules with text between them
	}
	return entries, text[len(m[0]):]
}

// YAML reads metadata in YAML or JSON.
func YAML(text string) []Entry {
	var root yaml.Node
	if err := yaml.Unmarshal([]byte(text), &root); err != nil {
		return looseEntries(text, ":")
	}
	if len(root.Content) == 0 || root.Content[0].Kind != yaml.MappingNode {
		return nil
	}
	return mappingEntries(root.Content[0])
}

// TOML reads metadata in TOML.
func TOML(text string) []Entry {
	var table map[string]any
	var mapping yaml.Node
	if toml.Unmarshal([]byte(text), &table) != nil || mapping.Encode(table) != nil {
		return looseEntries(text, "=")
	}
	return mappingEntries(&mapping)
}

// looseEntries reads metadata that does not parse. People put links, globs and colons in values without quoting them.
func looseEntries(text, separator string) (entries []Entry) {
	unquote := func(value string) string { return strings.Trim(comment().ReplaceAllString(value, ""), " \t\n\"'") }
	for line := range strings.Lines(text) {
		item, isItem := strings.CutPrefix(strings.TrimSpace(line), "- ")
		key, value, isPair := strings.Cut(line, separator)
		switch {
		case isItem && len(entries) > 0:
			last := &entries[len(entries)-1]
			last.Values = append(last.Values, unquote(item))
		case isPair && !strings.HasPrefix(strings.TrimSpace(key), "#"):
			entries = append(entries, Entry{Key: spacedKey(key)})
			if value = unquote(value); value != "" {
				entries[len(entries)-1].Values = []string{value}
			}
		}
	}
	return entries
}

// spacedKey writes superseded_by, superseded-by and supersededBy as words.
func spacedKey(key string) string {
	return strings.TrimSpace(strings.NewReplacer("_", " ", "-", " ").Replace(camelCase().ReplaceAllString(key, "$1 $2")))
}

// mappingEntries lists the entries of a mapping, and then those of the tables in which site
// generators keep a page's own keys. Other nested tables describe something else, such as an option.
func mappingEntries(mapping *yaml.Node) (entries []Entry) {
	var nested []Entry
	for pair := range slices.Chunk(mapping.Content, 2) {
		key, value := spacedKey(pair[0].Value), pair[1]
		holdsOwnKeys := slices.Contains([]string{"extra", "params", "meta", "metadata", "taxonomies", "adr", "decision", "status"}, words.Fold(key))
		if value.Kind == yaml.MappingNode && holdsOwnKeys {
			nested = append(nested, mappingEntries(value)...)
		}
		entries = append(entries, Entry{key, scalars(value)})
	}
	return append(entries, nested...)
}

// scalars returns a value, or the items of a list. A word that is still inside a template's braces,
// as in {accepted}, is a mapping to YAML, and is returned with its braces.
func scalars(value *yaml.Node) (items []string) {
	switch value.Kind {
	case yaml.ScalarNode:
		if value.ShortTag() != "!!null" {
			return []string{value.Value}
		}
	case yaml.SequenceNode:
		for _, item := range value.Content {
			items = append(items, scalars(item)...)
		}
	case yaml.MappingNode:
		for pair := range slices.Chunk(value.Content, 2) {
			if value.Style == yaml.FlowStyle && pair[1].ShortTag() == "!!null" {
				items = append(items, "{"+strings.Join(scalars(pair[0]), "")+"}")
			}
		}
	}
	return items
}
