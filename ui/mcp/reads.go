package mcp

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"precedent/app"
	"precedent/app/answers"
	"precedent/model"
	"precedent/ui/text"
)

func addReads(box *toolbox) {
	add(box, tool[contextInput, *contextAnswer]{
		name: "context", title: "Decisions that govern files", call: readContext,
		description: "Call this before changing code. Returns the elements that govern some files or a topic, with their values and links, " +
			"the decisions in force and the dead ends. With no arguments, returns what was decided on most recently.",
		nothing: func(b *bounds) *contextAnswer { return b.context(answers.Context{}) },
	})
	add(box, tool[searchInput, *searchAnswer]{
		name: "search", title: "Search decisions", call: search,
		description: "Finds decisions and elements by words, best first, tolerating typos and word forms. " +
			"Use it to answer \"why is it like this?\" or \"has this been tried?\", and to find an element's name before recording.",
		nothing: func(b *bounds) *searchAnswer {
			return b.results(answers.Results{Confidence: answers.Confidence{Match: answers.MatchNone}})
		},
	})
	add(box, tool[historyInput, *historyAnswer]{
		name: "history", title: "History of an element", call: history,
		description: "Lists the latest decisions on one element, oldest first, each with its standing, replaced ones included.",
		nothing:     func(b *bounds) *historyAnswer { return b.history(answers.History{}, 0) },
	})
	add(box, tool[showInput, *showAnswer]{
		name: "show", title: "Show a decision or an element", call: show,
		description: "Shows one decision in full, with each value before and after, or one element, with each value beside the decision that set it.",
		nothing:     func(*bounds) *showAnswer { return &showAnswer{} },
	})
	add(box, tool[branchesInput, *branchesAnswer]{
		name: "branches", title: "Open disagreements", call: branches,
		description: "Lists open branches: elements that teammates decided on without seeing each other's decisions. " +
			"Each has its heads, every side's reasons and the disputed values.",
		nothing: func(b *bounds) *branchesAnswer { return b.branches(answers.Branches{}, 0) },
	})
}

type contextInput struct {
	Paths []string `json:"paths,omitempty" jsonschema:"files, folders or globs: absolute, or relative to the project"`
	About string   `json:"about,omitempty" jsonschema:"a topic, or a question in your own words"`
	Diff  bool     `json:"diff,omitempty" jsonschema:"also the files with uncommitted changes"`
	Since string   `json:"since,omitempty" jsonschema:"a git revision, such as main: also all that this git branch has changed since it"`
	Max   int      `json:"max,omitempty" jsonschema:"how many elements; 10 by default, 4 for a topic, 50 at most"`
}

func (in contextInput) paths() []string { return in.Paths }

type contextAnswer struct {
	Items []contextItem `json:"items"`
	Total int           `json:"total" jsonschema:"how many elements match"`
	Match answers.Match `json:"match,omitempty" jsonschema:"for about: strong, weak, or none if nothing recorded seems to answer"`
	remarks
}

type contextItem struct {
	Element      string            `json:"element"`
	Warning      string            `json:"warning,omitempty"`
	Props        map[string]string `json:"props,omitempty"`
	PathsIn      string            `json:"paths_in,omitempty" jsonschema:"the other repository that its paths belong to"`
	Links        []string          `json:"links,omitempty"`
	Why          []decision        `json:"why"`
	SupersededBy []string          `json:"superseded_by,omitempty" jsonschema:"its successors, which follow it in items"`
	Comments     []statement       `json:"comments,omitempty"`
	LeftOut      string            `json:"left_out,omitempty"`
}

// How much a topic and a search give unless more is asked for. The answer is nearly always among the first few,
// whereas every element that governs a file applies to it.
const (
	topicItems     = 4
	topicDecisions = 4 // for each element
	searchHits     = 6
)

