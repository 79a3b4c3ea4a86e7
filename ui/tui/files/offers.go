package files

import (
	"context"
	"slices"

	"precedent/app"
	"precedent/app/answers"
	"precedent/app/paths"
	"precedent/ui/text"
	"precedent/ui/tui/view"
)

// offer is a change to the paths of one element, which the user may accept.
type offer struct {
	element answers.ElementRef
	// dead is a pattern of the element that matches no file, or "". It stays if the default git branch still needs it.
	dead      string
	keepsDead bool
	add       []string
	// reason says where the offer comes from.
	reason string
}

// removes returns the patterns that accepting the offer takes away.
func (o *offer) removes() []string {
	if o.dead == "" || o.keepsDead {
		return nil
	}
	return []string{o.dead}
}

// edits turns offers into one edit for each element.
func edits(offers ...offer) (all []app.PathsEdit) {
	for _, o := range offers {
		at := slices.IndexFunc(all, func(e app.PathsEdit) bool { return e.Element == string(o.element.ID) })
		if at < 0 {
			at, all = len(all), append(all, app.PathsEdit{Element: string(o.element.ID)})
		}
		all[at].Add, all[at].Remove = append(all[at].Add, o.add...), append(all[at].Remove, o.removes()...)
	}
	return all
}

// deadPatterns is the page of the patterns that match no file, each with what could take its place.
func deadPatterns(env *view.Env) view.View {
	return newOffersPage(env, offerSource{
		title: "dead patterns", none: "No dead patterns", noneBecause: "Every path pattern matches a file, here or on another git branch.",
		read: func(ctx context.Context) (offers []offer, err error) {
			report, err := paths.Check(ctx, env.App)
			for _, d := range report.Dead {
				offers = append(offers, offerFor(d))
			}
			return offers, err
		},
	})
}

func offerFor(d paths.Dead) offer {
	o := offer{element: d.ElementRef, dead: d.Pattern, keepsDead: d.Unmerged, add: d.MovedTo}
	switch {
	case len(d.MovedTo) > 0 && d.Unmerged:
		o.reason = "moved on this git branch, so both are kept"
	case len(d.MovedTo) > 0:
		o.reason = "its files moved"
	case d.Nearest != "":
		o.add, o.reason = []string{d.Nearest}, "a guess from the similar name"
	default:
		o.reason = "git knows of no move"
	}
	return o
}

// suggestedPatterns is the page of patterns for the elements that have none.
func suggestedPatterns(env *view.Env) view.View {
	return newOffersPage(env, offerSource{
		title: "suggested patterns", none: "No suggestions",
		noneBecause: "They come from the paths that a decision names, and from the commits that cite it. Elements that have paths get none.",
		read: func(ctx context.Context) (offers []offer, err error) {
			found, err := paths.Suggest(ctx, env.App)
			for _, s := range found.Suggestions {
				offers = append(offers, offer{element: s.ElementRef, add: []string{s.Pattern}, reason: text.Count(s.Files, "file") + ": " + s.Evidence})
			}
			return offers, err
		},
	})
}
