package app

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"precedent/graph"
	"precedent/graph/words"
	"precedent/model"
	"precedent/model/codes"
)

const defaultHits = 20

// Search ranks the decisions and elements that answer a query. One of filters alone lists the newest.
func (a *App) Search(ctx context.Context, query string, limit int) (Results, error) {
	if strings.TrimSpace(query) == "" {
		return Results{}, model.Refuse(codes.EmptyQuery, "there is nothing to search for")
	}
	return read(ctx, a, current, func(r *reading) (Results, error) {
		q, err := a.query(ctx, r, query)
		if err != nil {
			return Results{}, err
		}
		if limit <= 0 {
			limit = defaultHits
		}
		limit = min(limit, r.Counts().Decisions+r.Counts().Elements+1)
		found, confidence := r.find(q, limit)
		if confidence.Match == MatchNone { // the other decisions that share a word are not worth listing or counting
			found.Decisions, found.Elements = pageOf(found.Decisions, Page{Limit: maxNearMisses}), nil
			found.Total = len(found.Decisions)
		}
		return Results{Hits: r.hits(found, limit), Total: found.Total, AtLeast: found.AtLeast, Words: found.Words, Confidence: confidence}, nil
	})
}

// hits mixes elements and decisions by score. Elements leave room for decisions, however many share a word.
func (r *reading) hits(found graph.Found, limit int) []Hit {
	hits := []Hit{}
	for _, m := range pageOf(found.Elements, Page{Limit: max((limit+2)/3, limit-len(found.Decisions))}) {
		e := r.ref(m.ID)
		hits = append(hits, Hit{Kind: "element", ID: string(e.ID), Name: e.Name, Extra: e.Kind, Score: rounded(m.Score)})
	}
	for _, m := range found.Decisions {
		d := r.decisionWithElements(m)
		hit := Hit{Kind: "decision", ID: string(d.ID), Name: d.Title, Extra: d.Rationale, Score: rounded(m.Score), Standing: d.Standing, Author: d.Author, When: d.When, Updates: d.Updates, refs: d.Refs}
		for _, e := range d.Elements {
			hit.Elements = append(hit.Elements, e.Name)
		}
		hits = append(hits, hit)
	}
	slices.SortStableFunc(hits, func(a, b Hit) int { return cmp.Compare(b.Score, a.Score) })
	return pageOf(hits, Page{Limit: limit})
}

func rounded[T float32 | float64](score T) float64 { return float64(int64(float64(score)*1e4)) / 1e4 }

// Unlisted counts the decisions that match but are not among the hits.
func (r *Results) Unlisted() int {
	left := r.Total
	for _, hit := range r.Hits {
		if hit.Kind == "decision" {
			left--
		}
	}
	return left
}

// Highlights returns the byte ranges of text that hold one of the words found, in order and apart.
func (r *Results) Highlights(text string) (ranges [][2]int) {
	new(words.Cutter).Cut(text, func(w words.Word) {
		if !slices.Contains(r.Words, string(w.Text)) {
			return
		}
		if last := len(ranges) - 1; last >= 0 && w.Start <= ranges[last][1] {
			ranges[last][1] = max(ranges[last][1], w.End)
		} else {
			ranges = append(ranges, [2]int{w.Start, w.End})
		}
	})
	return ranges
}

// Log lists the decisions that hold every word of a query and pass its filters, newest first.
func (a *App) Log(ctx context.Context, query string, page Page) (Log, error) {
	return a.LogInParts(ctx, query, page).Whole()
}

// LogInParts is Log for a page of any length.
func (a *App) LogInParts(ctx context.Context, query string, page Page) Parts[Log] {
	return inParts(ctx, a, current, func(r *reading, each func(Log) error) error {
		q, err := a.query(ctx, r, query)
		if err != nil {
			return err
		}
		found := r.Timeline(q, max(page.Offset, 0), min(page.Limit, r.Counts().Decisions))
		return eachRun(r, found.Decisions, graph.Light, func(r *reading, m *graph.Match) Decision { return r.decisionWithElements(*m) },
			func(run []Decision) error { return each(Log{run, found.Total, found.AtLeast}) })
	})
}

// Activity lists the days that have decisions, oldest first.
func (a *App) Activity(ctx context.Context) ([]DayCount, error) {
	return read(ctx, a, current, func(r *reading) (days []DayCount, _ error) {
		r.Activity(func(day time.Time, count int) { days = append(days, DayCount{day, count}) })
		return days, nil
	})
}

// MarshalJSON leaves an element's date out, also for the encoders that do not know omitzero.
func (h Hit) MarshalJSON() ([]byte, error) {
	type plain Hit
	return json.Marshal(plain(h))
}
