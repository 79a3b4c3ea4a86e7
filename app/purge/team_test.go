package purge_test

import (
	"bytes"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"

	"precedent/app"
	"precedent/app/answers"
	"precedent/app/purge"
	"precedent/app/team"
	"precedent/graph/storage"
	"precedent/internal/git"
	"precedent/model"
	"precedent/model/codes"
	"precedent/remote/backends"
	"precedent/remote/remotetest"
)

func sure[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

var (
	must    = remotetest.Must
	plainly = app.WriteOptions{Policy: model.Policy{AllowSecret: true}}
)

func yes(purge.Result) bool { return true }
func no(purge.Result) bool  { return false }

func wantCode(t *testing.T, err error, code codes.Code) {
	t.Helper()
	if model.CodeOf(err) != code {
		t.Fatalf("got %q (%v), want %q", model.CodeOf(err), err, code)
	}
}

// member is one person's store.
type member struct {
	*app.App
	t       *testing.T
	options app.Options
}

// join makes a store that has joined a remote.
func join(t *testing.T, name, url string) *member {
	t.Helper()
	o := app.Options{Actor: name}
	a, _, err := app.Join(t.Context(), filepath.Join(t.TempDir(), "precedent"), url, false, o)
	must(t, err)
	return &member{a, t, o}
}

func folder(t *testing.T) string { return filepath.Join(t.TempDir(), "team") }

func (m *member) record(e app.Entry) string {
	return string(sure(m.Record(m.t.Context(), e, plainly)).Decisions[0].ID)
}

func (m *member) decide(title, on, why string, set ...string) string {
	return m.record(app.Entry{Title: title, On: on, Why: why, Set: set})
}

// meet lets everyone have what everyone has.
func meet(members ...*member) {
	for _, m := range slices.Concat(members, members) {
		sure(m.Sync(m.t.Context()))
	}
}

func (m *member) tryPurge(to string, request purge.Request, confirm purge.Confirm) (purge.Result, error) {
	return purge.Purge(m.t.Context(), m.App, m.options, sure(team.FromURL(m.Settings(), to)), request, confirm)
}

func (m *member) purge(to string, ids ...string) purge.Result {
	m.t.Helper()
	result, err := m.tryPurge(to, purge.Request{Decisions: ids}, yes)
	must(m.t, err)
	return result
}

func (m *member) move(to string) purge.Result {
	m.t.Helper()
	if !sure(purge.IsNeeded(m.t.Context(), m.App, to)) {
		m.t.Fatal("the store is not asked to move")
	}
	result, err := purge.Move(m.t.Context(), m.App, m.options, to, yes)
	must(m.t, err)
	return result
}

func (m *member) decisions() []answers.Decision {
	return sure(m.Log(m.t.Context(), "", app.Page{})).Decisions
}

// page returns the one decision whose title starts so.
func (m *member) page(title string) answers.DecisionPage {
	m.t.Helper()
	found := slices.DeleteFunc(m.decisions(), func(d answers.Decision) bool { return !strings.HasPrefix(d.Title, title) })
	if len(found) != 1 {
		m.t.Fatalf("%d decisions are called %q", len(found), title)
	}
	return sure(m.Decision(m.t.Context(), string(found[0].ID)))
}

func (m *member) value(element, key string) string {
	for _, v := range sure(m.Element(m.t.Context(), element, nowadays, 0)).Values {
		if v.Label() == key {
			return v.Value
		}
	}
	return ""
}

// checkHealthy demands that the doctor finds nothing, and that all members have one graph.
func checkHealthy(members ...*member) {
	t := members[0].t
	t.Helper()
	meet(members...)
	for _, m := range members {
		if problems := sure(m.Doctor(t.Context(), false)).Problems; len(problems) > 0 {
			t.Errorf("%s: %v", m.options.Actor, problems)
		}
		if sure(m.Digests(t.Context())) != sure(members[0].Digests(t.Context())) {
			t.Errorf("%s has another graph than %s", m.options.Actor, members[0].options.Actor)
		}
	}
}

// contents maps places to their bytes, with all compression undone.
type contents map[string][]byte

func (c contents) add(t *testing.T, place string, content []byte) {
	if c[place] = content; strings.HasSuffix(place, ".zst") && len(content) > 0 {
		reader := sure(zstd.NewReader(nil))
		defer reader.Close()
		plain, err := reader.DecodeAll(content, nil)
		must(t, err)
		c[place+", unpacked"] = plain
	}
}

// contentsOfFolder reads each file and its name, each row of a Pebble database, and each object of a git repository.
func contentsOfFolder(t *testing.T, top string) contents {
	t.Helper()
	c := contents{}
	must(t, filepath.WalkDir(top, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		c.add(t, path, sure(os.ReadFile(path)))
		c[path+", its name"] = []byte(entry.Name())
		switch dir := filepath.Dir(path); {
		case entry.Name() == "HEAD":
			c[dir+", its objects"] = []byte(sure(git.Client{Dir: dir, Config: []string{"safe.bareRepository=all"}}.Run(t.Context(), "cat-file", "--batch-all-objects", "--batch")))
		case strings.HasPrefix(entry.Name(), "MANIFEST-"):
			db := sure(storage.Open(dir, storage.Reading))
			rows := db.NewReader(t.Context())
			for table := range 255 {
				for key, value := range rows.Scan([]byte{byte(table)}) {
					c[dir+", its rows"] = append(append(c[dir+", its rows"], key...), value...)
				}
			}
			must(t, rows.Close())
			must(t, db.Close())
		}
		return nil
	}))
	return c
}

func contentsOfRemote(t *testing.T, url string) contents {
	t.Helper()
	if !strings.HasPrefix(url, "s3:") {
		return contentsOfFolder(t, strings.TrimPrefix(url, "git+file://"))
	}
	// The bucket above the prefix is listed, so that no key is missed.
	address, options, _ := strings.Cut(url, "?")
	above, prefix := address[:strings.LastIndexByte(address, '/')], address[strings.LastIndexByte(address, '/')+1:]
	bucket, done, err := sure(backends.Parse(above+"?"+options)).Open(t.Context(), "")
	must(t, err)
	defer done()
	c := contents{}
	for object, err := range bucket.List(t.Context(), prefix+"/", "") {
		must(t, err)
		body := sure(bucket.Get(t.Context(), object.Key))
		c.add(t, object.Key, sure(io.ReadAll(body)))
		body.Close()
	}
	return c
}

// holding lists the places that have a text, in any case.
func (c contents) holding(text string) (places []string) {
	for place, content := range c {
		if bytes.Contains(asciiLower(content), asciiLower([]byte(text))) {
			places = append(places, place)
		}
	}
	return places
}

func asciiLower(text []byte) []byte {
	lower := bytes.Clone(text)
	for i, c := range lower {
		if 'A' <= c && c <= 'Z' {
			lower[i] += 'a' - 'A'
		}
	}
	return lower
}

// checkGone demands that no byte of a remote, or of the folders around some stores, is part of one of the texts.
func checkGone(t *testing.T, texts []string, url string, members ...*member) {
	t.Helper()
	all := []contents{contentsOfRemote(t, url)}
	for _, m := range members {
		all = append(all, contentsOfFolder(t, filepath.Dir(m.Dir())))
	}
	for _, c := range all {
		for _, text := range texts {
			if places := c.holding(text); len(places) > 0 {
				content := asciiLower(c[places[0]])
				at := bytes.Index(content, asciiLower([]byte(text)))
				t.Fatalf("%q is still in %v, after %q", text, places, content[max(0, at-200):at])
			}
		}
	}
}
