package purge_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"precedent/app"
	"precedent/app/purge"
	"precedent/internal/slowtest"
	"precedent/model"
	"precedent/model/redact"
)

var label = regexp.MustCompile(`\[purged_[0-9a-f]{6}\]`)

func TestWhatGoesFromTheRationaleOfALaterDecision(t *testing.T) {
	const leaked = "Ask for Jane Roe, who has been ill since the winter of last year. She is at jane.roe@example.org or +44 20 7946 0958.\n" +
		"DB_PASSWORD=sunshine\nThe code is hunter2, and the phrase is correct-horse-battery. 患者は昨年の冬から病気で休んでいます。\n" +
		"We use Postgres since 2026-03-04, as the team agreed on Monday. It is human-readable. Marzipan helps."
	ann := join(t, "Ann", folder(t))
	ann.decide("Before", "service:Cart", "So it was, as the team agreed on Monday.")
	id := ann.decide("A slip", "Cart", leaked)
	cases := map[string]string{
		"Call JANE  ROE today.":                     "Call █ today.",
		"She has been ill since the winter, I hear": "She █, I hear",
		"Mail <jane.roe@example.org>.":              "Mail <█>.",
		"Ring 44-20-7946-0958!":                     "Ring █!",
		"Ring 442079460958 or 4420 794 60958":       "Ring █ or █",
		"Ring 020 7946 0958":                        "Ring █",
		"Wait 4420, 7946, 0958 ms":                  "Wait 4420, 7946, 0958 ms",
		"See JaneRoe.pdf, not JaneRoes.pdf":         "See █.pdf, not JaneRoes.pdf",
		"Try sunshine, or xsunshinex":               "Try █, or x█x",
		"https://example.org/?q=a%20hunter2&b":      "https://example.org/?q=a%20█&b",
		"It was correct horse battery.":             "It was █.",
		"彼女は昨年の冬から病気で休んでいますね":                       "彼女█ね",
		"I like marzipan.":                          "I like █.",
		"Postgres is human-readable, 2026-03-04":    "Postgres is human-readable, 2026-03-04",
		"Yes, as the team agreed on Monday.":        "Yes, as the team agreed on Monday.",
		"Jane is ill, and hunter22 is new.":         "Jane is ill, and hunter22 is new.",
	}
	titles := map[string]string{}
	for why := range cases {
		titles[why] = "Case " + string(rune('a'+len(titles)))
		ann.decide(titles[why], "Cart", why)
	}
	sure(ann.tryPurge(folder(t), purge.Request{Decisions: []string{id}, Also: []string{"marzipan"}}, yes))
	for why, want := range cases {
		if got := label.ReplaceAllString(ann.page(titles[why]).Rationale, "█"); got != want {
			t.Errorf("%q became %q, want %q", why, got, want)
		}
	}
}

