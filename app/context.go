package app

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"precedent/app/answers"
	"precedent/app/meaning"
	"precedent/model"
	"precedent/model/derive"
)

// The bounds of an answer to a ContextQuery.
const (
	defaultItems  = 15
	maxReasons    = 40 // for each element
	maxRelevant   = 10 // of those, the best matches for a topic
	maxSuccessors = 5  // beyond the limit on elements
	maxDeadEnds   = 15
	maxNeighbors  = 25   // in each direction
	maxRationale  = 8000 // bytes
)

// Context says which elements govern some files or a topic, and why they are as they are.
func (a *App) Context(ctx context.Context, q ContextQuery) (answers.Context, error) {
	places, err := q.places(ctx)
	if err != nil {
		return answers.Context{}, err
	}
	repo, err := a.repoForReading(ctx)
	if err != nil {
		return answers.Context{}, err
	}
	moves := a.movesFor(ctx, q.Dir, places)
	everything := len(q.Paths) == 0 && !q.Diff && strings.TrimSpace(q.About) == ""
	return read(ctx, a, current, func(r *reading) (answers.Context, error) {
		governing := r.scoreWithMoves(ctx, q.Dir, repo, places, moves)
		r.addProposals(&governing, repo, places)
		scores := governing.scores
		var confidence answers.Confidence
		var relevant map[model.ElementID][]model.Serial
		if everything || strings.TrimSpace(q.About) != "" {
			about, err := a.query(ctx, r, q.About)
			if err != nil {
				return answers.Context{}, err
			}
			relevant, confidence = r.scoreTopic(about, a.Meaning(), scores)
		}
		if everything {
			confidence = answers.Confidence{}
			for l := range r.List("") {
				if !l.Former {
					scores[l.Element()] += 0.01
				}
			}
		}
		ranked := bestFirst(scores)
		found := answers.Context{Items: []answers.ContextItem{}, Total: len(ranked), Confidence: confidence}
		limit, shown := cmp.Or(max(q.Max, 0), defaultItems), map[model.ElementID]bool{}
		var add func(id model.ElementID, score float64, successorOf *answers.ElementRef)
		add = func(id model.ElementID, score float64, successorOf *answers.ElementRef) {
			if shown[id] || len(found.Items) >= limit+maxSuccessors || len(found.Items) >= limit && successorOf == nil {
				return
			}
			var item answers.ContextItem
			if proposals := governing.proposals[id]; len(proposals) > 0 && len(relevant[id]) == 0 {
				item = r.proposalsItem(id, proposals)
			} else {
				item = r.contextItem(r.Family(id), relevant[id], q.Brief)
			}
			item.Score, item.SuccessorOf, shown[id] = rounded(score), successorOf, true
			item.PathsIn, item.MovedTo, item.MovedOut = r.pathsElsewhere(repo, id), governing.movedTo[id], governing.movedOut[id]
			found.Items = append(found.Items, item)
			if _, ranked := scores[id]; !ranked {
				found.Total++
			}
			if everything {
				return
			}
			for _, successor := range item.SupersededBy {
				add(successor.ID, score, &item.ElementRef)
			}
		}
		for _, id := range pageOf(ranked, Page{Limit: limit}) {
			add(id, scores[id], nil)
		}
		found.Shown, found.Omitted = len(found.Items), found.Total-len(found.Items)
		return found, nil
	})
}

// scoreTopic gives each element the score of its name or of its best decision. With no words,
// the most recently decided come first. It also returns for each element the decisions that match the words, best first.
func (r *reading) scoreTopic(q model.Query, index meaning.Index, scores map[model.ElementID]float64) (map[model.ElementID][]model.Serial, answers.Confidence) {
	const considered = 200
	found, confidence := r.find(q, index, considered)
	if !q.HasWords() {
		for i := range found.Decisions {
			found.Decisions[i].Score = 1 - float32(i)/(2*considered)
		}
	}
	topic, best := map[model.ElementID]float32{}, float32(0)
	relevant := map[model.ElementID][]model.Serial{}
	give := func(id model.ElementID, score float32) {
		topic[id] = max(topic[id], score)
		best = max(best, score)
	}
	for _, m := range found.Elements {
		give(m.ID, m.Score)
	}
	for _, m := range found.Decisions {
		d := &r.Event(m.Serial).Decision
		if d.Has(model.UpkeepMark) {
			continue
		}
		for _, role := range d.Roles(nil) {
			if root := r.Root(role.Element); d.ProvenanceOnly || role.Authority {
				give(root, m.Score)
				if q.HasWords() && len(relevant[root]) < maxRelevant && !slices.Contains(relevant[root], m.Serial) {
					relevant[root] = append(relevant[root], m.Serial)
				}
			} else {
				give(root, m.Score/2)
			}
		}
	}
	ranked := bestFirst(topic)
	if confidence.Match == answers.MatchNone {
		ranked = pageOf(ranked, Page{Limit: maxNearMisses})
	}
	for _, id := range ranked {
		if topic[id] >= best/8 || q.Text == "" { // the rest share no more than a stray word
			scores[id] += float64(topic[id])
		}
	}
	return relevant, confidence
}

