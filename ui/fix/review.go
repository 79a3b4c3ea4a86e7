package fix

import (
	"precedent/model/codes"
	"precedent/ui/tui/keys"
)

func init() {
	add(table{
		codes.NotAProposal: fixed(Words{
			CLI: "`precedent log is:proposed` lists what is waiting; to undo an accepted decision, revert it or replace it",
			MCP: "search for is:proposed to see what is waiting",
			UI:  "the Inbox lists what is waiting; to undo an accepted decision, revert it or replace it",
		}),
		codes.ValuesMoved: fixed(Words{
			CLI: "if it is still right, repeat with --yes",
			MCP: "if it is still right, it takes --yes" + forTheUser,
			UI:  "read what has moved, and if it is still right, press " + keys.For(keys.Confirm) + " again",
		}),
		codes.ProposalChanged: plain("nothing was accepted: read it again, and accept it if it is still right"),
		codes.ProposalStale:   plain("reject it, and if it is also right for the merged element, propose it again there"),
		codes.NotForAgents: fixed(Words{
			CLI: "ask the user to do it, or say what is wrong with `precedent comment`",
			MCP: "ask the user to do it, or say what is wrong with the comment tool",
			UI:  "unset PRECEDENT_AGENT, and start again",
		}),
		codes.AlreadyRetracted: plain("if it is wanted after all, record it again"),
		codes.NothingToChange: fixed(Words{
			CLI: "give --title, --why, --ref or --unref",
			MCP: "give `title`, `why`, `refs` or `unrefs`",
			UI:  "change the title, the reason or the refs",
		}),
	})
}
