package hook

import (
	"cmp"
	"path/filepath"
	"regexp"
	"strings"
)

// event is what a client sends, as far as a hook needs it. Each client fills in some of the fields.
type event struct {
	Name string `json:"hook_event_name"`

	Session      string `json:"session_id"`
	Conversation string `json:"conversation_id"`
	// Subagent is set for a helper of the agent, which has a context of its own.
	Subagent string `json:"agent_id"`

	Cwd   string   `json:"cwd"`
	Roots []string `json:"workspace_roots"`

	// Source says why a session starts, and Trigger who asked for a summary.
	Source  string `json:"source"`
	Trigger string `json:"trigger"`

	Tool  string `json:"tool_name"`
	Input struct {
		FilePath     string `json:"file_path"`
		NotebookPath string `json:"notebook_path"`
		Path         string `json:"path"`
		Command      string `json:"command"`
	} `json:"tool_input"`

	// StopHookActive and LoopCount say that a hook has already made this turn go on.
	StopHookActive bool `json:"stop_hook_active"`
	LoopCount      int  `json:"loop_count"`
	// Status is how a turn of Cursor ended.
	Status string `json:"status"`
}

// folders lists where the agent works. "" is the working folder of the hook.
func (e *event) folders() (folders []string) {
	for _, root := range e.Roots {
		// On Windows, Cursor writes C:\shop as /C:/shop.
		if drive := strings.TrimPrefix(root, "/"); filepath.VolumeName(drive) != "" {
			root = drive
		}
		folders = append(folders, root)
	}
	if len(folders) == 0 {
		return []string{e.Cwd}
	}
	return folders
}

// mayBeContinued is true at the end of a turn that ran to its end, and that no hook has made go on.
func (e *event) mayBeContinued() bool {
	return !e.StopHookActive && e.LoopCount == 0 && cmp.Or(e.Status, "completed") == "completed"
}

// tool is one of a client's tools that reads or edits files.
type tool struct {
	name  string
	edits bool
	// files lists the files of a call that was made in folder. They are absolute, or relative to folder.
	files func(e *event, folder string) []string
}

func namedFile(e *event, _ string) []string {
	if path := cmp.Or(e.Input.FilePath, e.Input.NotebookPath, e.Input.Path); path != "" {
		return []string{path}
	}
	return nil
}

// patchedFiles reads the headers of a patch of Codex, such as "*** Update File: src/cart.go".
func patchedFiles(e *event, _ string) (files []string) {
	header := regexp.MustCompile(`(?m)^\*\*\* (?:Add File|Update File|Delete File|Move to): (.+)$`)
	for _, match := range header.FindAllStringSubmatch(e.Input.Command, maxFiles) {
		files = append(files, strings.TrimSpace(match[1]))
	}
	return files
}

// maxFiles bounds the files that are looked up for one call of a tool.
const maxFiles = 100

func absolute(path, folder string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(folder, path)
}
