package agent

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"precedent/ui/hook"
)

// setting is one thing that Precedent needs in a JSON file.
type setting struct {
	// path is the keys that lead to it, or for a hook to the list that it belongs in.
	path []string
	// text is its JSON. Tabs stand for the file's own indentation.
	text   string
	isHook bool
	// shared is set for what the file needs in any case. It is only removed together with the file.
	shared bool
}

// server is the entry of the MCP server, in the object under key.
func server(key, fields string) setting {
	return setting{path: []string{key, command}, text: fmt.Sprintf("{\n\t\"type\": \"stdio\",\n\t\"command\": %q,\n\t%s\n}", command, fields)}
}

// passOn is the field of a server's entry that hands it these environment variables.
func passOn(variables []string) string {
	var lines []string
	for _, name := range variables {
		lines = append(lines, fmt.Sprintf("\n\t\t\"%s\": \"${%[1]s:-}\"", name))
	}
	return ",\n\t\"env\": {" + strings.Join(lines, ",") + "\n\t}"
}

// hookCommand always exits 0. A teammate may have no Precedent, or one without hooks, whose exit code 2
// would block the end of every turn.
func hookCommand(client string) string { return command + " hook " + client + "; exit 0" }

// hooks lists the hooks of a client that keeps them in groups, each with a matcher.
func hooks(client, fields string) []setting {
	return forEachEvent(client, fmt.Sprintf(`"hooks": [{"type": "command", "command": %q, %s}]`, hookCommand(client), fields))
}

// cursorHooks has no "; exit 0". Cursor passes the event by writing a here-document after the command, which
// would then go to the exit. No exit code blocks a tool or the end of a turn through these hooks.
func cursorHooks() []setting {
	version := setting{path: []string{"version"}, text: "1", shared: true}
	return append([]setting{version}, forEachEvent("cursor", fmt.Sprintf("\"command\": %q,\n\t\"timeout\": 5", command+" hook cursor"))...)
}

func forEachEvent(client, fields string) (all []setting) {
	c, _ := hook.Named(client)
	for _, event := range c.Events() {
		var matcher string
		if event.Matcher != "" {
			matcher = fmt.Sprintf("\"matcher\": %q,\n\t", event.Matcher)
		}
		all = append(all, setting{path: []string{"hooks", event.Name}, text: "{\n\t" + matcher + fields + "\n}", isHook: true})
	}
	return all
}

// jsonFile is Precedent's part of a JSON file, which may have comments. A setting that is already there
// stays as it is, since someone may have tuned it.
func jsonFile(path string, settings ...setting) clientFile {
	mergeInto := func(content string) (_ string, err error) {
		if strings.TrimSpace(content) == "" {
			content = "{}\n"
		}
		for _, s := range settings {
			if content, err = s.addTo(content); err != nil {
				return "", err
			}
		}
		return content, nil
	}
	return clientFile{path, mergeInto, func(content string) (string, error) { return removeAll(content, settings) }}
}

// addTo adds the setting, and any object or list that is missing on the way to it.
func (s setting) addTo(content string) (string, error) {
	root, err := parseObject(content)
	if err != nil {
		return "", err
	}
	at := root
	for depth, key := range s.path {
		empty := "{}"
		if isLast := depth == len(s.path)-1; isLast && s.isHook {
			empty = "[]"
		} else if isLast && member(at, key) == nil {
			return addItem(content, at, fmt.Sprintf("%q: %s", key, s.text), indentOf(root), depth), nil
		} else if isLast {
			return content, nil
		}
		next := member(at, key)
		if next == nil {
			return s.addTo(addItem(content, at, fmt.Sprintf("%q: %s", key, empty), indentOf(root), depth))
		} else if next.Value.Kind() != hujson.Kind(empty[0]) {
			return "", fmt.Errorf("its %q does not have the form %c…%c", key, empty[0], empty[1])
		}
		at = next
	}
	if slices.ContainsFunc(items(at), mentionsHook) {
		return content, nil
	}
	return addItem(content, at, s.text, indentOf(root), len(s.path)), nil
}

// mentionsHook reports whether a hook, or any in a group, runs `precedent hook` in some way.
func mentionsHook(i item) bool {
	call := regexp.MustCompile(command + `(\.exe)?["']? hook `)
	return call.MatchString(commandOf(i)) || slices.ContainsFunc(items(member(i.value, "hooks")), mentionsHook)
}

// isOurHook reports whether a hook runs nothing but `precedent hook`, or a group holds nothing but such hooks.
// A command that also does something else is the user's.
func isOurHook(i item) bool {
	if group := items(member(i.value, "hooks")); len(group) > 0 {
		return !slices.ContainsFunc(group, func(i item) bool { return !isOurHook(i) })
	}
	return regexp.MustCompile(`^([^;&|]*[/\\])?` + command + `(\.exe)?["']? hook \w+(; exit 0)?$`).MatchString(commandOf(i))
}

func commandOf(hook item) string {
	if value := member(hook.value, "command"); value != nil && value.Value.Kind() == '"' {
		return value.Value.(hujson.Literal).String()
	}
	return ""
}

// removeAll takes the settings out of a file. It returns "" if the file held nothing else.
func removeAll(content string, settings []setting) (_ string, err error) {
	if strings.TrimSpace(content) == "" {
		return content, nil
	}
	rest, bare := content, "{}"
	for _, s := range settings {
		if s.shared {
			bare, err = s.addTo(bare)
		} else {
			rest, err = s.removeFrom(rest)
		}
		if err != nil {
			return "", err
		}
	}
	if rest != content && strings.Join(strings.Fields(rest), "") == strings.Join(strings.Fields(bare), "") {
		return "", nil
	}
	return rest, nil
}

// removeFrom removes the setting, with any object or list that held nothing else.
func (s setting) removeFrom(content string) (string, error) {
	root, err := parseObject(content)
	if err != nil {
		return "", err
	}
	// chain leads from the root down to the value to remove.
	chain := []*hujson.Value{root}
	for _, key := range s.path {
		chain = append(chain, member(chain[len(chain)-1], key))
	}
	if s.isHook {
		chain = append(chain, findOurHook(chain[len(chain)-1])...)
	}
	last := len(chain) - 1
	if chain[last] == nil {
		return content, nil
	}
	for last > 1 && holdsOneItem(content, chain[last-1]) {
		last--
	}
	return s.removeFrom(removeItem(content, chain[last-1], chain[last]))
}

// findOurHook returns the values that lead from a list down to one of our hooks, or one nil if there is none.
func findOurHook(list *hujson.Value) []*hujson.Value {
	for _, i := range items(list) {
		if isOurHook(i) {
			return []*hujson.Value{i.value}
		}
		group := member(i.value, "hooks")
		if inner := findOurHook(group); inner[0] != nil {
			return append([]*hujson.Value{i.value, group}, inner...)
		}
	}
	return []*hujson.Value{nil}
}
