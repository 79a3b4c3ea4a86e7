package fix

import "precedent/model/codes"

func init() {
	add(table{
		codes.BadSetting:    command("`precedent config` lists the settings"),
		codes.RemoteSetting: command("use `precedent remote URL` or `precedent remote --unset`"),
		codes.BadRemoteURL:  plain("use git+https://host/path, git+ssh:user@host:path, s3://bucket/prefix, file:///folder or a folder's path"),
		codes.OtherTeam: fixed(Words{
			CLI: "if that is what you mean, repeat with --yes; for another team, use another store",
			MCP: "ask the user: sending the history there takes --yes" + forTheUser,
			UI:  "confirm it if that is what you mean; for another team, use another store",
		}),
	})
}
