package view

import (
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"precedent/app/purge"
	"precedent/app/settings"
	"precedent/ui/text"
)

// Purge prints all that a purge removes.
func Purge(p *Page, r purge.Result) {
	if len(r.Purged) == 0 {
		Say(p, "The log has no such decision, and this store has already moved to that remote.")
		return
	}
	p.say(plain("The new log goes to "), span{r.To, bold, true})
	p.removals(r)
	if len(r.Stays) > 0 {
		p.heading("Text of theirs that stays, since other decisions use it")
		var rows []row
		for _, stay := range r.Stays {
			rows = append(rows, cells(plain(stay.Text), dim.of("as in"), command(string(stay.Decision))))
		}
		p.table(2, rows)
	}
	if signed := writersWhere(r, true); len(signed) > 0 {
		p.heading("Signatures that the new log no longer has")
		var rows []row
		for _, w := range signed {
			rows = append(rows, cells(plain(w.Actor), dim.of(string(w.Install)), plain(text.Count(w.Events, "event"))))
		}
		p.table(2, rows)
	}
	p.deletions(r)
	if !r.Done {
		p.blank()
		Say(p, "To remove more text, add `--also TEXT`. To leave some in the other decisions, add `--keep TEXT`.")
	}
}

// Move prints what changes for a store that follows a purge.
func Move(p *Page, r purge.Result) {
	p.say(plain(r.By+" purged the log on "+text.DayInWords(r.At)+". The new one is in "), span{r.To, bold, true})
	p.removals(r)
	p.blank()
	p.say(plain("Taken along, since only this store has them: " + text.Count(r.Carried, "event") + "."))
	p.deletions(r)
}

func (p *Page) removals(r purge.Result) {
	if len(r.Purged) > 0 {
		p.heading("Only a marker stays of")
	}
	for _, d := range r.Purged {
		day, _, _ := strings.Cut(d.Date, "T")
		p.hang(line{plain("  "), command(string(d.ID)), plain("  ")}, plain(d.Title), dim.of("  "+d.Author+", "+day))
		for _, value := range d.Values {
			p.hang(indent(4), dim.of("wrote "), plain(value))
		}
	}
	if len(r.Changed) > 0 {
		p.heading("Copied text goes from")
	}
	for _, d := range r.Changed {
		p.hang(line{plain("  "), command(string(d.ID)), plain("  ")}, plain(d.Title))
		for _, f := range d.Fields {
			p.hang(line{plain("    "), dim.of(f.Name + ": ")}, plain(text.Line(f.Text)))
		}
	}
	if len(r.Elements) > 0 {
		p.heading("Elements that lose their names")
	}
	for _, e := range r.Elements {
		p.hang(indent(2), plain(e.Name), dim.of(" becomes "), plain(e.NewName))
	}
	if r.NewIDs > 0 {
		p.blank()
		p.say(plain("A new id, since they mention one that changes: " + text.Count(r.NewIDs, "further decision") + "."))
	}
}

func (p *Page) deletions(r purge.Result) {
	p.heading("On this machine")
	inFolder := map[string][]string{}
	var folders []string
	for _, path := range r.Deletes {
		folder := filepath.Dir(path)
		if inFolder[folder] = append(inFolder[folder], filepath.Base(path)); len(inFolder[folder]) == 1 {
			folders = append(folders, folder)
		}
	}
	for _, folder := range folders {
		p.hang(indent(2), plain("Removed from "), span{folder + ":", normal, true}, plain(" "+strings.Join(inFolder[folder], ", ")+"."))
	}
	p.hang(indent(2), plain("The settings and the drafts are carried over. Text goes from "+text.Count(r.Drafts, "draft")+"."))
}

// StillToDo ends the answer of a purge or a move.
func StillToDo(p *Page, r purge.Result, steps []string) {
	if r.Done {
		p.blank()
		p.hang(line{green.of("✓ ")}, plain("This store has the new log, and syncs with "), span{r.To, normal, true})
	}
	p.heading("What is then left to do")
	for i, step := range steps {
		p.hang(line{plain("  " + strconv.Itoa(i+1) + ". ")}, sentence(step)...)
	}
}

func writersWhere(r purge.Result, signed bool) []purge.Writer {
	return slices.DeleteFunc(slices.Clone(r.Writers), func(w purge.Writer) bool { return w.Signed != signed })
}

const otherCopies = "Delete other copies: remotes that the team used earlier, backups, exports, CI caches and agents' transcripts."

// StepsAfterPurge lists what the team must still do.
func StepsAfterPurge(r purge.Result) []string {
	steps := []string{"Replace the credential, and revoke the old one. Whoever could read the log may have it."}
	if r.ProjectFile {
		steps = append(steps, "Commit "+settings.ProjectFileName+", which names the new remote.")
	}
	steps = append(steps, "Have each teammate run `precedent join NEW_REMOTE --yes` on each machine, with this version or a later one. Their next sync tells them.")
	kgai := "kgai users see no notice"
	if unsigned := writersWhere(r, false); len(unsigned) > 0 {
		kgai += ", and the log has " + text.Count(len(unsigned), "install") + " of theirs"
	}
	steps = append(steps, kgai+". Each must delete their kgai store, and start a new one on the new remote. "+
		"To save unpushed decisions first, they run `precedent import kgai --allow-secret` in a new store, and then that join.")
	old := "the old remote"
	if r.From != "" && r.From != r.To {
		old += ", " + r.From + ","
	}
	steps = append(steps, "Then empty "+old+" with all its versions: nothing there is deleted for you. "+
		"Keep only seals/purge/moved.json, which stops a store that has missed the purge. "+
		"In a git repository, delete every ref under refs/precedent/ but refs/precedent/writers/purge, and have the host prune the objects.")
	steps = append(steps, "If the text was imported from a file, such as a decision record, remove it from that file and from its git history. "+
		"`precedent import adr` skips the record until you pass --override.")
	return append(steps, otherCopies)
}

// StepsAfterMove lists what a teammate must still do.
func StepsAfterMove(purge.Result) []string {
	return []string{"Run the same join in each other store that you have of this log.", otherCopies}
}
