package view

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"precedent/app/answers"
	"precedent/app/settings"
	"precedent/ui/text"
)

func holdings(decisions, elements int) string {
	return text.Count(decisions, "decision") + " on " + text.Count(elements, "element")
}

// Status prints the store at a glance.
func Status(p *Page, s answers.Status) {
	FutureDates(p, s.Misdated)
	field := func(label string, body ...span) { p.hang(beside(0, dim.of(label)), body...) }
	field("Store", span{text: s.Root, whole: true})
	field("You", plain(s.Actor), dim.of(" · install "+string(s.Install)))
	field("Holds", plain(holdings(s.Decisions, s.Elements)))
	if s.Conflicts > 0 {
		field("Branches", yellow.of(text.Number(s.Conflicts)+" open"), plain(": see "), command("precedent conflicts"))
	} else {
		field("Branches", plain("none open"))
	}
	if s.Proposals > 0 {
		field("Proposals", cyan.of(text.Number(s.Proposals)+" waiting"), plain(": see "), command("precedent log is:proposed"))
	}
	if s.Remote == "" {
		field("Remote", plain("none, so nothing leaves this machine. To share: "), command("precedent join --git --save"))
		return
	}
	field("Remote", span{text: s.Remote, whole: true})
	if s.Unpushed > 0 {
		field("To push", yellow.of(text.Count(s.Unpushed, "decision")))
	} else {
		field("To push", plain("nothing"))
	}
	switch run := s.LastSync; {
	case run == nil:
		field("Last sync", plain("never: run "), command("precedent sync"))
	case len(run.Problems) == 0:
		field("Last sync", plain(text.Ago(time.Now(), run.At)))
	default:
		good := "none has succeeded yet"
		if !s.LastGood.IsZero() {
			good = "the last good one was " + text.Ago(time.Now(), s.LastGood)
		}
		field("Last sync", red.of("failed "+text.Ago(time.Now(), run.At)), plain("; "+good))
		p.blank()
		p.problems(run.Problems)
	}
}

// Diagnosis prints the doctor's report.
func Diagnosis(p *Page, d answers.Diagnosis) {
	p.say(span{d.Root, bold, true})
	rows := make([]row, len(d.Checks))
	for i, check := range d.Checks {
		sign := green.of("✓")
		if !check.OK {
			sign = red.of("✗")
			if slices.ContainsFunc(d.Problems, func(p answers.Problem) bool { return strings.HasPrefix(check.Detail, p.Error) }) {
				check.Detail = "see below"
			}
		}
		rows[i] = cells(sign, plain(check.Name), dim.of(check.Detail))
	}
	p.table(0, rows)
	p.blank()
	for _, repaired := range d.Repaired {
		p.hang(line{green.of("✓ Repaired: ")}, plain(repaired))
	}
	p.problems(d.Problems)
	if len(d.Problems) == 0 {
		Done(p, "The store is healthy, and holds "+holdings(d.Decisions, d.Elements)+".")
	}
	if d.Warning != "" {
		Warning(p, d.Warning)
	}
}

// Settings prints each setting, its value and where that comes from.
func Settings(p *Page, all []settings.Setting) {
	rows := []row{cells(dim.of("key"), dim.of("value"), dim.of("from"), dim.of("what it is"))}
	for _, s := range all {
		rows = append(rows, cells(bold.of(s.Key), plain(cmp.Or(s.Value, "-")), plain(string(s.Source)), dim.of(s.About)))
	}
	p.table(0, rows)
}

// Setting prints one value, and nothing else.
func Setting(p *Page, s settings.Setting) { p.prose(0, s.Value) }

// Started says that there is a store, and what to do with a new one.
func Started(p *Page, s answers.Status, made bool) {
	if !made {
		Done(p, "There is already a store in "+s.Root+", with "+holdings(s.Decisions, s.Elements)+". You write as "+s.Actor+".")
		return
	}
	Done(p, "Started a store in "+s.Root+". You write as "+s.Actor+".")
	p.blank()
	p.table(2, []row{
		cells(plain("Record a decision"), command(`precedent record "TITLE" --on kind:name --why "…"`)),
		cells(plain("Bring in your ADRs"), command("precedent import adr docs/adr")),
		cells(plain("Share with a team"), command("precedent join --git --save")),
		cells(plain("Look around"), command("precedent")),
	})
}

// SettingChanged says what a setting now is, and warns if what was written is outranked.
func SettingChanged(p *Page, now settings.Setting, scope settings.Scope, written string) {
	message := now.Key + " is " + cmp.Or(now.Value, "unset") + ", from the " + string(now.Source) + " settings."
	if written != "" && now.Source != scope {
		Warning(p, "Saved, but "+message)
	} else {
		Done(p, message)
	}
}

// Rotation says who the store now writes as.
func Rotation(p *Page, r answers.Rotation) {
	Done(p, "This store now writes as install "+string(r.Install)+".")
	if r.Rerecorded > 0 {
		p.hang(indent(2), plain("Recorded again under it: "+text.Count(r.Rerecorded, "decision")+" that the remote lacked."))
	}
}
