package demo

import (
	_ "embed"
	"maps"
	"slices"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"precedent/app"
	"precedent/model"
)

//go:embed story.yaml
var storyText string

// story is what the team has done before the demo opens, and what it does while the user watches.
type story struct {
	Past, Live []turn
	Repository repository
}

// turn is one sitting of one writer: pull, record, push.
type turn struct {
	Writer string
	// Unaware skips the pull, which is how sides come to part. Offline skips the push.
	Unaware, Offline bool
	ReadsInbox       bool `yaml:"reads_inbox"`
	// InCheckout has the writer work in the repository, so that the decisions carry its git branch.
	InCheckout bool `yaml:"in_checkout"`
	Decisions  []decision
	// Rules and Proposals are recorded after Decisions. Comments maps the title of a decision to what is said of it.
	Rules, Proposals []decision
	Comments         map[string]string
}

type decision struct {
	// Ago is in days.
	Ago            int
	Title, On, Why string
	Set            map[string]model.Scalar
	// Link and Unlink hold "KIND kind:name", and Refs "system:url".
	Link, Unlink, Refs []string
	Settles            bool
}

func readStory() (s story, err error) {
	decoder := yaml.NewDecoder(strings.NewReader(storyText))
	decoder.KnownFields(true)
	err = decoder.Decode(&s)
	return s, err
}

func (d *decision) date(now time.Time) string {
	return now.AddDate(0, 0, -d.Ago).UTC().Format(time.RFC3339)
}

// entry states a rule or a proposal, which have no links.
func (d *decision) entry(now time.Time, propose bool) app.Entry {
	e := app.Entry{Title: d.Title, On: d.On, Why: strings.TrimSpace(d.Why), Refs: d.Refs, Date: d.date(now), Propose: propose}
	for _, key := range slices.Sorted(maps.Keys(d.Set)) {
		e.Set = append(e.Set, key+"="+string(d.Set[key]))
	}
	return e
}

func (d *decision) draft(now time.Time) model.Draft {
	name := model.ParseName(d.On)
	draft := model.Draft{
		Title: d.Title, Rationale: strings.TrimSpace(d.Why), Refs: model.ParseRefs(strings.Join(d.Refs, " ")),
		Date:      d.date(now),
		Mutations: []model.DraftMutation{{Op: model.UpsertElement, Kind: name.Kind, Name: name.Name}},
	}
	if d.Settles {
		draft.SupersedesOn = []string{d.On}
	}
	for _, key := range slices.Sorted(maps.Keys(d.Set)) {
		draft.Mutations = append(draft.Mutations, model.DraftMutation{Op: model.SetProp, Element: d.On, Key: key, Value: d.Set[key]})
	}
	for i, link := range slices.Concat(d.Link, d.Unlink) {
		m := model.DraftMutation{Op: model.AddLink, From: d.On}
		if m.Link, m.To, _ = strings.Cut(link, " "); i >= len(d.Link) {
			m.Op = model.RetireLink
		}
		draft.Mutations = append(draft.Mutations, m)
	}
	return draft
}