func readContext(ctx context.Context, a *app.App, in contextInput) (func(*bounds) *contextAnswer, error) {
	standard := 10
	in.Diff = in.Diff || in.Since != ""
	if in.About != "" && len(in.Paths) == 0 && !in.Diff {
		standard = topicItems
	}
	found, err := a.Context(ctx, app.ContextQuery{Dir: a.WorkDir(), Paths: in.Paths, About: in.About, Diff: in.Diff, Rev: in.Since, Max: limit(in.Max, standard)})
	trouble := syncTrouble(a)
	for i := range found.Items {
		leadWithRelevant(&found.Items[i], standard == topicItems)
	}
	return func(b *bounds) *contextAnswer {
		if b.note(trouble); found.UnchangedSince == "HEAD" {
			b.note(text.Unchanged("HEAD") + " For all that this git branch has changed, give since, such as main.")
		} else if found.UnchangedSince != "" {
			b.note(text.Inert(text.Unchanged(found.UnchangedSince)))
		}
		if found.Total == 0 && (found.Match == "" && found.UnchangedSince == "" || len(in.Paths) > 0) {
			b.note("No element matches. Elements govern files by their `paths` property, so try search for decisions on the topic.")
		}
		return b.context(found)
	}, err
}

// leadWithRelevant puts first the decisions that match the topic, best first. If only a topic was asked about,
// it also leaves out all but the first few, and those that are disputed.
func leadWithRelevant(item *answers.ContextItem, onlyTopic bool) {
	place := func(d answers.Decision) int {
		if at := slices.Index(item.Relevant, d.ID); at >= 0 {
			return at
		}
		return len(item.Relevant)
	}
	slices.SortStableFunc(item.Why, func(a, b answers.Decision) int { return place(a) - place(b) })
	if all := len(item.Why); onlyTopic && all > topicDecisions {
		disputed := slices.DeleteFunc(item.Why[topicDecisions:], func(d answers.Decision) bool { return d.Standing != model.Disputed })
		item.Why = item.Why[:topicDecisions+len(disputed)]
		item.OmittedWhy += all - len(item.Why)
	}
}

func (b *bounds) context(c answers.Context) *contextAnswer {
	b.note(text.Inert(strings.Join(text.Doubts(c.Confidence, c.Total > 0), " ")))
	out := &contextAnswer{Items: each(b, c.Items, b.contextItem), Total: c.Total, Match: c.Match}
	if left := c.Total - len(out.Items); left > 0 {
		b.note(fmt.Sprintf("%d more elements match. Raise max, or ask about fewer paths or a narrower topic.", left))
	}
	return out
}

const maxWarning = 600

func (b *bounds) contextItem(item answers.ContextItem) contextItem {
	out := contextItem{
		Element: elementName(item.ElementRef), Warning: text.Line(shorten(item.Warning, maxWarning)), Props: map[string]string{},
		PathsIn: b.text(item.PathsIn), Links: each(b, item.Links, b.link), Why: each(b, item.Why, b.briefDecision),
		SupersededBy: some(b, "elements", item.SupersededBy, elementName), Comments: b.comments(item.Comments),
	}
	keys := slices.Sorted(maps.Keys(item.Props))
	for _, key := range keys[:min(len(keys), b.maxItems)] {
		out.Props[b.text(key)] = b.text(item.Props[key])
	}
	why, links, props := item.OmittedWhy+len(item.Why)-len(out.Why), item.OmittedLinks+len(item.Links)-len(out.Links), len(keys)-len(out.Props)
	if why+links+props > 0 {
		out.LeftOut = fmt.Sprintf("%s, %s and %s: call history or show", text.Count(why, "decision"), text.Count(links, "link"), text.Count(props, "property"))
	}
	return out
}

type searchInput struct {
	Query string `json:"query" jsonschema:"words or a question, \"a phrase\", a OR b, -word, parentheses, and the filters path:FILE tag: status: kind: element: author: repo: since: until: links:KIND:ELEMENT PROPERTY:VALUE is: (in_force, partly_replaced, replaced, disputed, proposed, rejected, note or retracted)"`
	Limit int    `json:"limit,omitempty" jsonschema:"how many hits; 6 by default, 50 at most"`
}

