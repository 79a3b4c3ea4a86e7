package graph

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"pgregory.net/rapid"

	"precedent/log"
	"precedent/model"
)

var (
	testNames = []model.Name{{Kind: "service", Name: "Cart"}, {Kind: "service", Name: "Search"}, {Kind: "store", Name: "Redis"}, {Kind: "concept", Name: "发票"}}
	// amendedTitles share no word with the titles that decisions start with.
	amendedTitles = []string{"Corrected heading", "Second wording"}
	firstDay      = time.Date(2025, 1, 1, 0, 0, 0, 0, time.UTC)
)

func pick[T any](t *rapid.T, from ...T) T { return rapid.SampledFrom(from).Draw(t, "pick") }

func chance(t *rapid.T, oneIn int) bool { return rapid.IntRange(1, oneIn).Draw(t, "chance") == oneIn }

// randomContent draws from few enough choices that decisions collide on elements, values and ids.
func randomContent(t *rapid.T) (d model.Decision, written []model.ElementID) {
	d.Title = pick(t, "Use Redis", "use  redis", "Drop the <cache> & move on", "Tabs\tand\b\fcontrols\u2028")
	d.Refs = pick(t, "", "", model.RetiresPatterns.System+":"+model.RetiresPatterns.URL)
	upsert := func() model.ElementID {
		name := pick(t, testNames...)
		if chance(t, 5) {
			name.Name = strings.ToUpper(name.Name)
		}
		d.Mutations = append(d.Mutations, model.Mutation{Op: model.UpsertElement, Element: name.ID(), Kind: name.Kind, Name: name.Name})
		return name.ID()
	}
	for range rapid.IntRange(0, 3).Draw(t, "mutations") {
		id := upsert()
		key, value := pick(t, "ttl", "storage", "status", "status", "paths", "paths", model.RevisionProp, "a\x00b"), pick(t, "", "redis", "two\nlines", "retired", "proposed", "rejected")
		switch op := pick(t, model.SetProp, model.SetProp, model.UpsertElement, model.AddLink, model.RetireLink, ""); op {
		case "":
			continue
		case model.UpsertElement:
			d.Mutations[len(d.Mutations)-1].Props = map[string]string{key: value}
		case model.SetProp:
			d.Mutations = append(d.Mutations, model.Mutation{Op: op, Element: id, Key: key, Value: value})
		default:
			link := model.Mutation{Op: op, Element: id, From: id, To: upsert(), LinkKind: pick(t, "USES", "USES", "CALLS", model.RenamedTo, model.MergedInto, model.Supersedes)}
			d.Mutations = append(d.Mutations, link)
		}
		written = append(written, id)
	}
	if len(d.Mutations) > 0 && chance(t, 6) { // so many that its names are stored by element
		again := model.Mutation{Op: model.UpsertElement, Element: d.Mutations[0].Element, Kind: d.Mutations[0].Kind, Name: d.Mutations[0].Name + " "}
		d.Mutations = append(d.Mutations, slices.Repeat([]model.Mutation{again}, wide)...)
	}
	d.ID = d.ContentID()
	return d, written
}

// randomVerb makes a decision into a rule, a replacement or a proposal, or gives a statement about an earlier one, or accepts that.
func randomVerb(t *rapid.T, d model.Decision, written []model.ElementID, earlier model.Decision) (model.Decision, []model.ElementID) {
	on := pick(t, testNames...)
	mark := func(m model.Mark, value string) { d.Mutations = append(d.Mutations, m.On(on.ID(), on, value)) }
	setState := func(id model.DecisionID, state string) {
		d.Mutations = append(d.Mutations, model.Mutation{Op: model.SetProp, Element: on.ID(), Key: model.StateKey(id).Key, Value: state})
		written = append(written, on.ID())
	}
	subject := earlier.ID
	if id, isProposal := earlier.Marked(model.Propose.Mark()); isProposal && chance(t, 3) {
		proposal := earlier.Proposal()
		earlier.Mutations, earlier.ID = proposal.Mutations, model.DecisionID(id)
		return earlier, proposal.Targets
	} else if isProposal && !chance(t, 4) {
		subject = model.DecisionID(id)
	}
	switch verb := pick(t, "rule", "replace", model.Propose, model.Reject, model.Comment, model.Amend, model.Retract, model.Retract); verb {
	case "rule":
		mark(model.RuleMark, "")
		written = append(written, on.ID())
	case "replace":
		mark(model.RuleMark, "")
		setState(subject, model.StateReplacedBy(d.Title, ""))
	case model.Propose:
		mark(model.ReviewedMark, "")
		proposal := model.Proposal{Mutations: d.Mutations, Targets: slices.Compact(slices.Sorted(slices.Values(append(written, on.ID()))))}
		id := d.ContentID()
		d.Mutations, written = nil, nil
		for _, m := range proposal.Mutations {
			if m.Op == model.UpsertElement {
				d.Mutations = append(d.Mutations, model.Mutation{Op: m.Op, Element: m.Element, Kind: m.Kind, Name: m.Name})
			}
		}
		mark(verb.Mark(), string(id))
		mark(model.ContentMark, model.Content(proposal))
	default:
		if verb != model.Retract {
			d.Mutations, written = nil, nil
		}
		mark(verb.Mark(), string(subject))
		switch verb {
		case model.Reject:
			setState(subject, model.StateRejected)
		case model.Amend:
			d.Rationale = pick(t, "", "A better reason about the cache")
			mark(model.ContentMark, model.Content(model.Amendment{Title: pick(t, amendedTitles[0], amendedTitles[1], "")}))
		}
	}
	d.ProvenanceOnly = len(written) == 0
	d.ID = d.ContentID()
	return d, written
}

