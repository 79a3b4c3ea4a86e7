package app

import (
	"cmp"
	"context"
	"log/slog"
	"slices"
	"strings"
	"time"

	"precedent/app/answers"
	"precedent/app/meaning"
	"precedent/graph"
	"precedent/graph/search"
	"precedent/graph/vectors"
	"precedent/model"
	"precedent/model/codes"
)

const defaultHits = 20

// Search ranks the decisions and elements that answer a query. One of filters alone lists the newest.
func (a *App) Search(ctx context.Context, query string, limit int) (answers.Results, error) {
	if strings.TrimSpace(query) == "" {
		return answers.Results{}, model.Refuse(codes.EmptyQuery, "there is nothing to search for")
	}
	return read(ctx, a, current, func(r *reading) (answers.Results, error) {
		q, err := a.query(ctx, r, query)
		if err != nil {
			return answers.Results{}, err
		}
		if limit <= 0 {
			limit = defaultHits
		}
		limit = min(limit, r.Counts().Decisions+r.Counts().Elements+1)
		found, confidence := r.find(q, a.Meaning(), limit)
		if confidence.Match == answers.MatchNone { // the other decisions that share a word are not worth listing or counting
			found.Decisions, found.Elements = pageOf(found.Decisions, Page{Limit: maxNearMisses}), nil
			found.Total = len(found.Decisions)
		}
		return answers.Results{Hits: r.hits(found, limit), Total: found.Total, AtLeast: found.AtLeast, Words: found.Words, Confidence: confidence}, nil
	})
}

// hits mixes elements and decisions by score. Elements leave room for decisions, however many share a word.
func (r *reading) hits(found graph.Found, limit int) []answers.Hit {
	hits := []answers.Hit{}
	for _, m := range pageOf(found.Elements, Page{Limit: max((limit+2)/3, limit-len(found.Decisions))}) {
		e := r.ref(m.ID)
		hits = append(hits, answers.Hit{Kind: "element", ID: string(e.ID), Name: e.Name, Extra: e.Kind, Score: rounded(m.Score)})
	}
	for _, m := range found.Decisions {
		d := r.decisionWithElements(m)
		hit := answers.Hit{Kind: "decision", ID: string(d.ID), Name: d.Title, Extra: d.Rationale, Score: rounded(m.Score), Standing: d.Standing, Author: d.Author, When: d.When, Updates: d.Updates, Refs: d.Refs}
		for _, e := range d.Elements {
			hit.Elements = append(hit.Elements, e.Name)
		}
		hits = append(hits, hit)
	}
	slices.SortStableFunc(hits, func(a, b answers.Hit) int { return cmp.Compare(b.Score, a.Score) })
	return pageOf(hits, Page{Limit: limit})
}

func rounded[T float32 | float64](score T) float64 { return float64(int64(float64(score)*1e4)) / 1e4 }

// Log lists the decisions that hold every word of a query and pass its filters, newest first.
func (a *App) Log(ctx context.Context, query string, page Page) (answers.Log, error) {
	return a.LogInParts(ctx, query, page).Whole()
}

// LogInParts is Log for a page of any length.
func (a *App) LogInParts(ctx context.Context, query string, page Page) answers.Parts[answers.Log] {
	return inParts(ctx, a, current, func(r *reading, each func(answers.Log) error) error {
		q, err := a.query(ctx, r, query)
		if err != nil {
			return err
		}
		found := r.Timeline(q, max(page.Offset, 0), min(page.Limit, r.Counts().Decisions))
		return eachRun(r, found.Decisions, graph.Light, func(r *reading, m *graph.Match) answers.Decision { return r.decisionWithElements(*m) },
			func(run []answers.Decision) error {
				return each(answers.Log{Decisions: run, Total: found.Total, AtLeast: found.AtLeast})
			})
	})
}

// Activity lists the days that have decisions, oldest first.
func (a *App) Activity(ctx context.Context) ([]answers.DayCount, error) {
	return read(ctx, a, current, func(r *reading) (days []answers.DayCount, _ error) {
		r.Activity(func(day time.Time, count int) { days = append(days, answers.DayCount{Day: day, Count: count}) })
		return days, nil
	})
}

// maxNearMisses bounds an answer with MatchNone.
const maxNearMisses = 3

// find answers a query with the best decisions, or with the newest if it has only filters.
func (r *reading) find(q model.Query, index meaning.Index, limit int) (found graph.Found, c answers.Confidence) {
	var question *vectors.Question
	if q.Text != "" && len(q.Phrases) == 0 { // a phrase asks for exact words
		question, c.Meaning = index.Ask(r.Reader, q.Text)
	}
	if q.HasWords() {
		found = r.Search(q, question, limit)
	} else {
		found = r.Timeline(q, 0, limit)
	}
	for _, guess := range found.Guesses {
		if guess.Used == "" {
			c.Unknown = append(c.Unknown, guess.Typed)
		} else {
			c.Changed = append(c.Changed, answers.ChangedWord(guess))
		}
	}
	slog.Debug("search", "found", found.Total, "evidence", found.Evidence)
	switch {
	case len(found.Decisions)+len(found.Elements) == 0:
		c.Match = answers.MatchNone
	// Phrases and conditions are met in full or not at all. Only loose words can be met in part.
	case q.Text == "" || len(q.Phrases) > 0 || found.Evidence >= search.StrongEvidence:
		c.Match = answers.MatchStrong
	case found.Evidence >= search.WeakEvidence:
		c.Match = answers.MatchWeak
	default:
		c.Match = answers.MatchNone
	}
	return found, c
}
