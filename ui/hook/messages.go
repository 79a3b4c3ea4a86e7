package hook

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"precedent/app"
	"precedent/app/answers"
	"precedent/model"
	"precedent/model/codes"
	"precedent/ui/text"
)

// The bounds on messages. Claude Code takes 10,000 characters, and one answer may hold all three kinds.
const (
	indexBytes     = 1900 // which keeps the whole answer under 2 KB
	indexBranches  = 3
	indexDecisions = 15

	turnedBytes = 1000

	fileBytes    = 6000
	fileElements = 6
	// With less room than this left, no further reason is tried.
	shortestReason = 80

	nameBytes, titleBytes, valueBytes, reasonBytes, warningBytes = 60, 140, 80, 320, 240
	listedChanges, listedValues                                  = 3, 6
)

const question = "Precedent: this turn edited files and recorded no decision. Was a lasting choice agreed " +
	"(a boundary, dependency, data store, protocol or convention), or did an approach prove a dead end? If so, record it with its reason, " +
	"using the `record` tool or `precedent record`. Most turns have nothing to record, and refactors and bug fixes never do: then just end your turn."

// teamNotice words the result of team.Check. It is "" if the store is the team's.
func teamNotice(problem error) string {
	switch {
	case problem == nil:
		return ""
	case model.CodeOf(problem) == codes.NotJoined:
		return "Precedent: this clone has not joined its team's log, so the team's decisions are missing here. Tell the user, who can run `precedent join`.\n"
	}
	return "Precedent: some of the team's decisions may be missing here. Tell the user, who can run `precedent status` to see why.\n"
}

// indexMessage lists the open branches and the newest decisions in force, after a notice that may be empty.
// It also returns the decisions for which it had room.
func indexMessage(notice string, o app.Overview) (message string, listed []model.DecisionID) {
	if o.BranchCount+o.InForceCount == 0 {
		return notice, nil
	}
	counts := text.Count(o.InForceCount, "decision") + " in force"
	if o.BranchCount > 0 {
		counts += ", and " + text.Count(o.BranchCount, "open branch") + " where they disagree"
	}
	introduction := notice + fmt.Sprintf("Precedent holds this team's decisions: %s. This is only an index. "+
		"Its `context`, `search` and `show` tools, or the `precedent` commands of those names, give the rest.", counts)
	p := page{room: indexBytes - printedSize(framed(introduction, ""))}
	for _, branch := range o.Branches {
		line := fmt.Sprintf("- not settled: %s has %d sides", quote(branch.Element.String(), nameBytes), branch.Sides)
		for _, title := range branch.Titles {
			line += ", " + quote(title, valueBytes)
		}
		p.add(line)
	}
	for _, d := range o.InForce {
		line := headline(&d)
		if len(d.Elements) > 0 {
			line += " on " + quote(d.Elements[0].String(), nameBytes)
		}
		if p.add(line + changes(&d)) {
			listed = append(listed, d.ID)
		}
	}
	return framed(introduction, p.String()), listed
}

// turnedMessage lists decisions that the agent was told of, and that have since ended or come back. With none it is "".
func turnedMessage(turned []answers.Decision) string {
	if len(turned) == 0 {
		return ""
	}
	p, omitted := page{room: turnedBytes}, 0
	for i := range turned {
		if !p.add(headline(&turned[i]) + changes(&turned[i])) {
			omitted++
		}
	}
	if omitted > 0 {
		fmt.Fprintf(&p, "- and %s. `context` says what is in force now.\n", text.Count(omitted, "more decision"))
	}
	return framed("Precedent: these decisions have changed standing since you were told of them. Follow only those that are in force.", p.String())
}

// fileMessage words the news about some files, and counts the elements that were left out. With no news it is "".
func fileMessage(sections []section, omitted int) string {
	if len(sections) == 0 {
		return ""
	}
	var lines string
	for i, s := range sections {
		lines += s.write((fileBytes - printedSize(lines)) / (len(sections) - i))
	}
	if omitted > 0 {
		lines += fmt.Sprintf("Left out: %s. `context` has more.\n", text.Count(omitted, "more element"))
	}
	return framed("Precedent: these records govern the files that you just touched. Keep to the decisions in force, "+
		"and tell the user if the task goes against one. `show` gives the whole of a decision.", lines)
}

