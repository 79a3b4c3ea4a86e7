package drafts

import (
	"precedent/internal/files"
	"precedent/model"
)

// Choices is what someone has chosen on a branch and not yet recorded.
type Choices struct {
	// Heads are those that they had been shown.
	Heads []model.DecisionID `json:"heads"`
	Take  model.DecisionID   `json:"take,omitempty"`
	Picks []Pick             `json:"picks,omitempty"`
}

// Pick is the result that was chosen for one value.
type Pick struct {
	model.ValueKey
	Value string `json:"value"`
}

func (d Drafts) choicesPath(element model.ElementID) string {
	return d.path("choices "+string(element), "json")
}

// LoadChoices returns the choices on an element's branch, or nil if there are none.
func (d Drafts) LoadChoices(element model.ElementID) (choices *Choices, err error) {
	err = files.ReadJSON(d.choicesPath(element), &choices)
	return choices, err
}

// SaveChoices replaces the choices on an element's branch. Nil removes them.
func (d Drafts) SaveChoices(element model.ElementID, choices *Choices) error {
	path := d.choicesPath(element)
	if choices == nil {
		return removeIfThere(path)
	}
	if err := makeFolderFor(path); err != nil {
		return err
	}
	return files.WriteJSON(path, choices)
}
