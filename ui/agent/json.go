package agent

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

// The functions in this file edit the text of a JSON file, and leave every other byte where it is.

func parseObject(content string) (*hujson.Value, error) {
	// The parser wants a line break after a closing comment.
	root, err := hujson.Parse([]byte(content + "\n"))
	if err != nil {
		return nil, fmt.Errorf("it is not valid JSON: %s", strings.TrimPrefix(err.Error(), "hujson: "))
	}
	if root.Value.Kind() != '{' {
		return nil, errors.New("it does not hold a JSON object")
	}
	return &root, nil
}

// item is a member of an object, or an element of a list. first is the member's name, or the element again.
type item struct{ first, value *hujson.Value }

// items lists what an object or a list holds. Anything else, and nil, holds nothing.
func items(container *hujson.Value) (all []item) {
	if container == nil {
		return nil
	}
	switch c := container.Value.(type) {
	case *hujson.Object:
		for i := range c.Members {
			all = append(all, item{&c.Members[i].Name, &c.Members[i].Value})
		}
	case *hujson.Array:
		for i := range c.Elements {
			all = append(all, item{&c.Elements[i], &c.Elements[i]})
		}
	}
	return all
}

// member returns nil if there is none. It takes the last of a repeated name, as the clients' parsers do.
func member(object *hujson.Value, name string) *hujson.Value {
	for _, i := range slices.Backward(items(object)) {
		if i.first != i.value && i.first.Value.(hujson.Literal).String() == name {
			return i.value
		}
	}
	return nil
}

func indentOf(root *hujson.Value) string {
	var indent string
	if all := items(root); len(all) > 0 {
		before := string(all[0].first.BeforeExtra)
		if last := before[strings.LastIndexByte(before, '\n')+1:]; last != before && strings.TrimSpace(last) == "" {
			indent = last
		}
	}
	return cmp.Or(indent, "  ")
}

const whiteSpace = " \t\r\n"

// addItem inserts text at the end of an object or a list, which lies so many levels below the root.
func addItem(content string, container *hujson.Value, text, indent string, depth int) string {
	closing := container.EndOffset - 1
	at := len(strings.TrimRight(content[:closing], whiteSpace))
	text = strings.ReplaceAll("\n"+text, "\n", "\n"+strings.Repeat("\t", depth+1))
	if !strings.Contains(content[at:closing], "\n") {
		text += "\n" + strings.Repeat("\t", depth)
	}
	before := content[:at]
	if all := items(container); len(all) > 0 && commaAfter(content, all[len(all)-1]) < 0 {
		end := all[len(all)-1].value.EndOffset
		before = content[:end] + "," + content[end:at]
	}
	return before + inLineEndingsOf(content, strings.ReplaceAll(text, "\t", indent)) + content[at:]
}

// commaAfter is the offset of the comma that follows an item, or -1.
func commaAfter(content string, i item) int {
	if at := i.value.EndOffset + len(i.value.AfterExtra); content[at] == ',' {
		return at
	}
	return -1
}

// removeItem removes the item that has this value, and one comma. Comments around it stay.
func removeItem(content string, container, value *hujson.Value) string {
	all := items(container)
	n := slices.IndexFunc(all, func(i item) bool { return i.value == value })
	before, after := content[:all[n].first.StartOffset], content[value.EndOffset:]
	if comma := commaAfter(content, all[n]); comma >= 0 {
		after = content[value.EndOffset:comma] + content[comma+1:]
	} else if n > 0 {
		comma = commaAfter(content, all[n-1])
		before = before[:comma] + before[comma+1:]
	}
	// The line break before the item may end a comment, so it only goes if another follows.
	if rest := strings.TrimLeft(after, " \t\r"); strings.HasPrefix(rest, "\n") {
		before = strings.TrimRight(before, whiteSpace)
	}
	return before + after
}

// holdsOneItem reports whether an object or a list has a single item, and no comment beside it.
func holdsOneItem(content string, container *hujson.Value) bool {
	all := items(container)
	around := content[container.StartOffset+1:all[0].first.StartOffset] + content[all[0].value.EndOffset:container.EndOffset-1]
	return strings.Trim(around, whiteSpace+",") == ""
}
