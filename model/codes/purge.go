package codes

// Codes for a purge, and for the stores that must follow it.
const (
	// LogMoved means that somebody has purged decisions, and the team's log is now in another remote.
	LogMoved Code = "log_moved"
	// StaleStore means that the remote holds a purged log, and the store still holds the one from before.
	StaleStore Code = "stale_store"
	// StaleRemote means that the store holds a purged log, and the remote still holds decisions from before.
	StaleRemote Code = "stale_remote"
	// PurgedLogMissing means that the store has seen the notice of a purge, and the remote does not have the log that this purge wrote.
	PurgedLogMissing Code = "purged_log_missing"
	// RemoteEmptied means that the remote no longer has the history that the store synced with it, perhaps because of a purge.
	RemoteEmptied Code = "remote_emptied"
	// OldRemoteGone means that a purge cannot read the remote that the log is to leave, because it is missing or empty.
	OldRemoteGone Code = "old_remote_gone"
	// PurgeUnfinished means that the remote holds only a part of a purged log.
	PurgeUnfinished Code = "purge_unfinished"
	// RemoteNotEmpty means that a purge was to write to a remote which is in use.
	RemoteNotEmpty Code = "remote_not_empty"
	// NotConfirmed means that a purge or a move was only shown.
	NotConfirmed Code = "not_confirmed"
)
