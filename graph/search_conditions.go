package graph

import (
	"slices"
	"strings"

	"precedent/graph/search"
	"precedent/graph/storage"
	"precedent/model"
)

// selectBy returns the decisions that meet the conditions of a query and have the words of its phrases, each
// with its standing. If the query is limited to some elements, that is the standing on those.
func (r *Reader) selectBy(q *model.Query) *search.Selection {
	s := r.emptySelection()
	conditions := q.Conditions
	if at := slices.IndexFunc(conditions, func(c model.Condition) bool { return c.IsOnly(model.ElementOp) }); at >= 0 {
		r.markOn(s, &conditions[at])
		conditions = slices.Concat(conditions[:at], conditions[at+1:])
	} else {
		r.markAll(s)
	}
	if !slices.Contains(q.Wanted(model.IsOp), string(model.Retracted)) {
		r.markSet(s, voidEvents, search.LeftOut)
	}
	for _, phrase := range q.Phrases {
		s.KeepWithWordsOf(phrase)
	}
	r.narrow(s, &model.Condition{Op: model.AllOp, Parts: conditions})
	return s
}

func (r *Reader) emptySelection() *search.Selection {
	column := make([]byte, 0, sizes.width*r.meta.Events)
	for _, page := range r.rows.Scan(storage.Key(tableSizes)) {
		column = append(column, page...)
	}
	return r.index().NewSelection(column)
}

// narrow leaves out of a selection the decisions that do not meet a condition.
func (r *Reader) narrow(s *search.Selection, c *model.Condition) {
	switch c.Op {
	case model.AllOp:
		for i := range c.Parts {
			r.narrow(s, &c.Parts[i])
		}
	case model.AnyOp, model.NotOp:
		if c.Op == model.AnyOp && !slices.ContainsFunc(c.Parts, func(part model.Condition) bool { return part.Op != model.IsOp }) {
			s.KeepWithAnyStanding(c.Parts...)
			return
		}
		meetNone := s.Clone()
		for i := range c.Parts {
			meeting := meetNone.Clone()
			r.narrow(meeting, &c.Parts[i])
			meetNone.Remove(meeting)
		}
		if c.Op == model.NotOp {
			copy(s.Marks, meetNone.Marks)
		} else {
			s.Remove(meetNone)
		}
	case model.PhraseOp:
		s.KeepWithWordsOf(c.Value)
		r.phraseSearch(s, nil).KeepAll([]string{c.Value})
	case model.SinceOp, model.UntilOp:
		bound, isSince := c.Time.Unix(), c.Op == model.SinceOp
		for serial, key := range r.dateKeys() {
			if date := key.date(); isSince && date < bound || !isSince && date > bound {
				s.Marks[serial] = search.LeftOut
			}
		}
	case model.ElementOp, model.PathOp, model.LinksOp, model.PropertyOp:
		r.keepOn(s, c)
	default:
		s.Filter(c)
	}
}

// keepOn keeps the decisions on the elements of a condition. One that only refers to an element counts for
// element: alone. Otherwise status:superseded would find the record that supersedes another.
func (r *Reader) keepOn(s *search.Selection, c *model.Condition) {
	isOn := make([]bool, len(s.Marks))
	for _, id := range c.Elements {
		for _, member := range r.Family(id) {
			for t := range r.Touches(member) {
				isOn[t.Serial] = isOn[t.Serial] || t.Authority || t.Note || c.Op == model.ElementOp
			}
		}
	}
	s.Keep(func(serial int) bool { return isOn[serial] })
}

// markAll selects every decision, with its standing away from any one element. Later marks overwrite earlier ones.
func (r *Reader) markAll(s *search.Selection) {
	s.MarkApplied()
	r.markSet(s, duplicatedWithAuthority, search.MarkOf(model.Replaced))
	for i, standing := range tracked {
		r.markSet(s, set(i), search.MarkOf(standing))
	}
	r.markSet(s, voidEvents, search.MarkOf(model.Retracted))
	r.markSet(s, laterDuplicates, search.LeftOut)
	r.markSet(s, unlistedEvents, search.LeftOut)
}

func (r *Reader) markSet(s *search.Selection, which set, m search.Mark) {
	buffer := make([]uint32, 1024)
	it := r.loadSet(which).ManyIterator()
	for n := it.NextMany(buffer); n > 0; n = it.NextMany(buffer) {
		for _, serial := range buffer[:n] {
			s.Marks[serial] = m
		}
	}
}

// markOn selects the decisions on the elements of a condition and its parts, each with its best standing there.
func (r *Reader) markOn(s *search.Selection, c *model.Condition) {
	for i := range c.Parts {
		r.markOn(s, &c.Parts[i])
	}
	for _, id := range c.Elements {
		family := r.Family(id)
		for _, member := range family {
			for t := range r.Touches(member) {
				s.Marks[t.Serial] = search.MarkOf(model.Better(s.Standing(t.Serial), r.StandingOn(family[0], t.Serial, t.Authority)))
			}
		}
	}
}

// MayHaveProperty lists roots among which are all those whose property key holds a value, alone or in a list.
// The search index finds the decisions that have the words of both, and each element that those gave the property is
// listed. Where that would cost more than to look at every element, it lists them all.
func (r *Reader) MayHaveProperty(key, value string) (roots []model.ElementID) {
	const costOfReading = 2 // for a decision, where looking at an element costs 1
	s := r.emptySelection()
	s.MarkApplied()
	s.KeepWithWordsOf(key + " " + value)
	isIndexed := value != "" && !(model.ValueKey{Key: key}).IsState()
	if !isIndexed || costOfReading*s.Count() > r.meta.Elements {
		for l := range r.List("") {
			if !l.Former {
				roots = append(roots, l.Element())
			}
		}
		return roots
	}
	for _, event := range r.eventsReusingMemory(s.Serials()) {
		for write := range event.Decision.Writes() {
			if write.Key == (model.ValueKey{Key: key}) {
				roots = append(roots, r.Root(model.ElementID(strings.Clone(string(write.Element)))))
			}
		}
	}
	slices.Sort(roots)
	return slices.Compact(roots)
}
