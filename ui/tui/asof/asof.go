// Package asof owns travel in time: the keys that choose the day which Graph and Timeline
// show, and the page of what changed between two days.
package asof

import (
	"cmp"
	"slices"
	"time"

	"precedent/ui/draw"
	"precedent/ui/text"
	"precedent/ui/tui/keys"
	"precedent/ui/tui/view"
)

// Owns reports whether an action is one of this package's.
func Owns(action keys.Action) bool {
	return slices.ContainsFunc(keys.In(keys.AsOf), func(b keys.Binding) bool { return b.Action == action })
}

// Offers reports whether an action works now, if it is one of this package's.
func Offers(env *view.Env, action keys.Action) bool {
	switch action {
	case keys.Today, keys.DayOn:
		return !env.AsOf.IsZero()
	case keys.MarkDate:
		return !env.AsOf.IsZero() || !env.Mark.IsZero()
	case keys.Diff:
		from, _ := span(env)
		return !from.IsZero()
	}
	return true
}

// Do applies an action, and reports whether it was one of this package's.
func Do(env *view.Env, action keys.Action) bool {
	day := cmp.Or(env.AsOf, env.Now()).UTC()
	year, month, _ := day.Date()
	switch action {
	case keys.MonthBack:
		GoTo(env, time.Date(year, month, 0, 0, 0, 0, 0, time.UTC))
	case keys.MonthOn:
		year, month, _ = day.AddDate(0, 0, 1).Date()
		GoTo(env, time.Date(year, month+1, 0, 0, 0, 0, 0, time.UTC))
	case keys.DayBack:
		GoTo(env, day.AddDate(0, 0, -1))
	case keys.DayOn:
		GoTo(env, day.AddDate(0, 0, 1))
	case keys.Today:
		env.AsOf = time.Time{}
	case keys.GoToDate:
		askDate(env)
	case keys.MarkDate:
		if env.Mark.Equal(env.AsOf) {
			env.Mark = time.Time{}
		} else {
			env.Mark = env.AsOf
		}
	case keys.Diff:
		env.Push(newDiff(env))
	default:
		return false
	}
	return true
}

// GoTo shows the end of a UTC day. Today and later are the present.
func GoTo(env *view.Env, day time.Time) {
	env.AsOf = day.UTC().Truncate(24 * time.Hour).Add(24*time.Hour - time.Nanosecond)
	if !env.AsOf.Before(env.Now()) || env.AsOf.Year() < 2 {
		env.AsOf = time.Time{}
	}
}

func askDate(env *view.Env) {
	env.Push(&view.Prompt{Env: env, Title: "Go to a day", Input: view.NewInput("YYYY-MM-DD"),
		About: "Graph and Timeline will show the end of that day, in UTC.",
		Accept: func(text string, done func(error)) {
			day, err := env.App.ParseTime(text)
			if err == nil {
				GoTo(env, day)
			}
			done(err)
		}})
}

// span returns the two dates that a diff would compare. A zero end means now. A zero start means that there is
// nothing to compare.
func span(env *view.Env) (from, to time.Time) {
	switch {
	case env.Mark.IsZero() || env.AsOf.IsZero() || env.Mark.Equal(env.AsOf):
		return cmp.Or(env.Mark, env.AsOf), time.Time{}
	case env.Mark.Before(env.AsOf):
		return env.Mark, env.AsOf
	}
	return env.AsOf, env.Mark
}

// Badge marks a view that shows another day.
func Badge(env *view.Env) draw.Line {
	if env.AsOf.IsZero() {
		return nil
	}
	return (draw.Hue(1) | draw.Badge | draw.Bold).Text(" as of " + text.DayInWords(env.AsOf) + " ")
}

// ShowNothingYet fills a view that is empty on the day shown, and says how to leave that day.
func ShowNothingYet(c draw.Canvas, what string) {
	view.ShowEmpty(c, what, keys.For(keys.MonthOn)+" goes on a month, and "+keys.For(keys.Today)+" returns to today.")
}

// Border is the border of a panel that may show another day.
func Border(env *view.Env, focused bool) draw.Style {
	if focused && !env.AsOf.IsZero() {
		return draw.Hue(1)
	}
	return draw.Border(focused)
}
