package codes

// Codes for the project: its committed file, its team and where its store is.
const (
	// BadProjectFile means that .precedent.toml cannot be read, or holds what it must not.
	BadProjectFile Code = "bad_project_file"
	// NotJoined means that the project names a remote, and the store has none.
	NotJoined Code = "not_joined"
	// RemoteChanged means that the project now names another remote than the one that the store joined.
	RemoteChanged Code = "remote_changed"
	// NoTeamRemote means that a join named no remote, and the project names none either.
	NoTeamRemote Code = "no_team_remote"
	// NoGitRemote means that the repository has no git remote of that name.
	NoGitRemote Code = "no_git_remote"
	// ForkedOrigin means that the clone's origin is not the repository which holds the team's log.
	ForkedOrigin Code = "forked_origin"
	// NoProject means that the MCP server cannot tell which project a call is about.
	NoProject Code = "no_project"
)
