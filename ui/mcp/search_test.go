package mcp_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"precedent/app"
	"precedent/internal/bert/berttest"
)

func TestContextLeadsWithTheDecisionsThatMatchTheTopic(t *testing.T) {
	store := newProject(t)
	a := must(app.Init(store, app.Options{Actor: "Ann"}))
	must(a.Record(t.Context(), app.Entry{Title: "Tried cookies", Why: "Too small.", On: "service:Cart", Note: true}, app.WriteOptions{}))
	must(a.Record(t.Context(), app.Entry{Title: "Expire after a week", Why: "Unlike cookies.", On: "service:Cart", Set: []string{"paths=src"}}, app.WriteOptions{}))
	for i := range 45 {
		must(a.Record(t.Context(), app.Entry{Title: fmt.Sprint("Rule ", i), On: "Cart", Set: []string{fmt.Sprint("key", i, "=yes")}}, app.WriteOptions{}))
	}
	agent := connect(t, store)
	item := agent.call("context", `{"about": "cookies"}`).Items[0]
	var titles []string
	for _, d := range item.Why {
		titles = append(titles, d.Title)
	}
	if len(titles) != 4 || !slices.Equal(titles[:2], []string{"Tried cookies", "Expire after a week"}) || !strings.HasPrefix(item.LeftOut, "43 decisions") {
		t.Errorf("got %q, and left out %s", titles, item.LeftOut)
	}
	if why := agent.call("context", `{"about": "cookies", "paths": ["src"]}`).Items[0].Why; len(why) != 41 || why[0].Title != "Tried cookies" {
		t.Errorf("with a path there are %d decisions, and the first is %q", len(why), why[0].Title)
	}
}

func TestWhatAnAgentRecordsGetsItsVectorsInTheBackground(t *testing.T) {
	store, home := newProject(t), "PRECEDENT_HOME="+scratch()
	must(app.Init(store, app.Options{}))
	meaning := func(args ...string) {
		cmd := exec.Command(binary, append([]string{"meaning", "--store", store}, args...)...)
		cmd.Env = append(os.Environ(), home)
		must(cmd.Output())
	}
	meaning("on", berttest.WriteSynonyms(t, "cart basket"))
	agent := connect(t, store, home)
	agent.call("record", `{"title": "Keep the cart in Redis", "on": "service:Shop", "why": "It is quick."}`)
	for deadline := time.Now().Add(time.Minute); len(agent.call("search", `{"query": "basket"}`).Hits) == 0; time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("the decision was never found by its meaning")
		}
	}
	meaning("off")
	if _, err := os.Stat(filepath.Join(store, "meaning")); err == nil || len(agent.call("search", `{"query": "basket"}`).Hits) > 0 {
		t.Error("the vectors are still there, or still in use")
	}
}
