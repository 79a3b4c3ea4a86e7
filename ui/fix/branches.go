package fix

import (
	"cmp"
	"strings"

	"precedent/model"
	"precedent/model/codes"
	"precedent/ui/text"
	"precedent/ui/tui/keys"
)

func init() {
	branchesTab := "the Branches tab (" + keys.For(keys.ShowBranches) + ")"
	takeOrKeep := keys.For(keys.TakeSide) + " takes a side, and " + keys.For(keys.KeepAll) + " keeps all"
	add(table{
		codes.OpenBranch: func(f model.Details) Words {
			return Words{
				CLI: "settle it first: `precedent resolve " + element(f) + "`",
				MCP: "show the user its sides, from the branches tool, and settle it first with the resolve tool (" + element(f) + ")",
				UI:  "settle it first, in " + branchesTab,
			}
		},
		codes.NoOpenBranch: fixed(Words{
			CLI: "someone may have settled it already; `precedent conflicts` lists those that are open",
			MCP: "someone may have settled it already; the branches tool lists those that are open",
			UI:  "someone may have settled it already; " + branchesTab + " lists those that are open",
		}),
		codes.HeadsMoved: fixed(Words{
			CLI: "look at the branch again, and settle it with those heads in view",
			MCP: "call branches again, show the user the sides as they are now, and pass all their heads",
			UI:  "look at the branch again, and settle it with those heads in view",
		}),
		codes.ChoiceRequired: func(f model.Details) Words {
			heads := strings.Join(f.Candidates, ", ")
			return Words{
				CLI: "use --take with one of " + heads + ", or --keep-all",
				MCP: "use `take` with one of " + heads + ", or `keep_all`",
				UI:  takeOrKeep,
			}
		},
		codes.TwoChoices: fixed(Words{
			CLI: "use one of --take and --keep-all",
			MCP: "use one of `take` and `keep_all`",
			UI:  takeOrKeep,
		}),
		codes.NoSuchHead: func(f model.Details) Words { return everywhere("take one of " + strings.Join(f.Candidates, ", ")) },
		codes.StillDisputed: func(f model.Details) Words {
			example := setting(f.Property, "…")
			if f.Link != "" {
				example = setting(f.Link, "no")
			} else if len(f.Candidates) > 0 {
				example += ", with one of: " + strings.Join(f.Candidates, "; ")
			}
			return Words{
				CLI: "take one side, or give the disputed values too, as in --set " + example,
				MCP: "take one side, or give the disputed values too, in `set`, under the key " + cmp.Or(f.Link, f.Property),
				UI:  "take one side, or pick each disputed value with " + keys.For(keys.TakeValue),
			}
		},
		codes.SupersedesInRing: func(f model.Details) Words {
			return Words{
				CLI: "take another side, or end one of the links, as in --set " + setting(f.Link, "no"),
				MCP: "take another side, or end one of the links: in `set`, give the key " + f.Link + " the value no",
				UI:  "take another side, or pick no link for " + f.Link + " with " + keys.For(keys.TakeValue),
			}
		},
		codes.SettledBranch: fixed(Words{
			CLI: "open the branch again with `precedent retract`, or record the value that you want",
			MCP: "record the value that the user wants, or ask them to retract the resolution, which opens the branch again",
			UI:  "retract it to open the branch again, or record the value that you want",
		}),
		codes.SettledElsewhere: func(f model.Details) Words {
			const agree = "settle this branch in the same way, or first take that resolution back"
			return Words{
				CLI: agree + ": `precedent retract " + string(f.Decision) + "`",
				MCP: "settle this branch in the same way, or ask the user to retract that resolution (" + string(f.Decision) + ")",
				UI:  agree + ", by retracting it",
			}
		},
		codes.TeammatesSide: fixed(Words{
			CLI: "settle the branch by taking another side: `precedent conflicts` shows how",
			MCP: "the user can settle the branch by taking another side: the branches tool shows them",
			UI:  "settle the branch by taking another side, in " + branchesTab,
		}),
	})
}

// setting is KEY=VALUE for a command that is offered for copying. It leaves out a key that some shell would act on.
func setting(key, value string) string {
	switch {
	case !text.IsSafeInCommand(key):
		return "'KEY=" + value + "'"
	case strings.Contains(key, " "):
		return "'" + key + "=" + value + "'"
	}
	return key + "=" + value
}
