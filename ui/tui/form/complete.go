package form

import (
	"context"
	"slices"
	"strings"
	"time"

	"precedent/app"
	"precedent/app/answers"
	"precedent/ui/draw"
	"precedent/ui/tui/keys"
	"precedent/ui/tui/view"
)

const maxCompletions = 6

// completer lists what a row could become, given what is typed in it and the form's element.
type completer func(ctx context.Context, a *app.App, typed, element string) ([]string, error)

func completeElement(ctx context.Context, a *app.App, typed, _ string) ([]string, error) {
	refs, err := a.CompleteElement(ctx, typed, maxCompletions)
	names := make([]string, len(refs))
	for i, ref := range refs {
		names[i] = ref.String()
	}
	return names, err
}

func completeKey(ctx context.Context, a *app.App, typed, _ string) ([]string, error) {
	if strings.Contains(typed, "=") {
		return nil, nil
	}
	known, _, err := a.Vocabulary(ctx)
	return startingWith(known, typed, "="), err
}

func completeLink(ctx context.Context, a *app.App, typed, _ string) ([]string, error) {
	kind, target, hasTarget := strings.Cut(typed, ":")
	if !hasTarget {
		_, kinds, err := a.Vocabulary(ctx)
		return startingWith(kinds, typed, ":"), err
	}
	names, err := completeElement(ctx, a, target, "")
	for i := range names {
		names[i] = kind + ":" + names[i]
	}
	return names, err
}

func completeUnlink(ctx context.Context, a *app.App, typed, element string) ([]string, error) {
	e, err := a.Element(ctx, element, time.Time{}, 500)
	var links []string
	for _, v := range e.Values {
		if v.Target != nil && strings.Contains(strings.ToLower(linkText(v.Slot)), strings.ToLower(typed)) {
			links = append(links, linkText(v.Slot))
		}
	}
	return links, err
}

func linkText(link answers.Slot) string { return link.Key + ":" + link.Target.String() }

func startingWith(words []string, prefix, suffix string) []string {
	var found []string
	for _, word := range words {
		if strings.HasPrefix(strings.ToLower(word), strings.ToLower(prefix)) {
			found = append(found, word+suffix)
		}
	}
	return found
}

type typedIn struct {
	row  *row
	text string
}

// completion is the list that drops from a row while it is typed in.
type completion struct {
	query view.Query[typedIn, []string]
	open  bool
	// of is the row that is being typed in. shown is the row that the listed completions are for.
	of, shown *row
	// chosen is one more than the index that the arrows went to, or 0 if they were not used.
	chosen int
}

func (c *completion) reopen() { c.open, c.chosen = true, 0 }
func (c *completion) close()  { c.open = false }

func (c *completion) load(env *view.Env, r *row, element string) {
	if c.open = c.open && r != nil && r.field.complete != nil && r.input.Value() != ""; !c.open {
		return
	}
	typed := r.input.Value()
	c.of, c.query.Hold, c.query.Arrived = r, view.HoldOthers, func() { c.shown = c.of }
	c.query.Want(env.Tasks, typedIn{r, typed}, func(ctx context.Context) ([]string, error) {
		options, err := r.field.complete(ctx, env.App, typed, element)
		if slices.ContainsFunc(options, func(option string) bool { return strings.EqualFold(option, typed) }) {
			return nil, err
		}
		return options[:min(len(options), maxCompletions)], err
	})
}

func (c *completion) options() []string {
	if !c.open || !c.query.OK() || c.of != c.shown {
		return nil
	}
	return c.query.Value
}

// take returns the completion that an action accepts. Enter takes only one that the arrows chose,
// so that a new name can be the start of an old one.
func (c *completion) take(action keys.Action) (string, bool) {
	options := c.options()
	if len(options) == 0 || action != keys.Next && (action != keys.NextRow || c.chosen == 0) {
		return "", false
	}
	text := options[max(0, min(c.chosen, len(options))-1)]
	c.reopen()
	return text, true
}

func (c *completion) move(action keys.Action) bool {
	switch n := len(c.options()); {
	case action == keys.Down && n > 0:
		c.chosen = min(c.chosen+1, n)
	case action == keys.Up && n > 0 && c.chosen > 0:
		c.chosen--
	default:
		return false
	}
	return true
}

func (c *completion) draw(below draw.Canvas) {
	options, width := c.options(), 24
	if len(options) == 0 {
		return
	}
	for _, option := range options {
		width = max(width, draw.Plain.Text(option).Width()+4)
	}
	box := below.Sub(0, 0, width, len(options)+2)
	box.Clear()
	inside := box.Panel(draw.Faint, nil, draw.Dim.Text(keys.For(keys.Next)+" completes"))
	for i, option := range options {
		inside.Put(1, i, draw.Plain.Text(option))
	}
	inside.Row(max(0, c.chosen-1)).Cursor(c.chosen > 0)
}
