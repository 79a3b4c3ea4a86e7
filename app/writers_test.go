package app_test

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"precedent/app"
	"precedent/app/answers"
	"precedent/model"
	"precedent/model/codes"
)

var (
	teamSeeds     = flag.Int("team.seeds", 1, "how many teams of three writers to play")
	firstTeamSeed = flag.Int("team.first", 1, "the seed of the first team")
)

// team is three writers who use every verb at random, meet, and resolve their branches.
type team struct {
	t      *testing.T
	random *rand.Rand
	desks  []*desk
	titles int
	// retractors are the writers who retracted something in this round. No resolution takes that back.
	retractors map[*desk]bool
}

var teamNames = []string{"Cart", "Kart", "Basket", "Bag", "Ship"}

func oneOf[T any](random *rand.Rand, from ...T) T { return from[random.IntN(len(from))] }

func TestThreeWritersWithEveryVerb(t *testing.T) {
	for seed := *firstTeamSeed; seed < *firstTeamSeed+*teamSeeds; seed++ {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			m := &team{t: t, random: rand.New(rand.NewPCG(uint64(seed), 0)), desks: []*desk{newDesk(t, "ann"), newDesk(t, "bob"), newDesk(t, "cat")}}
			for _, name := range teamNames[:2] {
				m.desks[0].decide("start "+name, name, "a="+name, "paths=src/"+name)
			}
			for round := 0; round < 4 && !t.Failed(); round++ {
				meet(m.desks...)
				m.playRound()
			}
			meet(m.desks...)
			for _, d := range m.desks[1:] {
				expect(t, "what two replicas say", d.everything(), m.desks[0].everything())
			}
			sure(m.desks[0].Rebuild(t.Context()))
			expect(t, "what a rebuilt replica says", m.desks[0].everything(), m.desks[1].everything())
		})
	}
}

func (m *team) playRound() {
	m.t.Log("a new round")
	m.retractors = map[*desk]bool{}
	base, saw := m.desks[0].view(), map[*desk]view{}
	for _, d := range m.desks {
		for range m.random.IntN(4) {
			m.act(d)
		}
		saw[d] = d.view()
	}
	meet(m.desks...)
	taker := oneOf(m.random, m.desks...)
	taker.checkInForce()
	branches := sure(taker.Branches(m.t.Context(), app.BranchQuery{})).Branches
	keepAll := m.random.IntN(2) == 0 && !slices.ContainsFunc(branches, func(b answers.Branch) bool { return !b.Compatible })
	var sidedOn []model.ElementID // the elements on which the taker has a side
	for _, b := range branches {
		for _, side := range b.Sides {
			if side.Mine {
				sidedOn = append(sidedOn, b.ID)
			}
		}
	}
	var compared []string // what the taker called them
	for _, id := range sidedOn {
		compared = append(compared, saw[taker].rootOf[id])
	}
	m.resolveAll(taker, keepAll)
	taker.checkInForce()

	after := taker.view()
	switch delete(m.retractors, taker); {
	case len(m.retractors) > 0:
	case keepAll:
		for _, d := range m.desks {
			m.checkNothingLost(base, saw[d], after, branches)
		}
	default:
		for _, name := range compared {
			expect(m.t, "what the taker saw of "+name, after.values[name], saw[taker].values[name])
		}
	}
}

// resolveAll resolves every branch, those in which the writer has a side first. Two branches that
// share their heads may have to be resolved in a certain order, but some order must work.
func (m *team) resolveAll(d *desk, keepAll bool) {
	for range 20 {
		open := sure(d.Branches(m.t.Context(), app.BranchQuery{})).Branches
		if len(open) == 0 {
			return
		}
		slices.SortStableFunc(open, func(a, b answers.Branch) int { return min(ownSide(b), 0) - min(ownSide(a), 0) })
		if !slices.ContainsFunc(open, func(b answers.Branch) bool { return m.resolve(d, b, keepAll) }) {
			m.t.Fatal("each branch has to wait for another")
		}
	}
	m.t.Fatal("the branches never end")
}

func ownSide(b answers.Branch) int {
	return slices.IndexFunc(b.Sides, func(s answers.Side) bool { return s.Mine })
}

// resolve reports false if another branch has to be resolved first.
func (m *team) resolve(d *desk, b answers.Branch, keepAll bool) bool {
	res := app.Resolution{Element: string(b.ID), Why: "So.", KeepAll: keepAll && b.Compatible}
	if !res.KeepAll {
		res.Take = b.Heads[max(0, ownSide(b))]
	}
	_, err := d.Resolve(m.t.Context(), res, plainly)
	m.t.Logf("%s resolves %s %v %v: %+v: %v", sure(d.Actor(m.t.Context())), b.Name, b.Titles, b.Disputed, res.Choice, err)
	for i := 0; model.CodeOf(err) == codes.SettledElsewhere && i < len(b.Heads); i++ { // some side agrees with that
		res.Take = b.Heads[i]
		_, err = d.Resolve(m.t.Context(), res, plainly)
	}
	if err != nil && model.CodeOf(err) != codes.OpenBranch {
		m.t.Fatal(err)
	}
	return err == nil
}

// checkNothingLost demands that each value which a writer changed on a branched element is still so.
func (m *team) checkNothingLost(base, saw, after view, branches []answers.Branch) {
	for _, b := range branches {
		name := saw.rootOf[b.ID]
		for key, value := range saw.values[name] {
			changed := !slices.ContainsFunc(slices.Collect(maps.Values(base.values)), func(values map[string]string) bool { return values[key] == value })
			if now := after.values[after.rootOf[b.ID]][key]; changed && now != value && !strings.HasPrefix(key, "rule ") {
				m.t.Errorf("a compatible branch on %s lost %s=%s: it is %q", name, key, value, now)
			}
		}
	}
}

