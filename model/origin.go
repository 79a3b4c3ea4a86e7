package model

import (
	"net/url"
	"strings"
)

// Origin is where a decision was made. It is kept at the end of the decision's refs, which are no
// part of its id, so the same words on another commit are still the same decision.
type Origin struct {
	// Repo is the repository's name in a log that several share.
	Repo   string `json:"repo,omitempty"`
	Branch string `json:"git_branch,omitempty"`
	Commit string `json:"git_commit,omitempty"`
	// Agent names the coding agent that recorded it. It is empty for a person.
	Agent string `json:"agent,omitempty"`
}

// originPrefix starts the system of each ref that holds a part of an Origin.
const originPrefix = "precedent-"

type originPart struct {
	system string
	value  *string
}

func (o *Origin) parts() [4]originPart {
	return [...]originPart{
		{originPrefix + "repo", &o.Repo}, {originPrefix + "branch", &o.Branch}, {originPrefix + "commit", &o.Commit}, {originPrefix + "agent", &o.Agent},
	}
}

// AddTo returns a decision's refs field with the origin after it.
func (o Origin) AddTo(refs string) string {
	for _, part := range o.parts() {
		if *part.value != "" {
			refs += " " + part.system + ":" + url.PathEscape(*part.value)
		}
	}
	return strings.TrimPrefix(refs, " ")
}

// Origin is where the decision was made, as far as it says.
func (d *Decision) Origin() (o Origin) {
	_, origin := splitRefs(d.Refs)
	for item := range strings.FieldsSeq(origin) {
		system, value, _ := strings.Cut(item, ":")
		for _, part := range o.parts() {
			if part.system == system {
				*part.value, _ = url.PathUnescape(value) // what cannot be read stays empty
			}
		}
	}
	return o
}

// Repo is Origin().Repo. It is quick for the many decisions that name none.
func (d *Decision) Repo() string {
	if !strings.Contains(d.Refs, originPrefix+"repo:") {
		return ""
	}
	return d.Origin().Repo
}

// DifferentRepos reports whether two names are those of different repositories. An empty name stands for any.
func DifferentRepos(a, b string) bool { return a != "" && b != "" && Norm(a) != Norm(b) }

// OwnRefs is the decision's refs field without its origin.
func (d *Decision) OwnRefs() string {
	own, _ := splitRefs(d.Refs)
	return own
}

// IsOrigin reports whether an item of a refs field holds a part of an Origin.
func IsOrigin(item string) bool {
	system, _, _ := strings.Cut(item, ":")
	for _, part := range new(Origin).parts() {
		if part.system == system {
			return true
		}
	}
	return false
}

func splitRefs(refs string) (own, origin string) {
	own = refs
	for own != "" {
		start := strings.LastIndexByte(own, ' ') + 1
		if !strings.HasPrefix(own[start:], originPrefix) || !IsOrigin(own[start:]) {
			break
		}
		own = own[:max(start-1, 0)]
	}
	return own, refs[len(own):]
}
