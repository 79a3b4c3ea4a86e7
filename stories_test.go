package main

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/johannesboyne/gofakes3"
	"github.com/johannesboyne/gofakes3/backend/s3mem"
	"github.com/rogpeppe/go-internal/testscript"

	"precedent/internal/slowtest"
)

// TestStories runs the scripts in testdata/stories. Beside testscript's own commands they have:
//
//	as NAME               from here on, work as NAME in the store $WORK/NAME
//	exits CODE ARGS…      run precedent, which must end with this exit code
//	json PATH [VALUE…]    the values at PATH in the last output are exactly these
//	save NAME PATH        set a variable to the value at PATH in the last output
//	haskeys FILE          the last output has every key that the JSON in FILE has
//	agrees FILE PATH…     it also has the values that FILE has at these paths
//	kgai DIR              make a kgai store with one decision
//	find NAME GLOB        set a variable to the last file that matches
//	expand FROM TO        copy a file, with the variables in it replaced
//	copytree FROM TO      copy a folder
//	until PATH VALUE ARGS…  run precedent until its answer has this value
//	s3                    start a server with the bucket "team", and set $S3 and $DOWN
//
// A PATH is keys and indexes joined by dots. * is every item of a list, and len its length.
// $SHOP is an invented history, and [shared] holds where $SHARED, kgai's own answers, is there.
func TestStories(t *testing.T) {
	shared, err := filepath.Abs("../shared")
	if err != nil {
		t.Fatal(err)
	}
	shop, err := filepath.Abs("testdata/shop.json")
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir:           "testdata/stories",
		UpdateScripts: os.Getenv("UPDATE_STORIES") != "",
		Setup: func(env *testscript.Env) error {
			env.Vars = slices.Concat(env.Vars, environment(filepath.Join(env.WorkDir, "home")),
				[]string{"SHARED=" + shared, "SHOP=" + shop, "COLUMNS=80", "KG=" + os.Getenv("KG")})
			return nil
		},
		Condition: func(name string) (bool, error) {
			switch name {
			case "shared":
				_, err := os.Stat(filepath.Join(shared, "kgai-team"))
				return err == nil, nil
			case "slow":
				return slowtest.Wanted(), nil
			case "kg":
				return os.Getenv("KG") != "", nil
			}
			return false, fmt.Errorf("no condition %q", name)
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"as": positive(actAs), "exits": positive(exits), "json": checkJSON, "save": positive(save),
			"haskeys": positive(hasKeys), "find": positive(findFile), "copytree": positive(copyTree),
			"agrees": positive(agrees), "kgai": positive(kgaiStore), "until": positive(until), "s3": positive(serveS3),
			"expand": positive(expand),
		},
	})
}

func positive(run func(*testscript.TestScript, []string)) func(*testscript.TestScript, bool, []string) {
	return func(ts *testscript.TestScript, negated bool, args []string) {
		if negated {
			ts.Fatalf("this command cannot be negated")
		}
		run(ts, args)
	}
}

func actAs(ts *testscript.TestScript, args []string) {
	ts.Setenv("PRECEDENT_ACTOR", args[0])
	ts.Setenv("PRECEDENT_STORE", filepath.Join(ts.Getenv("WORK"), args[0]))
}

func exits(ts *testscript.TestScript, args []string) {
	if code := exitCodeOf(ts.Exec("precedent", args[1:]...)); strconv.Itoa(code) != args[0] {
		ts.Fatalf("the exit code is %d, not %s", code, args[0])
	}
}

func until(ts *testscript.TestScript, args []string) {
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(50 * time.Millisecond) {
		if ts.Exec("precedent", args[2:]...) == nil && slices.Equal(valuesAt(decode(ts, "stdout"), args[0]), args[1:2]) {
			return
		}
	}
	ts.Fatalf("%s never became %s", args[0], args[1])
}

// decode refuses anything but exactly one JSON value.
func decode(ts *testscript.TestScript, file string) (document any) {
	ts.Check(json.Unmarshal([]byte(ts.ReadFile(file)), &document))
	return document
}