type historyKind int

const (
	// A wild history has duplicate events, rings, supersessions of what never arrives, wide
	// decisions, old events without targets, and events that do not apply.
	wild historyKind = iota
	// In an odd one, shapes and targets, which no id covers, also leave out elements that a decision changes.
	odd
	// In a calm one, every writer has seen all that came before.
	calm
)

// randomContents returns what some decisions say, and the elements that each writes to.
func randomContents(t *rapid.T, kind historyKind, verbs bool) (contents []model.Decision, written [][]model.ElementID) {
	contents = make([]model.Decision, rapid.IntRange(1, 24).Draw(t, "decisions"))
	written = make([][]model.ElementID, len(contents))
	for i := range contents {
		if contents[i], written[i] = randomContent(t); i > 0 && chance(t, 8) && kind != calm {
			contents[i], written[i] = contents[i/2], written[i/2]
		} else if i > 0 && verbs && chance(t, 3) {
			contents[i], written[i] = randomVerb(t, contents[i], written[i], pick(t, contents[:i]...))
		}
		if kind == calm && slices.ContainsFunc(contents[:i], func(d model.Decision) bool { return d.ID == contents[i].ID }) {
			contents[i] = model.Decision{Title: fmt.Sprint("note ", i)}
			contents[i].ID, written[i] = contents[i].ContentID(), nil
		}
	}
	return contents, written
}

// randomHistory returns the shards of a few writers. With verbs it has rules and statements too.
func randomHistory(t *rapid.T, kind historyKind, verbs bool) (shards [][]*model.Event) {
	contents, written := randomContents(t, kind, verbs)
	shards = make([][]*model.Event, rapid.IntRange(1, 4).Draw(t, "writers"))
	outOfOrder := chance(t, 3)
	clock := int64(1)
	for i, d := range contents {
		d.Targets = slices.Clone(written[i])
		isMarked := slices.ContainsFunc(d.Mutations, func(m model.Mutation) bool { return m.IsMark() })
		if chance(t, 4) && !isMarked {
			d.Targets = append(d.Targets, pick(t, testNames...).ID())
		}
		d.Shapes = slices.Clone(d.Targets)
		for _, m := range d.Mutations {
			d.Shapes = append(d.Shapes, m.Element)
		}
		d.Shapes, d.Targets = slices.Compact(slices.Sorted(slices.Values(d.Shapes))), slices.Compact(slices.Sorted(slices.Values(d.Targets)))
		if d.ProvenanceOnly = len(d.Targets) == 0; chance(t, 10) && !isMarked {
			d.Targets, d.ProvenanceOnly = nil, false
		}
		for j := range contents {
			if j < i && kind == calm || kind != calm && (j < i || outOfOrder) && chance(t, 2+max(i-j, j-i)/2) {
				d.Supersedes = append(d.Supersedes, contents[j].ID)
			}
		}
		if chance(t, 4) {
			for absent := range wide {
				d.Supersedes = append(d.Supersedes, model.DecisionID(fmt.Sprintf("d_%024x", absent+1)))
			}
		}
		if chance(t, 20) && kind != calm {
			d.ID = pick[model.DecisionID](t, "d_000000000000000000000000", "nonsense")
		}
		if kind == odd {
			dropped := func(model.ElementID) bool { return chance(t, 4) }
			d.Shapes, d.Targets = slices.DeleteFunc(d.Shapes, dropped), slices.DeleteFunc(d.Targets, dropped)
			d.ProvenanceOnly = d.ProvenanceOnly || chance(t, 8)
		}
		writer := rapid.IntRange(0, len(shards)-1).Draw(t, "writer")
		if !chance(t, 3) || kind == calm {
			clock++
		}
		e := &model.Event{Decision: d, Header: model.Header{
			Op: model.OpAssert, Actor: "someone", Install: model.InstallID(fmt.Sprintf("i%016x", writer)), Lamport: clock,
			RecordedAt: firstDay.AddDate(0, 0, rapid.IntRange(0, 9).Draw(t, "day")).Format(time.RFC3339),
		}}
		if own := shards[writer]; len(own) > 0 {
			e.Parents = model.ParentsOf(own[len(own)-1].Hash)
		}
		e.Encode()
		shards[writer] = append(shards[writer], e)
	}
	return shards
}

type failer interface {
	Helper()
	Fatal(args ...any)
}

func must(t failer, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newProjection(t failer, parent string) *Projection {
	dir, err := os.MkdirTemp(parent, "store")
	must(t, err)
	store, err := log.Create(dir)
	must(t, err)
	return New(store, func(int64, int64) {})
}

func shardPath(p *Projection, install model.InstallID) string {
	return filepath.Join(p.store.Dir(), "log", string(install)+".ndjson")
}

// land appends events to their shards, as a sync does.
func land(t failer, p *Projection, events ...*model.Event) {
	for _, e := range events {
		file, err := os.OpenFile(shardPath(p, e.Install), os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
		must(t, err)
		_, err = file.Write(append(e.Encode(), '\n'))
		must(t, err)
		must(t, file.Close())
	}
}
