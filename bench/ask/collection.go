package main

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// ranked is how many records count towards a rank.
const ranked = 10

// recordsFolder is where a project has its records.
const recordsFolder = "records"

// record is one that was imported.
type record struct{ File, Element, Title string }

// project is a scratch folder with a store.
type project struct{ binary, dir string }

func (p project) command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, p.binary, args...)
	cmd.Dir = p.dir
	cmd.Env = []string{"HOME=" + p.dir, "PATH=" + os.Getenv("PATH"), "PRECEDENT_ACTOR=bench", "PRECEDENT_AUTOSYNC=off"}
	return cmd
}

// output runs a command and returns the JSON that it prints.
func (p project) output(ctx context.Context, args ...string) ([]byte, error) {
	out, err := p.command(ctx, args...).Output()
	if err != nil {
		return nil, fmt.Errorf("%v: %w: %s", args, err, out)
	}
	return out, nil
}

// askCollection imports a folder of records into a new store, and asks it the questions.
func askCollection(ctx context.Context, o options, folder string, questions []question) (outcomes []outcome, err error) {
	p := project{binary: o.binary}
	if filepath.Base(o.binary) != o.binary {
		if p.binary, err = filepath.Abs(o.binary); err != nil {
			return nil, err
		}
	}
	if p.dir, err = os.MkdirTemp("", "precedent-ask-"); err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(p.dir) }()
	if err := os.CopyFS(filepath.Join(p.dir, recordsFolder), os.DirFS(folder)); err != nil {
		return nil, err
	}
	records, err := p.importRecords(ctx)
	if err != nil {
		return nil, err
	}
	if o.fts5 {
		found, err := p.askFTS5(ctx, records, questions)
		for i, files := range found {
			outcomes = append(outcomes, outcomeOf(questions[i], files))
		}
		return outcomes, err
	}
	if o.model != "" {
		if err := p.turnMeaningOn(ctx, o.model); err != nil {
			return nil, err
		}
	}
	return p.askAll(ctx, records, questions)
}

// turnMeaningOn installs a model, and waits for the vectors.
func (p project) turnMeaningOn(ctx context.Context, model string) error {
	model, err := filepath.Abs(model)
	if err == nil {
		_, err = p.output(ctx, "meaning", "on", model)
	}
	if err == nil {
		_, err = p.output(ctx, "meaning", "update")
	}
	return err
}

// askAll puts each question to the command line and to the MCP server.
func (p project) askAll(ctx context.Context, records []record, questions []question) (outcomes []outcome, err error) {
	agent, err := mcp.NewClient(&mcp.Implementation{Name: "ask"}, nil).Connect(ctx, &mcp.CommandTransport{Command: p.command(ctx, "mcp")}, nil)
	if err != nil {
		return nil, err
	}
	defer func() { _ = agent.Close() }()
	for _, q := range questions {
		o, err := p.search(ctx, q, records)
		if err != nil {
			return nil, err
		}
		answer, err := callTool(ctx, agent, "context", "about", q.text)
		if err != nil {
			return nil, err
		}
		if o.contextBytes = len(answer); o.rank == 1 {
			if o.excerpt, err = p.checkExcerpt(ctx, agent, q.text, o.file); err != nil {
				return nil, err
			}
		}
		outcomes = append(outcomes, o)
	}
	return outcomes, nil
}

// importRecords makes the store.
func (p project) importRecords(ctx context.Context) (records []record, err error) {
	var out []byte
	for _, args := range [][]string{{"init"}, {"import", "adr", recordsFolder}} {
		if out, err = p.output(ctx, args...); err != nil {
			return nil, err
		}
	}
	var imported struct{ Records []record }
	err = json.Unmarshal(out, &imported)
	return imported.Records, err
}

// search asks one question. A record's element and its decisions count as one hit.
func (p project) search(ctx context.Context, q question, records []record) (outcome, error) {
	out, err := p.output(ctx, "search", q.text)
	if err != nil {
		return outcome{}, err
	}
	var results struct {
		Hits []struct {
			Name     string
			Elements []string
		}
		Match string
	}
	if err := json.Unmarshal(out, &results); err != nil {
		return outcome{}, err
	}
	var found []string
	for _, hit := range results.Hits {
		if len(hit.Elements) > 0 { // a decision, which names its own record first
			hit.Name = hit.Elements[0]
		}
		at := slices.IndexFunc(records, func(r record) bool { return r.Element == "adr:"+hit.Name })
		if at < 0 {
			return outcome{}, fmt.Errorf("the hit %q is none of the imported records", hit.Name)
		}
		found = append(found, records[at].File)
	}
	o := outcomeOf(q, found)
	o.match = cmp.Or(o.match, results.Match)
	return o, nil
}

// outcomeOf ranks the first right record among the files that were found. A file counts once.
func outcomeOf(q question, found []string) outcome {
	o, seen := outcome{question: q}, map[string]bool{}
	if len(found) == 0 {
		o.match = "none" // also for a program that does not say so
	}
	for _, file := range found {
		seen[file] = true
		if len(seen) <= ranked && slices.ContainsFunc(q.answers, func(start string) bool { return strings.HasPrefix(file, start) }) {
			o.rank, o.file = len(seen), file
			break
		}
	}
	return o
}
