package export

import (
	"slices"

	"precedent/app/answers"
	"precedent/model"
	"precedent/ui/text"
)

// ItemWithEffect is an Item that also says what the decision changed, or what accepting a proposal would change.
// If it changes no value, the item names its elements instead.
func ItemWithEffect(d *answers.Decision, effect answers.Effect) string {
	var lines []string
	if !slices.ContainsFunc(effect.Changes, changesValue) {
		var names []string
		for _, e := range d.Elements {
			names = append(names, Short(e.String()))
		}
		lines = append(lines, labelled("On:", names))
	}
	for _, list := range effectLists(d, effect) {
		lines = append(lines, labelled(list.label, list.items))
	}
	return Item(d, lines...)
}

// labelledList is one part of an effect, in Markdown.
type labelledList struct {
	label string
	items []string
}

// effectLists words an effect: the values, the decisions that it replaces, and what has moved under a waiting proposal.
// A list may be empty.
func effectLists(d *answers.Decision, effect answers.Effect) []labelledList {
	changes := changePhrases(effect.Changes)
	var replaced []string
	for _, earlier := range effect.Replaces {
		replaced = append(replaced, "“"+Short(earlier.Title)+"”")
	}
	switch {
	case !d.Proposal:
		return []labelledList{{"Changes:", changes}, {"Replaces", replaced}}
	case d.Standing == model.Rejected:
		return []labelledList{{"Proposed changes:", changes}, {"Proposed to replace", replaced}}
	}
	return []labelledList{{"Would change:", changes}, {"Would replace", replaced}, {"**Changed since it was proposed:**", changePhrases(effect.Moved)}}
}

func changesValue(c answers.Change) bool { return c.Before != c.After && c.Decision == nil }

// changePhrases words each change of a value, as in "Cart ttl `7d` → `30d`".
func changePhrases(changes []answers.Change) (phrases []string) {
	for _, c := range changes {
		phrase := Short(text.ElementName(c.Element)) + " "
		switch {
		case !changesValue(c):
			continue
		case c.Target != nil:
			phrase += linkChange(c.Slot, c.After)
		case c.Before == "":
			phrase += Short(c.Label()) + " = " + valueOf(c.Slot, c.After)
		default:
			phrase += Short(c.Label()) + " " + valueOf(c.Slot, c.Before) + " → " + valueOf(c.Slot, c.After)
		}
		phrases = append(phrases, phrase)
	}
	return phrases
}
