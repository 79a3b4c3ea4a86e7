package main

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"precedent/model"
)

// shape is the kind of history to generate.
type shape struct {
	about     string
	writers   int
	perElem   int     // decisions for each element
	hot       float64 // share of the decisions that are on one element
	hubLinks  int     // links to one element and from another
	branches  int     // branches left open at the end, besides those that chance leaves
	sides     int     // of one branch at the end, each of which sets a value of its own
	perObject int     // events in a segment
	marked    float64 // share of the words that have punctuation, Markdown or accents
}

var shapes = map[string]shape{
	"plain":    {about: "plain words", writers: 30, perElem: 50, perObject: 2000},
	"hot":      {about: "nearly every decision on one element, which the late events branch at its start", writers: 30, perElem: 50, hot: 0.99, perObject: 2000},
	"hub":      {about: "10,000 links to one element and from another", writers: 30, perElem: 8, hubLinks: 10_000, perObject: 2000},
	"branches": {about: "10,000 open branches", writers: 30, perElem: 8, branches: 10_000, perObject: 2000},
	"sides":    {about: "one branch with 3,000 sides", writers: 30, perElem: 50, sides: 3000, perObject: 2000},
	"elements": {about: "an element for every two decisions", writers: 30, perElem: 2, perObject: 2000},
	"installs": {about: "1,000 writers", writers: 1000, perElem: 50, perObject: 2000},
	"prose":    {about: "words with punctuation, Markdown and accents", writers: 30, perElem: 50, perObject: 1, marked: 0.3},
}

// generator makes a seeded history in kgai's format, as its writers would have.
type generator struct {
	shape
	random   *rand.Rand
	words    []string
	word     *rand.Zipf
	element  *rand.Zipf
	elements []*element
	installs []*install
	clock    int64
	total    int
}

type element struct {
	model.Name
	id     model.ElementID
	folder string
	// heads are its heads, and below is what the latest of them superseded.
	heads, below []model.DecisionID
	first        model.DecisionID
}

type install struct {
	id    model.InstallID
	actor string
	last  model.Hash
}

var (
	firstDay  = time.Date(2021, 1, 1, 0, 0, 0, 0, time.UTC)
	kinds     = []string{"service", "feature", "datastore", "infra", "library"}
	keys      = []string{"owner", "storage", "ttl", "tier", "protocol", "region"}
	linkKinds = []string{"DEPENDS_ON", "CALLS", "PART_OF"}
	markings  = []string{"%s,", "%s.", "(%s)", `"%s"`, "`%s`", "%s:\n\n-", "%s —", "%s’s", "é%s", "get%sByID", "<%s>", "**%s**"}
)

const historyYears = 4

func newGenerator(s shape, decisions int, seed uint64) *generator {
	g := &generator{shape: s, random: rand.New(rand.NewPCG(seed, 0)), total: decisions}
	for seen := map[string]bool{}; len(g.words) < 20_000; {
		var word []byte
		for range 2 + g.random.IntN(2) + g.random.IntN(2)*len(g.words)/10_000 {
			word = append(word, "bcdfghklmnprstvz"[g.random.IntN(16)], "aeiou"[g.random.IntN(5)])
		}
		if word = append(word, "lnrtm"[g.random.IntN(5)]); !seen[string(word)] {
			seen[string(word)], g.words = true, append(g.words, string(word))
		}
	}
	g.word = rand.NewZipf(g.random, 1.05, 2, uint64(len(g.words)-1))
	for i := range max(decisions/s.perElem, 4) {
		word := g.words[g.random.IntN(len(g.words))]
		name := model.Name{Kind: kinds[i%len(kinds)], Name: fmt.Sprintf("%s%s %d", strings.ToUpper(word[:1]), word[1:], i)}
		g.elements = append(g.elements, &element{Name: name, id: name.ID(), folder: fmt.Sprintf("src/area%d/%s%d", i%100, word, i)})
	}
	g.element = rand.NewZipf(g.random, 1.05, 10, uint64(len(g.elements)-1))
	for i := range s.writers {
		g.installs = append(g.installs, g.newInstall(fmt.Sprint("dev", i)))
	}
	return g
}

func (g *generator) newInstall(actor string) *install {
	return &install{id: model.InstallID(fmt.Sprintf("i%016x", g.random.Uint64())), actor: actor}
}

func (g *generator) text(least, most int) string {
	words := make([]string, least+g.random.IntN(most-least+1))
	for i := range words {
		words[i] = g.words[g.word.Uint64()]
		if g.marked > 0 && i > 0 && g.chance(g.marked) {
			words[i] = fmt.Sprintf(markings[g.random.IntN(len(markings))], words[i])
		}
	}
	return strings.ToUpper(words[0][:1]) + strings.Join(words, " ")[1:]
}

func (g *generator) chance(p float64) bool { return g.random.Float64() < p }

