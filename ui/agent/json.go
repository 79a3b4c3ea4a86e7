package agent

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

// jsonEntry is the server's entry in the object under key, in a JSON file that may have comments.
// An entry that is already there stays as it is, since someone may have tuned it.
func jsonEntry(path, key, args string) part {
	// Tabs stand for the file's own indentation.
	entry := fmt.Sprintf("%q: {\n\t\"type\": \"stdio\",\n\t\"command\": %q,\n\t\"args\": [%s]\n}", command, command, args)
	mergeInto := func(content string) (string, error) {
		if strings.TrimSpace(content) == "" {
			content = "{}\n"
		}
		// The parser wants a line break after a closing comment.
		root, err := hujson.Parse([]byte(content + "\n"))
		if err != nil {
			return "", fmt.Errorf("it is not valid JSON: %s", strings.TrimPrefix(err.Error(), "hujson: "))
		}
		if root.Value.Kind() != '{' {
			return "", errors.New("it does not hold a JSON object")
		}
		indent := indentOf(&root)
		switch servers := member(&root, key); {
		case servers == nil:
			return addMember(content, &root, fmt.Sprintf("%q: {\n\t%s\n}", key, strings.ReplaceAll(entry, "\n", "\n\t")), indent, 0), nil
		case servers.Value.Kind() != '{':
			return "", fmt.Errorf("its %q is not an object", key)
		case member(servers, command) == nil:
			return addMember(content, servers, entry, indent, 1), nil
		}
		return content, nil
	}
	alone, _ := mergeInto("") // an empty file always merges
	return part{path, alone, mergeInto}
}

func members(object *hujson.Value) []hujson.ObjectMember {
	return object.Value.(*hujson.Object).Members
}

// member takes the last of a repeated name, as the clients' parsers do.
func member(object *hujson.Value, name string) *hujson.Value {
	for _, m := range slices.Backward(members(object)) {
		if m.Name.Value.(hujson.Literal).String() == name {
			return &m.Value
		}
	}
	return nil
}

func indentOf(root *hujson.Value) string {
	var indent string
	if all := members(root); len(all) > 0 {
		before := string(all[0].Name.BeforeExtra)
		if last := before[strings.LastIndexByte(before, '\n')+1:]; last != before && strings.TrimSpace(last) == "" {
			indent = last
		}
	}
	return cmp.Or(indent, "  ")
}

// addMember inserts a member at the end of an object, and leaves every other byte where it is.
func addMember(content string, object *hujson.Value, text, indent string, depth int) string {
	closing := object.EndOffset - 1
	at := len(strings.TrimRight(content[:closing], " \t\r\n"))
	text = strings.ReplaceAll("\n"+text, "\n", "\n"+strings.Repeat("\t", depth+1))
	if !strings.Contains(content[at:closing], "\n") {
		text += "\n" + strings.Repeat("\t", depth)
	}
	before := content[:at]
	// A value has extra after it only where a trailing comma follows.
	if all := members(object); len(all) > 0 && all[len(all)-1].Value.AfterExtra == nil {
		end := all[len(all)-1].Value.EndOffset
		before = content[:end] + "," + content[end:at]
	}
	return before + inLineEndingsOf(content, strings.ReplaceAll(text, "\t", indent)) + content[at:]
}
