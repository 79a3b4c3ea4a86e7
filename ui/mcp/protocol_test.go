package mcp_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"precedent/app"
)

// script is a whole session, as a shell would pipe it in. The calls of record have the ids from 1.
func script(version string, records int) io.Reader {
	var lines bytes.Buffer
	fmt.Fprintf(&lines, `{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":%q,"capabilities":{},"clientInfo":{"name":"sh","version":"1"}}}
{"jsonrpc":"2.0","method":"notifications/initialized"}
`, version)
	for id := 1; id <= records; id++ {
		fmt.Fprintf(&lines, `{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":"record","arguments":{"title":"T%[1]d","on":"service:Cart","why":"W"}}}`+"\n", id)
	}
	return &lines
}

func TestCallsAreAnsweredAndPushedThoughTheInputHasEnded(t *testing.T) {
	t.Parallel()
	remote := scratch()
	cmd := serve(t, teammate(t, "Ann", remote).Dir(), "PRECEDENT_AUTOSYNC=on")
	cmd.Stdin = script("2025-06-18", 3)
	outcomes := map[int]string{}
	for line := range bytes.Lines(must(cmd.Output())) {
		var message struct {
			ID     int
			Result struct{ StructuredContent answer }
		}
		if err := json.Unmarshal(line, &message); err != nil {
			t.Fatalf("not a message: %s", line)
		}
		outcomes[message.ID] = message.Result.StructuredContent.Outcome
	}
	if got := fmt.Sprint(outcomes); got != "map[0: 1:recorded 2:recorded 3:recorded]" {
		t.Fatal(got)
	}
	bo := teammate(t, "Bo", remote)
	eventually(t, "a push of every write", func() bool { must(bo.Sync(t.Context())); return must(bo.Status(t.Context())).Decisions == 3 })
}

func TestALineThatIsNoMessageIsAnsweredAndTheServerGoesOn(t *testing.T) {
	t.Parallel()
	for line, want := range map[string]string{
		`{"jsonrpc":"2.0","id":7,`: "-32700", "hello": "-32700", `{} {}`: "-32700", "\"caf\xe9\"": "-32700",
		`{"id":7,"method":"ping"}`: "-32600", `[]`: "-32600", `7`: "-32600", " \r": "",
	} {
		cmd := serve(t, newProject(t))
		cmd.Stdin = io.MultiReader(strings.NewReader("\ufeff"+line+"\n"), script("2025-06-18", 1), strings.NewReader(line))
		got := string(must(cmd.Output()))
		if refusals := strings.Count(got, `"id":null,"error":{"code":`+want); refusals != min(len(want), 2) || !strings.Contains(got, `"outcome":"recorded"`) {
			t.Errorf("%q: %s", line, got)
		}
	}
}

func TestAnEndlessLineEndsTheServerWithTheReason(t *testing.T) {
	t.Parallel()
	cmd := serve(t, newProject(t))
	cmd.Stdin, cmd.Stderr = strings.NewReader(strings.Repeat("x", sdk.DefaultMaxLineLength+1)), nil
	if got, err := cmd.CombinedOutput(); err == nil || !strings.Contains(string(got), "longer than 16 MiB") {
		t.Errorf("%v: %s", err, got)
	}
}

func TestARefusedFirstRecordMakesNoStore(t *testing.T) {
	store := newProject(t)
	result, text := connect(t, store).try("record", `{"title":"T","on":"service:Cart","why":"W","date":"2999-01-01"}`)
	if _, err := os.Stat(store); !result.IsError || err == nil {
		t.Errorf("the store is there, or the call passed: %s", text)
	}
}

func TestEachVersionOfTheHandshakeIsSpoken(t *testing.T) {
	for asked, want := range map[string]string{"2024-11-05": "2024-11-05", "2025-03-26": "2025-03-26", "2025-11-25": "2025-11-25", "1999-01-01": "2025-11-25"} {
		cmd := serve(t, newProject(t))
		cmd.Stdin = script(asked, 0)
		if got := string(must(cmd.Output())); !strings.Contains(got, `"protocolVersion":"`+want+`"`) {
			t.Errorf("%s: %s", asked, got)
		}
	}
}