// next returns the nth event's line, and who wrote it.
func (g *generator) next(n int) (*install, []byte) {
	on, to := g.elements[g.element.Uint64()], (*element)(nil)
	concurrent := g.chance(0.01)
	switch left := g.total - n; {
	case n < len(g.elements):
		on = g.elements[n]
	case left <= g.sides:
		on, concurrent = g.elements[0], true
	case left <= 2*g.branches:
		on, concurrent = g.elements[(left-1)/2%len(g.elements)], left%2 == 1
	case left <= g.hubLinks:
		on, to = g.elements[0], g.elements[left%len(g.elements)]
	case left <= 2*g.hubLinks:
		on, to = g.elements[left%len(g.elements)], g.elements[0]
	case g.chance(g.hot):
		on = g.elements[0]
	}
	if to == nil && g.chance(0.15) {
		to = g.elements[g.element.Uint64()]
	}
	if !concurrent {
		g.clock++
	}
	date := firstDay.Add(time.Duration(float64(n) / float64(g.total) * historyYears * 365 * 24 * float64(time.Hour)))
	if g.chance(0.03) {
		date = date.AddDate(0, 0, -g.random.IntN(200))
	}
	writer := g.installs[g.random.IntN(len(g.installs))]
	return writer, writer.write(g.decide(writer, on, to, concurrent), max(g.clock, 1), date)
}

// decide makes a decision on an element. A concurrent one has not seen the element's latest.
func (g *generator) decide(by *install, on, to *element, concurrent bool) model.Decision {
	d := model.Decision{Title: g.text(3, 8), Rationale: g.text(15, 45) + ".", Author: by.actor, Shapes: []model.ElementID{on.id}}
	d.Mutations = []model.Mutation{{Op: model.UpsertElement, Element: on.id, Kind: on.Kind, Name: on.Name.Name}}
	if on.first != "" && g.branches == 0 && g.chance(0.02) {
		d.Summary, d.ProvenanceOnly = "element "+on.Name.Name, true
		d.ID = d.ContentID()
		return d
	}
	if on.first == "" {
		d.Mutations[0].Props = map[string]string{model.PathsProp: on.folder + "/**"}
	}
	key := keys[g.random.IntN(len(keys))]
	if concurrent && g.sides > 0 {
		key += fmt.Sprint(len(on.heads))
	}
	d.Mutations = append(d.Mutations, model.Mutation{Op: model.SetProp, Element: on.id, Key: key, Value: g.words[g.word.Uint64()]})
	d.Summary, d.Targets = "set "+on.String()+"."+key, []model.ElementID{on.id}
	if to != nil && to != on {
		kind := linkKinds[g.random.IntN(len(linkKinds))]
		d.Mutations = append(d.Mutations,
			model.Mutation{Op: model.UpsertElement, Element: to.id, Kind: to.Kind, Name: to.Name.Name},
			model.Mutation{Op: model.AddLink, Element: on.id, From: on.id, To: to.id, LinkKind: kind})
		d.Summary, d.Shapes = d.Summary+"; link "+on.String()+"-"+kind+"->"+to.String(), slices.Sorted(slices.Values(append(d.Shapes, to.id)))
	}
	if g.chance(0.2) {
		d.Refs = fmt.Sprint("pr:https://example.com/pull/", g.random.IntN(g.total))
	}
	d.ID = d.ContentID()
	if on.first = cmp.Or(on.first, d.ID); concurrent {
		d.Supersedes, on.heads = on.below, append(on.heads, d.ID)
	} else {
		on.below, on.heads = slices.Sorted(slices.Values(on.heads)), []model.DecisionID{d.ID}
		d.Supersedes = on.below
	}
	return d
}

func (i *install) write(d model.Decision, clock int64, date time.Time) []byte {
	e := model.Event{Decision: d, Header: model.Header{
		Op: model.OpAssert, Actor: i.actor, Install: i.id, Lamport: clock, RecordedAt: date.Format(time.RFC3339), Parents: model.ParentsOf(i.last),
	}}
	line := append(e.Encode(), '\n')
	i.last = e.Hash
	return line
}

// segment is an object of the bucket.
type segment struct {
	key   string
	lines []byte
}

func segmentKey(id model.InstallID, seq, events int) string {
	return fmt.Sprintf("segments/%s/%06d-%d.ndjson", id, seq, events)
}

// segments yields the whole history as its writers would have pushed it.
func (g *generator) segments(yield func(segment) bool) {
	type open struct {
		lines       []byte
		events, seq int
	}
	pending := map[*install]*open{}
	push := func(writer *install) bool {
		o := pending[writer]
		pending[writer] = &open{seq: o.seq + 1}
		return o.events == 0 || yield(segment{segmentKey(writer.id, o.seq, o.events), o.lines})
	}
	for _, writer := range g.installs {
		pending[writer] = &open{seq: 1}
	}
	for n := range g.total {
		writer, line := g.next(n)
		o := pending[writer]
		if o.lines, o.events = append(o.lines, line...), o.events+1; o.events == g.perObject && !push(writer) {
			return
		}
	}
	for _, writer := range g.installs {
		if !push(writer) {
			return
		}
	}
}

// late is a segment from a writer who has been away: its one event belongs in the middle of the history.
func (g *generator) late() segment {
	writer := g.newInstall("late")
	on := g.elements[g.element.Uint64()]
	if g.hot > 0 {
		on = g.elements[0]
	}
	on.below = []model.DecisionID{on.first}
	d := g.decide(writer, on, nil, true)
	return segment{segmentKey(writer.id, 1, 1), writer.write(d, max(g.clock/2, 1), firstDay.AddDate(historyYears/2, 0, 0))}
}