type searchAnswer struct {
	Hits    []hit         `json:"hits"`
	Total   int           `json:"total"`
	AtLeast bool          `json:"at_least,omitempty" jsonschema:"more decisions may match than total counts"`
	Match   answers.Match `json:"match,omitempty" jsonschema:"strong, weak, or none if nothing recorded seems to answer"`
	remarks
}

type hit struct {
	Kind     string         `json:"kind" jsonschema:"decision or element"`
	ID       string         `json:"id"`
	Name     string         `json:"name" jsonschema:"a decision's title or an element's kind:name"`
	Standing model.Standing `json:"standing,omitempty"`
	Date     string         `json:"date,omitempty"`
	Elements []string       `json:"elements,omitempty"`
	Excerpt  string         `json:"excerpt,omitempty" jsonschema:"what it decides; show has the whole rationale"`
	Matching string         `json:"matching,omitempty" jsonschema:"where the words are, if not in the name or the excerpt"`
	File     string         `json:"file,omitempty" jsonschema:"the record that it was imported from"`
	updates
}

func search(ctx context.Context, a *app.App, in searchInput) (func(*bounds) *searchAnswer, error) {
	results, err := a.Search(ctx, in.Query, limit(in.Limit, searchHits))
	return func(b *bounds) *searchAnswer { return b.results(results) }, err
}

func (b *bounds) results(r answers.Results) *searchAnswer {
	b.note(text.Inert(strings.Join(text.Doubts(r.Confidence, len(r.Hits) > 0), " ")))
	out := &searchAnswer{Match: r.Match, Total: r.Total, AtLeast: r.AtLeast, Hits: each(b, r.Hits, func(h answers.Hit) hit {
		if h.Kind == "element" {
			return hit{Kind: h.Kind, ID: h.ID, Name: elementName(answers.ElementRef{ID: model.ElementID(h.ID), Name: h.Name, Kind: h.Extra})}
		}
		summary := h.Summarize()
		return hit{
			Kind: h.Kind, ID: h.ID, Name: b.text(h.Name), Standing: h.Standing, Date: text.Day(h.When), Elements: some(b, "elements", h.Elements, b.text),
			Excerpt: b.text(summary.Text), Matching: b.text(r.MatchingPart(&h, summary)), File: b.text(summary.File), updates: b.updates(h.Updates),
		}
	})}
	if left := r.Unlisted() + len(r.Hits) - len(out.Hits); left > 0 {
		b.note(fmt.Sprintf("%d weaker hits were left out. Add words or filters, or raise limit.", left))
	}
	return out
}

type historyInput struct {
	Element string `json:"element" jsonschema:"kind:name, an id, or a name that only one element has"`
	Limit   int    `json:"limit,omitempty" jsonschema:"how many decisions; 20 by default, 50 at most"`
	Offset  int    `json:"offset,omitempty" jsonschema:"how many of the newest to skip"`
}

type historyAnswer struct {
	Element   string      `json:"element"`
	Decisions []decision  `json:"decisions"`
	Total     int         `json:"total"`
	Comments  []statement `json:"comments,omitempty" jsonschema:"those on the element itself"`
	remarks
}

func history(ctx context.Context, a *app.App, in historyInput) (func(*bounds) *historyAnswer, error) {
	page := app.Page{Offset: max(in.Offset, 0), Limit: limit(in.Limit, 20)}
	found, err := a.History(ctx, in.Element, time.Time{}, page)
	return func(b *bounds) *historyAnswer { return b.history(found, page.Offset) }, err
}

func (b *bounds) history(h answers.History, offset int) *historyAnswer {
	newest := h.Decisions[max(len(h.Decisions)-b.maxItems, 0):]
	if next := offset + len(newest); next < h.Total {
		b.note(fmt.Sprintf("%d older decisions were left out. Call again with offset %d.", h.Total-next, next))
	}
	return &historyAnswer{Element: elementName(h.ElementRef), Decisions: each(b, newest, b.decision), Total: h.Total, Comments: b.comments(h.Comments)}
}
