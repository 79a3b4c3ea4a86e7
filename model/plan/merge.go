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
// add up. It also returns a sentence for each value that is not kept.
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
	if err := cmp.Or(checkOpen(world, from.ID()), checkOpen(world, to.ID())); err != nil {
		return nil, nil, err
	}
	// It takes authority on the target too, so that someone who decides there meanwhile gets a branch.
	item := Item{Draft: model.Draft{Title: fmt.Sprintf("Merge %s into %s", fromName, toName), Rationale: why, SupersedesOn: []string{string(to.ID())}}}
	item.writes = slices.Concat(retireLinks(world, from, to), retireLinks(world, to, from))
	for k, history := range from.Values(world) {
		theirs := derive.Newest(history).Value
		if k.IsLink() || k.IsState() || theirs == "" {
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
	item.writes = append(item.writes, linkWrite(model.MergedInto, from.ID(), to.ID()))
	return splitToFit(world, item), dropped, nil
}

// checkOpen refuses an element that is closed, or only proposed. A merged element has one status, so the merge
// would put ended decisions in force, or end those that are.
func checkOpen(world World, root model.ElementID) error {
	status, successors := world.StatusAndSuccessors(root)
	advice := "if its decisions are to hold, first unset its status"
	if len(successors) > 0 {
		status, advice = "superseded by "+shownName(world, successors[0]).String(), "if its decisions are to hold, first retire the link to its successor"
	}
	if status == "" {
		return nil
	}
	return model.Refuse(codes.BadInput, "%s is %s, so a merge would change which decisions are in force", shownName(world, root), status).
		About(model.Details{Element: root}).Advise(advice + "; if not, leave it as it is, and add its paths to the other element")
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
