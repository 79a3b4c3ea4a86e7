package model_test

import (
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"precedent/model"
	"precedent/model/codes"
)

func TestQueryLanguage(t *testing.T) {
	got, err := model.ParseQuery(`why service:Cart "one transaction" Kind:service element:"infra:Event bus" author: is:in-force since:2026-02 until:yesterday "still typi`, tuesday)
	want := model.Query{
		Text: "why service:Cart ", Phrases: []string{"one transaction", "still typi"}, Kinds: []string{"service"}, Elements: []string{"infra:Event bus"},
		Is: []model.Standing{model.InForce}, Since: time.Date(2026, 2, 1, 0, 0, 0, 0, time.UTC), Until: time.Date(2026, 3, 30, 23, 59, 59, 0, time.UTC),
	}
	if diff := cmp.Diff(want, got); err != nil || diff != "" {
		t.Errorf("%v\n%s", err, diff)
	}
	for _, bad := range []string{"is:current", "since:03/04/2026"} {
		if _, err := model.ParseQuery(bad, tuesday); model.RefusalOf(err).Code == codes.Failed {
			t.Errorf("%q gave %v", bad, err)
		}
	}
}

func TestTwoDatesOfOneNameAreAlternatives(t *testing.T) {
	want := model.Query{Since: time.Date(2020, 1, 1, 0, 0, 0, 0, time.UTC), Until: time.Date(2025, 12, 31, 23, 59, 59, 0, time.UTC)}
	for _, text := range []string{"since:2020 since:2022 until:2025 until:2024", "since:2022 since:2020 until:2024 until:2025"} {
		got, err := model.ParseQuery(text, tuesday)
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Errorf("%s: %v\n%s", text, err, diff)
		}
	}
}
