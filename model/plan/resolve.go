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
	Branch *derive.Branch
	// Results and Taken are as in derive.Branch.ResolvingWrites.
	Results []string
	Taken   int
	// Extra sets values that no side touched.
	Extra map[model.ValueKey]string
}

// Resolve makes the decision that supersedes every head of some branches, and states the result for every value that a side
// touched. Where two of them write one value, the first has its way.
func Resolve(world World, title, why string, resolutions []Resolution) ([]Item, error) {
	item := Item{Draft: model.Draft{Title: title, Rationale: why}}
	for _, r := range slices.Backward(resolutions) {
		writes, err := r.writes(world)
		if err != nil {
			return nil, err
		}
		item.SupersedesOn, item.writes = append(item.SupersedesOn, string(r.Branch.Entity.ID())), append(item.writes, writes...)
	}
	if err := reclaimNames(world, &item, item.writes); err != nil {
		return nil, err
	}
	return splitToFit(world, item), nil
}

func (r *Resolution) writes(world World) ([]model.Write, error) {
	// The state names no words, so that two people who take the same side write the same.
	writes := r.Branch.ResolvingWrites(r.Results, r.Taken, model.StateReplacedBy("", ""))
	for _, k := range slices.SortedFunc(maps.Keys(r.Extra), model.ValueKey.Compare) {
		w := model.Write{Element: r.Branch.Subject(r.Results, r.Taken), Key: k, Value: r.Extra[k]}
		if !k.IsLink() && derive.Newest(derive.HistoryOf(world, w)).Decision == "" {
			var err error
			if w.Key.Key, err = cleanKey(k.Key); err != nil {
				return nil, err
			}
		}
		writes = append(writes, w)
	}
	return writes, nil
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
