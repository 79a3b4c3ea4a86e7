package cli

import (
	"context"
	"strings"

	"precedent/app"
	"precedent/model"
	"precedent/ui/text"
)

func startsWith(word, typed string) bool {
	return strings.HasPrefix(strings.ToLower(word), strings.ToLower(typed))
}

// named offers each element in the form that is being typed, since shells drop any other.
func named(refs []app.ElementRef, typed string) (found []candidate) {
	for _, e := range refs {
		if startsWith(e.String(), typed) {
			found = append(found, candidate{word: e.String()})
		} else if startsWith(e.Name, typed) {
			found = append(found, candidate{word: e.Name, about: e.Kind})
		}
	}
	return found
}

func elements(ctx context.Context, a *app.App, _ []string, typed string) ([]candidate, error) {
	refs, err := a.CompleteElement(ctx, typed, maxCompletions)
	return named(refs, typed), err
}

func branchedElements(ctx context.Context, a *app.App, _ []string, typed string) ([]candidate, error) {
	open, err := a.Branches(ctx, app.BranchQuery{About: typed, Page: app.Page{Limit: maxCompletions}, MaxChain: 1})
	refs := make([]app.ElementRef, len(open.Branches))
	for i := range refs {
		refs[i] = open.Branches[i].ElementRef
	}
	if found := named(refs, typed); len(found) > 0 || err != nil {
		return found, err
	}
	return elements(ctx, a, nil, typed)
}

func decisionCandidate(id model.DecisionID, title, typed string) candidate {
	if short := text.ShortID(id); len(typed) <= len(short) {
		return candidate{word: short, about: title}
	}
	return candidate{word: string(id), about: title}
}

func decisions(ctx context.Context, a *app.App, _ []string, typed string) (found []candidate, err error) {
	refs, err := a.CompleteDecision(ctx, typed, maxCompletions)
	for _, d := range refs {
		found = append(found, decisionCandidate(d.ID, d.Title, typed))
	}
	return found, err
}

func elementsOrDecisions(ctx context.Context, a *app.App, args []string, typed string) ([]candidate, error) {
	if strings.HasPrefix(typed, model.DecisionPrefix) {
		return decisions(ctx, a, args, typed)
	}
	return elements(ctx, a, args, typed)
}

func headsOfBranch(ctx context.Context, a *app.App, args []string, typed string) (found []candidate, err error) {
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

// words offers those that start as typed, each with a suffix after which more is to come.
func words(all []string, typed, suffix string) (found []candidate) {
	for _, word := range all {
		if startsWith(word, typed) {
			found = append(found, candidate{word: word + suffix, partial: suffix != ""})
		}
	}
	return found
}

func propertyKeys(ctx context.Context, a *app.App, _ []string, typed string) ([]candidate, error) {
	keys, _, err := a.Vocabulary(ctx)
	return words(keys, typed, ""), err
}

func assignments(ctx context.Context, a *app.App, _ []string, typed string) ([]candidate, error) {
	keys, _, err := a.Vocabulary(ctx)
	return words(keys, typed, "="), err
}

func linkKinds(ctx context.Context, a *app.App, _ []string, typed string) ([]candidate, error) {
	_, kinds, err := a.Vocabulary(ctx)
	return words(kinds, typed, ""), err
}

func links(ctx context.Context, a *app.App, args []string, typed string) ([]candidate, error) {
	kind, target, ok := strings.Cut(typed, ":")
	if !ok {
		_, kinds, err := a.Vocabulary(ctx)
		return words(kinds, typed, ":"), err
	}
	found, err := elements(ctx, a, args, target)
	for i := range found {
		found[i].word = kind + ":" + found[i].word
	}
	return found, err
}