// valuesAt gives strings as they are, and anything else as JSON. A missing key gives nothing.
func valuesAt(node any, path string) []string {
	if path == "" {
		if s, ok := node.(string); ok {
			return []string{s}
		}
		encoded, _ := json.Marshal(node)
		return []string{string(encoded)}
	}
	step, rest, _ := strings.Cut(path, ".")
	var found []string
	switch node := node.(type) {
	case map[string]any:
		if child, ok := node[step]; ok {
			return valuesAt(child, rest)
		}
	case []any:
		if step == "len" {
			return []string{strconv.Itoa(len(node))}
		}
		for i, item := range node {
			if step == "*" || step == strconv.Itoa(i) {
				found = append(found, valuesAt(item, rest)...)
			}
		}
	}
	return found
}

func checkJSON(ts *testscript.TestScript, negated bool, args []string) {
	got := valuesAt(decode(ts, "stdout"), args[0])
	if negated && len(got) == 0 {
		ts.Fatalf("there is no %s", args[0])
	}
	if slices.Equal(got, args[1:]) == negated {
		ts.Fatalf("%s is %q, compared with %q", args[0], got, args[1:])
	}
}

func save(ts *testscript.TestScript, args []string) {
	got := valuesAt(decode(ts, "stdout"), args[1])
	if len(got) != 1 {
		ts.Fatalf("%s is %q, not one value", args[1], got)
	}
	ts.Setenv(args[0], got[0])
}

func addKeys(keys map[string]bool, path string, node any) {
	switch node := node.(type) {
	case map[string]any:
		for key, child := range node {
			keys[path+"."+key] = true
			addKeys(keys, path+"."+key, child)
		}
	case []any:
		for _, item := range node {
			addKeys(keys, path+".*", item)
		}
	}
}

func hasKeys(ts *testscript.TestScript, args []string) {
	want, got := map[string]bool{}, map[string]bool{}
	addKeys(want, "", decode(ts, args[0]))
	addKeys(got, "", decode(ts, "stdout"))
	maps.DeleteFunc(want, func(key string, _ bool) bool { return got[key] })
	if len(want) > 0 {
		ts.Fatalf("the answer lacks %v", slices.Sorted(maps.Keys(want)))
	}
}

func agrees(ts *testscript.TestScript, args []string) {
	for _, path := range args[1:] {
		want, got := valuesAt(decode(ts, args[0]), path), valuesAt(decode(ts, "stdout"), path)
		if len(want) == 0 || !slices.Equal(got, want) {
			ts.Fatalf("%s is %q, not %q", path, got, want)
		}
	}
}

func kgaiStore(ts *testscript.TestScript, args []string) { ts.Check(writeKgaiStore(ts.MkAbs(args[0]))) }

func findFile(ts *testscript.TestScript, args []string) {
	found, err := filepath.Glob(ts.MkAbs(args[1]))
	ts.Check(err)
	if len(found) == 0 {
		ts.Fatalf("no file matches %s", args[1])
	}
	ts.Setenv(args[0], found[len(found)-1])
}

func expand(ts *testscript.TestScript, args []string) {
	to := ts.MkAbs(args[1])
	ts.Check(os.MkdirAll(filepath.Dir(to), 0o755))
	ts.Check(os.WriteFile(to, []byte(os.Expand(ts.ReadFile(args[0]), ts.Getenv)), 0o644))
}

func copyTree(ts *testscript.TestScript, args []string) {
	ts.Check(os.CopyFS(ts.MkAbs(args[1]), os.DirFS(ts.MkAbs(args[0]))))
}

// serveS3 refuses every access key but its own, as a real server does and gofakes3 does not.
// $DOWN is a server that hangs up on every request.
func serveS3(ts *testscript.TestScript, _ []string) {
	const accessKey = "made-up-key"
	backend := s3mem.New()
	ts.Check(backend.CreateBucket("team"))
	fake := gofakes3.New(backend).Server()
	up := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !strings.Contains(r.Header.Get("Authorization"), "Credential="+accessKey+"/") {
			http.Error(w, "<Error><Code>InvalidAccessKeyId</Code><Message>No such access key.</Message></Error>", http.StatusForbidden)
			return
		}
		fake.ServeHTTP(w, r)
	}))
	ts.Defer(up.Close)
	down := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }))
	ts.Defer(down.Close)
	ts.Setenv("S3", up.URL)
	ts.Setenv("DOWN", down.URL)
	ts.Setenv("AWS_ACCESS_KEY_ID", accessKey)
	ts.Setenv("AWS_SECRET_ACCESS_KEY", "made-up-secret")
	ts.Setenv("AWS_REGION", "us-east-1")
}
