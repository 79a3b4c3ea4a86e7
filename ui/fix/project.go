package fix

import "precedent/model/codes"

func init() {
	add(table{
		codes.BadProjectFile: plain(`correct the file: each line has the form key = "text", no key comes twice, and a Windows path goes in 'single quotes'`),
		codes.NotJoined: fixed(Words{
			CLI: "run `precedent join`",
			MCP: "tell the user, since joining is their choice: `precedent join`" + forTheUser,
			UI:  "set the remote in the Sync tab, which offers the team's",
		}),
		codes.RemoteChanged: command("`precedent join` moves to the new remote, and `precedent join URL` with the present one stays there"),
		codes.NoTeamRemote:  command("if a teammate has set one up, `git pull` brings that file; if not, `precedent join --git --save` shares decisions through this git repository, and `precedent join URL --save` through a bucket or a folder"),
		codes.NoGitRemote:   command("`git remote -v` lists the names; `precedent join --git URL` takes an address instead"),
		codes.ForkedOrigin: command("in a fork, run `precedent join --git upstream`, or give the shared repository's address in place of upstream; " +
			"if the repository was renamed, run `precedent join --git --save`"),
		codes.NoProject: fixed(Words{
			CLI: "run it in the project's folder",
			MCP: "call context with the absolute path of a file in the project, and then repeat this call. " +
				"A folder outside git becomes a project with `precedent init`" + forTheUser,
			UI: "open it in the project's folder",
		}),
	})
}