// act uses one verb. A refusal is a fair answer, but any other error is not.
func (m *team) act(d *desk) {
	ctx, random := m.t.Context(), m.random
	m.titles++
	name, other := oneOf(random, teamNames...), oneOf(random, teamNames...)
	e := app.Entry{Title: fmt.Sprint("decision ", m.titles), On: name, Why: "Because."}
	for range random.IntN(3) {
		e.Set = append(e.Set, fmt.Sprint(oneOf(random, "a", "b", "paths"), "=", oneOf(random, "", fmt.Sprint("v", m.titles), fmt.Sprint("w", m.titles))))
	}
	subject := string(oneOf(random, sure(d.Log(ctx, "is:in_force is:replaced is:partly_replaced is:note is:retracted", app.Page{Limit: 8})).Decisions...).ID)
	if waiting := sure(d.Proposals(ctx, app.Page{})); len(waiting) > 0 && random.IntN(2) == 0 {
		subject = string(waiting[0].ID)
	}
	var err error
	verb := oneOf(random, "record", "record", "record", "status", "link", "replace", "note", "propose", "propose", "accept", "accept", "reject",
		"comment", "amend", "retract", "revert", "rename", "rename", "merge", "merge", "retire", "supersede", "supersede")
	switch verb {
	case "status":
		e.Set = []string{"status=" + oneOf(random, "proposed", "accepted", "rejected")}
	case "link":
		e.Link = []string{"USES:store:Redis"}
	case "supersede":
		if e.Link = []string{"SUPERSEDED_BY:service:Heir"}; random.IntN(2) == 0 {
			e.On, e.Link = "service:Heir", []string{"SUPERSEDES:" + name}
		}
	case "replace":
		e.On, e.Replaces = "", []string{subject}
	case "note":
		e.Set, e.Note = nil, true
	case "propose":
		e.Propose = true
	}
	switch verb {
	case "accept":
		_, err = d.Accept(ctx, subject, "", true, plainly)
	case "reject":
		_, err = d.Reject(ctx, subject, "No.", plainly)
	case "comment":
		_, err = d.Comment(ctx, oneOf(random, subject, name), e.Title, plainly)
	case "amend":
		_, err = d.Amend(ctx, subject, app.Correction{Why: e.Title}, plainly)
	case "retract":
		_, err = d.Retract(ctx, subject, "A slip.", plainly)
		m.retractors[d] = true
	case "revert":
		_, err = d.Revert(ctx, subject, e.Title, plainly)
	case "rename":
		_, err = d.Rename(ctx, name, other, e.Title, plainly)
	case "merge":
		_, err = d.Merge(ctx, name, other, e.Title, plainly)
	case "retire":
		_, err = d.Retire(ctx, name, e.Title, plainly)
	default:
		_, err = d.Record(ctx, e, plainly)
	}
	if model.CodeOf(err) == codes.Failed {
		m.t.Fatal(err)
	} else if err == nil {
		m.t.Logf("%s: %s %q on %s %v, other %s, subject %q", sure(d.Actor(ctx)), verb, e.Title, name, append(e.Set, e.Link...), other, d.page(model.DecisionID(subject)).Title)
	}
}

// view is what one writer sees.
type view struct {
	// values has the values and the rules in force of each element, by its name.
	values map[string]map[string]string
	// rootOf maps each id, also of a former name, to the name that it now leads to.
	rootOf map[model.ElementID]string
	// valuesOf is values by the element's id. Two elements are shown under one name if a rename is reverted after its old name was reused.
	valuesOf map[model.ElementID]map[string]string
}

func (d *desk) view() view {
	v := view{map[string]map[string]string{}, map[model.ElementID]string{}, map[model.ElementID]map[string]string{}}
	for _, row := range sure(d.Elements(d.t.Context(), "", nowadays, app.Page{})) {
		e, values := sure(d.Element(d.t.Context(), string(row.ID), nowadays, 0)), map[string]string{}
		for _, value := range e.Values {
			values[value.Label()] = value.Value
		}
		for _, decision := range sure(d.History(d.t.Context(), string(e.ID), nowadays, app.Page{})).Decisions {
			if decision.Standing == model.InForce && strings.HasPrefix(decision.Summary, "rule on") {
				values["rule "+decision.Title] = "in force"
			}
		}
		v.values[e.Name] = values
		for _, name := range append(e.Formerly, e.ElementRef) {
			v.rootOf[name.ID], v.valuesOf[name.ID] = e.Name, values
		}
	}
	return v
}

// checkInForce demands that every value of a decision in force is the value that its element has.
func (d *desk) checkInForce() {
	now := d.view()
	for _, decision := range sure(d.Log(d.t.Context(), "is:in_force", app.Page{})).Decisions {
		for _, c := range d.page(decision.ID).Changes {
			if has := now.valuesOf[c.Element.ID][c.Label()]; has != c.After && !c.IsBookkeeping() && c.Key != model.StatusProp && !c.Forwards() {
				d.t.Errorf("%q is in force with %s of %s as %q, but that is %q", decision.Title, c.Label(), c.Element.Name, c.After, has)
			}
		}
	}
	for _, decision := range sure(d.Log(d.t.Context(), "is:partly_replaced", app.Page{})).Decisions {
		if len(decision.Overwritten) == 0 {
			d.t.Errorf("%q is partly replaced, and nothing says by what", decision.Title)
		}
	}
}

func (d *desk) everything() []string {
	all := d.facts()
	for _, decision := range sure(d.Log(d.t.Context(), "", app.Page{})).Decisions {
		all = append(all, fmt.Sprint(decision.ID, decision.Rationale, decision.Standing, len(decision.Comments)))
	}
	return all
}
