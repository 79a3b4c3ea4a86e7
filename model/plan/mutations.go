package plan

import (
	"cmp"
	"slices"
	"strings"

	"precedent/model"
	"precedent/model/codes"
)

// addMutation checks one of a draft's mutations, resolves its names and adds it to the decision.
func (b *batch) addMutation(c *compiled, m *model.DraftMutation) error {
	if err := checkFields(m); err != nil {
		return err
	}
	switch m.Op {
	case model.UpsertElement:
		return b.addUpsert(c, m)
	case model.SetProp:
		id, name, err := b.resolve(c, "element", m.Element, asSubject)
		if err != nil {
			return err
		}
		key, err := b.key(id, m.Key)
		if err == nil && key == model.PathsProp {
			err = model.CheckPaths(string(m.Value))
		}
		c.use(id, name)
		c.Mutations = append(c.Mutations, model.Mutation{Op: model.SetProp, Element: id, Key: key, Value: strings.TrimSpace(string(m.Value))})
		c.Targets = append(c.Targets, id)
		c.summarizeProp(name.Shown(), key, strings.TrimSpace(string(m.Value)))
		return err
	default:
		return b.addLink(c, m)
	}
}

// checkFields refuses a field that the op does not use, which would be dropped in silence.
func checkFields(m *model.DraftMutation) error {
	upsert, set, link := m.Kind+m.Name != "" || len(m.Props) > 0, m.Element+m.Key+string(m.Value) != "", m.From+m.Link+m.To != ""
	var stray bool
	var fields string
	switch m.Op {
	case model.UpsertElement:
		stray = set || link
		fields = "kind, name and props"
	case model.SetProp:
		stray = upsert || link
		fields = "element, key and value"
	case model.AddLink, model.RetireLink:
		stray = upsert || set
		fields = "from, link and to"
	default:
		return model.Refuse(codes.BadInput, "unknown op %.60q", m.Op).Advise("the ops are upsert_element, set_prop, add_link and retire_link")
	}
	if stray {
		return model.Refuse(codes.BadInput, "%s takes only %s", m.Op, fields).Advise("move the other fields to a mutation of their own")
	}
	return nil
}

func (b *batch) addUpsert(c *compiled, m *model.DraftMutation) error {
	name := model.Name{Kind: cmp.Or(strings.TrimSpace(m.Kind), model.DefaultKind), Name: strings.TrimSpace(m.Name)}
	if strings.Contains(name.Kind, ":") {
		return model.Refuse(codes.BadInput, "the kind %.60q holds a colon", name.Kind).Advise("give the kind and the name in their own fields")
	}
	id, name, err := b.resolveName(c, "name", name, asSubject)
	if err != nil {
		return err
	}
	upsert := model.Mutation{Op: model.UpsertElement, Element: id, Kind: name.Kind, Name: name.Name}
	if len(m.Props) > 0 {
		upsert.Props = map[string]string{}
		c.Targets = append(c.Targets, id)
	}
	for key, value := range m.Props {
		if key, err = b.key(id, key); err == nil && key == model.PathsProp {
			err = model.CheckPaths(string(value))
		}
		if err != nil {
			return err
		}
		if _, twice := upsert.Props[key]; twice {
			return model.Refuse(codes.BadInput, "the property %q is given twice", key).Advise("keep one of them")
		}
		upsert.Props[key] = strings.TrimSpace(string(value))
	}
	c.upsert(upsert)
	c.summary = append(c.summary, "element "+name.Shown().Name)
	c.creates = append(c.creates, id)
	return nil
}

func (b *batch) addLink(c *compiled, m *model.DraftMutation) error {
	kind := strings.ToUpper(strings.TrimSpace(m.Link))
	if err := checkName("link", kind); err != nil {
		return err
	}
	subject, reference := asSubject, asReference
	if kind == model.RenamedTo || kind == model.MergedInto { // these are about the names themselves
		subject, reference = asWritten, asWritten
	}
	from, fromName, err := b.resolve(c, "from", m.From, subject)
	if err != nil {
		return err
	}
	c.use(from, fromName)
	to, toName, err := b.resolve(c, "to", m.To, reference)
	if err != nil {
		return err
	}
	verb, ends := "link ", []model.ElementID{to}
	if m.Op == model.RetireLink {
		verb = "retire "
		ever := b.everLinked(from, model.ValueKey{Key: kind, To: to})
		if len(ever) > 0 && !model.ElementID(m.To).Valid() {
			ends = ever
		}
		link := model.Write{Element: from, Key: model.ValueKey{Key: kind, To: to}}
		if b.retireOpposite(c, link) && len(ever) == 0 && b.held(link).Decision == "" { // there is only the other one
			if link.Key.NamesSuccessor() {
				c.Targets = append(c.Targets, from) // so that the element which it reopens shows why
			}
			return nil
		}
	}
	for _, end := range ends {
		if end == to {
			c.use(to, toName)
		} else {
			c.use(end, b.element(end).name)
		}
		c.Mutations = append(c.Mutations, model.Mutation{Op: m.Op, Element: from, From: from, To: end, LinkKind: kind})
	}
	c.Targets = append(c.Targets, from)
	c.summary = append(c.summary, verb+fromName.Shown().String()+"-"+kind+"->"+toName.Shown().String())
	return nil
}

// everLinked lists the names, present and former, under which a link's target has been linked to.
func (b *batch) everLinked(from model.ElementID, link model.ValueKey) []model.ElementID {
	family := b.element(link.To).entity.Root().Members()
	if len(family) < 2 || link.Forwards() {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(family), func(to model.ElementID) bool {
		return b.held(model.Write{Element: from, Key: model.ValueKey{Key: link.Key, To: to}}).Decision == ""
	})
}
