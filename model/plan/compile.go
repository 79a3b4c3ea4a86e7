package plan

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"precedent/model"
	"precedent/model/codes"
)

// compiled is an item with its names resolved. It still lacks its place among the heads.
type compiled struct {
	model.Decision
	date     time.Time
	dated    bool
	resolves []model.ElementID
	creates  []model.ElementID // by an explicit upsert
	// proposed is set if it is only to be proposed, and accepted if it is a proposal that is now recorded.
	proposed, accepted bool
	// verb is set for a statement. Of those, only a comment can be a retry.
	verb model.Verb
	// variants counts those of it that are recorded already.
	variants int
	// underNewNames is the same item with renames followed, where the log holds it under the old names.
	underNewNames *compiled
	// withoutReview is set if the item is only to be proposed. It is the same item as it would be recorded at once, which has another id.
	withoutReview *compiled
	// ownMutations counts the mutations that come from the draft.
	ownMutations int

	summary   []string
	follow    bool // write to what an element was renamed to
	forwarded bool // some name has been renamed
	// spelled and called find the elements upserted so far, by id and by normalised name.
	spelled map[model.ElementID]model.Name
	called  map[string][]model.Name
}

// compile turns an item into a decision. Names that have been renamed are followed, but the
// item is first looked for under the old ones, since it may be a retry from before the rename.
func (b *batch) compile(item *Item) (*compiled, error) {
	if item.accepts != nil {
		return &compiled{Decision: *item.accepts, date: b.writer.Now.UTC(), accepted: true}, nil
	}
	c, err := b.compileNames(item, false)
	if err != nil {
		return nil, err
	}
	final := c
	if c.forwarded {
		if final, err = b.compileNames(item, true); err != nil {
			return nil, err
		} else if c.ID != final.ID && (b.isRecorded(c.ID) || c.proposed && b.isRecorded(c.withoutReview.ID)) {
			c.underNewNames = final
		} else {
			c = final
		}
	}
	for _, m := range final.Mutations {
		if m.Op == model.UpsertElement {
			b.introduce(m.Element, model.Name{Kind: m.Kind, Name: m.Name})
		}
	}
	return c, nil
}

func (b *batch) compileNames(item *Item, follow bool) (*compiled, error) {
	c := &compiled{follow: follow, date: b.writer.Now.UTC(), Decision: model.Decision{
		Title: strings.TrimSpace(item.Title), Rationale: item.Rationale, Author: cmp.Or(strings.TrimSpace(item.Author), b.writer.Actor),
	}}
	if c.Title == "" {
		return nil, model.Refuse(codes.BadInput, "a decision needs a title").Advise("say in one line what was decided")
	}
	refs, err := encodeRefs(item.Refs)
	if err = cmp.Or(c.setDate(item.Date), err); err != nil {
		return nil, err
	}
	c.Refs = item.origin.AddTo(strings.Join(refs, " "))
	for i := range item.Mutations {
		if err := b.addMutation(c, &item.Mutations[i]); err != nil {
			return nil, fmt.Errorf("mutation %d: %w", i+1, err)
		}
	}
	c.ownMutations = len(c.Mutations)
	for _, text := range item.SupersedesOn {
		id, _, err := b.resolve(c, "supersedes_on", text, asReference)
		if err != nil {
			return nil, err
		}
		if _, upserted := c.spelled[id]; !upserted && b.element(id).name.Name == "" && !b.element(id).exists {
			return nil, model.Refuse(codes.NoSuchElement, "supersedes_on names %q, and there is no such element", text).
				Advise("check its spelling, or create it with upsert_element")
		}
		c.resolves = append(c.resolves, id)
	}
	if item.Note {
		c.creates = nil
	}
	c.Shapes, c.Targets = append(c.Shapes, c.resolves...), append(c.Targets, c.resolves...)
	if err := b.addOwnVerbs(c, item); err != nil {
		return nil, err
	}
	c.Shapes = sortedSet(c.Shapes)
	c.Summary = strings.Join(c.summary, "; ")
	c.ID = c.ContentID()
	c.spelled, c.called, c.summary = nil, nil, nil // they would be much of a large batch's memory
	if c.proposed {
		direct := *c
		direct.proposed, direct.Mutations = false, c.Mutations[:len(c.Mutations)-1] // the last is the mark of review
		direct.ID = direct.ContentID()
		c.withoutReview = &direct
	}
	return c, nil
}

// addOwnVerbs adds what an item says beyond its draft.
func (b *batch) addOwnVerbs(c *compiled, item *Item) error {
	for _, w := range item.writes {
		b.addWrite(c, w)
	}
	for _, id := range item.Replaces {
		if err := b.addReplacement(c, id); err != nil {
			return err
		}
	}
	if item.Rule {
		c.Targets = append(c.Targets, c.Shapes[0])
		b.addMark(c, model.RuleMark, "")
		c.summary[0] = "rule on " + c.spelled[c.Shapes[0]].Shown().String()
	}
	if item.Upkeep {
		b.addMark(c, model.UpkeepMark, "")
		c.summary[0] = model.UpkeepSummary + c.summary[0]
	}
	if s := item.says; s != nil {
		if s.on == "" {
			c.use(unplaced.ID(), unplaced)
		} else {
			c.use(s.on, b.element(s.on).name)
		}
		b.addMark(c, s.Verb.Mark(), s.Subject)
		if s.content != "" {
			b.addMark(c, model.ContentMark, s.content)
		}
		c.verb = s.Verb
	}
	isNew := func(id model.ElementID) bool { return !b.element(id).exists && b.element(id).name.Name == "" }
	if c.proposed = item.Propose && item.says == nil && (len(c.Targets) > 0 || slices.ContainsFunc(c.creates, isNew)); c.proposed {
		for _, id := range c.resolves {
			c.use(id, b.element(id).name)
		}
		b.addMark(c, model.ReviewedMark, "")
	}
	return nil
}

