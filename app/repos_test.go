package app_test

import (
	"slices"
	"strings"
	"testing"

	"precedent/app"
	"precedent/app/settings"
)

// inRepo is a desk in the repository of that name.
func inRepo(t *testing.T, repo string) *desk {
	d := newDesk(t, "dev")
	sure(0, d.Settings().Set(t.Context(), settings.StoreScope, "repo", repo))
	return d
}

func (d *desk) governingMakefile() (names []string) {
	for _, item := range sure(d.Context(d.t.Context(), app.ContextQuery{Dir: d.t.TempDir(), Paths: []string{"Makefile"}})).Items {
		names = append(names, item.Name)
	}
	slices.Sort(names)
	return names
}

func TestPathsBelongToTheRepositoryThatSetThem(t *testing.T) {
	api, web, unnamed := inRepo(t, "api"), inRepo(t, "acme/web"), inRepo(t, "")
	api.decide("Build with Go", "build:Api", "paths=Makefile", "tool=go")
	web.decide("Build with Vite", "build:Web", "paths=Makefile", "tool=vite")
	unnamed.decide("Use tabs", "rule:Tabs", "paths=Makefile", "indent=tab")
	meet(api, web, unnamed)
	expect(t, "in api", api.governingMakefile(), []string{"Api", "Tabs"})
	expect(t, "in web", web.governingMakefile(), []string{"Tabs", "Web"})
	expect(t, "with no name", unnamed.governingMakefile(), []string{"Api", "Tabs", "Web"})
	expect(t, "whose paths a topic shows", sure(web.Context(t.Context(), app.ContextQuery{About: "element:Api"})).Items[0].PathsIn, "api")

	for query, want := range map[string]int{"repo:api": 1, "build repo:ACME/Web": 1, "repo:api repo:acme/web": 2, "repo:web": 0} {
		expect(t, query, sure(api.Search(t.Context(), query, 10)).Total, want)
	}

	// What only carries the value over leaves the paths where they were.
	for _, name := range []string{"Api", "Tabs"} {
		slip := web.decide("Oops", name, "paths=src")
		sure(web.Revert(t.Context(), string(slip.ID), "A slip.", plainly))
		sure(web.Retract(t.Context(), string(web.decide("Oops again", name, "paths=lib").ID), "A slip.", plainly))
	}
	sure(web.Rename(t.Context(), "Api", "Server", "Clearer.", plainly))
	web.decide("Start a back end", "build:Backend", "cache=on")
	sure(web.Merge(t.Context(), "Server", "Backend", "The same.", plainly))
	meet(api, web)
	expect(t, "in api afterwards", api.governingMakefile(), []string{"Backend", "Tabs"})
	expect(t, "in web afterwards", web.governingMakefile(), []string{"Tabs", "Web"})

	web.decide("It has moved here", "Backend", "paths=Makefile")
	meet(api, web)
	expect(t, "in api once it has moved", api.governingMakefile(), []string{"Tabs"})
}

func TestAWriteToAnotherRepositorysElementSaysSo(t *testing.T) {
	api, web := inRepo(t, "api"), inRepo(t, "web")
	api.decide("Build with Go", "build:Api", "paths=Makefile", "tool=go")
	api.decide("Keep carts", "service:Cart", "storage=redis")
	meet(api, web)
	warnings := func(d *desk, on string, changes ...string) string {
		return strings.Join(sure(d.Record(t.Context(), entry("Change it", on, changes...), plainly)).Warnings, "\n")
	}
	repeated := sure(web.Record(t.Context(), entry("Build with Go", "build:Api", "paths=Makefile", "tool=go"), plainly))
	expect(t, "warnings for the same words from elsewhere", len(repeated.Warnings), 1)
	expect(t, "at home", warnings(api, "Api", "jobs=2"), "")
	expect(t, "a link to it", warnings(web, "service:Shop", "+USES:Cart"), "")
	for on, want := range map[string]string{"Api": `build:Api belongs to the repository "api"`, "Cart": `last decided on in the repository "api"`} {
		if got := warnings(web, on, "jobs=4"); !strings.Contains(got, want) {
			t.Errorf("on %s: %q", on, got)
		}
	}
}

func TestPathsThatOutliveARetractionStayInTheirRepository(t *testing.T) {
	api, web := inRepo(t, "api"), inRepo(t, "web")
	first := api.decide("Build with Go", "build:Api", "paths=Makefile", "tool=go")
	api.decide("Never skip tests", "Api")
	meet(api, web)
	sure(web.Retract(t.Context(), string(first.ID), "A slip.", plainly))
	meet(api, web)
	expect(t, "in api and in web", [][]string{api.governingMakefile(), web.governingMakefile()}, [][]string{{"Api"}, nil})
}
