package codes

// Codes for the project: its committed file, its team and where its store is.
const (
	// BadProjectFile means that .precedent.toml cannot be read, or holds what it must not.
	BadProjectFile Code = "bad_project_file"
)
