package keys

import (
	"strings"
	"testing"
)

func TestEveryActionHasAKeyAndNoKeyTwoActions(t *testing.T) {
	bound := map[Action]bool{}
	for _, b := range table {
		bound[b.Action] = true
		for key := range strings.FieldsSeq(b.Keys) {
			if action, _ := Find(In(b.Scope), key); action != b.Action {
				t.Errorf("%q has two meanings in %q", key, b.Scope)
			}
		}
	}
	for action := Up; action <= Confirm; action++ {
		if !bound[action] {
			t.Errorf("action %d has no key", action)
		}
	}
}

func TestScopesWithATextFieldClaimNoCharacter(t *testing.T) {
	for _, b := range In(Finding, Form, Prompt, Typing, Always) {
		for key := range strings.FieldsSeq(b.Keys) {
			if len(key) == 1 || key == "space" {
				t.Errorf("%q could not be typed in %q", key, b.Scope)
			}
		}
	}
}
