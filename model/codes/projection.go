package codes

// Codes for the projection, which messages call the index.
const (
	IndexRebuilt     Code = "index_rebuilt"
	CannotBuildIndex Code = "cannot_build_index"
	IndexDiffers     Code = "index_differs"
	CannotReplayLog  Code = "cannot_replay_log"
)
