package model

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"precedent/model/codes"
)

// compiled is a draft with its names resolved. It still lacks its place among the heads.
type compiled struct {
	Decision
	date      time.Time
	dated     bool
	settles   []ElementID
	creates   []ElementID // by an explicit upsert
	summary   []string
	follow    bool // write to what an element was renamed to
	forwarded bool // some name has been renamed
	// spelled and called find the elements upserted so far, by id and by normalised name.
	spelled map[ElementID]Name
	called  map[string][]Name
}

// compile turns a draft into a decision. Names that have been renamed are followed, unless
// the log already holds the decision under the old ones.
func (b *batch) compile(d *Draft) (*compiled, error) {
	c, err := b.compileNames(d, false)
	if err != nil {
		return nil, err
	}
	if c.forwarded {
		if _, known := b.world.Decision(c.ID); !known {
			if c, err = b.compileNames(d, true); err != nil {
				return nil, err
			}
		}
	}
	for _, m := range c.Mutations {
		if m.Op == UpsertElement {
			b.introduce(m.Element, Name{m.Kind, m.Name})
		}
	}
	return c, nil
}

func (b *batch) compileNames(d *Draft, follow bool) (*compiled, error) {
	c := &compiled{follow: follow, date: b.writer.Now.UTC(), Decision: Decision{
		Title: strings.TrimSpace(d.Title), Rationale: d.Rationale, Author: cmp.Or(strings.TrimSpace(d.Author), b.writer.Actor),
	}}
	if c.Title == "" {
		return nil, Refuse(codes.BadInput, "a decision needs a title").Advise("say in one line what was decided")
	}
	if err := cmp.Or(c.setDate(d.Date), c.setRefs(d.Refs)); err != nil {
		return nil, err
	}
	for i := range d.Mutations {
		if err := b.addMutation(c, &d.Mutations[i]); err != nil {
			return nil, fmt.Errorf("mutation %d: %w", i+1, err)
		}
	}
	for _, text := range d.SupersedesOn {
		id, _, err := b.resolve(c, "supersedes_on", text)
		if err != nil {
			return nil, err
		}
		if _, upserted := c.spelled[id]; !upserted && b.element(id).Name.Name == "" && !b.element(id).exists {
			return nil, Refuse(codes.NoSuchElement, "supersedes_on names %q, and there is no such element", text).Advise("check its spelling, or create it with upsert_element")
		}
		c.settles = append(c.settles, id)
	}
	if d.Note {
		c.creates = nil
	}
	c.Shapes = sortedSet(append(c.Shapes, c.settles...))
	c.Targets = append(c.Targets, c.settles...)
	c.Summary = strings.Join(c.summary, "; ")
	c.ID = c.ContentID()
	c.spelled, c.called = nil, nil // they would be much of a large batch's memory
	return c, nil
}

func sortedSet[T cmp.Ordered](items []T) []T {
	slices.Sort(items)
	return slices.Compact(items)
}

func (c *compiled) setDate(text string) error {
	if strings.TrimSpace(text) == "" {
		return nil
	}
	span, err := ParseDate(text, c.date)
	switch {
	case err != nil:
		return err
	case span.From.After(c.date.Add(24 * time.Hour)): // somewhere it is already tomorrow
		return Refuse(codes.BadDate, "the date %s is in the future", span.From.Format(time.DateOnly)).Advise("check the year, or leave the date out for today")
	case span.From.Year() < 1900:
		return Refuse(codes.BadDate, "the date %s is before 1900", span.From.Format(time.DateOnly)).Advise("write the year with four digits")
	}
	c.date, c.dated = span.From, true
	return nil
}

func (c *compiled) setRefs(refs []Ref) error {
	var items []string
	for _, ref := range refs {
		system := cmp.Or(strings.Join(strings.Fields(ref.System), "-"), "url")
		url := strings.Join(strings.Fields(ref.URL), "%20")
		if url == "" {
			return Refuse(codes.BadInput, "a ref needs a url").Advise(`write it as {"system":"pr","url":"https://…"}`)
		}
		items = append(items, strings.ReplaceAll(system, ":", "-")+":"+url)
	}
	c.Refs = strings.Join(items, " ")
	return nil
}

func (b *batch) addMutation(c *compiled, m *DraftMutation) error {
	if err := m.checkFields(); err != nil {
		return err
	}
	switch m.Op {
	case UpsertElement:
		return b.addUpsert(c, m)
	case SetProp:
		id, name, err := b.resolve(c, "element", m.Element)
		if err != nil {
			return err
		}
		key, keyErr := b.key(id, m.Key)
		c.use(id, name)
		c.Mutations = append(c.Mutations, Mutation{Op: SetProp, Element: id, Key: key, Value: strings.TrimSpace(string(m.Value))})
		c.Targets = append(c.Targets, id)
		c.summary = append(c.summary, "set "+name.String()+"."+key)
		return keyErr
	default:
		return b.addLink(c, m)
	}
}

