package mcp_test

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"precedent/app"
)

// binary is the real program, built once.
var binary string

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "precedent-mcp-")
	if err != nil {
		panic(err)
	}
	defer func() { _ = os.RemoveAll(dir) }()
	binary = filepath.Join(dir, "precedent.exe")
	if out, err := exec.Command("go", "build", "-ldflags=-s", "-o", binary, "precedent").CombinedOutput(); err != nil {
		panic(fmt.Sprintf("%v\n%s", err, out))
	}
	if err := os.Setenv("PRECEDENT_HOME", dir); err != nil {
		panic(err)
	}
	m.Run()
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// scratch is not t.TempDir, which fails the test if a background sync is still writing there.
func scratch() string { return must(os.MkdirTemp(filepath.Dir(binary), "scratch-")) }

// newProject returns the folder of a store that does not exist yet.
func newProject(t *testing.T) string {
	t.Helper()
	top := scratch()
	if err := os.Mkdir(filepath.Join(top, ".git"), 0o755); err != nil {
		t.Fatal(err)
	}
	return filepath.Join(top, ".git", "precedent")
}

func topOf(store string) string { return filepath.Dir(filepath.Dir(store)) }

// teammate is a store that syncs through remote.
func teammate(t *testing.T, actor, remote string) *app.App {
	t.Helper()
	a := must(app.Init(newProject(t), app.Options{Actor: actor}))
	if err := a.SetRemote(t.Context(), remote, true); err != nil {
		t.Fatal(err)
	}
	return a
}

type agent struct {
	*sdk.ClientSession
	t       testing.TB
	process *os.Process
}

func serve(t testing.TB, store string, env ...string) *exec.Cmd {
	cmd := exec.Command(binary, "mcp", "--store", store)
	cmd.Dir, cmd.Stderr = topOf(store), t.Output()
	cmd.Env = append(append(os.Environ(), "PRECEDENT_ACTOR=Ann", "PRECEDENT_AUTOSYNC=off"), env...)
	return cmd
}

func connect(t testing.TB, store string, env ...string) agent {
	t.Helper()
	cmd := serve(t, store, env...)
	session, err := sdk.NewClient(&sdk.Implementation{Name: "test"}, nil).Connect(t.Context(), &sdk.CommandTransport{Command: cmd}, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = session.Close() })
	return agent{session, t, cmd.Process}
}

// try calls a tool with arguments in JSON, and returns the text of its result.
func (a agent) try(tool, arguments string) (*sdk.CallToolResult, string) {
	result := must(a.CallTool(a.t.Context(), &sdk.CallToolParams{Name: tool, Arguments: json.RawMessage(arguments)}))
	return result, result.Content[0].(*sdk.TextContent).Text
}

type shownDecision struct{ ID, Title, Standing, Rationale string }

// answer has the keys of every tool's result that the tests look at.
type answer struct {
	ID, Outcome string
	Notes       []string
	Total       int
	Pulled      int
	Items       []struct {
		Element, Warning string
		Props            map[string]string
		Links            []string
		Why              []shownDecision
		LeftOut          string `json:"left_out"`
	}
	Hits      []struct{ ID, Name, Standing, Excerpt string }
	Decisions []shownDecision
	Decision  struct {
		shownDecision
		Changes    []struct{ Key, Before, After string }
		NextOffset int `json:"next_offset"`
	}
	Branches []struct {
		Heads  []string
		Values []struct {
			Key   string
			Sides []string
		}
	}
	NewElements []struct{ Similar []string } `json:"new_elements"`

	text string
}

func (a agent) call(tool, arguments string, values ...any) answer {
	a.t.Helper()
	result, text := a.try(tool, fmt.Sprintf(arguments, values...))
	out := answer{text: text}
	if result.IsError || result.StructuredContent == nil {
		a.t.Errorf("%s failed: %s", tool, text)
	} else if err := json.Unmarshal(must(json.Marshal(result.StructuredContent)), &out); err != nil {
		a.t.Error(err)
	}
	return out
}

func eventually(t *testing.T, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !done(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("never happened: %s", what)
		}
	}
}
