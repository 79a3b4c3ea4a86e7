package hook

import (
	"maps"
	"slices"

	"precedent/app/answers"
	"precedent/model"
)

// telling is one thing that an agent was told. It is about an element, a decision on an element, or a decision alone.
type telling struct {
	// Listener is the subagent, or empty for the main one.
	Listener string           `json:"listener,omitempty"`
	Element  model.ElementID  `json:"element,omitempty"`
	Decision model.DecisionID `json:"decision,omitempty"`
	// Words is a digest of what was said. A mention in the index has none, so the whole is still told with a file.
	Words string `json:"words,omitempty"`
	// Ended is set if the decision was told as one that no longer applies.
	Ended bool `json:"ended,omitempty"`
}

// knowledge is what one listener has been told last.
type knowledge struct {
	// words has what was last said of each decision on each element. That about an element itself is under the empty id.
	words map[model.DecisionID]map[model.ElementID]string
	// ended has each decision that was told, and whether it was last told as one that has ended.
	ended map[model.DecisionID]bool
}

func knowledgeOf(listener string, told []telling) knowledge {
	k := knowledge{map[model.DecisionID]map[model.ElementID]string{}, map[model.DecisionID]bool{}}
	for _, t := range told {
		if t.Listener == listener {
			k.learn(t)
		}
	}
	return k
}

func (k knowledge) learn(t telling) {
	if t.Ended { // so that it is told in full if it comes back
		delete(k.words, t.Decision)
	}
	if t.Decision != "" {
		k.ended[t.Decision] = t.Ended
	}
	if t.Words != "" {
		if k.words[t.Decision] == nil {
			k.words[t.Decision] = map[model.ElementID]string{}
		}
		k.words[t.Decision][t.Element] = t.Words
	}
}

// lacks reports whether the listener was last told something else. A decision that was told in the same words on
// another element is not news.
func (k knowledge) lacks(t telling) bool {
	said := k.words[t.Decision]
	if last, ok := said[t.Element]; ok || t.Decision == "" {
		return last != t.Words
	}
	return !slices.Contains(slices.Collect(maps.Values(said)), t.Words)
}

// recentlyTold is how many of the latest tellings are looked at again with every file. More would slow each hook.
const recentlyTold = 80

// toLookAtAgain returns decisions that a listener knows of, each with whether it takes them to have ended. These are all that
// were told on the elements found for some files, and the latest of the others, but for those that were found again.
func toLookAtAgain(listener string, told []telling, found answers.Context) map[model.DecisionID]bool {
	ended, elements := map[model.DecisionID]bool{}, map[model.ElementID]bool{}
	for _, item := range found.Items {
		elements[item.ID] = true
	}
	told = slices.DeleteFunc(slices.Clone(told), func(t telling) bool { return t.Listener != listener || t.Decision == "" })
	for i, t := range told {
		if _, listed := ended[t.Decision]; listed || elements[t.Element] || i >= len(told)-recentlyTold {
			ended[t.Decision] = t.Ended
		}
	}
	for _, item := range found.Items {
		for _, d := range item.Why {
			delete(ended, d.ID)
		}
	}
	return ended
}

// news is what a listener has yet to be told.
type news struct {
	// sections govern the files that were touched, and turned are decisions that were told earlier, and have since ended or come back.
	sections []section
	turned   []answers.Decision
	tellings []telling
}

// newsFor picks the news among what governs some files, and among decisions that have ended or come back.
func newsFor(listener string, told []telling, found answers.Context, turned []answers.Decision) (n news) {
	known := knowledgeOf(listener, told)
	tell := func(t telling) {
		t.Listener = listener
		known.learn(t)
		n.tellings = append(n.tellings, t)
	}
	for _, item := range found.Items {
		s := section{heading: heading(&item), omitted: item.OmittedWhy}
		for _, d := range item.Why {
			t := telling{Element: item.ID, Decision: d.ID, Words: digest(headline(&d), changes(&d)), Ended: d.Standing.HasEnded()}
			if known.lacks(t) {
				tell(t)
				s.decisions = append(s.decisions, d)
			}
		}
		if t := (telling{Element: item.ID, Words: digest(s.heading)}); known.lacks(t) || len(s.decisions) > 0 {
			tell(t)
			n.sections = append(n.sections, s)
		}
	}
	for _, d := range turned {
		if known.ended[d.ID] != d.Standing.HasEnded() {
			tell(telling{Decision: d.ID, Ended: d.Standing.HasEnded()})
			n.turned = append(n.turned, d)
		}
	}
	return n
}

// mentions are the tellings of an index.
func mentions(ids []model.DecisionID) (all []telling) {
	for _, id := range ids {
		all = append(all, telling{Decision: id})
	}
	return all
}
