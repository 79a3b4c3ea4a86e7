// Package agent connects coding agents to a project. It owns each client's file format, and
// changes those files only by adding Precedent's part to them, or by taking it out again.
package agent

import (
	"fmt"
	"os/exec"
	"slices"
	"strings"

	"precedent/model"
	"precedent/model/codes"
)

// Request says which client to set up.
type Request struct {
	// Client is one of Clients. Empty means each one that the project shows signs of using.
	Client string
	// Dir is the top of the project, or any folder inside its git repository.
	Dir string
	// Write changes the files. Without it the Plan only says what would change.
	Write bool
	// Remove takes Precedent's parts out of the files.
	Remove bool
}

// Action is what Setup does to a file.
type Action string

// The actions.
const (
	Create    Action = "create"
	Update    Action = "update"
	Delete    Action = "delete" // nothing else was in it
	Unchanged Action = "unchanged"
)

// File is one file that a client reads.
type File struct {
	Path   string `json:"path"` // relative to the Plan's Dir
	Action Action `json:"action"`
	// Text is Precedent's part of the file, ready to paste. It is empty for a removal.
	Text string `json:"text"`
}

// Plan is what Setup did, or would do.
type Plan struct {
	Clients []string `json:"clients"`
	Dir     string   `json:"dir"`
	Written bool     `json:"written"`
	Files   []File   `json:"files"`
	// Notes say what is left for the user to do.
	Notes []string `json:"notes"`
}

// part is Precedent's part of one file.
type part struct {
	path, text string
	// mergeInto returns a file's content with the part in it. An absent file has no content.
	mergeInto func(content string) (string, error)
}

// Setup works out what a client needs, and writes it if asked. If one file cannot be merged, none is written.
func Setup(r Request) (Plan, error) {
	p, err := openProject(r.Dir)
	if err != nil {
		return Plan{}, err
	}
	chosen, err := choose(r, p)
	if err != nil {
		return Plan{}, err
	}
	plan := Plan{Dir: p.top, Written: r.Write, Notes: []string{}}
	for _, c := range chosen {
		plan.Clients = append(plan.Clients, c.name)
	}
	var parts []part
	if r.Remove {
		parts = removals(p, chosen)
	} else {
		parts, plan.Notes = additions(p, chosen)
	}
	var edits []edit
	for _, part := range parts {
		e, err := p.prepare(part)
		if err != nil && r.Write {
			return Plan{}, model.Refuse(codes.BadFile, "nothing was written: %w", err).Advise("correct the file, or edit it yourself: agent setup without flags shows Precedent's part")
		} else if err != nil {
			plan.Notes = append(plan.Notes, fmt.Sprintf("--write will refuse: %v.", err))
		}
		edits, plan.Files = append(edits, e), append(plan.Files, File{part.path, e.action, part.text})
	}
	for _, e := range edits {
		if r.Write && e.action != Unchanged {
			if err := e.write(); err != nil {
				return Plan{}, err
			}
		}
	}
	return plan, nil
}

// additions lists the parts that the chosen clients need, and what is then left for the user to do.
func additions(p project, chosen []client) (parts []part, notes []string) {
	guides := []part{guidance(agentsFile)}
	for _, c := range chosen {
		notes = append(notes, c.note)
		for _, file := range c.files {
			parts = append(parts, file.part())
		}
		switch c.name {
		case "claude":
			guides = append(guides, claudeGuidance(p)...)
		case "gemini":
			guides = append(guides, guidance(geminiFile))
		}
	}
	if _, err := exec.LookPath(command); err != nil {
		notes = append(notes, "Put "+command+" on your PATH: that is where the client looks for it.")
	}
	return append(parts, guides...), notes
}

func choose(r Request, p project) ([]client, error) {
	names := "name one of " + strings.Join(Clients(), ", ")
	if r.Client != "" {
		wanted := strings.NewReplacer(" ", "", "-", "", "_", "").Replace(strings.ToLower(r.Client))
		for _, c := range clients() {
			if wanted == c.name || wanted == c.name+"code" {
				return []client{c}, nil
			}
		}
		return nil, model.Refuse(codes.BadInput, "there is no client %q", r.Client).Advise(names)
	}
	used := slices.DeleteFunc(clients(), func(c client) bool { return !slices.ContainsFunc(c.signs, p.has) })
	switch {
	case len(used) > 0:
		return used, nil
	case r.Write && !r.Remove:
		return nil, model.Refuse(codes.BadInput, "this project shows no sign of which client it uses").Advise(names)
	}
	return clients(), nil
}
