package hook

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"
)

// kind is what an event means, whatever its client calls it.
type kind int

const (
	started     kind = iota // a conversation begins, is resumed, or goes on from a summary
	summarising             // the client is about to summarise, and will send no start afterwards
	usedTool
	turnEnded
)

// Event is one of a client's events that the hook should be installed for.
type Event struct {
	Name string
	// Matcher narrows it to some tools or causes. "" is all of them.
	Matcher string

	kind kind
}

// Client is a coding agent that can run hooks.
type Client struct {
	Name string

	events []Event
	tools  []tool
	// reply wraps a message to the agent in the client's format.
	reply func(k kind, eventName, message string) reply
}

// Clients lists them all.
func Clients() []Client {
	claudeEvents := []Event{{"SessionStart", "", started}, {"PostToolUse", "", usedTool}, {"Stop", "", turnEnded}}
	return []Client{
		{
			"claude", claudeEvents,
			[]tool{{"Read", false, namedFile}, {"Edit", true, namedFile}, {"MultiEdit", true, namedFile}, {"Write", true, namedFile}, {"NotebookEdit", true, namedFile}},
			nestedReply("block"),
		},
		{
			"codex", claudeEvents,
			[]tool{{"Bash", false, filesReadByShell}, {"apply_patch", true, patchedFiles}},
			nestedReply("block"),
		},
		{
			"cursor", []Event{{"sessionStart", "", started}, {"preCompact", "", summarising}, {"postToolUse", "", usedTool}, {"stop", "", turnEnded}},
			[]tool{{"Read", false, namedFile}, {"Write", true, namedFile}, {"Edit", true, namedFile}, {"StrReplace", true, namedFile}, {"Delete", true, namedFile}},
			cursorReply,
		},
		{
			// Gemini also sends PreCompress, as "auto", before each request, whether or not it then summarises.
			"gemini", []Event{{"SessionStart", "", started}, {"PreCompress", "manual", summarising}, {"AfterTool", "", usedTool}, {"AfterAgent", "", turnEnded}},
			[]tool{{"read_file", false, namedFile}, {"write_file", true, namedFile}, {"replace", true, namedFile}},
			nestedReply("deny"),
		},
	}
}

// Named returns the client with this name, if there is one.
func Named(name string) (Client, bool) {
	all := Clients()
	if i := slices.IndexFunc(all, func(c Client) bool { return c.Name == name }); i >= 0 {
		return all[i], true
	}
	return Client{}, false
}

// Events lists the events to install the hook for.
func (c Client) Events() []Event {
	var tools []string
	for _, t := range c.tools {
		tools = append(tools, t.name)
	}
	events := slices.Clone(c.events)
	for i := range events {
		if events[i].kind == usedTool {
			events[i].Matcher = strings.Join(tools, "|")
		}
	}
	return events
}

// kindOf says what an event means, and false for one that is not answered. Names are compared exactly:
// Cursor also runs the hooks of Claude Code, with its own names, and must not get each answer twice.
func (c Client) kindOf(e *event) (kind, bool) {
	// Someone may prefer to install the hook before a tool runs, which Claude Code and Codex allow.
	name := strings.Replace(e.Name, "PreToolUse", "PostToolUse", 1)
	for _, known := range c.events {
		if known.Name == name && (known.Matcher == "" || known.Matcher == e.Trigger) {
			return known.kind, true
		}
	}
	return 0, false
}

// reply is what a hook prints. Each client reads some of the fields, and may refuse the others.
type reply struct {
	Specific *addedContext `json:"hookSpecificOutput,omitempty"`
	Decision string        `json:"decision,omitempty"`
	Reason   string        `json:"reason,omitempty"`

	CursorContext  string `json:"additional_context,omitempty"`
	CursorFollowUp string `json:"followup_message,omitempty"`
}

type addedContext struct {
	Event string `json:"hookEventName"`
	Text  string `json:"additionalContext"`
}

// nestedReply is the format of Claude Code, Codex and Gemini. goOn is the client's word for making a turn go on.
func nestedReply(goOn string) func(kind, string, string) reply {
	return func(k kind, eventName, message string) reply {
		if k == turnEnded {
			return reply{Decision: goOn, Reason: message}
		}
		return reply{Specific: &addedContext{eventName, message}}
	}
}

func cursorReply(k kind, _, message string) reply {
	if k == turnEnded {
		return reply{CursorFollowUp: message}
	}
	return reply{CursorContext: message}
}

// encode returns one line of JSON.
func encode[T reply | string | entry](value T) []byte {
	var line bytes.Buffer
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // these types always encode
	return line.Bytes()
}
