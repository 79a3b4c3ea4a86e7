package codes

// Codes for what a sync finds in the remote.
const (
	// Forked means that another copy of this store has pushed different events under the same install.
	Forked Code = "forked"
	// DamagedRemote means that a segment or seal in the remote is invalid or missing, or differs from the log.
	DamagedRemote Code = "damaged_remote"
	// ClockTooHigh means that a segment holds an event whose clock is too far ahead.
	ClockTooHigh Code = "clock_too_high"
	// ForeignFolder means that a folder of segments in the remote is not named after an install.
	ForeignFolder Code = "foreign_folder"
	// SyncFailed is any other failure of a sync.
	SyncFailed Code = "sync_failed"
)

// Codes for reaching a remote. Most refusals with these codes carry advice for their back end.
const (
	// CredentialsInURL means that the remote's URL holds a password or a token.
	CredentialsInURL Code = "credentials_in_url"
	// NoCredentials means that no credentials were found, or that the server does not accept them.
	NoCredentials Code = "no_credentials"
	// AccessDenied means that the remote knows the user, and does not allow the request.
	AccessDenied Code = "access_denied"
	// RemoteNotFound means that the bucket, folder or repository does not exist.
	RemoteNotFound Code = "remote_not_found"
	// RemoteUnreachable means that the network or the server failed, or that the server did not answer.
	RemoteUnreachable Code = "remote_unreachable"
	// RemoteMisconfigured means that the server needs another region, address or setting.
	RemoteMisconfigured Code = "remote_misconfigured"
)
