package main

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"precedent/app/answers"
	"precedent/model"
)

// environment is all that a test's processes know of the machine: no real home, no credentials.
func environment(home string) []string {
	return []string{
		"PATH=" + os.Getenv("PATH"),
		"SYSTEMROOT=" + os.Getenv("SYSTEMROOT"),
		"GOCOVERDIR=" + os.Getenv("GOCOVERDIR"),
		"GORACE=atexit_sleep_ms=0",
		"HOME=" + home,
		"USERPROFILE=" + home,
		"PRECEDENT_HOME=" + filepath.Join(home, "settings"),
		"PRECEDENT_ACTOR=Ada",
		"PRECEDENT_AUTOSYNC=off",
		"AWS_EC2_METADATA_DISABLED=true",
		"GIT_CONFIG_NOSYSTEM=1",
		"GIT_AUTHOR_NAME=Ada", "GIT_AUTHOR_EMAIL=ada@example.com",
		"GIT_COMMITTER_NAME=Ada", "GIT_COMMITTER_EMAIL=ada@example.com",
	}
}

// project is a working folder inside a scratch folder, which is also the home.
type project struct {
	t   *testing.T
	dir string
	env []string
}

func newProject(t *testing.T) project {
	t.Helper()
	home := t.TempDir()
	p := project{t, filepath.Join(home, "shop"), environment(home)}
	if err := os.Mkdir(p.dir, 0o755); err != nil {
		t.Fatal(err)
	}
	return p
}

// with returns the project with further environment variables.
func (p project) with(env ...string) project {
	p.env = append(p.env[:len(p.env):len(p.env)], env...)
	return p
}

func (p project) command(ctx context.Context, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir, cmd.Env = p.dir, p.env
	return cmd
}

// must runs a program that has to succeed, and returns its standard output.
func (p project) must(program string, args ...string) string {
	p.t.Helper()
	cmd := p.command(p.t.Context(), program, args...)
	var stderr strings.Builder
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		p.t.Fatalf("%s %s: %v\n%s\n%s", program, strings.Join(args, " "), err, out, &stderr)
	}
	return string(out)
}

func (p project) run(args ...string) string {
	p.t.Helper()
	return p.must("precedent", args...)
}

// exitCodeOf is the exit code behind a process's error, or -1 if it did not run to an end.
func exitCodeOf(err error) int {
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return exit.ExitCode()
	} else if err != nil {
		return -1
	}
	return 0
}

func needs(t *testing.T, programs ...string) {
	t.Helper()
	for _, program := range programs {
		if _, err := exec.LookPath(program); err != nil {
			t.Skip(program + " is not installed")
		}
	}
}

func (p project) write(name, content string) {
	p.t.Helper()
	path := filepath.Join(p.dir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		p.t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
		p.t.Fatal(err)
	}
}

// branch records the shop's history, and a disagreement with Grace about where carts are kept.
// It returns the id of her head.
func (p project) branch() string {
	p.t.Helper()
	shop, err := filepath.Abs("testdata/shop.json")
	if err != nil {
		p.t.Fatal(err)
	}
	grace := p.with("PRECEDENT_ACTOR=Grace", "PRECEDENT_STORE=../grace")
	p.run("ingest", "--file", shop)
	p.run("join", "../team")
	grace.run("join", "../team")
	p.run("record", "Shard Redis", "--on", "Cart", "--why", "One node is full.", "--set", "storage=cluster")
	var moved answers.Receipt
	receipt := grace.run("record", "Move carts to Postgres", "--on", "Cart", "--why", "We need one transaction.", "--set", "storage=postgres")
	if err := json.Unmarshal([]byte(receipt), &moved); err != nil {
		p.t.Fatal(err)
	}
	grace.run("sync")
	p.run("sync")
	return string(moved.Decisions[0].ID)
}

// writeKgaiStore makes a store as kgai would, with one unsigned decision.
func writeKgaiStore(dir string) error {
	const install = "i0123456789abcdef"
	mail := []model.ElementID{model.NewElementID("service", "Mail")}
	event := model.Event{
		Header: model.Header{Op: model.OpAssert, Actor: "Kim", Install: install, Lamport: 1, RecordedAt: "2024-01-01T00:00:00Z"},
		Decision: model.Decision{Title: "Send our own mail", Author: "Kim", Shapes: mail, Targets: mail,
			Mutations: []model.Mutation{{Op: model.UpsertElement, Element: mail[0], Kind: "service", Name: "Mail"}}},
	}
	event.Decision.ID = event.Decision.ContentID()
	if err := os.MkdirAll(filepath.Join(dir, "log"), 0o755); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, "log", install+".ndjson"), append(event.Encode(), '\n'), 0o644)
}
