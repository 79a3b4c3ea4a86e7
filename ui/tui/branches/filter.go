package branches

import (
	"context"
	"math"
	"strings"

	"precedent/app"
	"precedent/app/answers"
	"precedent/model"
	"precedent/ui/tui/view"
)

// catalogue is the words by which each open branch is found. It is read when a filter opens and after each change
// of the log, so that a key of the filter reads only the branches that it brings into sight.
type catalogue struct {
	ids   []model.ElementID
	lower []string
	// read has the branches that have been listed so far. Only the list's one read at a time uses it.
	read map[model.ElementID]answers.Branch
}

func readCatalogue(ctx context.Context, a *app.App) (*catalogue, error) {
	open, err := a.BranchHeads(ctx, math.MaxInt)
	c := &catalogue{read: map[model.ElementID]answers.Branch{}}
	for _, b := range open {
		c.ids, c.lower = append(c.ids, b.ID), append(c.lower, strings.ToLower(b.String()+" "+strings.Join(b.Titles, " ")))
	}
	return c, err
}

// matching returns a page of the branches that match a filter, and how many do.
func (c *catalogue) matching(ctx context.Context, a *app.App, filter string, page app.Page) (rows []answers.Branch, total int, err error) {
	words := view.NewFilter(filter)
	var ids, unread []model.ElementID
	for i, id := range c.ids {
		if !words.MatchesLower(c.lower[i]) {
			continue
		}
		if total++; total <= page.Offset || len(ids) == page.Limit {
			continue
		}
		ids = append(ids, id)
		if _, here := c.read[id]; !here {
			unread = append(unread, id)
		}
	}
	if len(unread) > 0 {
		found, err := a.Branches(ctx, app.BranchQuery{Only: unread, MaxChain: 1})
		if err != nil {
			return nil, 0, err
		}
		for _, b := range found.Branches {
			c.read[b.ID] = b
		}
	}
	for _, id := range ids {
		if b, open := c.read[id]; open { // it may have been resolved just now
			rows = append(rows, b)
		}
	}
	return rows, total - (len(ids) - len(rows)), nil
}
