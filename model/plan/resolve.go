package plan

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"precedent/model"
	"precedent/model/derive"
)

// Resolution is how a branch is to be resolved.
type Resolution struct {
	Title, Why string
	// Results and Taken are as in derive.Branch.ResolvingWrites.
	Results []string
	Taken   int
	// Extra sets values that no side touched.
	Extra map[model.ValueKey]string
}

// Resolve makes the decision that supersedes every head of a branch, and states the result for every value that a side touched.
func Resolve(world World, branch *derive.Branch, r Resolution) ([]Item, error) {
	item := Item{Draft: model.Draft{Title: r.Title, Rationale: r.Why, SupersedesOn: []string{string(branch.Entity.ID())}}}
	// The state names no words, so that two people who take the same side write the same.
	item.writes = branch.ResolvingWrites(r.Results, r.Taken, model.StateReplacedBy("", ""))
	for _, k := range slices.SortedFunc(maps.Keys(r.Extra), model.ValueKey.Compare) {
		w := model.Write{Element: branch.Subject(r.Results, r.Taken), Key: k, Value: r.Extra[k]}
		if !k.IsLink() && derive.Newest(derive.HistoryOf(world, w)).Decision == "" {
			var err error
			if w.Key.Key, err = cleanKey(k.Key); err != nil {
				return nil, err
			}
		}
		item.writes = append(item.writes, w)
	}
	return splitToFit(world, item), nil
}

// splitToFit cuts a decision that has too many writes for one line into several, in order. A branch
// whose sides added thousands of links could otherwise never be resolved.
func splitToFit(world World, whole Item) []Item {
	// Each part repeats the title and the reason. A quarter of the line is left for the heads and the header.
	capacity := model.MaxWrittenLine*3/4 - encodedSize(whole.Title, whole.Rationale)
	var parts []Item
	room := 0
	for _, w := range whole.writes {
		size := sizeInLine(world, w)
		if size > room {
			part := whole
			part.writes = nil
			parts = append(parts, part)
			room = max(capacity, model.MaxWrittenLine/16) // so that an endless reason is refused, not repeated for each write
		}
		room -= size
		last := &parts[len(parts)-1]
		last.writes = append(last.writes, w)
	}
	if len(parts) < 2 {
		return []Item{whole}
	}
	for i := range parts {
		parts[i].Title = fmt.Sprintf("%s (%d of %d)", whole.Title, i+1, len(parts))
	}
	return parts
}

// sizeInLine is at least what a write adds to an event: besides its own text, its ids and an
// upsert, and its names again in the summary.
func sizeInLine(world World, w model.Write) int {
	const idsAndKeys = 300
	from, to := world.Name(w.Element).String(), world.Name(w.Key.To).String()
	return encodedSize(w.Value, w.Key.Key, w.Key.Key, from, from, to, to) + idsAndKeys
}

func encodedSize(texts ...string) int {
	encoded, _ := json.Marshal(texts) // strings always encode
	return len(encoded)
}
