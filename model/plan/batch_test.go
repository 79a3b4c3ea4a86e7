package plan_test

import (
	"fmt"
	"io"
	"strings"
	"testing"
	"time"

	"precedent/model"
	"precedent/model/plan"
)

// emptyWorld is the graph of a new store.
type emptyWorld struct{ plan.World }

func (emptyWorld) Exists(model.ElementID) bool             { return false }
func (emptyWorld) Named(string) []model.Name               { return nil }
func (emptyWorld) Past(model.DecisionID) (plan.Past, bool) { return plan.Past{}, false }

func planOne(mutations ...model.DraftMutation) (*plan.Plan, error) {
	item := plan.Item{Draft: model.Draft{Title: "title", Mutations: mutations}}
	return plan.Batch(emptyWorld{}, plan.Writer{Now: time.Date(2026, 3, 3, 12, 0, 0, 0, time.UTC)}, []plan.Item{item}, model.Policy{}, io.Discard)
}

func TestABareNameFindsAnElementOfTheSameDecision(t *testing.T) {
	for _, name := range []string{"Cart", "Caf\u00e9", "Cafe\u0301"} {
		p, err := planOne(model.DraftMutation{Op: model.UpsertElement, Kind: "service", Name: name},
			model.DraftMutation{Op: model.SetProp, Element: strings.ToUpper(name), Key: "ttl", Value: "7d"})
		if err != nil {
			t.Fatal(err)
		}
		if len(p.Created) != 1 {
			t.Errorf("%+q made %v", name, p.Names)
		}
	}
}

func BenchmarkRefusingADecisionOnTooManyElements(b *testing.B) {
	links := make([]model.DraftMutation, 16_000)
	for i := range links {
		links[i] = model.DraftMutation{Op: model.AddLink, From: fmt.Sprint("from", i), Link: "USES", To: fmt.Sprint("to", i)}
	}
	for b.Loop() {
		if _, err := planOne(links...); err == nil {
			b.Fatal("it was accepted")
		}
	}
}
