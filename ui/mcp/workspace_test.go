package mcp_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"precedent/app"
	"precedent/app/settings"
	"precedent/internal/git"
)

// connectIn starts the server in a folder with no store named, for a client that has these roots.
//
//nolint:staticcheck // roots are deprecated, and still in use
func connectIn(t *testing.T, folder, protocol string, roots ...string) agent {
	t.Helper()
	cmd := exec.Command(binary, "mcp")
	cmd.Dir, cmd.Stderr = folder, t.Output()
	cmd.Env = append(os.Environ(), "PRECEDENT_ACTOR=Ann", "PRECEDENT_AUTOSYNC=off", "PRECEDENT_STORE=")
	client := sdk.NewClient(&sdk.Implementation{Name: "test"}, nil)
	for _, root := range roots {
		client.AddRoots(&sdk.Root{URI: "file:///" + strings.TrimPrefix(filepath.ToSlash(root), "/")})
	}
	session := must(client.Connect(t.Context(), &sdk.CommandTransport{Command: cmd}, &sdk.ClientSessionOptions{ProtocolVersion: protocol}))
	t.Cleanup(func() { _ = session.Close() })
	return agent{session, t, cmd.Process}
}

const cartDecision = `{"title":"Keep carts in Redis","on":"service:Cart","why":"They are small.","set":{"paths":"src/cart"}}`

func TestAServerStartedElsewhereFindsTheProjectFromRoots(t *testing.T) {
	for _, protocol := range []string{"2025-06-18", "2026-07-28"} {
		elsewhere, store := scratch(), newProject(t)
		a := connectIn(t, elsewhere, protocol, topOf(store))
		a.call("record", cartDecision)
		if got := a.call("context", `{"paths":["src/cart/store.go"]}`); got.Total != 1 {
			t.Errorf("%s: %s", protocol, got.text)
		}
		if !app.Exists(store) || len(must(os.ReadDir(elsewhere))) > 0 {
			t.Errorf("%s: the store is not in the project", protocol)
		}
	}
}

func TestAServerThatCannotTellTheProjectMakesNoStore(t *testing.T) {
	store, other := newProject(t), newProject(t)
	for _, roots := range [][]string{nil, {topOf(other), topOf(store)}} {
		elsewhere := scratch()
		a := connectIn(t, elsewhere, "", roots...)
		if result, text := a.try("record", cartDecision); !result.IsError || !strings.Contains(text, "absolute path") {
			t.Errorf("with the roots %v: %s", roots, text)
		}
		a.call("context", `{"paths":[%q]}`, filepath.Join(topOf(store), "src", "cart"))
		a.call("record", cartDecision)
		if !app.Exists(store) || app.Exists(other) || len(must(os.ReadDir(elsewhere))) > 0 {
			t.Errorf("with the roots %v, the store is not in the path's project", roots)
		}
	}
}

func TestTheFirstCallWaitsForAPull(t *testing.T) {
	t.Parallel()
	remote := scratch()
	connect(t, teammate(t, "Bo", remote).Dir(), "PRECEDENT_AUTOSYNC=on").call("record", cartDecision)
	eventually(t, "the push", func() bool { return must(teammate(t, "Cy", remote).Sync(t.Context())).Pulled == 1 })
	a := connect(t, teammate(t, "Ann", remote).Dir(), "PRECEDENT_AUTOSYNC=on", "PRECEDENT_SYNC_WAIT=1m")
	if got := a.call("context", `{"paths":["src/cart"]}`); got.Total != 1 {
		t.Error(got.text)
	}
}

func TestRulesThatAClientWouldCutComeWithTheFirstAnswer(t *testing.T) {
	top := topOf(newProject(t))
	must(0, os.WriteFile(filepath.Join(top, ".precedent.toml"), []byte("prompt = '"+strings.Repeat("Be brief. ", 200)+"Name the ticket.'"), 0o600))
	a := connectIn(t, top, "")
	for i := range 2 {
		if _, text := a.try("context", `{}`); strings.Contains(text, "Name the ticket.") != (i == 0) {
			t.Errorf("answer %d: %s", i, text)
		}
	}
}

func TestEveryAnswerInAFreshCloneSaysThatTheTeamHasALog(t *testing.T) {
	top := topOf(newProject(t))
	must(0, os.WriteFile(filepath.Join(top, ".precedent.toml"), []byte("remote = '../team'\nprompt = 'Name the ticket.'"), 0o600))
	a := connectIn(t, top, "")
	if !strings.Contains(a.InitializeResult().Instructions, "Name the ticket.") {
		t.Error("the instructions lack the project's prompt")
	}
	for _, call := range [][2]string{
		{"context", `{}`}, {"sync", `{}`}, {"record", cartDecision}, {"search", `{"query":"carts"}`}, {"show", `{"id":"service:Missing"}`}, {"sync", `{}`},
	} {
		result, text := a.try(call[0], call[1])
		if !strings.Contains(text, "has not joined") || !strings.Contains(text, "`precedent join`") || strings.Contains(text, "Nothing has been recorded") {
			t.Errorf("%s: %s", call[0], text)
		}
		if call[0] == "sync" && !result.IsError {
			t.Errorf("sync passed: %s", text)
		}
	}
}

func TestAPersonalPromptIsAddedToTheTeams(t *testing.T) {
	top := topOf(newProject(t))
	must(0, os.WriteFile(filepath.Join(top, ".precedent.toml"), []byte("prompt = 'Name the ticket.'"), 0o600))
	t.Setenv("PRECEDENT_HOME", t.TempDir())
	must(0, settings.Files{}.Set(t.Context(), settings.UserScope, "prompt", "Be brief."))
	if got := connectIn(t, top, "").InitializeResult().Instructions; !strings.HasSuffix(got, "Name the ticket.\nBe brief.") {
		t.Errorf("the instructions end in %q", got[len(got)-80:])
	}
}

func TestContextSaysWhenNothingIsUncommitted(t *testing.T) {
	store := newProject(t)
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	if err := os.WriteFile(filepath.Join(topOf(store), "cart.go"), nil, 0o600); err != nil {
		t.Fatal(err)
	}
	checkout := git.Client{Dir: topOf(store), Config: []string{"user.name=ann", "user.email=ann@example.com"}}
	for _, args := range []string{"init -b main", "commit --allow-empty -m Start", "switch -c cart", "add .", "commit -m Cart"} {
		must(checkout.Run(t.Context(), strings.Fields(args)...))
	}
	a := connect(t, store)
	a.call("record", "%s", strings.Replace(cartDecision, "src/cart", "cart.go", 1))
	if got := a.call("context", `{"diff":true}`); len(got.Notes) != 1 || !strings.Contains(got.Notes[0], "no uncommitted changes") {
		t.Error(got.text)
	}
	if got := a.call("context", `{"since":"main"}`); got.Total != 1 {
		t.Error(got.text)
	}
}
