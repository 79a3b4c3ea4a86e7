package answers

import "precedent/model/codes"

// MeaningCoverage says how much of a store a search by meaning can find.
type MeaningCoverage struct {
	// Done counts the decisions that have vectors, of the Total that will have them.
	Done  int `json:"done"`
	Total int `json:"total"`
	// Problem says why no more are being made, or why they cannot be used.
	Problem string `json:"problem,omitempty"`
	// Code is set if the problem is a damaged model.
	Code codes.Code `json:"code,omitempty"`
}

// Meaning is the state of search by meaning.
type Meaning struct {
	On bool `json:"on"`
	// Model is the name of the model, and Folder is where it is kept.
	Model  string `json:"model,omitempty"`
	Folder string `json:"folder,omitempty"`
	MeaningCoverage
	// Beyond counts the decisions that get no vectors because the store is too large.
	Beyond int `json:"beyond_limit,omitempty"`
}
