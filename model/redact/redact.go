// Package redact rewrites a log without the text of some of its decisions. It changes no file.
//
// A purged decision becomes a marker (marker.go). Its text is cut into phrases (phrases.go), and a survey
// of the other events decides which of those were copied from it (survey.go). Each copy gives way to a
// label such as [purged_3fa91c]. Ids are hashes of text, so they change too, and every mention of an id
// follows (ids.go). Clocks and dates stay, and so does the order of replay (write.go).
//
// Nothing in the result is derived from the removed text: no old id, no hash and no digest. A teammate
// therefore learns what changed by pairing the events that they hold with those of the new log (pair.go).
package redact

import (
	"cmp"
	"time"

	"precedent/model"
)

// Request says what to purge.
type Request struct {
	Decisions []model.DecisionID
	// Also is text to remove wherever it is. Keep is text to leave in the other decisions.
	Also, Keep []string
	// By and At go into each marker.
	By string
	At time.Time
}

// Rewriter makes the events that a new log lacks from those of an old log. It is not safe for concurrent use.
type Rewriter struct {
	request  Request
	old, new *Log
	// pairs maps the index of an old event to that of the same event in the new log.
	pairs  map[int]int
	purged map[model.DecisionID]bool
	// amendedByPurged has the decisions that had the words of a purged amendment.
	amendedByPurged map[model.DecisionID]bool

	// The survey fills these.
	surveyed bool
	phrases  phrases
	values   values
	names    map[model.ElementID]model.Name

	// These hold what has been rewritten so far, by its old form.
	contents map[model.DecisionID]content
	elements map[model.ElementID]element
	digests  map[string]string
	labels   labels
}

func newRewriter(old, purged *Log, request Request) *Rewriter {
	old.sort()
	purged.sort()
	return &Rewriter{
		request: request, old: old, new: purged, pairs: map[int]int{}, purged: map[model.DecisionID]bool{},
		amendedByPurged: map[model.DecisionID]bool{}, phrases: newPhrases(), values: newValues(), names: map[model.ElementID]model.Name{},
		contents: map[model.DecisionID]content{}, elements: map[model.ElementID]element{}, digests: map[string]string{},
		labels: labels{of: map[string]string{}, used: map[string]bool{}},
	}
}

// Purge prepares to rewrite a whole log.
func Purge(old *Log, request Request) *Rewriter {
	r := newRewriter(old, new(Log), request)
	for _, id := range request.Decisions {
		r.purged[id] = true
	}
	r.addRelatives()
	return r
}

// addRelatives adds to the purged decisions the other events that hold their words: the same words
// recorded again, the statements that propose them, and their amendments.
func (r *Rewriter) addRelatives() {
	wordings := map[model.DecisionID]bool{}
	for _, e := range r.old.entries {
		if r.purged[e.id] || r.purged[e.shownID()] {
			wordings[e.wording] = true
		}
	}
	for _, e := range r.old.entries {
		if e.applies && wordings[e.wording] {
			r.purged[e.id], r.purged[e.shownID()] = true, true
		}
	}
	for _, e := range r.old.entries {
		if subject := model.DecisionID(e.statement.Subject); e.statement.Verb == model.Amend && (r.purged[subject] || r.purged[e.id]) {
			r.purged[e.id], r.amendedByPurged[subject] = true, true
		}
	}
}

// Lacking counts the old events that the new log does not have.
func (r *Rewriter) Lacking() int { return len(r.old.entries) - len(r.pairs) }

// Text rewrites text that is not in the log, such as a draft. It removes even the short phrases that
// other decisions may keep.
func (r *Rewriter) Text(text string) string {
	r.survey()
	return r.prose(text, inCopies)
}

// Err returns the first failure to read either log. After one, no result of Text can be trusted.
func (r *Rewriter) Err() error { return cmp.Or(r.old.err, r.new.err) }
