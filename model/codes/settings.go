package codes

// Codes for settings, and for naming the remote.
const (
	BadSetting    Code = "bad_setting"
	RemoteSetting Code = "remote_setting"
	BadRemoteURL  Code = "bad_remote_url"
	OtherTeam     Code = "other_team"
)
