package importing

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"time"

	"precedent/app/adr"
	"precedent/model"
)

// adrItem is a record on its way into the store.
type adrItem struct {
	adr.Record
	element model.Name
	held    heldADR // zero for a new record
	id      model.DecisionID
	change  ADRChange
}

func (item *adrItem) root() model.ElementID { return cmp.Or(item.held.root, item.element.ID()) }

// check finds what would make Ingest refuse the record, so that one file does not stop the rest.
func (item *adrItem) check(allowSecret bool) error {
	// The line of an event holds the text escaped, and two mutations for each link.
	escaped, _ := json.Marshal(item.Text + item.Title) // a string always encodes
	if len(escaped)+2048*(len(item.Links)+len(item.held.links)+2) > model.MaxWrittenLine {
		return errors.New("it does not fit in a decision, which is at most 1 MiB")
	}
	for _, text := range []string{item.Text, item.Title, item.Author, item.File} {
		if what := model.FindSecret(text); what != "" && !allowSecret {
			return fmt.Errorf("it holds what looks like %s: take that out, or use --allow-secret if it is not a real one", what)
		}
	}
	if item.held.merged() && item.Text != item.held.version.text {
		return fmt.Errorf("it has changed, but %s was merged into another element: record the change there", item.element)
	}
	return nil
}

// adrTargets is the records that a link can lead to, by their files.
type adrTargets map[string]*adrItem

// targets adds to the items the held records whose files are there but were not read: skipped ones,
// and those outside the folder. Links to those are kept, since it may be they that state them.
// Otherwise a record would come back into force whenever its successor was left out.
func (h adrHome) targets(items []*adrItem, held []heldADR) adrTargets {
	targets, read, unread := adrTargets{}, map[model.ElementID]bool{}, map[model.ElementID]string{}
	for _, item := range items {
		targets[item.File], read[item.root()] = item, true
	}
	for _, old := range held {
		file, err := filepath.Rel(h.path, old.source.path)
		if file = filepath.ToSlash(file); err == nil && !read[old.root] && targets[file] == nil && old.source.repository == h.repository && h.has(old.source) {
			targets[file], unread[old.root] = &adrItem{element: old.name, held: old}, file
		}
	}
	for _, item := range items {
		for _, l := range item.held.links {
			if file, ok := unread[l.To]; ok {
				item.Keep(adr.Link{Kind: adr.LinkKind(l.Key), File: file})
			}
		}
	}
	return targets
}

// links gives the record's links that lead to another element, as values and as mutations.
func (item *adrItem) links(targets adrTargets) (values map[model.ValueKey]bool, mutations []model.DraftMutation) {
	values = map[model.ValueKey]bool{}
	for _, l := range item.Links {
		if to := targets[l.File]; to != nil && to.root() != item.root() {
			values[model.ValueKey{Key: string(l.Kind), To: to.root()}] = true
			mutations = append(mutations, model.DraftMutation{Op: model.AddLink, From: item.element.String(), Link: string(l.Kind), To: to.element.String()})
		}
	}
	return values, mutations
}

func (item *adrItem) author() string { return cmp.Or(item.Author, adrAuthor) }

// changed reports whether the record differs from its last import. One that was merged away has no more say.
func (item *adrItem) changed(targets adrTargets) bool {
	last := item.held.version
	links, _ := item.links(targets)
	return !item.held.merged() && (item.Text != last.text || item.Title != last.title || item.author() != last.author ||
		string(item.Status) != last.status || !maps.Equal(links, last.links))
}

// draft states the whole record, not its difference from the last import. So the decision
// that records an edit has the id that a teammate gets who imports the file for the first time.
func (item *adrItem) draft(home adrHome, targets adrTargets) model.Draft {
	props := map[string]model.Scalar{}
	if item.Status != "" {
		props[model.StatusProp] = model.Scalar(item.Status)
	}
	stated, links := item.links(targets)
	draft := model.Draft{
		Title: item.Title, Rationale: item.Text, Author: item.author(),
		Mutations: append([]model.DraftMutation{{Op: model.UpsertElement, Kind: item.element.Kind, Name: item.element.Name, Props: props}}, links...),
	}
	content, _ := json.Marshal(draft) // strings and string maps always encode
	sum := sha256.Sum256(content)
	props[model.RevisionProp] = model.Scalar(hex.EncodeToString(sum[:6]))

	if item.Status == "" && item.held.hasStatus {
		props[model.StatusProp] = ""
	}
	for _, l := range item.held.links {
		if !stated[l.ValueKey] {
			draft.Mutations = append(draft.Mutations, model.DraftMutation{Op: model.RetireLink, From: item.element.String(), Link: l.Key, To: string(l.madeTo)})
		}
	}
	if draft.Refs = home.refs(item.File); !item.Date.IsZero() {
		// Each version is a second later than the last. With the very date of an earlier copy,
		// an undone edit would pass for a retry.
		draft.Date = item.Date.Add(time.Duration(item.held.decisions) * time.Second).Format(time.RFC3339)
	}
	return draft
}
