package model

import (
	"crypto/sha256"
	"encoding/hex"
	"strings"
)

// Standing says whether a decision still speaks for an element. Package derive works it out.
type Standing string

// The standings.
const (
	Disputed       Standing = "disputed"
	InForce        Standing = "in_force"
	PartlyReplaced Standing = "partly_replaced"
	Proposed       Standing = "proposed"
	Rejected       Standing = "rejected"
	Replaced       Standing = "replaced"
	Note           Standing = "note"
	Retracted      Standing = "retracted"
)

// Standings lists them all, those that matter most to a reader first.
var Standings = [...]Standing{Disputed, InForce, PartlyReplaced, Proposed, Rejected, Replaced, Note, Retracted}

// IsLive reports whether a decision with this standing still has a say, or may get one.
func (s Standing) IsLive() bool {
	return s == Disputed || s == InForce || s == PartlyReplaced || s == Proposed
}

// HasEnded reports whether a decision with this standing is over. A note is neither live nor over.
func (s Standing) HasEnded() bool { return s == Replaced || s == Rejected || s == Retracted }

// Better returns the one of two standings that comes first in Standings.
func Better(a, b Standing) Standing {
	for _, standing := range Standings {
		if a == standing || b == standing {
			return standing
		}
	}
	return ""
}

// StatusStanding is what a value of the status property makes of the decisions that it speaks
// for: Proposed, Rejected, Replaced for the words that close an element, and otherwise InForce.
func StatusStanding(status string) Standing {
	switch strings.ToLower(status) {
	case "proposed":
		return Proposed
	case "rejected":
		return Rejected
	case "retired", "superseded", "deprecated", "withdrawn":
		return Replaced
	}
	return InForce
}

// TurnsDown reports whether a status says that a proposal did not go ahead.
func TurnsDown(status string) bool {
	return strings.EqualFold(status, "rejected") || strings.EqualFold(status, "withdrawn")
}

// Retires reports whether a status closes an element without saying that it never went ahead.
func Retires(status string) bool { return StatusStanding(status) == Replaced && !TurnsDown(status) }

// Every decision has a state value on the elements that it is about. It is a property like any
// other, so two people who write it differently get a disputed branch, and a resolution can
// undo it. A rule, or an accepted proposal, implies StateInForce without writing it out.
const (
	statePrefix   = ReservedPrefix + "state."
	StateInForce  = "in force"
	StateRejected = "rejected"
	stateReplaced = "replaced by "
)

// StateKey names a decision's state value.
func StateKey(id DecisionID) ValueKey { return ValueKey{Key: statePrefix + string(id)} }

// StateOf returns the decision whose state value this is, and false for any other value.
func (k ValueKey) StateOf() (DecisionID, bool) {
	id, ok := strings.CutPrefix(k.Key, statePrefix)
	return DecisionID(id), ok && !k.IsLink() && DecisionID(id).Valid()
}

// IsState reports whether this is some decision's state value.
func (k ValueKey) IsState() bool {
	_, ok := k.StateOf()
	return ok
}

// StateReplacedBy is the state that a decision gives to one that it replaces. A decision cannot
// hold its own id, so the state holds a digest of its words, which tells two replacements apart.
func StateReplacedBy(title, rationale string) string {
	sum := sha256.Sum256([]byte(Norm(title) + "\x00" + rationale))
	return stateReplaced + hex.EncodeToString(sum[:6])
}

// StateStanding is the standing that a state value imposes: Rejected, Replaced, or "" for none.
func StateStanding(state string) Standing {
	switch state {
	case "", StateInForce:
		return ""
	case StateRejected:
		return Rejected
	}
	return Replaced
}