// unplaced is the element that carries the marks of a statement whose subject is on no element.
// Only statements touch it, so Precedent does not list it.
var unplaced = model.Name{Kind: "precedent", Name: "Unplaced"}

// addMark puts a mark on the decision's first element.
func (b *batch) addMark(c *compiled, mark model.Mark, value string) {
	id := c.Mutations[0].Element
	c.Mutations = append(c.Mutations, mark.On(id, c.spelled[id], value))
}

// addReplacement writes the state of a decision on each element that it is about.
func (b *batch) addReplacement(c *compiled, id model.DecisionID) error {
	past, _ := b.world.Past(id)
	if err := checkIsDecision(&past); err != nil {
		return err
	}
	elements := StateElements(&past)
	if len(elements) == 0 {
		return model.Refuse(codes.BadInput, "%q is on no element, so nothing can replace it", past.Event.Decision.Title).Advise("retract it instead")
	}
	for _, element := range elements {
		to := b.writeTo(element)
		if c.forwarded = c.forwarded || to != element; c.follow {
			element = to
		}
		b.addWrite(c, model.Write{Element: element, Key: model.StateKey(id), Value: model.StateReplacedBy(c.Title, c.Rationale)})
	}
	return nil
}

// StateElements lists the elements on which a decision's state value is stored: those that it has
// authority on, all that a note touches, or a waiting proposal's targets.
func StateElements(past *Past) (elements []model.ElementID) {
	if past.IsProposal() {
		return past.Event.Decision.Targets
	}
	isNote := past.IsNote()
	for _, shape := range past.Shapes {
		if shape.Authority || isNote {
			elements = append(elements, shape.Element)
		}
	}
	return elements
}

// addWrite adds the mutation that gives a value of exactly this element.
func (b *batch) addWrite(c *compiled, w model.Write) {
	name := func(id model.ElementID) model.Name {
		c.use(id, b.element(id).name)
		return c.spelled[id].Shown()
	}
	from := name(w.Element)
	if !b.settlesSuperseding(c, w) {
		c.Targets = append(c.Targets, w.Element)
	}
	if !w.Key.IsLink() {
		c.Mutations = append(c.Mutations, model.Mutation{Op: model.SetProp, Element: w.Element, Key: w.Key.Key, Value: w.Value})
		if id, ok := w.Key.StateOf(); ok {
			c.summary = append(c.summary, string(id)+" is "+string(cmp.Or(model.StateStanding(w.Value), "restated")))
		} else {
			c.summarizeProp(from, w.Key.Key, w.Value)
		}
		return
	}
	op, verb := model.AddLink, "link "
	if w.Value == "" {
		op, verb = model.RetireLink, "retire "
	}
	c.summary = append(c.summary, verb+from.String()+"-"+w.Key.Key+"->"+name(w.Key.To).String())
	c.Mutations = append(c.Mutations, model.Mutation{Op: op, Element: w.Element, From: w.Element, To: w.Key.To, LinkKind: w.Key.Key})
}

func (c *compiled) setDate(text string) error {
	if strings.TrimSpace(text) == "" {
		return nil
	}
	span, err := model.ParseDate(text, c.date)
	switch {
	case err != nil:
		return err
	case span.From.After(c.date.Add(model.DateSlack)):
		return model.Refuse(codes.BadDate, "the date %s is in the future", span.From.Format(time.DateOnly)).Advise("check the year, or leave the date out for today")
	case span.From.Year() < 1900:
		return model.Refuse(codes.BadDate, "the date %s is before 1900", span.From.Format(time.DateOnly)).Advise("write the year with four digits")
	}
	c.date, c.dated = span.From, true
	return nil
}

// encodeRefs gives the items of a decision's refs field.
func encodeRefs(refs []model.Ref) (items []string, err error) {
	for _, ref := range refs {
		system := cmp.Or(strings.Join(strings.Fields(ref.System), "-"), "url")
		url := strings.Join(strings.Fields(ref.URL), "%20")
		item := strings.ReplaceAll(system, ":", "-") + ":" + url
		if url == "" {
			return nil, model.Refuse(codes.BadInput, "a ref needs a url").Advise(`write it as {"system":"pr","url":"https://…"}`)
		} else if model.IsOrigin(item) {
			return nil, model.Refuse(codes.BadInput, "refs of the system %q are kept for Precedent's own use", system).Advise("choose another system")
		}
		items = append(items, item)
	}
	return items, nil
}

// use upserts an element before its first use.
func (c *compiled) use(id model.ElementID, name model.Name) {
	if _, upserted := c.spelled[id]; !upserted {
		c.upsert(model.Mutation{Op: model.UpsertElement, Element: id, Kind: name.Kind, Name: name.Name})
	}
}

func (c *compiled) upsert(m model.Mutation) {
	c.Mutations = append(c.Mutations, m)
	if _, again := c.spelled[m.Element]; again {
		return
	}
	if c.spelled == nil {
		c.spelled, c.called = map[model.ElementID]model.Name{}, map[string][]model.Name{}
	}
	name, bare := model.Name{Kind: m.Kind, Name: m.Name}, model.Norm(m.Name)
	c.Shapes = append(c.Shapes, m.Element)
	c.spelled[m.Element] = name
	c.called[bare] = append(c.called[bare], name)
}

// summarizeProp adds a write to a property to the decision's summary.
func (c *compiled) summarizeProp(element model.Name, key, value string) {
	verb := "set "
	if value == "" {
		verb = "unset "
	}
	c.summary = append(c.summary, verb+element.String()+"."+key)
}
