package derive

import (
	"slices"
	"strings"

	"precedent/model"
)

// Comparison is what the sides of a branch make of each value that some side touched.
type Comparison struct {
	Keys []model.ValueKey
	// Contests has an item for each of Keys.
	Contests []Contest
}

// Disputes reports whether the sides set a value differently.
func (c *Comparison) Disputes(k model.ValueKey) bool { return c.on(k).Disputed }

// on returns the contest over a value. It has no sides if none touched the value.
func (c *Comparison) on(k model.ValueKey) Contest {
	if at := slices.Index(c.Keys, k); at >= 0 {
		return c.Contests[at]
	}
	return Contest{}
}

func (c *Comparison) remove(at int) {
	c.Keys, c.Contests = slices.Delete(c.Keys, at, at+1), slices.Delete(c.Contests, at, at+1)
}

// IsResultOfASide reports whether the decision with this id set the final value of k on some side.
func (c *Comparison) IsResultOfASide(id model.DecisionID, k model.ValueKey) bool {
	return slices.ContainsFunc(c.on(k).Sides.Changed(), func(side SideResult) bool { return side.By == id })
}

// Contest is one value across the sides of a branch.
type Contest struct {
	Before string `json:"before"`
	// Current is what the graph holds until the branch is resolved.
	Current string     `json:"current"`
	Sides   SideValues `json:"sides"`
	// Disputed is set if two sides set the value differently.
	Disputed bool `json:"disputed"`
}

// AgreedValue is the value that the sides set, or Before if none did. It means nothing if Disputed is set.
func (c *Contest) AgreedValue() string {
	for _, side := range c.Sides.Setters() {
		return side.Value
	}
	return c.Before
}

// add lists a contest, if some side touched the value.
func (b *Branch) add(k model.ValueKey, c Contest) {
	kept, touched := c.AgreedValue(), false
	for _, side := range c.Sides.Setters() {
		touched, c.Disputed = true, c.Disputed || side.Value != kept
	}
	if touched {
		b.Keys, b.Contests = append(b.Keys, k), append(b.Contests, c)
	}
}

// compareWrites finds the contests where all sides agree on which names are the entity's. One
// pass over a value's history then serves them all: each side's result is the first write that it holds.
func (b *Branch) compareWrites() {
	set := make([]bool, len(b.Sides))
	for k, history := range b.Entity.Values(b.log) {
		b.add(k, b.contestOver(history, set))
	}
}

// contestOver compares the sides on one value. set is scratch space with a false for each side, and is left so.
func (b *Branch) contestOver(history History, set []bool) (c Contest) {
	var results []SideResult
	first := true
	for w := range b.hiding(nil).from(history) {
		if first {
			c.Current, first = w.Value, false
		}
		by := b.sides.of(w.Decision)
		if by == nil && !w.Authority {
			continue
		} else if by == nil {
			c.Before = w.Value
			break
		}
		for i := range setBits(by) {
			if !set[i] {
				set[i], results = true, append(results, SideResult{i, SideValue{w.Value, w.Decision}})
			}
		}
	}
	for _, result := range results {
		set[result.Side] = false
	}
	slices.SortFunc(results, func(a, b SideResult) int { return a.Side - b.Side })
	c.Sides = NewSideValues(len(b.Sides), c.Before, results)
	return c
}

// compareViewpoints finds the contests where some side renamed or merged. Each side then has its own
// idea of which names are the entity's, so each value is read once for each side, as that side saw it.
func (b *Branch) compareViewpoints() {
	taken := b.findViewpoints()
	handedOver := make([]model.DecisionID, len(b.Sides)) // each side's latest rename or merge
	for i, side := range b.Sides {
		var latest Written
		for _, h := range b.Entity.Handovers() {
			if w := Newest(side.hidden.from(slices.Values(h.History))); b.sides.contains(w.Decision) && w.Order.Compare(latest.Order) > 0 {
				latest = w
			}
		}
		handedOver[i] = latest.Decision
	}
	b.compareNames(handedOver, taken)
	if taken {
		b.findClashes()
	}

	formerly := b.before.entity.Members()
	for _, k := range b.touchedKeys() {
		c := Contest{Before: b.valueFrom(b.before, k).Value, Current: Newest(b.Entity.Root().Writes(b.log, k)).Value}
		for i, side := range b.Sides {
			w := b.valueFrom(side.viewpoint, k)
			made := SideValue{Value: w.Value}
			takenOver := w.Value != "" && !slices.Contains(formerly, w.Element)
			switch {
			case b.sides.contains(w.Decision):
				made.By = w.Decision
			case w.Value != c.Before || takenOver || k == model.StatusKey && b.isMergedAway(side.entity):
				made.By = handedOver[i]
			}
			c.Sides.add(c.Before, made)
		}
		b.add(k, c)
	}
}