// section is one element, with the decisions to tell.
type section struct {
	heading   string
	decisions []answers.Decision
	omitted   int
}

// write fits the section into about so many bytes. Its heading is always there. Titles come before reasons,
// so that a few long reasons do not hide that there are other decisions.
func (s section) write(room int) string {
	headlines := page{room: room - printedSize(s.heading)}
	var shown []*answers.Decision
	for _, d := range takingTurns(s.decisions) {
		if headlines.add(headline(d) + changes(d)) {
			shown = append(shown, d)
		}
	}
	lines := []string{s.heading}
	for i := range s.decisions {
		d := &s.decisions[i]
		if !slices.Contains(shown, d) {
			s.omitted++
			continue
		}
		line := headline(d) + changes(d)
		if headlines.room >= shortestReason { // a summary takes long to make
			if why := reasons(d); headlines.add(why) {
				line += why
			}
		}
		lines = append(lines, line)
	}
	if s.omitted > 0 {
		lines = append(lines, fmt.Sprintf("- and %s, which `history` lists", text.Count(s.omitted, "more decision")))
	}
	return strings.Join(lines, "\n") + "\n"
}

// takingTurns orders decisions so that each standing gets its first place before any gets a second.
// Otherwise many decisions in force would leave no room for a dead end.
func takingTurns(decisions []answers.Decision) (ordered []*answers.Decision) {
	count, turn := map[model.Standing]int{}, map[*answers.Decision]int{}
	for i := range decisions {
		d := &decisions[i]
		count[d.Standing]++
		turn[d], ordered = count[d.Standing], append(ordered, d)
	}
	slices.SortStableFunc(ordered, func(a, b *answers.Decision) int { return cmp.Compare(turn[a], turn[b]) })
	return ordered
}

// heading names an element, with its warning and its first values.
func heading(item *answers.ContextItem) string {
	lines := "Element " + quote(item.String(), nameBytes)
	if item.MovedOut != "" {
		lines += " (governed this file before it was moved)"
	}
	if item.Warning != "" {
		return lines + "\n  warning: " + quote(item.Warning, warningBytes) // its values cannot be relied on
	}
	keys := slices.DeleteFunc(slices.Sorted(maps.Keys(item.Props)), func(key string) bool { return key == model.PathsProp })
	for _, key := range keys[:min(len(keys), listedValues)] {
		lines += ", " + quote(key+"="+item.Props[key], valueBytes)
	}
	return lines
}

// headline is a decision's standing, id and title.
func headline(d *answers.Decision) string {
	standing := text.Standing(d.Standing).Word
	switch d.Standing {
	case model.Proposed:
		standing += ", not in force"
	case model.Note:
		standing = "dead end or note"
	}
	return fmt.Sprintf("- %s: %s %s", standing, text.ShortID(d.ID), quote(d.Title, titleBytes))
}

// changes says what no longer holds of a decision that is partly replaced. It is "" for any other.
// A headline is never shown without it.
func changes(d *answers.Decision) (lines string) {
	for _, c := range d.Overwritten[:min(len(d.Overwritten), listedChanges)] {
		now := quote(text.Value(c.Slot, c.Now), valueBytes)
		fate := "is now " + now
		if c.IsSetAgain() {
			fate = "was " + text.SetAgain(c.Slot, c.Now, now) + " by " + text.ShortID(c.OverwrittenBy.ID)
		}
		lines += fmt.Sprintf("\n  changed since: %s of %s %s", quote(c.Label(), nameBytes), quote(c.Element.String(), nameBytes), fate)
	}
	if len(d.Overwritten) > listedChanges {
		lines += "\n  changed since: more values, which `show` lists"
	}
	return lines
}

// reasons says why a decision was made, and why it was rejected if it was.
func reasons(d *answers.Decision) (lines string) {
	if summary := d.Summarize(); summary.Text != "" {
		lines = "\n  why: " + quote(summary.Text, reasonBytes)
	}
	if d.Rejected != nil {
		lines += "\n  rejected because: " + quote(d.Rejected.Text, reasonBytes)
	}
	return lines
}
