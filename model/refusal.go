package model

import (
	"errors"
	"fmt"

	"precedent/model/codes"
)

// Refusal is an error that the user can do something about. Its message is true in every front
// end, so it names no flag, command or key. Each front end words the fix from the code and the facts.
//
//	return Refuse(codes.NameTaken, "the name %s is taken", name).About(Details{Element: id})
type Refusal struct {
	Code codes.Code
	Details
	// Advice is a fix that needs no particular front end. If it is set, it is shown in place of the code's usual fix.
	Advice string
	// Lifts lists what the user could allow so that the same request succeeds.
	Lifts []Lift

	message error
}

// Details are the facts of a refusal. Only those that its fix needs are set.
type Details struct {
	Element ElementID `json:"element_id,omitempty"`
	// ElementName is the name of Element, where that is known. It is for the wording of a fix.
	ElementName Name       `json:"-"`
	Decision    DecisionID `json:"decision_id,omitempty"`
	Install     InstallID  `json:"install_id,omitempty"`
	Path        string     `json:"path,omitempty"`
	// Remote is a URL that somebody else has named.
	Remote string `json:"remote,omitempty"`
	// Property is the key of a property. Link is a link's kind and target, as in "USES datastore:Redis".
	Property string `json:"property,omitempty"`
	Link     string `json:"link,omitempty"`
	// Candidates are what the user may have meant, or may choose from.
	Candidates []string `json:"candidates,omitempty"`
}

// Lift is a way in which the user can overrule a refusal.
type Lift string

// The first three lifts are the fields of Policy. Confirm is a yes to a question.
const (
	Override    Lift = "override"
	AsHistory   Lift = "as_history"
	AllowSecret Lift = "allow_secret"
	Confirm     Lift = "confirm"
)

// Refuse makes a refusal. The message is formatted as by fmt.Errorf, so %w wraps a cause.
func Refuse(code codes.Code, format string, args ...any) *Refusal {
	return &Refusal{Code: code, message: fmt.Errorf(format, args...)}
}

// About returns a copy of the refusal with these facts.
func (r Refusal) About(details Details) *Refusal {
	r.Details = details
	return &r
}

// Advise returns a copy of the refusal with this advice.
func (r Refusal) Advise(advice string) *Refusal {
	r.Advice = advice
	return &r
}

// LiftedBy returns a copy of the refusal that any one of lifts overrules.
func (r Refusal) LiftedBy(lifts ...Lift) *Refusal {
	r.Lifts = lifts
	return &r
}

func (r *Refusal) Error() string { return r.message.Error() }
func (r *Refusal) Unwrap() error { return r.message }

// RefusalOf returns the outermost refusal in err. For any other error it returns one with the
// code Failed, so the result is never nil.
func RefusalOf(err error) *Refusal {
	if r, ok := errors.AsType[*Refusal](err); ok {
		return r
	}
	return Refuse(codes.Failed, "%w", err)
}

// CodeOf returns the code of the outermost refusal in err, or Failed if there is none. It is "" for nil.
func CodeOf(err error) codes.Code {
	if err == nil {
		return ""
	}
	return RefusalOf(err).Code
}
