package model_test

import (
	"strings"
	"testing"
	"time"

	"precedent/model"
	"precedent/model/codes"
)

func parseQuery(text string) (model.Query, error) {
	return model.ParseQuery(text, tuesday, func(key string) bool { return key == "owner" || key == "https" })
}

// tree writes conditions as op(parts or value).
func tree(conditions []model.Condition) string {
	var all []string
	for _, c := range conditions {
		inner := tree(c.Parts) + c.Value
		if c.Key != "" {
			inner = c.Key + "=" + inner
		} else if !c.Time.IsZero() {
			inner = c.Time.Format(time.DateTime)
		}
		all = append(all, string(c.Op)+"("+inner+")")
	}
	return strings.Join(all, " ")
}

func TestQueryLanguage(t *testing.T) {
	// Each result is the words, the phrases and the conditions.
	for text, want := range map[string]string{
		`why service:Cart "one transaction" Kind:service element:"infra:Event bus" author: is:in-force "still typi`: "why service:Cart |one transaction,still typi|kind(service) element(infra:Event bus) is(in_force)",

		"since:2026-02 until:yesterday":        "||since(2026-02-01 00:00:00) until(2026-03-30 23:59:59)",
		"since:2020 kind:a since:2022":         "||any(since(2020-01-01 00:00:00) since(2022-01-01 00:00:00)) kind(a)",
		"cache redis OR valkey -memcached":     "cache ||any(word(redis) word(valkey)) not(word(memcached))",
		`(a b) OR -("c d" OR repo:web)`:        "||any(all(word(a) word(b)) not(any(phrase(c d) repo(web))))",
		"-author:ann -author:bob":              "||not(author(ann)) not(author(bob))",
		`Owner:"Dev Patel" tag:db`:             "||property(owner=Dev Patel) any(property(tags=db) property(tag=db))",
		"status:accepted status:rejected":      "||any(property(status=accepted) property(status=rejected) is(rejected))",
		`links:USES:"Event bus" path:a/(b).go`: "||links(USES:Event bus) path(a/(b).go)",
		"(init() OR main())? a AND b":          "? a b ||any(word(init()) word(main()))",
		"why redis (the cache) or not":         "why redis the cache or not ||",
		"owner: see https://x.io/a:b at 10:30": "owner: see https://x.io/a:b at 10:30 ||",
		"path::join error:timeout":             "path::join error:timeout ||",
		"--force - read-only -5 1)":            "--force - read-only -5 1) ||",
		"OR a OR":                              "a ||",
		"(a OR (b -(":                          "||any(word(a) word(b))",
	} {
		q, err := parseQuery(text)
		if got := q.Text + "|" + strings.Join(q.Phrases, ",") + "|" + tree(q.Conditions); err != nil || got != want {
			t.Errorf("%s: %v\n got %s\nwant %s", text, err, got, want)
		}
	}
}

func TestABadQueryIsRefused(t *testing.T) {
	for _, bad := range []string{"is:current", "a OR -since:03/04/2026", strings.Repeat("-a ", 40), strings.Repeat("-(", 2000) + "a", strings.Repeat("a", 5000)} {
		if _, err := parseQuery(bad); err == nil || model.RefusalOf(err).Code == codes.Failed {
			t.Errorf("%.40q gave %v", bad, err)
		}
	}
}

func TestAWrongStandingIsAnsweredWithEveryStanding(t *testing.T) {
	_, err := parseQuery("is:inforce")
	for _, standing := range model.Standings {
		if advice := model.RefusalOf(err).Advice; !strings.Contains(advice, "is:"+string(standing)) {
			t.Errorf("%q leaves out %s", advice, standing)
		}
	}
}
