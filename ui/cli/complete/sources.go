package complete

import (
	"context"
	"slices"
	"strings"

	"precedent/app"
	"precedent/app/answers"
	"precedent/model"
	"precedent/ui/text"
)

func startsWith(word, typed string) bool {
	return strings.HasPrefix(strings.ToLower(word), strings.ToLower(typed))
}

// elementCandidates offers each element as kind:name or as a bare name, whichever is being typed.
// A shell drops a completion that does not start with what is typed.
func elementCandidates(refs []answers.ElementRef, typed string) (found []Candidate) {
	for _, e := range refs {
		if startsWith(e.String(), typed) {
			found = append(found, Candidate{word: e.String()})
		} else if startsWith(e.Name, typed) {
			found = append(found, Candidate{word: e.Name, about: e.Kind})
		}
	}
	return found
}

// Elements completes the names of elements.
func Elements(ctx context.Context, a *app.App, _ []string, typed string) ([]Candidate, error) {
	refs, err := a.CompleteElement(ctx, typed, maxCompletions)
	return elementCandidates(refs, typed), err
}

// BranchedElements completes the elements that have an open branch or, if none of them matches, any element.
func BranchedElements(ctx context.Context, a *app.App, _ []string, typed string) ([]Candidate, error) {
	open, err := a.Branches(ctx, app.BranchQuery{About: typed, Page: app.Page{Limit: maxCompletions}, MaxChain: 1})
	refs := make([]answers.ElementRef, len(open.Branches))
	for i := range refs {
		refs[i] = open.Branches[i].ElementRef
	}
	if found := elementCandidates(refs, typed); len(found) > 0 || err != nil {
		return found, err
	}
	return Elements(ctx, a, nil, typed)
}

func decisionCandidate(id model.DecisionID, title, typed string) Candidate {
	if short := text.ShortID(id); len(typed) <= len(short) {
		return Candidate{word: short, about: title}
	}
	return Candidate{word: string(id), about: title}
}

// Decisions completes the ids of decisions.
func Decisions(ctx context.Context, a *app.App, _ []string, typed string) (found []Candidate, err error) {
	refs, err := a.CompleteDecision(ctx, typed, maxCompletions)
	for _, d := range refs {
		found = append(found, decisionCandidate(d.ID, d.Title, typed))
	}
	return found, err
}

// Proposals completes the ids of the proposals that are waiting.
func Proposals(ctx context.Context, a *app.App, _ []string, typed string) (found []Candidate, err error) {
	waiting, err := a.Proposals(ctx, app.Page{})
	for _, d := range waiting {
		if startsWith(string(d.ID), typed) && len(found) < maxCompletions {
			found = append(found, decisionCandidate(d.ID, d.Title, typed))
		}
	}
	return found, err
}

// GitBranchesWithProposals completes the git branches on which waiting proposals were made.
func GitBranchesWithProposals(ctx context.Context, a *app.App, _ []string, typed string) ([]Candidate, error) {
	waiting, err := a.Proposals(ctx, app.Page{})
	var names []string
	for _, d := range waiting {
		if d.Origin != nil && d.Origin.Branch != "" {
			names = append(names, d.Origin.Branch)
		}
	}
	slices.Sort(names)
	return wordCandidates(slices.Compact(names), typed, ""), err
}

// ElementsOrDecisions completes an id if the word starts like one, and otherwise an element.
func ElementsOrDecisions(ctx context.Context, a *app.App, args []string, typed string) ([]Candidate, error) {
	if strings.HasPrefix(typed, model.DecisionPrefix) {
		return Decisions(ctx, a, args, typed)
	}
	return Elements(ctx, a, args, typed)
}

// HeadsOfBranch completes the heads of the element that the first argument names.
func HeadsOfBranch(ctx context.Context, a *app.App, args []string, typed string) (found []Candidate, err error) {
	if len(args) == 0 {
		return nil, nil
	}
	branch, err := a.Branch(ctx, args[0])
	for i, head := range branch.Heads {
		if startsWith(string(head), typed) {
			found = append(found, decisionCandidate(head, branch.Titles[i], typed))
		}
	}
	return found, err
}

// wordCandidates offers the words that start with what is typed. A suffix, such as "=", makes each one partial.
func wordCandidates(all []string, typed, suffix string) (found []Candidate) {
	for _, word := range all {
		if startsWith(word, typed) {
			found = append(found, Candidate{word: word + suffix, partial: suffix != ""})
		}
	}
	return found
}

// PropertyKeys completes the property keys that are in use.
func PropertyKeys(ctx context.Context, a *app.App, _ []string, typed string) ([]Candidate, error) {
	keys, _, err := a.Vocabulary(ctx)
	return wordCandidates(keys, typed, ""), err
}

// Assignments completes the KEY= of KEY=VALUE.
func Assignments(ctx context.Context, a *app.App, _ []string, typed string) ([]Candidate, error) {
	keys, _, err := a.Vocabulary(ctx)
	return wordCandidates(keys, typed, "="), err
}

// LinkKinds completes the link kinds that are in use.
func LinkKinds(ctx context.Context, a *app.App, _ []string, typed string) ([]Candidate, error) {
	_, kinds, err := a.Vocabulary(ctx)
	return wordCandidates(kinds, typed, ""), err
}

// Links completes KIND:ELEMENT, first the kind and then the element.
func Links(ctx context.Context, a *app.App, args []string, typed string) ([]Candidate, error) {
	kind, target, ok := strings.Cut(typed, ":")
	if !ok {
		_, kinds, err := a.Vocabulary(ctx)
		return wordCandidates(kinds, typed, ":"), err
	}
	found, err := Elements(ctx, a, args, target)
	for i := range found {
		found[i].word = kind + ":" + found[i].word
	}
	return found, err
}
