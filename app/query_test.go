package app_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"precedent/app"
	"precedent/app/answers"
	"precedent/model"
	"precedent/model/codes"
)

func TestConditionsSelectTheSameDecisionsInSearchAndLog(t *testing.T) {
	d := newDesk(t, "ann")
	for _, e := range []app.Entry{
		{Title: "A", Why: "Run a cache.", On: "datastore:Redis", Set: []string{"status=accepted", "tags=db, Cache"}},
		{Title: "B", Why: "Cache carts in Redis.", On: "service:Cart", Set: []string{"owner=Dev Patel", "paths=src/cart"}, Link: []string{"DEPENDS_ON:datastore:Redis"}},
		{Title: "C", Why: "Cache prices in one table.", On: "service:Pricing", Set: []string{"owner=Dev Patel", "status=retired"}},
		{Title: "D", Why: "The table has one owner. See https://wiki.example/prices, error:timeout.", On: "service:Pricing", Set: []string{"owner=Mia"}, Link: []string{"CALLS:service:Cart"}},
	} {
		sure(d.Record(t.Context(), e, plainly))
	}
	for query, want := range map[string]string{
		"-redis": "CD", "cache -redis": "C", "carts OR prices": "BCD", `-"one table"`: "ABD", `"one table" OR run`: "AC",
		"-(carts OR prices)": "A", "(cache table) OR tag:cache": "AC", "tag:cach": "", "status:accepted": "A", "status:accepted status:retired": "ACD",
		`owner:"dev patel"`: "B", "-owner:Mia kind:service": "B", "path:src/cart/store.go": "B", "path:web": "",
		"links:DEPENDS_ON:Redis": "B", "links:datastore:Redis": "B", "links:CALLS:Redis": "", "links:Cart OR element:Redis": "ABCD",
		"error:timeout": "D",
	} {
		var searched, logged []string
		for _, hit := range sure(d.Search(t.Context(), query, 10)).Hits {
			searched = append(searched, hit.Name)
		}
		for _, decision := range sure(d.Log(t.Context(), query, app.Page{})).Decisions {
			logged = append(logged, decision.Title)
		}
		expect(t, "search "+query, strings.Join(slices.Sorted(slices.Values(searched)), ""), want)
		expect(t, "log "+query, strings.Join(slices.Sorted(slices.Values(logged)), ""), want)
	}
	_, err := d.Search(t.Context(), "links:USES:Nowhere", 10)
	expect(t, "a link to no element", model.RefusalOf(err).Code, codes.NoSuchElement)
}

func TestSearchSaysHowSureItIs(t *testing.T) {
	d := library(t)
	for i := range 5 {
		sure(d.Record(t.Context(), app.Entry{Title: fmt.Sprint("Step ", i), Why: "We trust the help desk to share what is shared.", On: fmt.Sprint("team:T", i)}, plainly))
	}
	for query, want := range map[string]answers.Confidence{
		"why did we choose redis?":     {Match: answers.MatchStrong},
		"redis OR kafka":               {Match: answers.MatchStrong, Unknown: []string{"kafka"}},
		"invioce":                      {Match: answers.MatchStrong, Changed: []answers.ChangedWord{{Typed: "invioce", Used: "invoice"}}},
		"tax law rebate":               {Match: answers.MatchWeak, Unknown: []string{"rebate"}},
		"helm rust shard":              {Match: answers.MatchNone, Unknown: []string{"helm", "rust", "shard"}},
		"is there a standing desk gym": {Match: answers.MatchNone, Unknown: []string{"standing", "gym"}},
	} {
		results, context := sure(d.Search(t.Context(), query, 10)), sure(d.Context(t.Context(), app.ContextQuery{About: query}))
		expect(t, "search "+query, results.Confidence, want)
		expect(t, "context "+query, context.Confidence, want)
		if want.Match == answers.MatchNone && max(len(results.Hits), results.Total, context.Total) > 3 {
			t.Errorf("%s: %d hits and %d elements are more than a few near misses", query, len(results.Hits), context.Total)
		}
	}
	expect(t, "context with no topic", sure(d.Context(t.Context(), app.ContextQuery{})).Confidence, answers.Confidence{})
}

