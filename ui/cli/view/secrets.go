package view

import (
	"precedent/app/secrets"
	"precedent/ui/text"
)

// Secrets prints where each credential is. It shows no text of a decision, since any may hold one.
func Secrets(p *Page, r secrets.Report) {
	searched := text.Count(r.Events, "event") + " and " + text.Count(r.Drafts, "draft")
	if r.Refusal() == nil {
		Done(p, "Found no credential in "+searched+".")
		return
	}
	p.say(plain("Searched " + searched + "."))
	var rows []row
	for i, find := range r.Finds {
		rows = append(rows, cells(command(string(find.Decision)), plain(find.Field), red.of(find.Kind)))
		if i+1 == len(r.Finds) || placeOf(r.Finds[i+1]) != placeOf(find) {
			p.blank()
			p.say(span{"In " + placeOf(find), bold, true})
			p.table(2, rows)
			rows = nil
		}
	}
	p.blank()
	for _, path := range r.Unread {
		p.say(plain("A line is too long to search in "), span{path, normal, true})
	}
}

// placeOf names the file that holds a find, except in the log, where the id of its decision is enough.
func placeOf(find secrets.Find) string {
	if find.Place == secrets.InLog && find.Decision != "" {
		return "the log"
	}
	return find.File
}
