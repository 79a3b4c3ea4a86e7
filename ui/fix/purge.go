package fix

import (
	"regexp"

	"precedent/model"
	"precedent/model/codes"
)

func init() {
	add(table{
		codes.LogMoved: func(f model.Details) Words {
			return command("ask them whether that is right, and then run `precedent join " + urlArgument(f.Remote) +
				" --yes`: it takes your unpushed decisions along, and removes the old copy")(f)
		},
		codes.StaleStore: func(f model.Details) Words {
			return command("run `precedent join " + urlArgument(f.Remote) + " --yes`: it takes your unpushed decisions along, and removes the old copy")(f)
		},
		codes.PurgedLogMissing: command("ask whoever purged where the team's log is now, and run `precedent join NEW_REMOTE --yes` with that address"),
		codes.StaleRemote: command("join the remote that has the purged log; to use this one instead, delete all in it but seals/purge/ " +
			"(in git, every ref under refs/precedent/ but writers/purge), and then run `precedent doctor --repair`"),
		codes.RemoteEmptied: command("ask the team whether the log was purged or moved since your last sync; if so, run `precedent join NEW_REMOTE --yes`; " +
			"only if it was not, run `precedent doctor --repair`, which uploads all that this store has"),
		codes.OldRemoteGone: command("if it was deleted on purpose, run `precedent remote --unset` and purge again, " +
			"which takes the log as this store has it; if not, mount or restore it first"),
		codes.PurgeUnfinished: plain("whoever started the purge must run it again, which finishes it"),
		codes.RemoteNotEmpty:  plain("name a new bucket, prefix, repository or folder, outside the old remote and the store"),
		codes.NotConfirmed:    command("to go ahead, run it again with --yes"),
	})
}

// MovedBeforeFirstJoin is the command line's fix for LogMoved where there is no copy of the old log to move.
func MovedBeforeFirstJoin(f model.Details) string {
	return "ask them whether that is right, and then run `precedent join " + urlArgument(f.Remote) + "`"
}

// urlArgument writes a URL that somebody else chose into a command that is offered for copying. If some
// shell would act on it, even between double quotes, the command only has a place for it.
func urlArgument(url string) string {
	switch {
	case regexp.MustCompile(`^[\w/][\w/:.+-]*$`).MatchString(url):
		return url
	case regexp.MustCompile(`^[\pL\pN/][\pL\pN/\\:._+@?=&~ -]*[\pL\pN/]$`).MatchString(url):
		return `"` + url + `"`
	}
	return "NEW_REMOTE"
}
