package inbox

import "precedent/app/answers"

// startHere is the kind of the entry that stands for all that happened before the user came.
const startHere answers.InboxKind = "start here"

// forNewcomer returns the entries to list. On a first visit one entry takes the place of the team's whole history,
// and only the proposals and the open branches follow it.
func forNewcomer(inbox *answers.Inbox) (entries []answers.InboxEntry, more int) {
	if !inbox.FirstVisit {
		return inbox.Entries, inbox.More
	}
	entries = []answers.InboxEntry{{Key: string(startHere), Kind: startHere}}
	for _, e := range inbox.Entries {
		if e.Kind == answers.InboxProposal || e.Kind == answers.InboxBranch {
			entries = append(entries, e)
		}
	}
	return entries, 0
}
