package app

import (
	"context"
	"math"
	"slices"
	"strings"

	"precedent/app/project"
	"precedent/model"
)

// queryReader reads the text of a query against the graph.
type queryReader struct {
	*reading
	app *App
}

// query parses a query, and finds the elements that its filters select.
func (a *App) query(ctx context.Context, r *reading, text string) (model.Query, error) {
	reader := queryReader{r, a}
	q, err := model.ParseQuery(text, a.options.Now(), func(key string) bool { return len(reader.propertyKeys(key)) > 0 })
	if err != nil {
		return q, err
	}
	return q, reader.findElements(ctx, q.Conditions)
}

// findElements fills in the Elements of each condition that is about elements.
func (r queryReader) findElements(ctx context.Context, conditions []model.Condition) (err error) {
	for i := range conditions {
		switch c := &conditions[i]; c.Op {
		case model.ElementOp:
			c.Elements = make([]model.ElementID, 1)
			c.Elements[0], err = r.findElement(c.Value)
		case model.PathOp:
			c.Elements, err = r.governing(ctx, c.Value)
		case model.LinksOp:
			c.Elements, err = r.linkingTo(c.Value)
		case model.PropertyOp:
			c.Elements = r.withProperty(c)
		default:
			err = r.findElements(ctx, c.Parts)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// propertyKeys lists the spellings of a key that the log has, in any case.
func (r queryReader) propertyKeys(key string) []string {
	keys, _ := r.Vocabulary(math.MaxInt)
	return slices.DeleteFunc(keys, func(k string) bool { return !strings.EqualFold(k, key) })
}

// withProperty lists the elements whose property now has the value that a condition asks for.
func (r queryReader) withProperty(c *model.Condition) (found []model.ElementID) {
	for _, key := range r.propertyKeys(c.Key) {
		for _, id := range r.MayHaveProperty(key, c.Value) {
			if c.MatchesValue(r.Last(id, model.ValueKey{Key: key}).Value) {
				found = append(found, id)
			}
		}
	}
	return found
}

// linkingTo lists the elements that have a link, given as KIND:TARGET or as TARGET alone.
func (r queryReader) linkingTo(link string) (found []model.ElementID, err error) {
	kind, target, hasKind := strings.Cut(link, ":")
	_, kinds := r.Vocabulary(math.MaxInt)
	isKind := func(k string) bool { return strings.EqualFold(k, kind) }
	// In datastore:Redis the first part is the target's kind. A link's kind is in capitals, even if no link has it yet.
	if hasKind = hasKind && (kind == strings.ToUpper(kind) || slices.ContainsFunc(kinds, isKind)); !hasKind {
		target = link
	}
	family, err := r.family(target)
	if err != nil {
		return nil, err
	}
	for in := range r.InLinks(family) {
		if !hasKind || isKind(in.Kind) {
			found = append(found, in.From)
		}
	}
	return found, nil
}

// governing lists the elements that govern a file, a folder or a glob.
func (r queryReader) governing(ctx context.Context, path string) ([]model.ElementID, error) {
	dir := r.app.WorkDir()
	places, err := project.Places(ctx, dir, []string{path})
	if err != nil {
		return nil, err
	}
	repo, err := r.app.repoForReading(ctx)
	scores := r.scoreWithMoves(ctx, dir, repo, places, project.RecentMoves(ctx, dir, r.app.store.Path(movesFile))).scores
	return bestFirst(scores), err
}
