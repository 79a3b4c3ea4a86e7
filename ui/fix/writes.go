package fix

import (
	"strings"

	"precedent/model"
	"precedent/model/codes"
	"precedent/ui/tui/keys"
)

func init() {
	insist := "correct it, or press " + keys.For(keys.Insist) + " if you do mean it"
	add(table{
		codes.ReasonRequired: fixed(Words{
			CLI: "say why, with --why",
			MCP: "say why, with `why`",
			UI:  "say why, for whoever asks in a year",
		}),
		codes.ElementRequired: fixed(Words{
			CLI: "name it, as in --on service:Cart",
			MCP: "name it in `on`, as in service:Cart",
			UI:  "name it, as in service:Cart",
		}),
		codes.Secret: func(f model.Details) Words {
			if f.Path != "" { // it is in another store, whose decisions cannot be edited
				return command("use --allow-secret if it is not a real one; otherwise import with --allow-secret " +
					"into a new store that has no remote, and run `precedent purge` there")(f)
			}
			return Words{
				CLI: "take it out, or use --allow-secret if it is not a real one",
				MCP: "take it out; if it is not a real one, it takes --allow-secret" + forTheUser,
				UI:  insist,
			}
		},
		codes.BackDated: fixed(Words{
			CLI: "use --as-history to keep it as a note, or --override to let it win",
			MCP: "use `as_history` to keep it as a note; to let it win takes --override" + forTheUser,
			UI:  insist,
		}),
		codes.RepeatsReplaced: fixed(Words{
			CLI: "read that decision first; to go back all the same, give the new reason or use --override",
			MCP: "read that decision first; to go back all the same takes a new reason, or --override" + forTheUser,
			UI:  insist,
		}),
		codes.StillSuperseded: func(f model.Details) Words {
			kind, target, _ := strings.Cut(f.Link, " ")
			old := model.ParseName(target)
			link := kind + ":" + element(model.Details{Element: old.ID(), ElementName: old})
			return Words{
				CLI: "to reopen it, first record a decision with --on " + element(f) + " --unlink " + link,
				MCP: "to reopen it, first record a decision with `on` " + element(f) + " and `unlink` " + link,
				UI:  "to reopen it, first record a decision on " + element(f) + " that retires its link " + f.Link,
			}
		},
		codes.ClockExhausted: command("run `precedent doctor` to find the shard with the absurd clock"),
		codes.NameTaken: fixed(Words{
			CLI: "if they are one thing, use `precedent merge`",
			MCP: "if they are one thing, use `precedent merge`" + forTheUser,
			UI:  "if they are one thing, " + keys.For(keys.Merge) + " on the element merges them",
		}),
		codes.NameReused: func(f model.Details) Words {
			rename := "first give that element another name, with `precedent rename " + element(f) + " NEW --why TEXT`"
			return Words{CLI: rename, MCP: rename + forTheUser, UI: "first give that element another name, with " + keys.For(keys.Rename)}
		},
		codes.SameElement: plain("name two different elements"),
		codes.NothingToRevert: func(f model.Details) Words {
			return Words{
				CLI: "`precedent show " + string(f.Decision) + "` says what became of its values",
				MCP: "the show tool (" + string(f.Decision) + ") says what became of its values",
				UI:  keys.For(keys.Back) + " goes back to its page, which says what became of its values",
			}
		},
		codes.RenamedSince: fixed(Words{
			CLI: "revert that decision first, or use `precedent rename`",
			MCP: "revert that decision first, or use `precedent rename`" + forTheUser,
			UI:  "revert that decision first, or rename the element with " + keys.For(keys.Rename),
		}),
	})
}
