package plan

import (
	"cmp"
	"slices"
	"strings"

	"precedent/model"
	"precedent/model/codes"
	"precedent/model/derive"
)

// says starts a statement about a decision. Its title names the subject by id, and does not copy
// its words, which may be amended or retracted later.
func says(verb model.Verb, subject *Past, text string) Item {
	s := &statement{Statement: model.Statement{Verb: verb, Subject: string(subject.Event.Decision.ID)}}
	if shapes := subject.Event.Decision.Shapes; len(shapes) > 0 {
		s.on = slices.Concat(StateElements(subject), shapes)[0]
	}
	return Item{Draft: model.Draft{Title: statementTitle(verb, s.Subject), Rationale: text}, says: s}
}

func statementTitle(verb model.Verb, subject string) string {
	if verb == model.Comment {
		return "Comment on " + subject
	}
	return strings.ToUpper(string(verb[:1])) + string(verb[1:]) + " " + subject
}

// CommentOnDecision makes a remark that is shown wherever the decision is.
func CommentOnDecision(subject *Past, text string) (Item, error) {
	return says(model.Comment, subject, text), checkIsDecision(subject)
}

// CommentOnElement makes a remark that is shown wherever the element is.
func CommentOnElement(world World, id model.ElementID, text string) Item {
	return Item{
		Draft: model.Draft{Title: statementTitle(model.Comment, shownName(world, id).String()), Rationale: text},
		says:  &statement{Statement: model.Statement{Verb: model.Comment, Subject: string(id)}, on: id},
	}
}

// checkIsDecision refuses what was retracted, and a statement, such as a comment.
func checkIsDecision(past *Past) error {
	if s, ok := past.Event.Decision.Statement(); ok {
		return model.Refuse(codes.BadInput, "%s is not a decision: it only says something about %s", past.ID, s.Subject).Advise("name that one instead")
	}
	return checkNotRetracted(past)
}

func checkNotRetracted(past *Past) error {
	if past.Standing == model.Retracted {
		return model.Refuse(codes.AlreadyRetracted, "%s has been retracted", past.Event.Decision.ID).About(model.Details{Decision: past.Event.Decision.ID})
	}
	return nil
}

// checkMayCorrect lets an agent correct only what agents recorded on its own install. What a person accepted or rejected is theirs.
func checkMayCorrect(writer Writer, past *Past) error {
	d := &past.Event.Decision
	foreign := func(install model.InstallID) bool { return !writer.Owns(install) }
	switch about := (model.Details{Decision: d.ID}); {
	case writer.Origin.Agent == "":
	case past.IsAccepted():
		return model.Refuse(codes.NotForAgents, "a person has accepted %q, so an agent may not correct it", d.Title).About(about)
	case past.IsProposal() && past.Standing == model.Rejected:
		return model.Refuse(codes.NotForAgents, "a person has rejected %q, so an agent may not correct it", d.Title).About(about)
	case d.Origin().Agent == "" || slices.ContainsFunc(past.Installs, foreign):
		return model.Refuse(codes.NotForAgents, "an agent may correct only what agents recorded on this install, and %q is not that", d.Title).About(about)
	}
	return nil
}

// checkCorrectable allows a decision, a comment or a rejection.
func checkCorrectable(writer Writer, past *Past) error {
	if s, ok := past.Event.Decision.Statement(); ok && s.Verb != model.Comment && s.Verb != model.Reject {
		return checkIsDecision(past)
	}
	return cmp.Or(checkNotRetracted(past), checkMayCorrect(writer, past))
}

// Correction is new words for a decision. What is empty stays as it is.
type Correction struct {
	Title, Rationale  string
	AddRefs, DropRefs []model.Ref
}