// checkFields refuses a field that the op does not use, which would be dropped in silence.
func (m *DraftMutation) checkFields() error {
	upsert, set, link := m.Kind+m.Name != "" || len(m.Props) > 0, m.Element+m.Key+string(m.Value) != "", m.From+m.Link+m.To != ""
	var stray bool
	var fields string
	switch m.Op {
	case UpsertElement:
		stray = set || link
		fields = "kind, name and props"
	case SetProp:
		stray = upsert || link
		fields = "element, key and value"
	case AddLink, RetireLink:
		stray = upsert || set
		fields = "from, link and to"
	default:
		return Refuse(codes.BadInput, "unknown op %.60q", m.Op).Advise("the ops are upsert_element, set_prop, add_link and retire_link")
	}
	if stray {
		return Refuse(codes.BadInput, "%s takes only %s", m.Op, fields).Advise("move the other fields to a mutation of their own")
	}
	return nil
}

func (b *batch) addUpsert(c *compiled, m *DraftMutation) error {
	name := Name{cmp.Or(strings.TrimSpace(m.Kind), DefaultKind), strings.TrimSpace(m.Name)}
	if strings.Contains(name.Kind, ":") {
		return Refuse(codes.BadInput, "the kind %.60q holds a colon", name.Kind).Advise("give the kind and the name in their own fields")
	}
	id, name, err := b.resolveName(c, "name", name)
	if err != nil {
		return err
	}
	upsert := Mutation{Op: UpsertElement, Element: id, Kind: name.Kind, Name: name.Name}
	if len(m.Props) > 0 {
		upsert.Props = map[string]string{}
		c.Targets = append(c.Targets, id)
	}
	for key, value := range m.Props {
		if key, err = b.key(id, key); err != nil {
			return err
		}
		if _, twice := upsert.Props[key]; twice {
			return Refuse(codes.BadInput, "the property %q is given twice", key).Advise("keep one of them")
		}
		upsert.Props[key] = strings.TrimSpace(string(value))
	}
	c.upsert(upsert)
	c.summary = append(c.summary, "element "+name.Name)
	c.creates = append(c.creates, id)
	return nil
}

func (b *batch) addLink(c *compiled, m *DraftMutation) error {
	kind := strings.ToUpper(strings.TrimSpace(m.Link))
	if err := checkName("link", kind); err != nil {
		return err
	}
	if kind == RenamedTo || kind == MergedInto { // these are about the names themselves
		defer func(follow bool) { c.follow = follow }(c.follow)
		c.follow = false
	}
	from, fromName, err := b.resolve(c, "from", m.From)
	if err != nil {
		return err
	}
	c.use(from, fromName)
	to, toName, err := b.resolve(c, "to", m.To)
	if err != nil {
		return err
	}
	verb, ends := "link ", []ElementID{to}
	if m.Op == RetireLink {
		verb = "retire "
		if ever := b.everLinked(from, ValueKey{kind, to}); len(ever) > 0 && !ElementID(m.To).Valid() {
			ends = ever
		}
	}
	for _, end := range ends {
		if end == to {
			c.use(to, toName)
		} else {
			c.use(end, b.element(end).Name)
		}
		c.Mutations = append(c.Mutations, Mutation{Op: m.Op, Element: from, From: from, To: end, LinkKind: kind})
	}
	c.Targets = append(c.Targets, from)
	c.summary = append(c.summary, verb+fromName.String()+"-"+kind+"->"+toName.String())
	return nil
}

// everLinked lists the names, present and former, under which a link's target has been linked to.
func (b *batch) everLinked(from ElementID, link ValueKey) []ElementID {
	family := b.element(link.To).Family
	if len(family) < 2 || link.Forwards() {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(family), func(to ElementID) bool {
		return b.world.Value(from, ValueKey{link.Key, to}).Decision == ""
	})
}

// use upserts an element before its first use.
func (c *compiled) use(id ElementID, name Name) {
	if _, upserted := c.spelled[id]; !upserted {
		c.upsert(Mutation{Op: UpsertElement, Element: id, Kind: name.Kind, Name: name.Name})
	}
}

func (c *compiled) upsert(m Mutation) {
	c.Mutations = append(c.Mutations, m)
	if _, again := c.spelled[m.Element]; again {
		return
	}
	if c.spelled == nil {
		c.spelled, c.called = map[ElementID]Name{}, map[string][]Name{}
	}
	name, bare := Name{m.Kind, m.Name}, Norm(m.Name)
	c.Shapes = append(c.Shapes, m.Element)
	c.spelled[m.Element] = name
	c.called[bare] = append(c.called[bare], name)
}
