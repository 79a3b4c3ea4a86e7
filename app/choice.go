package app

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"precedent/app/answers"
	"precedent/model"
	"precedent/model/codes"
)

// choice checks a resolution's ways of choosing, and makes one of them all.
func (r *reading) choice(b *answers.Branch, res Resolution) (answers.Choice, error) {
	c := answers.Choice{Picks: map[model.ValueKey]string{}}
	maps.Copy(c.Picks, res.Picks)
	for _, assignment := range res.Set {
		if err := r.pick(b, assignment, c.Picks); err != nil {
			return c, err
		}
	}
	switch {
	case res.Take != "" && res.KeepAll:
		return c, model.Refuse(codes.TwoChoices, "a resolution cannot both take one side and keep all")
	case res.Take == "" && !res.KeepAll && len(c.Picks) == 0:
		return c, model.Refuse(codes.ChoiceRequired, "the resolution does not say which way").About(model.Details{Candidates: listHeads(b)})
	case res.Take == "":
		return c, nil
	}
	if c.Take = headCalled(b, res.Take); c.Take == "" {
		return c, model.Refuse(codes.NoSuchHead, "%.40q does not name one of the heads of %s", res.Take, b.ElementRef).About(model.Details{Candidates: listHeads(b)})
	}
	return c, nil
}

// headCalled is the one head whose id starts so, or else "".
func headCalled(b *answers.Branch, start model.DecisionID) model.DecisionID {
	prefix := model.DecisionPrefix + strings.TrimPrefix(model.Norm(string(start)), model.DecisionPrefix)
	named := slices.DeleteFunc(slices.Clone(b.Heads), func(head model.DecisionID) bool { return !strings.HasPrefix(string(head), prefix) })
	if len(named) != 1 {
		return ""
	}
	return named[0]
}

func listHeads(b *answers.Branch) []string {
	var heads []string
	for i, head := range pageOf(b.Heads, Page{Limit: 5}) {
		heads = append(heads, fmt.Sprintf("%s (%.60q)", head, b.Titles[i]))
	}
	return heads
}

// pick adds a key=value to picks. The key is a property, or the label of a link.
func (r *reading) pick(b *answers.Branch, assignment string, picks map[model.ValueKey]string) error {
	label, value, err := splitAssignment(assignment)
	if err != nil {
		return err
	}
	if v := choiceOfSidesCalled(b, label); v != nil {
		picks[v.ValueKey], err = sideResultCalled(v, value)
		return err
	}
	links, err := r.linksCalled(b, label)
	if err != nil {
		return err
	}
	if len(links) == 0 {
		picks[model.ValueKey{Key: label}] = strings.TrimSpace(value)
		return nil
	}
	switch model.Norm(value) {
	case model.Linked, "true", "linked":
		value = model.Linked
	case "", "no", "false", "no link":
		value = ""
	default:
		return model.Refuse(codes.BadInput, "%s is a link, and cannot be %.40q", links[0].FullLabel(), value).Advise("keep it with =yes, or retire it with =no")
	}
	for _, link := range links {
		picks[link.ValueKey] = value
	}
	return nil
}

// choiceOfSidesCalled finds the element's name, or a decision's state by the start of its id, among the branch's values.
func choiceOfSidesCalled(b *answers.Branch, label string) *answers.BranchValue {
	for i := range b.Values {
		v := &b.Values[i]
		if isChoiceOfSides(v) && (label == v.FullLabel() || len(label) > len(model.DecisionPrefix)+shortestPrefix && strings.HasPrefix(v.FullLabel(), label)) {
			return v
		}
	}
	return nil
}

// sideResultCalled finds one side's result by its text, by an element's bare name, or by the start of the id of the decision behind it.
func sideResultCalled(v *answers.BranchValue, text string) (string, error) {
	var found, all []string
	text = model.Norm(text)
	for _, side := range v.Sides.All() {
		all = append(all, side.Value)
		byID := strings.HasPrefix(text, model.DecisionPrefix) && strings.HasPrefix(string(side.By), text)
		if byID || text == model.Norm(side.Value) || text == model.Norm(model.ParseName(side.Value).Name) {
			found = append(found, side.Value)
		}
	}
	if found = slices.Compact(found); len(found) == 1 {
		return found[0], nil
	}
	return "", model.Refuse(codes.BadInput, "%s must be what one of the sides made of it, and not %.60q", v.Label(), text).
		Advise(fmt.Sprintf("give one of %q", slices.Compact(pageOf(all, Page{Limit: 5}))))
}

// linksCalled finds the link that a label means, under each name that its target was linked by.
// It finds none for a property. A label that starts with a kind of link that the element has, and
// names no such link, is a slip: it must not become a property.
func (r *reading) linksCalled(b *answers.Branch, label string) ([]answers.Slot, error) {
	if r.Last(b.ID, model.ValueKey{Key: label}).Decision != "" {
		return nil, nil
	}
	var ofKind, named []answers.Slot
	for _, k := range r.linksOn(b) {
		link := r.slot(k)
		if label == k.Key || strings.HasPrefix(label, k.Key+" ") || strings.HasPrefix(label, k.Key+":") {
			ofKind = append(ofKind, link)
		}
		if answersTo(link, label) {
			named = append(named, link)
		}
	}
	switch {
	case slices.ContainsFunc(named, func(link answers.Slot) bool { return link.Target.ID != named[0].Target.ID }):
		return nil, model.Refuse(codes.AmbiguousName, "several links are called %q", label).About(model.Details{Candidates: listLinks(named)})
	case len(named) == 0 && len(ofKind) > 0:
		return nil, model.Refuse(codes.NoSuchLink, "%s has no link %.60q", b.ElementRef, label).
			Advise("name one such as " + strings.Join(listLinks(ofKind), ", ") + "; a new link is a decision of its own")
	}
	return named, nil
}

// linksOn lists the links that an element has ever had, and those that its branch shows.
func (r *reading) linksOn(b *answers.Branch) (links []model.ValueKey) {
	for k := range r.Current(b.ID) {
		links = append(links, k)
	}
	for i := range b.Values {
		links = append(links, b.Values[i].ValueKey)
	}
	links = slices.DeleteFunc(links, func(k model.ValueKey) bool { return !k.IsLink() })
	slices.SortFunc(links, model.ValueKey.Compare)
	return slices.Compact(links)
}

// answersTo accepts a link's kind and target with a space between them, or a colon as in Entry.Link.
func answersTo(s answers.Slot, label string) bool {
	target, ok := strings.CutPrefix(model.Norm(label), model.Norm(s.Key))
	if !ok || !strings.HasPrefix(target, " ") && !strings.HasPrefix(target, ":") {
		return false
	}
	return slices.Contains([]string{model.Norm(s.Target.Name), model.Norm(s.Target.String()), string(s.Target.ID)}, target[1:])
}

func listLinks(links []answers.Slot) []string {
	var labels []string
	for _, link := range pageOf(links, Page{Limit: 5}) {
		labels = append(labels, link.FullLabel())
	}
	return labels
}