// findViewpoints works out what the branch is about for each side, starting from the name that
// the side branched on. It reports whether that name is one that some side gave to another thing.
func (b *Branch) findViewpoints() (taken bool) {
	isGiven := func(id model.ElementID) bool {
		earlier := b.Entity.without(b.before.hidden, id).Names
		return slices.ContainsFunc(b.Entity.Handovers(), func(h Handover) bool {
			return h.Key == model.ValueKey{Key: model.RenamedTo, To: id} && b.isBySide(h) && !slices.Contains(earlier, h.From)
		})
	}
	var older, given []branchedName
	for _, name := range b.branched {
		if isGiven(name.id) {
			given = append(given, name)
		} else {
			older = append(older, name)
		}
	}
	names := append(older, given...)
	b.before.entity = b.Entity.without(b.before.hidden, names[0].id)
	for i := range b.Sides {
		side := &b.Sides[i]
		at := max(0, slices.IndexFunc(names, func(name branchedName) bool {
			return slices.ContainsFunc(side.Decisions, func(n *Node) bool { return name.contains(n.ID) })
		}))
		side.entity = b.Entity.without(side.hidden, names[at].id)
		taken = taken || at >= len(older)
	}
	return taken
}

// compareNames adds the entity's name as a value of its own. If a name was taken twice, it tells
// the things apart by their former names, and every side has a stake in it.
func (b *Branch) compareNames(handedOver []model.DecisionID, taken bool) {
	describe := func(e *Entity) string {
		text := b.log.Name(e.ID()).Shown().String()
		if taken && len(e.Names) > 1 {
			var former []string
			for _, id := range e.Names[1:] {
				former = append(former, b.log.Name(id).Shown().String())
			}
			text += ", formerly " + strings.Join(former, " and ")
		}
		if e.Into != nil {
			text += ", merged into " + b.log.Name(e.Root().ID()).Shown().String()
		}
		return text
	}
	c := Contest{Before: describe(b.before.entity), Current: describe(b.Entity)}
	for i, side := range b.Sides {
		made := SideValue{Value: describe(side.entity)}
		if made.Value != c.Before || taken {
			if made.By = handedOver[i]; made.By == "" {
				made.By = side.Head.ID
			}
		}
		c.Sides.add(c.Before, made)
	}
	b.add(model.NameKey, c)
}

// findClashes is for two things that were given one name. Until that is resolved they read as one
// entity, where a value of one hides that of the other. Nobody replaced it, so both are disputed.
func (b *Branch) findClashes() {
	for k := range b.Entity.Values(b.log) {
		if k.IsBookkeeping() || k.IsState() {
			continue
		}
		var writes []Written
		for _, side := range b.Sides {
			if w := b.valueFrom(side.viewpoint, k); w.Decision != "" {
				writes = append(writes, w)
			}
		}
		if slices.ContainsFunc(writes, func(w Written) bool { return w.Value != writes[0].Value }) {
			for _, w := range writes {
				b.clashing = append(b.clashing, w.Decision)
			}
		}
	}
}

// disputers lists the decisions that another side contradicts. A dispute over bookkeeping does not count.
func (b *Branch) disputers() []model.DecisionID {
	disputers := slices.Clone(b.clashing)
	for i, contest := range b.Contests {
		if k := b.Keys[i]; contest.Disputed && (!k.IsBookkeeping() || k == model.RevisionKey) {
			for _, side := range contest.Sides.Setters() {
				disputers = append(disputers, side.By)
			}
		}
	}
	return disputers
}

// touchedKeys lists the values that some side wrote, on the entity or on a related element.
func (b *Branch) touchedKeys() (keys []model.ValueKey) {
	for k, history := range b.log.RawValues(b.Entity.Related()) {
		if !k.Forwards() && b.sides.wrote(history) {
			keys = append(keys, k)
		}
	}
	return keys
}

// isMergedAway reports whether an entity is merged into another that it was not part of before the branch.
func (b *Branch) isMergedAway(e *Entity) bool {
	return e.Into != nil && !slices.Contains(b.before.entity.Root().Members(), e.Into.ID())
}

// valueFrom is a value as it is seen from a viewpoint. Where that merged the entity away, it is the target's.
func (b *Branch) valueFrom(v viewpoint, k model.ValueKey) Written {
	e := v.entity
	if b.isMergedAway(e) {
		e = e.Root()
	}
	return Newest(e.writes(b.log, k, v.hidden))
}
