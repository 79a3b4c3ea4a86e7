package main

import (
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
func askCollection(ctx context.Context, binary, records string, questions []question) (outcomes []outcome, err error) {
	p := project{binary: binary}
	if filepath.Base(binary) != binary {
		if p.binary, err = filepath.Abs(binary); err != nil {
			return nil, err
		}
	}
	if p.dir, err = os.MkdirTemp("", "precedent-ask-"); err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(p.dir) }()
	if err := os.CopyFS(filepath.Join(p.dir, "records"), os.DirFS(records)); err != nil {
		return nil, err
	}
	files, err := p.importRecords(ctx)
	if err != nil {
		return nil, err
	}
	agent, err := mcp.NewClient(&mcp.Implementation{Name: "ask"}, nil).Connect(ctx, &mcp.CommandTransport{Command: p.command(ctx, "mcp")}, nil)
	if err != nil {
		return nil, err
	}
	defer func() { _ = agent.Close() }()
	for _, q := range questions {
		o, err := p.search(ctx, q, files)
		if err != nil {
			return nil, err
		}
		if o.contextBytes, err = contextSize(ctx, agent, q.text); err != nil {
			return nil, err
		}
		outcomes = append(outcomes, o)
	}
	return outcomes, nil
}

// importRecords makes the store. It returns each record's file by the name of its element.
func (p project) importRecords(ctx context.Context) (files map[string]string, err error) {
	var out []byte
	for _, args := range [][]string{{"init"}, {"import", "adr", "records"}} {
		if out, err = p.output(ctx, args...); err != nil {
			return nil, err
		}
	}
	var imported struct {
		Records []struct{ File, Element string }
	}
	err = json.Unmarshal(out, &imported)
	files = map[string]string{}
	for _, r := range imported.Records {
		_, name, _ := strings.Cut(r.Element, ":")
		files[name] = r.File
	}
	return files, err
}

// search asks one question. A record's element and its decisions count as one hit.
func (p project) search(ctx context.Context, q question, files map[string]string) (outcome, error) {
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
		file, known := files[hit.Name]
		if !known {
			return outcome{}, fmt.Errorf("the hit %q is none of the imported records", hit.Name)
		}
		if len(found) < ranked && !slices.Contains(found, file) {
			found = append(found, file)
		}
	}
	if len(found) == 0 {
		results.Match = "none" // also for a version that does not say so
	}
	rank := 1 + slices.IndexFunc(found, func(file string) bool {
		return slices.ContainsFunc(q.answers, func(start string) bool { return strings.HasPrefix(file, start) })
	})
	return outcome{question: q, rank: rank, match: results.Match}, nil
}

// contextSize returns the bytes of text in the context tool's answer about a topic.
func contextSize(ctx context.Context, agent *mcp.ClientSession, about string) (size int, err error) {
	answer, err := agent.CallTool(ctx, &mcp.CallToolParams{Name: "context", Arguments: map[string]string{"about": about}})
	if err != nil {
		return 0, err
	} else if answer.IsError {
		return 0, fmt.Errorf("the context tool refused %q", about)
	}
	for _, content := range answer.Content {
		if text, ok := content.(*mcp.TextContent); ok {
			size += len(text.Text)
		}
	}
	return size, nil
}
