package importing

import (
	"precedent/app/adr/words"
	"precedent/model"
	"precedent/model/codes"
)

// parseStatuses checks the user's mapping of status words, and brings it to the reader's form.
func parseStatuses(mapping map[string]string) (map[string]words.Status, error) {
	statuses := map[string]words.Status{}
	for word, meaning := range mapping {
		status := words.StatusOf(meaning)
		if status == "" || words.StatusKeyOf(word) == "" {
			return nil, model.Refuse(codes.BadStatusMapping, "the status word %.60q cannot be mapped to %.60q", word, meaning)
		}
		statuses[words.StatusKeyOf(word)] = status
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
		if word != "" && status != words.FirstStatement(word).Status && status != words.Proposed && len(h.successors()) == 0 {
			statuses[words.StatusKeyOf(word)] = status
		}
	}
	return statuses
}
