package elements

import (
	"context"
	"strings"
	"time"

	"precedent/app"
	"precedent/app/answers"
	"precedent/ui/tui/view"
)

// catalogue is every element of one day. It is read when a filter opens, so that no key of the filter reads the store.
type catalogue struct {
	labels []answers.ElementLabel
	// lower has the words by which each is found: its kind:name and its title, in lower case.
	lower []string
}

func readCatalogue(ctx context.Context, a *app.App, at time.Time) (*catalogue, error) {
	labels, err := a.ElementLabels(ctx, at)
	c := &catalogue{labels, make([]string, len(labels))}
	for i, label := range labels {
		c.lower[i] = strings.ToLower(label.Kind + ":" + label.Name + " " + label.Title)
	}
	return c, err
}

// matching returns a page of the elements that match a filter, and how many do.
func (c *catalogue) matching(filter string, page app.Page) (rows []treeRow, total int) {
	words := view.NewFilter(filter)
	for i, lower := range c.lower {
		if !words.MatchesLower(lower) {
			continue
		}
		if total >= page.Offset && len(rows) < page.Limit {
			rows = append(rows, treeRow{ElementRow: c.labels[i].ElementRow, title: c.labels[i].Title})
		}
		total++
	}
	return rows, total
}
