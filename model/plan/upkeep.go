package plan

import (
	"slices"
	"strings"

	"precedent/model"
	"precedent/model/derive"
)

// SetPaths is upkeep: it gives an element these paths, and decides nothing.
func SetPaths(world World, id model.ElementID, paths string) Item {
	root := world.Entity(id).Root().ID()
	return Item{Upkeep: true, Draft: model.Draft{
		Title:     "Update the paths of " + shownName(world, root).String(),
		Mutations: []model.DraftMutation{{Op: model.SetProp, Element: string(root), Key: model.PathsProp, Value: model.Scalar(paths)}},
	}}
}

// madeWhere gives upkeep the repository and the git branch of the decision whose paths it carries on.
func (item Item) madeWhere(d *model.Decision) Item {
	item.origin = d.Origin()
	item.origin.Agent = ""
	return item
}

// pathsEdit is what a proposal of upkeep means: to add some patterns and to remove others. Its decision can only
// state the whole list, as it would have been when it was proposed.
type pathsEdit struct {
	element        model.ElementID
	seen, proposed string
}

// pathsEditOf returns nil for a proposal that is not upkeep.
func pathsEditOf(world World, proposal *Past) *pathsEdit {
	if d := &proposal.Event.Decision; d.Has(model.UpkeepMark) {
		seen, writes := world.Original(proposal.Serial).Decision.Proposal().Seen, d.FinalWrites()
		isPaths := func(w model.Write) bool { return w.Key == model.PathsKey }
		if i, j := slices.IndexFunc(seen, isPaths), slices.IndexFunc(writes, isPaths); i >= 0 && j >= 0 {
			return &pathsEdit{writes[j].Element, seen[i].Value, writes[j].Value}
		}
	}
	return nil
}

// appliedTo makes the same edit to other paths. For example, seen "a,b" and proposed "a,c" turn "a,b,x" into "a,x,c".
func (e *pathsEdit) appliedTo(paths string) string {
	if paths == e.seen {
		return e.proposed
	}
	seen, proposed := slices.Collect(model.SplitPaths(e.seen)), slices.Collect(model.SplitPaths(e.proposed))
	has := func(patterns []string, p string) bool { return slices.ContainsFunc(patterns, model.SamePatternAs(p)) }
	edited := slices.DeleteFunc(slices.Collect(model.SplitPaths(paths)), func(p string) bool { return has(seen, p) && !has(proposed, p) })
	for _, p := range proposed {
		if !has(seen, p) && !has(edited, p) {
			edited = append(edited, p)
		}
	}
	return strings.Join(edited, ",")
}

// placeAcceptedUpkeep records an accepted change of paths. If they have changed since it was proposed, more upkeep
// follows it, so that both changes hold. That is not listed as an item of its own.
func (b *batch) placeAcceptedUpkeep(item int, c *compiled, edit *pathsEdit) error {
	wanted := edit.appliedTo(b.held(model.Write{Element: edit.element, Key: model.PathsKey}).Value)
	if err := b.place(item, c); err != nil || wanted == edit.proposed {
		return err
	}
	listed := len(b.Items)
	more, err := b.compile(new(SetPaths(b.world, edit.element, wanted).madeWhere(&c.Decision)))
	if err == nil {
		err = b.place(item, more)
	}
	b.Items = b.Items[:listed]
	return err
}

// undoBelowUpkeep is for a decision whose paths only upkeep has changed since. It returns the writes that take back its own
// change of the patterns, and keep those of the upkeep. It leaves alone the first paths that an element got.
func undoBelowUpkeep(world World, d *Past) (undo []model.Write) {
	for _, w := range d.Event.Decision.FinalWrites() {
		if w.Key != model.PathsKey || derive.Holds(world, d.ID, w) || !isFollowedOnlyByUpkeep(world, d.ID, w) {
			continue
		}
		edit := pathsEdit{seen: w.Value, proposed: derive.Before(world, d.Node, w).Value}
		now := derive.Newest(derive.HistoryOf(world, w)).Value
		if w.Value = edit.appliedTo(now); edit.proposed != "" && w.Value != "" && w.Value != now {
			undo = append(undo, w)
		}
	}
	return undo
}

func isFollowedOnlyByUpkeep(world World, id model.DecisionID, w model.Write) bool {
	for later := range derive.HistoryOf(world, w) {
		if later.Decision == id || !world.Original(later.Serial).Decision.Has(model.UpkeepMark) {
			return later.Decision == id
		}
	}
	return false
}
