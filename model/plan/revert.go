package plan

import (
	"slices"

	"precedent/model"
	"precedent/model/codes"
	"precedent/model/derive"
)

// Revert puts back the values that a decision still holds. A rule, or a proposal by status, has no such value, and is replaced.
// If it is only proposed, it never takes an element's paths away, since more may be recorded there while it waits.
func Revert(world World, writer Writer, d *Past, why string, proposing bool) ([]Item, error) {
	title := d.Event.Decision.Title
	about := model.Details{Decision: d.Event.Decision.ID}
	if err := checkIsDecision(d); err != nil {
		return nil, err
	} else if d.IsProposal() && d.Standing == model.Proposed {
		return nil, model.Refuse(codes.NothingToRevert, "%q is only proposed, and has changed nothing", title).About(about).
			Advise("reject it, or retract it if it should never have been proposed")
	} else if d.Standing == model.Disputed && !writer.Owns(world.Install(d.Serial)) { // the revert would extend the writer's side, and overwrite that
		return nil, model.Refuse(codes.TeammatesSide, "%q is disputed, on a teammate's side of an open branch", title).About(about)
	} else if holdsAChoiceOfSides(world, d) {
		return nil, model.Refuse(codes.SettledBranch, "%q settled a branch, so there is no one earlier state to put back", title).About(about)
	}
	item := Item{Draft: model.Draft{Title: "Revert: " + title, Rationale: why, Refs: model.Reverts(d.ID)}}
	undo := slices.DeleteFunc(append(undoWrites(world, d), undoBelowUpkeep(world, d)...), func(w model.Write) bool {
		return strandsLaterDecisions(world, d, w) || proposing && removesPaths(d, w)
	})
	splits := slices.ContainsFunc(undo, func(w model.Write) bool { return w.Key.IsLink() && w.Key.Key == model.MergedInto })
	for _, w := range undo {
		if !splits { // or else each of the two gets its own values back
			w = inFamily(world, w)
		}
		item.writes = append(item.writes, w)
		if w.Key.IsLink() && w.Key.Key == model.MergedInto { // the target loses what it took over, so this decides there too
			target, err := rootWithoutBranch(world, w.Key.To)
			if err != nil {
				return nil, err
			}
			item.SupersedesOn = append(item.SupersedesOn, string(target.ID()))
		}
		if undoesRename(w, undo) && d.HasAuthority(w.Key.To) {
			back, err := renameBack(world, w.Key.To, w.Element)
			if err != nil {
				return nil, err
			}
			item.writes = append(item.writes, back)
		}
	}
	if err := reclaimNames(world, &item, item.writes); err != nil {
		return nil, err
	}
	if d.Standing.IsLive() && standsWithoutValues(d) {
		item.Replaces = []model.DecisionID{d.ID}
	}
	if len(item.writes)+len(item.Replaces) == 0 {
		return nil, model.Refuse(codes.NothingToRevert, "%q holds no change that could be put back", title).About(about)
	}
	return splitToFit(world, item), nil
}

// holdsAChoiceOfSides reports whether a decision chose between the sides of a branch, and its choice still holds.
func holdsAChoiceOfSides(world World, d *Past) bool {
	return len(d.Supersedes) > 1 && slices.ContainsFunc(d.Event.Decision.FinalWrites(), func(w model.Write) bool {
		return derive.Holds(world, d.ID, w) && derive.ChoseBetweenSides(world, &d.Record, w)
	})
}

// standsWithoutValues reports whether a decision would keep its standing with all its values put back.
func standsWithoutValues(d *Past) bool {
	decision := &d.Event.Decision
	return !d.IsProposal() && slices.ContainsFunc(decision.Effects(decision.Roles(nil), nil), func(e model.Effect) bool {
		return e.Implied || e.Key == model.StatusKey && model.StatusStanding(e.Value) == model.Proposed
	})
}

// undoWrites lists the writes that put back what a decision still holds.
func undoWrites(world World, d *Past) (undo []model.Write) {
	for _, w := range d.Event.Decision.FinalWrites() {
		if isPassedOn(world, d.ID, w) {
			continue
		}
		holds := derive.Holds(world, d.ID, w)
		if branch := world.Outline(w.Element); !holds && branch != nil {
			holds = d.Standing == model.Disputed && branch.IsResultOfASide(d.ID, w.Key)
		}
		if before := derive.Before(world, d.Node, w).Value; holds && before != w.Value {
			undo = append(undo, model.Write{Element: w.Element, Key: w.Key, Value: before})
		}
	}
	return undo
}

// isPassedOn reports whether a write replaced another decision, and its own decision has been replaced in turn.
// Undoing it would put the first in force beside the third.
func isPassedOn(world World, id model.DecisionID, w model.Write) bool {
	_, passedOn := derive.PassedOn(world, world.Entity(w.Element).Root().Members(), w.Key, derive.Written{Decision: id, Value: w.Value})
	return passedOn
}

// removesPaths reports whether a write that undoes d would leave an element with no paths. It is false for upkeep,
// whose undoing is meant to change them.
func removesPaths(d *Past, undo model.Write) bool {
	return undo.Key == model.PathsKey && undo.Value == "" && !d.Event.Decision.Has(model.UpkeepMark)
}

// strandsLaterDecisions is removesPaths for an element on which more has been recorded since d. That would be found from no file.
func strandsLaterDecisions(world World, d *Past, undo model.Write) bool {
	hasLater := func(id model.ElementID) bool { return world.HasDecisionAfter(id, d.Order) }
	return removesPaths(d, undo) && slices.ContainsFunc(world.Entity(undo.Element).Root().Members(), hasLater)
}

// inFamily moves a write to the element that has the value now. On a branch it stays under its side's name.
func inFamily(world World, w model.Write) model.Write {
	if !w.Key.Forwards() && len(world.Heads(w.Element)) < 2 {
		w.Element = world.Entity(w.Element).Root().ID()
	}
	return w
}

// undoesRename reports whether a write retires a rename, and none of the others forwards the name that it gave.
func undoesRename(w model.Write, all []model.Write) bool {
	return w.Key.Forwards() && w.Key.Key == model.RenamedTo && w.Value == "" &&
		!slices.ContainsFunc(all, func(other model.Write) bool {
			return other.Element == w.Key.To && other.Key.Forwards() && other.Value != ""
		})
}

// renameBack forwards the name that a rename gave to the one that it gave up. All that was
// decided under the new name, and every link to it, would otherwise be left on an element of its own.
func renameBack(world World, given, old model.ElementID) (model.Write, error) {
	root, err := rootWithoutBranch(world, given)
	if err != nil {
		return model.Write{}, err
	}
	if root.ID() != given {
		return model.Write{}, model.Refuse(codes.RenamedSince, "%s has since become %s", shownName(world, given), shownName(world, root.ID())).
			About(model.Details{Element: root.ID()})
	}
	return linkWrite(model.RenamedTo, given, old), nil
}