func TestAClientThatHasGoneDoesNotKillTheServer(t *testing.T) {
	gone, output, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer output.Close()
	cmd := serve(t, newProject(t))
	cmd.Stdin, cmd.Stdout = script("2025-06-18", 3), output
	if _, _ = gone.Close(), cmd.Run(); !cmd.ProcessState.Exited() {
		t.Error(cmd.ProcessState)
	}
}

// onBucket connects to a store whose remote is served by handler, with an AWS profile of these lines.
func onBucket(t *testing.T, profile string, handler http.HandlerFunc) (agent, *app.App) {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("needs signals and a shell")
	}
	bucket, config := httptest.NewServer(handler), filepath.Join(t.TempDir(), "config")
	t.Cleanup(bucket.Close)
	store := must(app.Init(newProject(t), app.Options{}))
	if err := errors.Join(
		os.WriteFile(config, []byte("[profile team]\n"+profile), 0o600),
		store.SetRemote(t.Context(), "s3://team/shop?profile=team&region=us-east-1&endpoint="+bucket.URL, true),
	); err != nil {
		t.Fatal(err)
	}
	return connect(t, store.Dir(), "AWS_CONFIG_FILE="+config, "AWS_SHARED_CREDENTIALS_FILE="+os.DevNull, "AWS_EC2_METADATA_DISABLED=true"), store
}

func TestASyncThatHangsEndsWithItsCallOrWithTheServer(t *testing.T) {
	for _, terminate := range []bool{false, true} {
		held := make(chan context.Context, 100)
		a, store := onBucket(t, "aws_access_key_id=made-up\naws_secret_access_key=made-up", func(_ http.ResponseWriter, r *http.Request) {
			held <- r.Context()
			<-r.Context().Done()
		})
		call, cancel := context.WithCancel(t.Context())
		defer cancel()
		go func() { _, _ = a.CallTool(call, &sdk.CallToolParams{Name: "sync"}) }()
		request := <-held
		if a.call("branches", `{}`); terminate {
			_ = a.process.Signal(syscall.SIGTERM)
		} else {
			cancel()
		}
		<-request.Done()
		cancel()
		if err := a.Close(); err != nil || must(store.SyncState()).LastSync != nil {
			t.Errorf("with SIGTERM %v, the sync ran until it failed, or the server did: %v", terminate, err)
		}
	}
}

func TestACredentialHelperCannotReadTheClientsMessages(t *testing.T) {
	input := filepath.Join(t.TempDir(), "input")
	a, _ := onBucket(t, "credential_process=test -p /dev/stdin || touch "+input, http.NotFound)
	a.try("sync", `{}`)
	if _, err := os.Stat(input); err != nil {
		t.Error("the helper's input was the client's pipe")
	}
}

func TestSchemasSuitStrictClients(t *testing.T) {
	for _, tool := range must(connect(t, newProject(t)).ListTools(t.Context(), nil)).Tools {
		for _, schema := range []any{tool.InputSchema, tool.OutputSchema} {
			if got := string(must(json.Marshal(schema))); strings.Contains(got, `"type":[`) || !strings.Contains(got, `"properties":{`) {
				t.Errorf("%s: %s", tool.Name, got)
			}
		}
	}
}

func TestNoArgumentIsAnObjectWithoutProperties(t *testing.T) {
	var check func(name string, s *jsonschema.Schema)
	check = func(name string, s *jsonschema.Schema) {
		if s.Type == "object" && len(s.Properties) == 0 {
			t.Errorf("%s lists no properties", name)
		}
		if s.Items != nil {
			check(name, s.Items)
		}
	}
	for _, tool := range must(connect(t, newProject(t)).ListTools(t.Context(), nil)).Tools {
		var input jsonschema.Schema
		if err := json.Unmarshal(must(json.Marshal(tool.InputSchema)), &input); err != nil {
			t.Fatal(err)
		}
		for name, argument := range input.Properties {
			check(tool.Name+"."+name, argument)
		}
	}
}

func TestANullArgumentIsLeftOut(t *testing.T) {
	a := connect(t, newProject(t))
	a.call("record", `{"title":"T","on":"service:Cart","why":"W","set":null,"link":null,"date":null,"dry_run":null}`)
	if got := a.call("context", `{"about":"cart","paths":null,"max":null}`); got.Total != 1 {
		t.Error(got.text)
	}
	if result, text := a.try("search", `{"query":null}`); !result.IsError || !strings.Contains(text, "query (string, required)") {
		t.Error(text)
	}
}
