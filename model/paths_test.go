package model_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/bmatcuk/doublestar/v4"

	"precedent/model"
)

func governs(paths, place string) float64 {
	return model.Governs(paths, []model.Place{model.NewPlace(place)})
}

func TestWhichPathsAnElementGoverns(t *testing.T) {
	for _, c := range []struct {
		paths, place string
		want         bool
	}{
		{"src/cart/*", "src/cart/store.go", true},
		{"src/cart/*", "src/cart/deep/er/store.go", true},
		{"src/cart/*", "src/cartography/map.go", false},
		{"src/cart", "src/cart/store.go", true},
		{"src/cart", "src/cartography", false},
		{`./src\cart\`, "src/cart/store.go", true},
		{"docs/**, src/cart/**", "src/cart/store.go", true},
		{"src/{cart,web}/**", "src/web/page.ts", true},
		{"src/{cart,web}", "src/web/page.ts", true},
		{"src/{cart,web}/**", "src/billing/tax.go", false},
		{"src/*.go", "src/main.go", true},
		{"src/*.go", "src/cart/store.go", false},
		{"**/*.sql", "db/schema/001.sql", true},
		{"**/*.sql", "db/schema/001.go", false},
		{"src/*/api/*", "src/cart/api/v1/get.go", true},
		{"app/[id]", "app/[id]/page.tsx", true},
		{"src/cart/**", "src", true},
		{"src/cart/**", "src/*", true},
		{"src/cart/**", "src/cart/*.go", true},
		{"src/cart/**", "src/billing/*", false},
		{"src/*/api/**", "src/cart/", true},
		{"src/[", "src/a", false},
		{"", "src/a", false},
	} {
		if got := governs(c.paths, c.place) > 0; got != c.want {
			t.Errorf("%q governs %q: %v, want %v", c.paths, c.place, got, c.want)
		}
	}
}

func TestTheNarrowestPatternScoresHighest(t *testing.T) {
	previous := 0.0
	for _, paths := range []string{"src/billing/invoice/pdf/**", "**", "src/**", "src/billing/**", "src/billing/invoice"} {
		score := governs(paths, "src/billing/invoice/")
		if score <= previous {
			t.Errorf("%q scores %v, no more than the one before it", paths, score)
		}
		previous = score
	}
}

func TestAGlobCoversWhatItsPatternMatches(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	path := func(parts ...string) string {
		names := make([]string, 1+random.IntN(4))
		for i := range names {
			names[i] = parts[random.IntN(len(parts))]
		}
		return strings.Join(names, "/")
	}
	covered := 0
	for range 20_000 {
		glob, file := path("a", "b", "*", "**", "a*", "?b", "{a,ab}", "[ab]")+"/*.go", path("a", "b", "ab")+"/a.go"
		got := model.NewPlace(glob).Covers(file)
		if want := doublestar.MatchUnvalidated(glob, file); got != want {
			t.Fatalf("%s covers %s: %v, want %v", glob, file, got, want)
		} else if got {
			covered++
		}
	}
	if covered < 1000 {
		t.Errorf("only %d files were covered, which tests little", covered)
	}
}
