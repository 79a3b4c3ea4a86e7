package plan

import (
	"cmp"
	"fmt"
	"slices"

	"golang.org/x/text/unicode/norm"

	"precedent/model"
	"precedent/model/codes"
	"precedent/model/derive"
)

// Retire marks an element as gone. Its history stays, and its decisions become replaced.
func Retire(world World, id model.ElementID, why string) Item {
	root := world.Entity(id).Root().ID()
	return Item{Draft: model.Draft{
		Title: "Retire " + shownName(world, root).String(), Rationale: why,
		Mutations: []model.DraftMutation{{Op: model.SetProp, Element: string(root), Key: model.StatusProp, Value: "retired"}},
	}}
}

// rootWithoutBranch refuses a family with an open branch, which a new name would hide from its writers.
func rootWithoutBranch(world World, id model.ElementID) (*derive.Entity, error) {
	root := world.Entity(id).Root()
	for _, e := range root.Entities() {
		if len(world.Heads(e.ID())) > 1 {
			return nil, model.Refuse(codes.OpenBranch, "%s has an open branch", shownName(world, e.ID())).About(model.Details{Element: e.ID()})
		}
	}
	return root, nil
}

func linkWrite(kind string, from, to model.ElementID) model.Write {
	return model.Write{Element: from, Key: model.ValueKey{Key: kind, To: to}, Value: model.Linked}
}

// Rename gives an element a new name, or kind:name. The old one still leads to it, until it is given to another.
func Rename(world World, id model.ElementID, to, why string) (Item, error) {
	root, err := rootWithoutBranch(world, id)
	if err != nil {
		return Item{}, err
	}
	old := shownName(world, root.ID())
	name := model.ParseName(norm.NFC.String(to)).Shown()
	if name.Name == "" {
		return Item{}, model.Refuse(codes.BadInput, "%q has no name in it", to).Advise("give the new name alone, or as kind:name")
	}
	name.Kind = cmp.Or(name.Kind, old.Kind)
	for _, encoded := range model.Encodings(name.String()) {
		if known := model.ParseName(encoded).LastUse(world.Exists); world.Exists(known.ID()) {
			name = cmp.Or(world.Name(known.ID()), known)
		}
	}
	item := Item{Draft: model.Draft{Title: fmt.Sprintf("Rename %s to %s", old, name.Shown()), Rationale: why}}
	switch target := name.ID(); {
	case target == root.ID():
		return item, model.Refuse(codes.SameElement, "%s is already called that", old).Advise("names that differ only in case or spacing are the same name")
	case slices.Contains(root.Names, target): // back to a former name
		item.writes = leadBackTo(root, target)
	case world.Exists(target) && world.Entity(target).Root().ID() != target: // another element has given the name up
		name = name.Reused()
		fallthrough
	case !world.Exists(target) || !isInUse(world, target):
		item.introduce(name)
	default:
		return item, model.Refuse(codes.NameTaken, "the name %s is taken", name.Shown()).About(model.Details{Element: target})
	}
	item.writes = append(item.writes, linkWrite(model.RenamedTo, root.ID(), name.ID()))
	return item, nil
}

// reclaimNames checks the names that come back when writes undo a rename or a merge. It refuses a name that another element
// has now. If another element had it in between, the name leads to that one, so item gets a rename that takes it back.
func reclaimNames(world World, item *Item, writes []model.Write) error {
	forwarded := map[model.ElementID]bool{}
	for _, w := range writes {
		if w.Key.Forwards() && w.Value != "" {
			forwarded[w.Element] = true
		}
	}
	for _, w := range writes {
		if !w.Key.Forwards() || forwarded[w.Element] || derive.Newest(derive.HistoryOf(world, w)).Value == "" {
			continue
		}
		last := world.Name(w.Element).LastUse(world.Exists)
		if last == world.Name(w.Element) {
			continue
		}
		if world.Entity(last.ID()).Root().ID() == last.ID() && isInUse(world, last.ID()) {
			return model.Refuse(codes.NameReused, "this would bring back the name %s, which has since been given to another element", last.Shown()).
				About(model.Details{Element: last.ID()})
		}
		item.writes = append(item.writes, linkWrite(model.RenamedTo, w.Element, item.introduce(last.Reused())))
		forwarded[w.Element] = true
	}
	return nil
}

// introduce makes the item create the element that a rename leads to, and returns its id.
func (item *Item) introduce(name model.Name) model.ElementID {
	item.Mutations = append(item.Mutations, model.DraftMutation{Op: model.UpsertElement, Kind: name.Kind, Name: name.Name})
	item.SupersedesOn = append(item.SupersedesOn, string(name.ID()))
	return name.ID()
}

// isInUse reports false for an element whose decisions have all been retracted.
func isInUse(world World, id model.ElementID) bool { return world.CountDecisions(id) > 0 }

// leadBackTo retires the renames that lead away from one of an entity's former names. A name that
// only they connected with the rest then leads to that name.
func leadBackTo(e *derive.Entity, former model.ElementID) (writes []model.Write) {
	leadsOn := map[model.ElementID]bool{e.ID(): true}
	for _, h := range e.Handovers() {
		if h.Key.Key != model.RenamedTo || derive.Newest(slices.Values(h.History)).Value == "" {
			continue
		}
		if leadsOn[h.From] = true; h.From == former {
			writes = append(writes, model.Write{Element: former, Key: h.Key})
		}
	}
	for _, retired := range slices.Clone(writes) {
		if !leadsOn[retired.Key.To] {
			writes = append(writes, linkWrite(model.RenamedTo, retired.Key.To, former))
		}
	}
	return writes
}
