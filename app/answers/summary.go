package answers

import (
	"cmp"
	"net/url"
	"strings"

	"precedent/app/adr"
	"precedent/app/adr/markup"
	"precedent/model"
)

// FileRef is the system of the reference that names the file which a decision was imported from.
const FileRef = "file"

// EditedRef is the system of the reference to the last commit that changed that file, as HASH@TIME.
// The next import needs it, and a summary leaves it out.
const EditedRef = "edited"

// maxSummary bounds the text of a Summary, in characters.
const maxSummary = 400

// Summary is the short form of a decision's rationale. Every list, hit and hint shows the same one.
type Summary struct {
	// Text is the Decision or Outcome section, or else the first real paragraph, as one line without markup.
	Text string
	// Partial is set if the rationale says more.
	Partial bool
	// File is the record that the decision was imported from, if there is one.
	File string
}

// Summarize returns the short form of the decision.
func (d *Decision) Summarize() Summary { return summarize(cmp.Or(d.Uncut, d.Rationale), d.Refs) }

// Summarize returns the short form of a hit that is a decision.
func (h *Hit) Summarize() Summary { return summarize(h.Extra, h.Refs) }

func summarize(rationale string, refs []model.Ref) (s Summary) {
	s.Text, s.Partial = adr.Summarize(rationale)
	if runes := []rune(s.Text); len(runes) > maxSummary {
		s.Text, s.Partial = cutAtWord(string(runes[:maxSummary]))+"…", true
	}
	s.File = RecordFile(refs)
	return s
}

// RecordFile returns the file that a decision with these references was imported from, or "".
func RecordFile(refs []model.Ref) (file string) {
	for _, ref := range refs {
		if name, err := url.PathUnescape(ref.URL); ref.System == FileRef && err == nil {
			file = name
		}
	}
	return file
}

// cutAtWord drops the last word, which may be incomplete. Text with few spaces, such as Chinese, stays as it is.
func cutAtWord(text string) string {
	const longestWord = 30
	if space := strings.LastIndexByte(text, ' '); space > 0 && len(text)-space <= longestWord {
		return text[:space]
	}
	return text
}

// MatchingPart shows why a decision was found, where its title and summary hold none of the words:
// it returns a little of the rationale around the first match, without markup. Otherwise it returns "".
func (r *Results) MatchingPart(h *Hit, s Summary) string {
	const before, length = 50, 160
	if len(r.Highlights(h.Name+" "+s.Text)) > 0 {
		return ""
	}
	if len(r.Highlights(h.Extra)) == 0 {
		return ""
	}
	// The last resort is the text as it was written, since the words may be in code or in the address of a link.
	rationale := h.Extra
	for _, block := range markup.Parse(strings.ReplaceAll(h.Extra, "\r\n", "\n")).Blocks {
		if len(r.Highlights(block.Text)) > 0 {
			rationale = block.Text
			break
		}
	}
	rationale = strings.Join(strings.Fields(rationale), " ")
	found := r.Highlights(rationale)
	lead, rest := rationale[:found[0][0]], rationale[found[0][0]:]
	if runes := []rune(lead); len(runes) > before {
		kept := string(runes[len(runes)-before:])
		lead = "…" + kept[strings.IndexByte(kept, ' ')+1:]
	}
	if runes := []rune(rest); len(runes) > length-before {
		rest = cutAtWord(string(runes[:length-before])) + "…"
	}
	return lead + rest
}
