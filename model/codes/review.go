package codes

// Codes for proposals and corrections.
const (
	NotAProposal     Code = "not_a_proposal"    // the decision is not waiting for a review
	ValuesMoved      Code = "values_moved"      // what a proposal changes is no longer as its author saw it
	ProposalChanged  Code = "proposal_changed"  // what would be accepted is not what the person was shown
	ProposalStale    Code = "proposal_stale"    // a proposal's element was merged into another
	NotForAgents     Code = "not_for_agents"    // only a person may do this
	AlreadyRetracted Code = "already_retracted" // the decision has been retracted
	NothingToChange  Code = "nothing_to_change" // an amendment gives no new words
)