// Amend corrects a decision's words. It returns no item if they are already so.
func Amend(writer Writer, subject *Past, c Correction) ([]Item, error) {
	add, addErr := encodeRefs(c.AddRefs)
	drop, dropErr := encodeRefs(c.DropRefs)
	if err := cmp.Or(checkCorrectable(writer, subject), addErr, dropErr); err != nil {
		return nil, err
	}
	d := &subject.Event.Decision
	has := strings.Fields(d.OwnRefs())
	a := model.Amendment{Title: strings.TrimSpace(c.Title), DropRefs: drop}
	if strings.TrimSpace(c.Rationale) != "" {
		a.Rationale = c.Rationale
	}
	if a.Title+a.Rationale == "" && len(add)+len(drop) == 0 {
		return nil, model.Refuse(codes.NothingToChange, "the amendment gives no new title, reason or ref")
	}
	if at := slices.IndexFunc(drop, func(ref string) bool { return !slices.Contains(has, ref) }); at >= 0 {
		return nil, model.Refuse(codes.BadInput, "%q has no ref %.80q", d.Title, drop[at]).Advise("give the ref as the decision's page shows it")
	}
	if a.Title == d.Title {
		a.Title = ""
	}
	if a.Rationale == d.Rationale {
		a.Rationale = ""
	}
	if a.AddRefs = slices.DeleteFunc(add, func(ref string) bool { return slices.Contains(has, ref) }); a.Title+a.Rationale == "" && len(a.AddRefs)+len(drop) == 0 {
		return nil, nil
	}
	return []Item{amendment(subject, a)}, nil
}

func amendment(subject *Past, a model.Amendment) Item {
	item := says(model.Amend, subject, a.Rationale)
	item.says.content = model.Content(a)
	return item
}

// Retract says that a decision should never have been recorded. Readers then pass over its writes,
// and over those of the retraction, which puts the values back for other clients.
//
// Passing over is not enough where a resolution has stated one of its values again, or where
// something was decided under a name that it gave. An ordinary decision then follows, to undo that.
// Paths that later decisions need are not put back, since readers keep those. Upkeep follows where earlier upkeep has carried
// its paths on.
func Retract(world World, writer Writer, subject *Past, why string) ([]Item, error) {
	if err := checkCorrectable(writer, subject); err != nil {
		return nil, err
	}
	retraction := says(model.Retract, subject, why)
	if subject.IsProposal() { // if someone accepts it at the same time, that stands
		retraction.says.Subject = string(subject.ID)
		return []Item{retraction}, nil
	}
	undo := Item{Draft: model.Draft{Title: "Undo what rested on a retracted decision", Rationale: why, Refs: model.Reverts(subject.ID)}}
	all := undoWrites(world, subject)
	for _, w := range subject.Event.Decision.FinalWrites() {
		if isPassedOn(world, subject.ID, w) || !derive.Holds(world, subject.ID, w) {
			continue
		}
		without, before := w, w
		without.Value, before.Value = derive.ValueWithout(world, subject.ID, w), derive.Before(world, subject.Node, w).Value
		if without.Value != w.Value {
			if !strandsLaterDecisions(world, subject, without) {
				retraction.writes = append(retraction.writes, without)
			}
		} else if before.Value != w.Value && onlyRestated(world, subject.ID, w) && !strandsLaterDecisions(world, subject, before) {
			undo.writes = append(undo.writes, inFamily(world, before))
		}
		reused := world.Exists(world.Name(w.Element).Reused().ID()) // taking the old name back then decides under the given one too
		if w.Value != "" && undoesRename(before, all) && subject.HasAuthority(w.Key.To) && (reused || world.CountDecisions(w.Key.To) > 1) {
			back, err := renameBack(world, w.Key.To, w.Element)
			if err != nil {
				return nil, err
			}
			undo.writes = append(undo.writes, back)
		}
	}
	if err := reclaimNames(world, &undo, slices.Concat(retraction.writes, undo.writes)); err != nil {
		return nil, err
	}
	items := []Item{retraction}
	if len(undo.writes) > 0 {
		items = append(items, undo)
	}
	for _, w := range undoBelowUpkeep(world, subject) {
		items = append(items, SetPaths(world, w.Element, w.Value))
	}
	return items, nil
}

// onlyRestated reports whether every other decision that holds a value is a resolution.
func onlyRestated(world World, id model.DecisionID, w model.Write) bool {
	for holder := range derive.Holders(world, w) {
		if holder.Decision != id && !holder.Joins {
			return false
		}
	}
	return true
}
