package fix

import (
	"strings"

	"precedent/model"
	"precedent/model/codes"
	"precedent/ui/tui/keys"
)

func init() {
	add(table{
		codes.NoSuchElement: func(f model.Details) Words {
			if len(f.Candidates) > 0 {
				return everywhere("did you mean " + strings.Join(f.Candidates, " or ") + "?")
			}
			return Words{
				CLI: "name it as kind:name; `precedent search` finds names",
				MCP: "name it as kind:name; the search tool finds names",
				UI:  "name it as kind:name; " + keys.For(keys.Search) + " in any tab finds names",
			}
		},
		codes.NoSuchDecision: fixed(Words{
			CLI: "give its id or the start of it; `precedent log` lists them",
			MCP: "give its id or the start of it; the search and history tools list them",
			UI:  "give its id or the start of it; the Timeline (" + keys.For(keys.ShowTimeline) + ") lists them",
		}),
		codes.NoSuchLink: func(f model.Details) Words {
			return Words{
				CLI: "`precedent show " + element(f) + "` lists its links",
				MCP: "the show tool (" + element(f) + ") lists its links",
				UI:  "the Graph (" + keys.For(keys.ShowGraph) + ") lists its links",
			}
		},
		codes.AmbiguousName: func(f model.Details) Words { return everywhere("say which: " + strings.Join(f.Candidates, ", ")) },
		codes.BadQuery:      plain("correct that filter, or put it in double quotes to search for it as words"),
		codes.EmptyQuery: fixed(Words{
			CLI: "give some words; `precedent log` lists every decision",
			MCP: "give some words in `query`; the context tool with no arguments lists what was decided most recently",
			UI:  "type some words; the Timeline (" + keys.For(keys.ShowTimeline) + ") lists every decision",
		}),
		codes.OutsideProject:  plain("run this inside the project that holds the file"),
		codes.CannotListFiles: plain("work in a git checkout, with git on the PATH"),
		codes.DeadPatterns:    command("`precedent paths --fix` follows the files that moved, and `precedent paths ELEMENT --remove PATTERN` drops a pattern"),
		codes.CannotListChanges: fixed(Words{
			CLI: "run this in a git checkout that has the revision and its history; context can also be given the files, with --paths",
			MCP: "name the files with `paths`",
			UI:  "run this in a git checkout that has the revision and its history",
		}),
	})
}
