package fix

import "precedent/model/codes"

func init() {
	add(table{
		codes.Usage: fixed(Words{
			CLI: "`precedent --help` lists the commands and their flags",
			MCP: "correct the arguments, and call the tool again",
			UI:  "correct it, and try again",
		}),
		codes.Interrupted:  plain("nothing is lost: run the command again to carry on"),
		codes.BadInput:     plain("correct it, and try again"),
		codes.TooLarge:     plain("make it shorter"),
		codes.BadDate:      plain(`write it as 2026-03-04, 2026-03-04T15:00:00Z, "4 March 2026", 2026-03, yesterday, "3 weeks ago" or "last March"`),
		codes.BadFile:      plain("correct the file, or delete it"),
		codes.NoTempFolder: plain("make room in the temporary folder, or name another in TMPDIR"),
		codes.EditorFailed: plain("set VISUAL or EDITOR to the command of your editor"),
	})
}
