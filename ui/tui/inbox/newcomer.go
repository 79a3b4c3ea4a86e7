package inbox

import "precedent/app/answers"

// startHere is the kind of the entry that stands for all that happened before the user came.
const startHere answers.InboxKind = "start here"

// manyWriters is how many new writers the inbox lists at most. With that many, it cannot tell whether all are new.
const manyWriters = 10

// forNewcomer returns the entries to list. For a user who has neither written nor read anything, every event is
// unread and every writer is new. One entry then takes the place of all that history.
func forNewcomer(inbox *answers.Inbox) (entries []answers.InboxEntry, more int) {
	writers, newWriters := 0, 0
	for _, events := range inbox.Upto {
		writers += min(events, 1)
	}
	entries = []answers.InboxEntry{{Key: string(startHere), Kind: startHere}}
	for _, e := range inbox.Entries {
		switch e.Kind {
		case answers.InboxWriter:
			newWriters++
		case answers.InboxProposal, answers.InboxBranch:
			entries = append(entries, e)
		case answers.InboxReplaced: // so the user has written
			return inbox.Entries, inbox.More
		}
	}
	if writers == 0 || newWriters < min(writers, manyWriters) {
		return inbox.Entries, inbox.More
	}
	return entries, 0
}