func TestCopiesThatTheProgramMakesGo(t *testing.T) {
	slowtest.Mark(t)
	long := strings.Repeat("quince", 9)
	// Each story returns what to purge. All its words are short and plain, so that none looks like a secret.
	for name, story := range map[string]func(ann, bob *member) string{
		"a revert has the title, and a later one the value": func(ann, _ *member) string {
			id := ann.decide("Quince", "Cart", "So.", "owner=quince")
			sure(ann.Revert(t.Context(), string(sure(ann.Revert(t.Context(), id, "No.", plainly)).Decisions[0].ID), "Yes.", plainly))
			return id
		},
		"a retraction writes the value back": func(ann, _ *member) string {
			id := ann.decide("First", "Cart", "So.", "quince=quince")
			sure(ann.Retract(t.Context(), id, "No.", plainly))
			return id
		},
		"a resolution has the value, and its start in the title": func(ann, bob *member) string {
			id := ann.decide("Mine", "Cart", "So.", "owner="+long)
			bob.decide("Theirs", "Cart", "So.", "owner=bob")
			meet(ann, bob)
			resolution := app.Resolution{Element: "Cart", Why: "So.", Set: []string{"owner=" + long}}
			resolution.KeepAll = true
			sure(bob.Resolve(t.Context(), resolution, plainly))
			return id
		},
		"a proposal saw the value": func(ann, _ *member) string {
			id := ann.decide("First", "Cart", "So.", "owner=quince")
			ann.record(app.Entry{Title: "Change", On: "Cart", Why: "So.", Set: []string{"owner=bob"}, Propose: true})
			return id
		},
		"a proposal is accepted twice, and amended": func(ann, bob *member) string {
			id := ann.record(app.Entry{Title: "Quince", On: "Cart", Why: "So.", Set: []string{"owner=quince"}, Propose: true})
			meet(ann, bob)
			sure(ann.Accept(t.Context(), id, "", true, plainly))
			sure(bob.Accept(t.Context(), id, "", true, plainly))
			sure(bob.Amend(t.Context(), id, app.Correction{Title: "Quinces", Refs: []string{"pr:quince"}}, plainly))
			return id
		},
		"a proposal is accepted again after a resolution rejected it": func(ann, bob *member) string {
			id := ann.record(app.Entry{Title: "Quince", On: "Cart", Why: "So.", Set: []string{"owner=quince"}, Propose: true})
			meet(ann, bob)
			sure(ann.Accept(t.Context(), id, "", true, plainly))
			sure(bob.Reject(t.Context(), id, "No.", plainly))
			meet(ann, bob)
			sure(ann.Resolve(t.Context(), app.Resolution{Element: "Cart", Why: "So.", Set: []string{id + "=rejected"}}, plainly))
			sure(ann.Amend(t.Context(), id, app.Correction{Title: "Quinces"}, plainly))
			sure(ann.Accept(t.Context(), id, "", true, plainly))
			return id
		},
		"only an amendment has it, and a revert its title": func(ann, _ *member) string {
			id := ann.decide("Fine", "Cart", "So.", "owner=ann")
			sure(ann.Amend(t.Context(), id, app.Correction{Title: "Quince"}, plainly))
			sure(ann.Revert(t.Context(), id, "No.", plainly))
			events := ann.eventsInOrder()
			return string(events[len(events)-2].Decision.ID)
		},
		"the same words are recorded again": func(ann, _ *member) string {
			id := ann.decide("First", "Cart", "Quince.", "owner=ann")
			ann.decide("Second", "Cart", "So.", "owner=bob")
			ann.decide("First", "Cart", "Quince.", "owner=ann")
			return id
		},
		"an element is named, linked to, renamed and commented on": func(ann, bob *member) string {
			id := ann.record(app.Entry{Title: "First", On: "quinces:Quince", Why: "So.", Link: []string{"QUINCED:service:Cart", "HAS:ill:Quincey"}})
			sure(ann.Comment(t.Context(), "Quince", "Oops.", plainly))
			sure(ann.Rename(t.Context(), "Quince", "person:Hidden", "Oops.", plainly))
			meet(ann, bob)
			sure(bob.Comment(t.Context(), id, "Who is Quince?", plainly))
			return id
		},
		"a pattern is carried on in paths": func(ann, bob *member) string {
			id := ann.decide("First", "Cart", "So.", "paths=quince,src")
			meet(ann, bob)
			sure(bob.EditPaths(t.Context(), []app.PathsEdit{{Element: "Cart", Add: []string{"docs"}}}, plainly))
			return id
		},
		"a ref is used again": func(ann, bob *member) string {
			entry := app.Entry{Title: "First", On: "Cart", Why: "So.", Refs: []string{"https://crm.example/people/quince"}}
			id := ann.record(entry)
			meet(ann, bob)
			entry.Title = "Second"
			bob.record(entry)
			return id
		},
	} {
		for _, pushed := range []bool{true, false} {
			t.Run(name+map[bool]string{false: ", unpushed"}[pushed], func(t *testing.T) {
				old, fresh := folder(t), folder(t)
				ann, bob := join(t, "Ann", old), join(t, "Bob", old)
				ann.decide("Start", "service:Cart", "So.")
				meet(ann, bob)
				id := story(ann, bob)
				if pushed {
					meet(bob, ann)
				}
				ann.purge(fresh, id)
				bob.move(fresh)
				checkHealthy(ann, bob)
				checkGone(t, []string{"quince", id}, fresh, ann, bob)
			})
		}
	}
}

func TestWhatOthersChoseThemselvesStaysAndIsListed(t *testing.T) {
	ann := join(t, "Ann", folder(t))
	id := ann.decide("First", "service:Order Book", "Ask for Jane Roe about it.", "storage=redis", "size=9")
	ann.decide("Second", "Order Book", "Jane Roe agrees.", "storage=redis")
	result := sure(ann.tryPurge(folder(t), purge.Request{Decisions: []string{id}, Keep: []string{"Jane Roe"}}, yes))
	second := ann.page("Second")
	if second.Rationale != "Jane Roe agrees." || second.Standing != model.InForce || ann.value("Order Book", "storage") != "redis" || ann.value("Order Book", "size") != "" {
		t.Errorf("the other decision is %+v", second)
	}
	if !slices.Contains(result.Stays, redact.Stay{Text: "Order Book", Decision: second.ID}) || len(result.Changed) > 0 {
		t.Errorf("the answer is %+v", result.Report)
	}
}

func TestATeammatesDecisionFollowsAnElementThatLostItsName(t *testing.T) {
	l := newLeak(t, folder(t), folder(t))
	id := l.ann.decide("First", "person:Quince", "So.")
	meet(l.ann)
	l.bob.decide("Mine", "person:Quince", "So.", "team=shop")
	sure(l.bob.Pull(t.Context()))
	if renamed := l.ann.purge(l.fresh, id).Elements; len(renamed) != 1 || renamed[0].Name != "person:Quince" {
		t.Errorf("the preview has %v", renamed)
	}
	l.bob.move(l.fresh)
	checkGone(t, []string{"quince"}, l.fresh, l.bob)
	sure(l.bob.Branch(t.Context(), string(l.bob.page("Mine").Elements[0].ID)))
}

func TestTextThatThePurgerNamedGoesFromATeammatesUnpushedDecision(t *testing.T) {
	l := newLeak(t, folder(t), folder(t))
	l.bob.decide("Mine", "service:Mail", "Is the Vault ready?")
	sure(l.ann.tryPurge(l.fresh, purge.Request{Decisions: []string{l.id}, Also: []string{"vault"}}, yes))
	l.bob.move(l.fresh)
	checkGone(t, []string{"vault"}, l.fresh, l.ann, l.bob)
}
