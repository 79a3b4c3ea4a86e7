package importing

import (
	"maps"
	"slices"

	"precedent/app"
	"precedent/app/adr/words"
	"precedent/model"
	"precedent/model/codes"
)

// statusMapping returns the meanings of the team's own status words, in the reader's form. Those given
// to this import come first, then those in the project's file, and then those of earlier imports.
func statusMapping(a *app.App, held []*heldRecord, given map[string]string) (map[string]words.Status, error) {
	project, err := a.Settings().ProjectFile()
	if err != nil {
		return nil, err
	}
	statuses := rememberedStatuses(held)
	for _, mapping := range []map[string]string{project.Status, given} {
		for _, word := range slices.Sorted(maps.Keys(mapping)) {
			key, status := words.StatusKeyOf(word), words.StatusOf(mapping[word])
			if key == "" || status == "" {
				return nil, model.Refuse(codes.BadStatusMapping, "the status word %.60q cannot be mapped to %.60q", word, mapping[word])
			}
			statuses[key] = status
		}
	}
	return statuses, nil
}

// rememberedStatuses returns the mapping that earlier imports were given. Without it, a teammate
// who leaves the mapping out would turn those records back into proposals.
func rememberedStatuses(held []*heldRecord) map[string]words.Status {
	statuses := map[string]words.Status{}
	for _, h := range held {
		stated := h.current().stated
		word, status := stated[statedStatusKey], words.Status(stated[statusKey])
		if word != "" && !h.isRetracted() && status != words.FirstStatement(word).Status && status != words.Proposed && len(h.successors()) == 0 {
			statuses[words.StatusKeyOf(word)] = status
		}
	}
	return statuses
}
