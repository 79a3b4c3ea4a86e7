package model

import (
	"slices"
	"strings"

	"precedent/model/codes"
)

// Draft is a decision as a person or an agent states it, before ids and heads are worked out.
type Draft struct {
	Title        string          `json:"title"`
	Rationale    string          `json:"rationale,omitempty"`
	Author       string          `json:"author,omitempty"`
	Date         string          `json:"date,omitempty"`
	Refs         []Ref           `json:"refs,omitempty"`
	SupersedesOn []string        `json:"supersedes_on,omitempty"`
	Mutations    []DraftMutation `json:"mutations,omitempty"`
}

// DraftMutation is one change of a Draft. An element is kind:name, an id or a bare name.
type DraftMutation struct {
	Op      Op                `json:"op"`
	Kind    string            `json:"kind,omitempty"`
	Name    string            `json:"name,omitempty"`
	Props   map[string]Scalar `json:"props,omitempty"`
	Element string            `json:"element,omitempty"`
	Key     string            `json:"key,omitempty"`
	Value   Scalar            `json:"value,omitempty"`
	From    string            `json:"from,omitempty"`
	Link    string            `json:"link,omitempty"`
	To      string            `json:"to,omitempty"`
}

// Scalar is a value. In JSON it may be a string, a number, a boolean, or null for unset.
type Scalar string

// Ref points at something outside the log, such as a pull request.
type Ref struct {
	System string `json:"system,omitempty"`
	URL    string `json:"url"`
}

// ParseRef reads "system:url" or a bare URL.
func ParseRef(text string) Ref {
	system, url, ok := strings.Cut(text, ":")
	if !ok || strings.HasPrefix(url, "//") {
		return Ref{URL: text}
	}
	return Ref{system, url}
}

// ParseRefs reads the refs field of a decision.
func ParseRefs(refs string) []Ref {
	var all []Ref
	for item := range strings.FieldsSeq(refs) {
		all = append(all, ParseRef(item))
	}
	return all
}

// Policy says which of the guards on recording the writer has lifted.
type Policy struct {
	// Override lets a back-dated decision overwrite a later value, and lets the writer
	// repeat a decision that a teammate has replaced.
	Override bool
	// AsHistory records a back-dated decision as a note where it would be refused.
	AsHistory bool
	// AllowSecret records text that looks like a credential.
	AllowSecret bool
}

// CheckReason refuses a rationale that is blank.
func CheckReason(why string) error {
	if strings.TrimSpace(why) == "" {
		return Refuse(codes.ReasonRequired, "this decision needs a reason")
	}
	return nil
}

// CheckSecrets refuses text that seems to hold a credential.
func CheckSecrets(text string) error {
	if what := FindSecret(text); what != "" {
		return Refuse(codes.Secret, "the decision holds what looks like %s, and a shared log keeps a secret for ever", what).
			LiftedBy(AllowSecret)
	}
	return nil
}

const revertsSystem = "reverts"

// RetiresPatterns is the ref of upkeep that removes only patterns which match no file. All git branches and clones share
// one log, so those patterns go on counting in each checkout that still has their files.
var RetiresPatterns = Ref{System: "upkeep", URL: "retires-patterns"}

// IsRetiringUpkeep reports whether the decision has the ref RetiresPatterns. It is quick enough to ask of every event.
func (d *Decision) IsRetiringUpkeep() bool {
	return strings.Contains(d.Refs, RetiresPatterns.URL) && slices.Contains(ParseRefs(d.Refs), RetiresPatterns)
}

// Reverts is the refs of a decision that puts back what another did.
func Reverts(id DecisionID) []Ref { return []Ref{{System: revertsSystem, URL: string(id)}} }

// IsRevert reports whether the decision puts back what another did.
func (d *Decision) IsRevert() bool {
	return slices.ContainsFunc(ParseRefs(d.OwnRefs()), func(ref Ref) bool { return ref.System == revertsSystem })
}
