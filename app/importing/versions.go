package importing

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"precedent/app/adr"
	"precedent/app/adr/words"
	"precedent/model"
	"precedent/model/codes"
)

// whyUnrecordable returns a remark with the reason why Ingest would refuse the record, or an empty one.
func (it *item) whyUnrecordable(allowSecret bool) Remark {
	// The line of an event holds the text escaped, and two mutations for each link.
	const bytesPerLink, longestName = 2048, 512
	escaped, _ := json.Marshal([][]string{{it.Text, it.Title}, it.Paths, it.Tags}) // strings always encode
	links := len(it.Links) + 2
	if it.held != nil {
		links += len(it.held.now)
	}
	secret := model.FindSecret(strings.Join([]string{it.Text, it.Title, it.Author, it.File}, "\n"))
	switch {
	case len(escaped)+bytesPerLink*links > model.MaxWrittenLine:
		return Remark{Reason: "it does not fit in a decision, which is at most 1 MiB"}
	case len(it.element.Name) > longestName:
		return Remark{Reason: fmt.Sprintf("its name is longer than %d bytes", longestName)}
	case secret != "" && !allowSecret:
		return Remark{Reason: "it holds what looks like " + secret, Code: codes.Secret}
	case it.held != nil && it.held.isMerged() && it.hasNewText():
		return Remark{Reason: fmt.Sprintf("it has changed, but %s was merged into another element: record the change there", it.element)}
	}
	return Remark{}
}

// pendingVersion is a version of a record that is ready to be recorded. Its date is zero for now.
type pendingVersion struct {
	item  *item
	draft model.Draft
	date  time.Time
}

// newVersions returns what must be recorded for a record: nothing if it is unchanged, and otherwise
// its present version. A new record that has been superseded or deprecated since a known day gets
// a version before that one, so that the log shows it in force until that day.
func (r *run) newVersions(ctx context.Context, it *item) (versions []pendingVersion) {
	if it.unread || it.ended != nil || it.held != nil && it.held.isMerged() {
		return nil
	}
	add := func(s statement, date time.Time) {
		versions = append(versions, pendingVersion{it, s.draft(r.sourceOf(ctx, it), date), date})
	}
	present := r.statementOf(it.Record, it.element, it.root())
	if !it.isNew() {
		if present.mergeWith(it.held, it.hasNewText()); present.differsFrom(it.held.current()) {
			r.remarkOnTeamsStatus(it, present)
			add(present, r.dateOfEdit(ctx, it, present))
		}
		return versions
	}
	change := r.closing(ctx, it)
	if change.Day.After(it.Date) {
		before := it.Record
		before.Status, before.StatedStatus = change.From, ""
		before.Links = slices.DeleteFunc(slices.Clone(it.Links), func(l adr.Link) bool { return l.Kind == words.SupersededBy })
		add(r.statementOf(before, it.element, it.root()), it.Date)
		add(present, change.Day)
	} else {
		add(present, it.Date)
	}
	return versions
}

// sourceOf is where a record is now, with the last commit that changed it.
func (r *run) sourceOf(ctx context.Context, it *item) source {
	from := r.home.source(it.Location)
	from.edited = r.folder.LastCommit(ctx, it.Location)
	return from
}

// closing returns when a record was superseded or deprecated, and what it was before. Only a
// record that was accepted is given one of those two statuses, unless a team's own word stands for it.
func (r *run) closing(ctx context.Context, it *item) adr.StatusChange {
	switch {
	case it.Date.IsZero() || it.Status != words.Superseded && it.Status != words.Deprecated:
		return adr.StatusChange{}
	case !it.StatusDate.IsZero() && it.StatedStatus == "":
		return adr.StatusChange{Day: it.StatusDate, From: it.StatusBefore}
	}
	return r.folder.StatusChangeInGit(ctx, it.Location)
}

// dateOfEdit dates a new version of a held record. A change of status is dated when it happened,
// or now if nothing tells. Any other edit keeps the record's date, or that of its last change of status.
func (r *run) dateOfEdit(ctx context.Context, it *item, s statement) time.Time {
	current := it.held.current()
	date := it.Date
	if last := it.held.lastStatusChange(); last.After(date) {
		date = last
	}
	if !s.omitted[statusKey] && s.values[statusKey] != current.stated[statusKey] {
		changed := it.StatusDate
		if changed.IsZero() && it.Date.After(current.date) && it.DateFrom == adr.FromText {
			changed = it.Date // the date in the file was moved along with the status
		}
		if changed.IsZero() {
			changed = r.folder.StatusChangeInGit(ctx, it.Location).Day
		}
		// If neither the text nor a successor is new, the status has not changed but is read better now.
		if isNews := it.hasNewText() || len(it.Successors()) != len(it.held.successors()); changed.IsZero() && isNews {
			return time.Time{}
		}
		if changed.After(date) {
			date = changed
		}
	}
	if date.IsZero() {
		return date
	}
	// With the very date of an earlier copy, an edit that goes back to it would pass for a retry.
	return date.Add(time.Duration(len(it.held.Decisions)) * time.Second)
}

func (r *run) remarkOnTeamsStatus(it *item, s statement) {
	if now := it.held.now[statusKey]; s.omitted[statusKey] && now != "" {
		r.remark(it, "", "its text is updated, but its status stays %q, as someone decided in the store", now)
	}
}
