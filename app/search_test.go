package app_test

import (
	"context"
	"fmt"
	"slices"
	"testing"

	"precedent/app"
	"precedent/app/answers"
)

func library(t *testing.T) *desk {
	d := newDesk(t, "ann")
	for _, e := range []app.Entry{
		{Title: "Cache in Redis, only Redis", Why: "Redis is quick.", On: "service:Cart", Set: []string{"cache=redis"}, Date: "2025-01-10"},
		{Title: "Cache in memory", Why: "One hop less than Redis.", On: "service:Cart", Set: []string{"cache=memory"}, Date: "2025-06-10"},
		{Title: "Number every invoice", Why: "Tax law forbids gaps at the café.", On: "feature:Billing", Set: []string{"maxRetries=3"}, Author: "Bob Stone", Date: "2025-03-01"},
		{Title: "发票支持中文抬头", Why: "大陆客户需要。", On: "feature:Billing", Set: []string{"default_locale=zh"}, Date: "2025-04-01", Refs: []string{"pr:https://example.com/pull/4711"}},
		{Title: "Tried UUIDs", Why: "The law of gaps forbids it.", On: "feature:Billing", Date: "2025-05-01", Note: true},
	} {
		sure(d.Record(t.Context(), e, plainly))
	}
	return d
}

func (d *desk) found(query string) (names []string) {
	for _, hit := range sure(d.Search(context.Background(), query, 10)).Hits {
		names = append(names, hit.Name)
	}
	return names
}

func TestSearchFindsWhatPeopleMean(t *testing.T) {
	const invoice, chinese, uuids, memory, redis = "Number every invoice", "发票支持中文抬头", "Tried UUIDs", "Cache in memory", "Cache in Redis, only Redis"
	d := library(t)
	for query, want := range map[string][]string{
		"invoicing": {invoice}, "invioce": {invoice}, "invo": {invoice}, "CAFE": {invoice}, "retries": {invoice}, "maxretries": {invoice}, "stone": {invoice},
		"发票": {chinese}, "抬": {chinese}, "locale": {chinese}, "defaultLocale": {chinese}, "4711": {chinese}, "uuid": {uuids},
		"redis":                         {memory, redis},
		"cart":                          {"Cart", memory, redis},
		"why is the cache in memory?":   {memory, redis},
		`"forbids gaps"`:                {invoice},
		"gaps is:note":                  {uuids},
		"cache is:replaced":             {redis},
		"cache until:2025-02":           {redis},
		"law author:bob":                {invoice},
		"kind:feature since:2025-04-01": {uuids, chinese},
		"law element:Cart":              nil,
		"zebra":                         nil,
	} {
		expect(t, query, d.found(query), want)
	}
	results := sure(d.Search(t.Context(), "invoicing 发票支", 10))
	expect(t, "highlights", results.Highlights("An Invoice: 发票支持"), [][2]int{{3, 10}, {12, 21}})
}

func TestLogPagesByDateFromEitherEnd(t *testing.T) {
	d := newDesk(t, "ann")
	input, want := "", make([]string, 300)
	for i := range want {
		day := i * 7 % len(want) // recorded out of order
		want[len(want)-1-day] = fmt.Sprint("day ", day)
		input += fmt.Sprintf(`{"title":"day %d","date":%q}`, day, deskNow.AddDate(0, 0, day-len(want)).Format("2006-01-02"))
	}
	d.ingest(input)
	var got []string
	for offset := 0; offset < 340; offset += 34 {
		page := sure(d.Log(t.Context(), "", app.Page{Offset: offset, Limit: 34}))
		expect(t, "total", page.Total, len(want))
		for _, decision := range page.Decisions {
			got = append(got, decision.Title)
		}
	}
	expect(t, "titles", got, want)
	activity := sure(d.Activity(t.Context()))
	expect(t, "days of one decision", len(slices.DeleteFunc(activity, func(day answers.DayCount) bool { return day.Count != 1 })), len(want))
}

func TestLogNeedsEveryWord(t *testing.T) {
	found := sure(library(t).Log(t.Context(), "law at", app.Page{}))
	if found.Total != 1 || found.Decisions[0].Title != "Number every invoice" {
		t.Errorf("got %+v", found)
	}
}
