package secrets

import (
	"encoding/json"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"precedent/app"
	"precedent/model"
	"precedent/model/secret"
)

// A collector gathers the finds in the fields of one event or draft.
type collector struct {
	file
	decision model.DecisionID
	finds    []Find
}

// check looks for credentials in the texts of a field.
func (c *collector) check(field string, texts ...string) {
	for _, text := range texts {
		for _, kind := range secret.Kinds(text) {
			c.add(field, kind)
		}
	}
}

func (c *collector) add(field, kind string) {
	// The id is copied because it may point into a buffer that is used again.
	c.finds = append(c.finds, Find{model.DecisionID(strings.Clone(string(c.decision))), field, kind, c.place, c.path})
}

var (
	plainKey   = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[\w.-]{1,40}$`) })
	decisionID = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`"decision":\{"id":"(\w+)"`) })
)

// checkProperty looks for credentials in a property. The field is named after the key, unless
// the key could itself be a credential or a part of one.
func (c *collector) checkProperty(key, value string) {
	for _, kind := range secret.Kinds(key + "=" + value) {
		if plainKey().MatchString(key) && secret.Find(key) == "" {
			c.add("property "+key, kind)
		} else {
			c.add("property", kind)
		}
	}
}

// findInLine returns the finds in one line of a shard. It decodes the line into event, to reuse its memory.
func (f file) findInLine(line []byte, event *model.Event) []Find {
	c := collector{file: f}
	d := &event.Decision
	if err := event.Decode(line); err != nil || !d.ID.Valid() {
		// The fields of a damaged or cut line cannot be told apart, so it is searched as one text.
		if match := decisionID().FindSubmatch(line); match != nil && model.DecisionID(match[1]).Valid() {
			c.decision = model.DecisionID(match[1])
		}
		c.check("damaged line", string(line))
		return c.finds
	}
	c.decision = d.ID
	c.check("title", d.Title)
	c.check("rationale", d.Rationale)
	c.check("author", d.Author)
	c.check("actor", event.Actor)
	c.check("refs", d.Refs)
	for i := range d.Mutations {
		m := &d.Mutations[i]
		c.check("element", m.Kind, m.Name)
		c.check("link", m.LinkKind)
		if m.Key != "" || m.Value != "" {
			c.checkProperty(m.Key, m.Value)
		}
		if len(m.Props) > 0 {
			for _, key := range slices.Sorted(maps.Keys(m.Props)) {
				c.checkProperty(key, m.Props[key])
			}
		}
	}
	if len(c.finds) == 0 { // the summary repeats the mutations, so it would report their finds twice
		c.check("summary", d.Summary)
	}
	return slices.Compact(c.finds)
}

// findInDraft returns the finds in the content of a draft's file.
func (f file) findInDraft(content []byte) []Find {
	c := collector{file: f}
	var entry app.Entry
	if filepath.Ext(f.path) != ".json" || json.Unmarshal(content, &entry) != nil {
		c.check("text", string(content))
		return c.finds
	}
	c.check("title", entry.Title)
	c.check("rationale", entry.Why)
	c.check("author", entry.Author)
	c.check("date", entry.Date)
	c.check("refs", entry.Refs...)
	c.check("element", entry.On)
	c.check("link", slices.Concat(entry.Link, entry.Unlink)...)
	for _, assignment := range slices.Concat(entry.Set, entry.Unset) {
		key, value, _ := strings.Cut(assignment, "=")
		c.checkProperty(strings.TrimSpace(key), value)
	}
	return slices.Compact(c.finds)
}