func TestWordsThatStandTogetherRankFirst(t *testing.T) {
	d, filler := newDesk(t, "ann"), strings.Repeat("filler ", 300)
	sure(d.Record(t.Context(), app.Entry{Title: "Together", Why: filler + "retry webhooks " + filler, On: "topic:A"}, plainly))
	sure(d.Record(t.Context(), app.Entry{Title: "Apart", Why: "retry " + filler + filler + "webhooks", On: "topic:B"}, plainly))
	expect(t, "hits", d.found("retry webhooks"), []string{"Together", "Apart"})
}

func TestNamesOfLanguagesAreWords(t *testing.T) {
	d := newDesk(t, "ann")
	for i, title := range []string{"Use C", "Use C++17", "Use C#.", "Use (F#)"} {
		sure(d.Record(t.Context(), app.Entry{Title: title, On: fmt.Sprint("topic:T", i)}, plainly))
	}
	for query, want := range map[string]string{"c": "Use C", "c++": "Use C++17", "C#": "Use C#.", "f#": "Use (F#)"} {
		expect(t, query, d.found(query), []string{want})
	}
}

func TestTheSummaryReachesTheDecisionOfALongRecord(t *testing.T) {
	d := newDesk(t, "ann")
	why := "## Context\n\n" + strings.Repeat("Slow. ", 1000) + "\n\n" + strings.Repeat("Slow. ", 1000) + "\n\nA needle.\n\n## Decision\n\nUse **Redis**."
	sure(d.Record(t.Context(), app.Entry{Title: "Cache", Why: why, On: "service:Cart", Refs: []string{"file:docs/my%20cache.md"}}, plainly))
	want := answers.Summary{Text: "Use Redis.", Partial: true, File: "docs/my cache.md"}
	expect(t, "in context", sure(d.Context(t.Context(), app.ContextQuery{})).Items[0].Why[0].Summarize(), want)
	results := sure(d.Search(t.Context(), "needle", 1))
	expect(t, "in a hit", results.Hits[0].Summarize(), want)
	if part := results.MatchingPart(&results.Hits[0], want); !strings.Contains(part, "A needle.") || len(part) > 200 {
		t.Errorf("the matching part is %q", part)
	}
}

func TestAQuestionFindsWhatWasReplacedJustAfterWhatReplacedIt(t *testing.T) {
	d := newDesk(t, "ann")
	for _, e := range []app.Entry{
		{Title: "Cache baskets in Redis", Why: "It is quick.", On: "service:Cart", Set: []string{"store=one"}},
		{Title: "Cache baskets in memory", Why: "One hop less.", On: "service:Cart", Set: []string{"store=two"}},
		{Title: "Cache prices", Why: "Baskets show them, and Redis has room.", On: "service:Pricing", Set: []string{"ttl=1h"}},
	} {
		sure(d.Record(t.Context(), e, plainly))
	}
	expect(t, "a question", d.found("why do we cache baskets in redis, is it quick?"), []string{"Cache baskets in memory", "Cache baskets in Redis", "Cache prices"})
	expect(t, "one word", d.found("redis"), []string{"Cache prices", "Cache baskets in Redis"})
}

func TestAPropertyFilterAmongManyElementsSeesOnlyPresentValues(t *testing.T) {
	d, input := newDesk(t, "ann"), ""
	for i := range 40 {
		input += fmt.Sprintf(`{"title":"t%d","mutations":[{"op":"upsert_element","kind":"topic","name":"n%[1]d","props":{"owner":"team %[1]d"}}]}`, i)
	}
	d.ingest(input)
	d.decide("handed over", "n7", "owner=Mia, Team 8")
	sure(d.Rename(t.Context(), "n8", "topic:eight", "Clearer.", plainly))
	for query, want := range map[string][]string{`owner:"team 7"`: nil, `owner:"team 8"`: {"eight", "n7"}, "owner:mia": {"n7"}, "owner:team": nil, "owner:!": nil} {
		expect(t, query, slices.Sorted(slices.Values(d.governing(app.ContextQuery{About: query}))), want)
	}
}
