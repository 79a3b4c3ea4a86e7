// Package keys owns the one table of key bindings. Dispatch, the footer, the help screen and
// the key reference in the docs all read it.
package keys

import (
	"fmt"
	"slices"
	"strings"
)

// Scope is a group of bindings. A view names the scopes that apply to it, strongest first.
type Scope string

// Binding ties keys to an action within a scope.
type Binding struct {
	Scope  Scope
	Action Action
	// Keys are as Bubble Tea names them, separated by spaces. The footer shows the first.
	Keys string
	// Footer is the label in the footer, if the key is shown there. Neighbours with one label share it.
	Footer string
	Help   string
}

// In lists the bindings of some scopes, in order.
func In(scopes ...Scope) []Binding {
	var found []Binding
	for _, scope := range scopes {
		for _, b := range table {
			if b.Scope == scope {
				found = append(found, b)
			}
		}
	}
	return found
}

// Find returns the action of the first binding that has a key.
func Find(bindings []Binding, key string) (Action, bool) {
	for _, b := range bindings {
		if slices.Contains(strings.Fields(b.Keys), key) {
			return b.Action, true
		}
	}
	return None, false
}

// Key is the first key of the binding.
func (b Binding) Key() string {
	key, _, _ := strings.Cut(b.Keys, " ")
	return key
}

// For is the key of an action, for a sentence that tells the user what to press.
func For(action Action) string {
	return table[slices.IndexFunc(table, func(b Binding) bool { return b.Action == action })].Key()
}

// Reference is the whole table as Markdown.
func Reference() string {
	var out strings.Builder
	var scope Scope
	for _, b := range table {
		if b.Scope != scope {
			scope = b.Scope
			fmt.Fprintf(&out, "\n## %s\n\n| Keys | Action |\n|---|---|\n", scope)
		}
		fmt.Fprintf(&out, "| `%s` | %s |\n", strings.ReplaceAll(b.Keys, " ", "` `"), b.Help)
	}
	return out.String()
}
