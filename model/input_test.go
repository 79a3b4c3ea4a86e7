package model_test

import (
	"encoding/json"
	"io"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"golang.org/x/text/encoding/unicode"

	"precedent/model"
	"precedent/model/codes"
)

const (
	first  = `{"title":"Café","mutations":[{"op":"upsert_element","name":"A","props":{"n":1.50,"on":true,"gone":null}}]}`
	second = `{"title":"Two"}`
)

func TestEveryWayOfSavingGivesTheSameDrafts(t *testing.T) {
	want := []model.Draft{
		{Title: "Café", Mutations: []model.DraftMutation{{Op: model.UpsertElement, Name: "A", Props: map[string]model.Scalar{"n": "1.50", "on": "true", "gone": ""}}}},
		{Title: "Two"},
	}
	wrapped := `{"decisions":[` + first + ",\r\n" + second + "]}\r\n"
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(wrapped)
	for name, input := range map[string]string{
		"wrapped":           wrapped,
		"a byte order mark": "\ufeff" + wrapped,
		"UTF-16":            utf16,
		"a bare list":       "[" + first + "," + second + "]",
		"one on each line":  first + "\r\n\r\n" + second,
		"two documents":     `{"decision":` + first + `}{"decision":` + second + `}`,
		"both members":      `{"decision":` + first + `,"decisions":[` + second + `]}`,
	} {
		got, err := model.ReadDrafts(strings.NewReader(input))
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Errorf("%s: %v\n%s", name, err, diff)
		}
	}
}

func TestBadInputNamesTheCause(t *testing.T) {
	for input, want := range map[string]string{
		"":                           "holds no decision",
		`{"decisions":[]}`:           "holds no decision",
		second + "\n\noops":          "line 3: the input is not valid JSON",
		`{"decisions":[` + second:    "not valid JSON",
		`{"decision":`:               "not valid JSON",
		`{"title":"a","title":"b"}`:  "duplicate",
		"{\"title\":\"caf\xe9\"}":    "UTF-8",
		`{"title":"a","reason":"b"}`: `unknown field "reason"; the valid ones here are title, rationale, author, date, refs, supersedes_on, mutations`,
		`[{"title":"a"},{"mutations":[{"k":1}]}]`:   `decision 2: unknown field "k"; the valid ones here are op, kind`,
		`{"decision":` + second + `,"extra":1}`:     `unknown field "extra"; the valid ones here are decision, decisions`,
		`{"title":5}`:                               "title must be a string",
		`{"title":"a","mutations":[{"value":[1]}]}`: "mutations/0/value must be a string, a number, a boolean or null",
		`{"title":"a","supersedes_on":"service:A"}`: "supersedes_on must be a list",
		`{"decisions":{"title":"a"}}`:               `"decisions" must be a list`,
		`"just text"`:                               "expected a JSON object or list",
	} {
		_, err := model.ReadDrafts(strings.NewReader(input))
		if err == nil || !strings.Contains(err.Error(), want) || model.RefusalOf(err).Code == codes.Failed {
			t.Errorf("%q gave %v with advice %q, want %q", input, err, model.RefusalOf(err).Advice, want)
		}
	}
}

// endless repeats its text for ever, and counts what has been taken.
type endless struct {
	text  string
	taken int
}

func (e *endless) Read(p []byte) (int, error) {
	for i := range p {
		p[i] = e.text[(e.taken+i)%len(e.text)]
	}
	e.taken += len(p)
	return len(p), nil
}

func TestEndlessInputIsRefusedEarly(t *testing.T) {
	for _, c := range []struct {
		start, repeat, want string
		most                int
	}{
		{`{"title":"`, "x", "at most 1 MiB", 10 << 20},
		{`[`, `{"title":"x"},`, "500000 decisions", 10 << 20},
	} {
		rest := &endless{text: c.repeat}
		_, err := model.ReadDrafts(io.MultiReader(strings.NewReader(c.start), rest))
		if err == nil || !strings.Contains(err.Error(), c.want) || rest.taken > c.most {
			t.Errorf("%s…: %v after %d bytes", c.start, err, rest.taken)
		}
	}
}

func FuzzReadDrafts(f *testing.F) {
	for _, seed := range []string{first, "[" + second + ",null]", `{"decisions":null}`, "\xff\xfe{\x00", `{"decision":[]}`, `[1]`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, input string) {
		drafts, err := model.ReadDrafts(strings.NewReader(input))
		if err != nil {
			if model.RefusalOf(err).Code == codes.Failed {
				t.Fatalf("no refusal in %v", err)
			}
			return
		}
		clean, _ := json.Marshal(drafts)
		again, err := model.ReadDrafts(strings.NewReader(string(clean)))
		if diff := cmp.Diff(drafts, again, cmpopts.EquateEmpty()); err != nil || diff != "" {
			t.Fatalf("saved and read again: %v\n%s", err, diff)
		}
	})
}
