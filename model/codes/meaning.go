package codes

// Codes for search by meaning.
const (
	CannotFetchModel Code = "cannot_fetch_model"
	CannotKeepModel  Code = "cannot_keep_model"
	BadModel         Code = "bad_model"
	DamagedModel     Code = "damaged_model"
	MeaningOff       Code = "meaning_off"
)
