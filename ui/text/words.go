package text

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"precedent/app/answers"
	"precedent/model"
)

// ShortID is the start of a decision's id. It is enough for people, and every command accepts it.
func ShortID(id model.DecisionID) string { return fmt.Sprintf("%.10s", id) }

// Argument names an element in a command that is offered for copying. It uses the id if some
// shell would act on the name, even between double quotes.
func Argument(e answers.ElementRef) string {
	name := e.String()
	switch {
	case !IsSafeInCommand(name) || model.ParseName(name).ID() != e.ID:
		return string(e.ID)
	case strings.Contains(name, " "):
		return `"` + name + `"`
	}
	return name
}

// IsSafeInCommand reports whether every shell leaves some text as it is between quotes, and it does not look like a flag.
func IsSafeInCommand(s string) bool {
	risky := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune(" :._/-", r)
	}
	return !strings.ContainsFunc(s, risky) && !strings.HasPrefix(s, "-")
}

// ElementName is an element's name without its kind, or its id if no decision here has named it.
func ElementName(e answers.ElementRef) string { return cmp.Or(e.Name, string(e.ID)) }

// SideLetter names a side of a branch by its index: A to Z, and then by number.
func SideLetter(index int) string {
	if index < 26 {
		return string(rune('A' + index))
	}
	return strconv.Itoa(index + 1)
}

// Ended is said of a decision that one side of a branch made, and that a resolution does not keep.
const Ended = "ended"

// Value words what a slot holds: a property's text or "unset", a decision's state or "none", and for a link "linked"
// or "no link".
func Value(slot answers.Slot, value string) string {
	switch {
	case slot.Decision != nil:
		return cmp.Or(value, "none")
	case !slot.IsLink():
		return cmp.Or(value, "unset")
	case value == "":
		return "no link"
	}
	return "linked"
}

// ValueAfter words what a change leaves. Taking away the state of a decision in force ends that decision.
func ValueAfter(c answers.Change) string {
	if c.Decision != nil && c.Before == model.StateInForce && c.After == "" {
		return Ended
	}
	return Value(c.Slot, c.After)
}

// SetAgain says what happened to a value that was changed and later changed back, as in "changed, and later set to 7d again".
// shown is the value as the front end writes it, with its quotes or markup.
func SetAgain(slot answers.Slot, value, shown string) string {
	switch {
	case slot.IsLink() && value == "":
		return "linked, and later retired again"
	case slot.IsLink():
		return "retired, and later linked again"
	case value == "":
		return "set, and later unset again"
	}
	return "changed, and later set to " + shown + " again"
}

// Arrow points away from an element for a link that leads out, and back at it for one that leads in.
func Arrow(dir answers.Direction) string {
	if dir == answers.In {
		return "←"
	}
	return "→"
}

// Neighbour is the element at the other end of a link.
func Neighbour(link answers.Link) answers.ElementRef {
	return answers.ElementRef{ID: link.NeighborID, Kind: link.NeighborKind, Name: link.Neighbor}
}

// Trust says whether the writer of a decision has signed its shard.
func Trust(verified bool) string {
	if verified {
		return "verified writer"
	}
	return "unsigned writer"
}

// DisputedSuccessors is said of an element when an open branch disputes whether those with these names supersede it.
func DisputedSuccessors(names string) string { return "disputed: whether " + names + " supersedes it" }