// bestFirst lists elements by their scores, in the same order on every replica.
func bestFirst[T float32 | float64](scores map[model.ElementID]T) []model.ElementID {
	return slices.SortedFunc(maps.Keys(scores), func(a, b model.ElementID) int {
		return cmp.Or(cmp.Compare(scores[b], scores[a]), cmp.Compare(a, b))
	})
}

// contextItem describes an element. The bounds on its decisions never leave out one that is relevant.
func (r *reading) contextItem(family []model.ElementID, relevant []model.Serial, brief bool) answers.ContextItem {
	neighbors := maxNeighbors
	if brief {
		neighbors = 1
	}
	e := r.element(family, neighbors)
	item := answers.ContextItem{ElementRef: e.ElementRef, Props: map[string]string{}, Links: e.Links, Why: []answers.Decision{}, OmittedLinks: e.LinksIn + e.LinksOut - len(e.Links)}
	for _, value := range e.Values {
		if !value.IsLink() {
			item.Props[value.Key] = value.Value
		}
	}
	item.Branches, item.Warning, item.SupersededBy = e.Branches, r.warning(&e), e.SupersededBy
	item.Comments = e.Comments[max(len(e.Comments)-listedComments, 0):]

	live, members := r.WithStanding(e.ID, model.Standing.IsLive), r.rootAndBranched(family)
	reasons, upkeep := live, 0
	if len(live) > maxReasons {
		reasons = r.chiefReasons(family, &e, relevant)
	}
	for _, serial := range reasons {
		d := r.decisionOf(serial, r.Brief(serial), r.StandingOn(e.ID, serial, true))
		d.IsHead = r.isHead(d.ID, members...)
		if d.Upkeep {
			upkeep++
		} else {
			item.Why = append(item.Why, d)
		}
	}
	group := func(d answers.Decision) int {
		return slices.Index([]model.Standing{model.PartlyReplaced, model.Proposed}, d.Standing)
	}
	slices.SortFunc(item.Why, func(a, b answers.Decision) int {
		return cmp.Or(cmp.Compare(group(a), group(b)), cmp.Compare(b.Lamport, a.Lamport), cmp.Compare(a.ID, b.ID))
	})
	deadEnds := r.deadEnds(family)
	for i, d := range deadEnds {
		if i < maxDeadEnds || slices.Contains(relevant, d.Serial) {
			item.Why = append(item.Why, r.decisionOf(d.Serial, r.Brief(d.Serial), r.StandingOn(e.ID, d.Serial, false)))
		}
	}
	for _, serial := range relevant {
		item.Relevant = append(item.Relevant, r.Brief(serial).Decision.ID)
	}
	for i, d := range item.Why {
		if len(d.Rationale) > maxRationale {
			item.Why[i].Uncut = d.Rationale
			item.Why[i].Rationale = fmt.Sprintf("%s… (%d more bytes: show %s)", strings.ToValidUTF8(d.Rationale[:maxRationale], ""), len(d.Rationale)-maxRationale, d.ID)
		}
	}
	item.OmittedWhy = len(live) + len(deadEnds) - len(item.Why) - upkeep
	return item
}

