package plan

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"precedent/model"
	"precedent/model/codes"
	"precedent/model/derive"
)

// Merge makes one element part of another. Where both have a value the target's stays, but paths
// add up. What had ended with the element stays ended. It also returns a sentence for each value that is not kept.
func Merge(world World, id, into model.ElementID, why string) (items []Item, dropped []string, err error) {
	from, err := rootWithoutBranch(world, id)
	to, toErr := rootWithoutBranch(world, into)
	if err = cmp.Or(err, toErr); err != nil {
		return nil, nil, err
	}
	fromName, toName := shownName(world, from.ID()), shownName(world, to.ID())
	if from.ID() == to.ID() {
		return nil, nil, model.Refuse(codes.SameElement, "%s and %s are one element already", shownName(world, id), shownName(world, into))
	}
	status, successors := world.StatusAndSuccessors(from.ID())
	if model.StatusStanding(status) == model.Proposed {
		return nil, nil, model.Refuse(codes.BadInput, "%s is only proposed, and a merge would put it in force", fromName).
			Advise("first record a decision that sets its status to accepted or rejected")
	}
	// It takes authority on the target too, so that someone who decides there meanwhile gets a branch.
	item := Item{Draft: model.Draft{Title: fmt.Sprintf("Merge %s into %s", fromName, toName), Rationale: why, SupersedesOn: []string{string(to.ID())}}}
	var ended []model.Write
	if status != "" || len(successors) > 0 {
		ended = keepEnded(world, from, to)
	}
	item.writes = slices.Concat(ended, retireLinks(world, to, from))
	isEnded := func(k model.ValueKey) bool {
		return slices.ContainsFunc(ended, func(w model.Write) bool { return w.Key == k })
	}
	item.writes = append(item.writes, slices.DeleteFunc(retireLinks(world, from, to), func(w model.Write) bool { return isEnded(w.Key) })...)
	for k, history := range from.Values(world) {
		theirs := derive.Newest(history).Value
		if k.IsLink() || k.IsState() || theirs == "" || isEnded(k) {
			continue
		}
		switch ours := derive.Newest(to.Writes(world, k)).Value; {
		case k == model.PathsKey && ours != "":
			if all := addPaths(ours, theirs); all != ours {
				item.writes = append(item.writes, model.Write{Element: to.ID(), Key: k, Value: all})
			}
		case ours != theirs && (ours != "" || k == model.StatusKey):
			dropped = append(dropped, fmt.Sprintf("%s=%.60q of %s is not kept", k.Key, theirs, fromName))
		}
	}
	item.writes = append(item.writes, handOver(model.MergedInto, from.ID(), to.ID()))
	return splitToFit(world, item), dropped, nil
}

// keepEnded lists the writes that end, one by one, the decisions that are over only because their element is closed.
// The element that it is merged into is not closed, so they would be in force there.
func keepEnded(world World, closed, into *derive.Entity) (writes []model.Write) {
	isLive := func(w derive.Written) bool {
		record, _ := world.Record(w.Decision)
		return !slices.ContainsFunc(closed.Members(), record.HasAuthority) || world.OwnStandingOn(closed.ID(), record.Serial, true).IsLive()
	}
	for k, history := range closed.Values(world) {
		last := derive.Newest(history)
		isRecord := k == model.RevisionKey
		if last.Value == "" || k == model.StatusKey || k.IsBookkeeping() && !isRecord || k.IsState() && last.Value != model.StateInForce {
			continue
		}
		end := model.Write{Element: closed.ID(), Key: k}
		hidden := !isRecord && derive.Newest(into.Writes(world, k)).Value != "" // by the target's own value
		if hidden || slices.ContainsFunc(slices.Collect(derive.Holders(world, end)), isLive) {
			continue
		}
		if isRecord {
			end.Key = model.StateKey(last.Decision)
		}
		if end.Key.IsState() {
			end.Value = model.StateReplacedBy("", "")
		}
		if !slices.Contains(writes, end) {
			writes = append(writes, end)
		}
	}
	return writes
}

// retireLinks retires the links from one family to another, which would lead nowhere once they are one.
func retireLinks(world World, from, to *derive.Entity) (writes []model.Write) {
	members := to.Members()
	for k, history := range from.Values(world) {
		if k.IsLink() && slices.Contains(members, k.To) && derive.Newest(history).Value != "" {
			writes = append(writes, model.Write{Element: from.ID(), Key: k})
		}
	}
	return writes
}

func addPaths(ours, theirs string) string {
	paths := slices.Collect(model.SplitPaths(ours))
	for path := range model.SplitPaths(theirs) {
		if !slices.ContainsFunc(paths, model.SamePatternAs(path)) {
			paths = append(paths, path)
			ours = strings.Join(paths, ",")
		}
	}
	return ours
}