// proposalsItem describes an element by some proposals alone, since its values and other decisions are about other files.
func (r *reading) proposalsItem(id model.ElementID, proposals []model.Serial) answers.ContextItem {
	item := answers.ContextItem{ElementRef: r.ref(id), Props: map[string]string{}, Links: []answers.Link{}}
	for _, serial := range proposals {
		item.Why = append(item.Why, r.decisionOf(serial, r.Brief(serial), r.StandingOn(id, serial, false)))
	}
	slices.SortFunc(item.Why, func(a, b answers.Decision) int {
		return cmp.Or(cmp.Compare(b.Lamport, a.Lamport), cmp.Compare(a.ID, b.ID))
	})
	item.OmittedWhy = max(len(item.Why)-maxDeadEnds, 0)
	item.Why = item.Why[:len(item.Why)-item.OmittedWhy]
	item.Warning = fmt.Sprintf("%s does not govern these files: that has only been proposed.", item.ElementRef)
	return item
}

// deadEnds lists a family's notes and what was rejected there, newest first.
func (r *reading) deadEnds(family []model.ElementID) (all []derive.Node) {
	for _, member := range family {
		for note := range r.Notes(member) {
			if r.StandingOn(family[0], note.Serial, false) == model.Note && !r.IsProposal(note.Serial) {
				all = append(all, note.Node)
			}
		}
	}
	for _, serial := range r.WithStanding(family[0], func(s model.Standing) bool { return s == model.Rejected }) {
		all = append(all, derive.Node{Serial: serial, Order: r.Brief(serial).Order()})
	}
	slices.SortFunc(all, func(a, b derive.Node) int { return b.Order.Compare(a.Order) })
	return slices.CompactFunc(all, func(a, b derive.Node) bool { return a.Serial == b.Serial })
}

// chiefReasons picks among too many decisions in force: the relevant ones, the heads, those behind its properties,
// its rules, those behind the links shown, and then the newest.
func (r *reading) chiefReasons(family []model.ElementID, e *answers.Element, relevant []model.Serial) (serials []model.Serial) {
	add := func(serial model.Serial) {
		if len(serials) < maxReasons && !slices.Contains(serials, serial) && r.StandingOn(family[0], serial, true).IsLive() && !r.IsStatement(serial) {
			serials = append(serials, serial)
		}
	}
	for _, serial := range relevant {
		add(serial)
	}
	for _, member := range r.rootAndBranched(family) {
		for _, head := range r.Heads(member) {
			add(head.Serial)
		}
	}
	for _, value := range e.Values {
		if d, ok := r.Decision(value.SetBy.ID); ok && !value.IsLink() {
			add(d.Serial)
		}
	}
	for _, rule := range r.Rules(e.ID, maxReasons) {
		add(rule)
	}
	for _, value := range e.Values {
		if d, ok := r.Decision(value.SetBy.ID); ok {
			add(d.Serial)
		}
	}
	for _, t := range r.touches(family, 20*maxReasons) {
		add(t.Serial)
	}
	return serials
}

func (r *reading) warning(e *answers.Element) string {
	var warnings []string
	for _, member := range e.Branches {
		branch := r.Branch(member.ID)
		var disputed []string
		for i, k := range branch.Keys {
			if branch.Contests[i].Disputed {
				disputed = append(disputed, r.slot(k).Label())
			}
		}
		warning := fmt.Sprintf("%s has an open branch with %d sides, ", member, len(branch.Sides))
		if len(disputed) > 0 {
			warning += "which dispute " + strings.Join(pageOf(disputed, Page{Limit: 10}), ", ") + ": do not rely on that until someone settles it."
		} else {
			warning += "which dispute no value, but nobody has settled it yet."
		}
		warnings = append(warnings, warning)
	}
	if fate := e.NotInForce; fate != "" {
		var successors []string
		for _, successor := range pageOf(e.SupersededBy, Page{Limit: maxSuccessors}) {
			successors = append(successors, successor.String())
		}
		if len(successors) > 0 {
			fate = "superseded by " + strings.Join(successors, " and ")
		}
		values := "its values"
		if model.StatusStanding(e.NotInForce) != model.Proposed && r.wasDecidedOnSinceClosing(e.ID) {
			values = "its earlier values"
		}
		warnings = append(warnings, fmt.Sprintf("%s is %s, so %s are not in force.", e.ElementRef, fate, values))
	}
	return strings.Join(warnings, " ")
}

// wasDecidedOnSinceClosing reports whether a closed element has more in force than the decision that closed it.
func (r *reading) wasDecidedOnSinceClosing(root model.ElementID) bool {
	return slices.ContainsFunc(r.WithStanding(root, model.Standing.IsLive), func(s model.Serial) bool {
		return !slices.ContainsFunc(r.Event(s).Decision.FinalWrites(), model.Write.MayClose)
	})
}
