package importing

import (
	"slices"
	"strings"

	"precedent/app/adr/words"
)

// This file keeps an import from bringing back a version of a record that the team has ended in the store.

// markEnded finds the records whose files still say what the team has retracted, reverted or replaced.
// They get no new version, since that would be in force.
func (r *run) markEnded() {
	for _, it := range r.items {
		if it.held != nil {
			it.ended = it.endedVersion(r.options.Override)
		}
	}
}

// endedVersion returns the ended version that the file still stands for, or nil.
// With override, a retraction is passed over, and so is a return to an earlier version.
func (it *item) endedVersion(override bool) *version {
	h, current := it.held, it.held.current()
	if !override {
		for i := len(h.versions) - 1; i >= 0; i-- {
			v := &h.versions[i]
			isTakenBack := i > h.currentAt || h.isRetracted()
			if isTakenBack && (it.repeats(v) || v.ending == Reverted && it.onlyRewords(v) && !isCloser(it.Text, current.text, v.text)) {
				return v
			}
		}
	}
	if (current.ending == Replaced || current.ending == Reverted) && it.onlyRewords(current) {
		return current
	}
	return nil
}

// repeats reports whether the file is unchanged since it was imported as v. Where the version that
// holds now has the same text, the status tells the two apart.
func (it *item) repeats(v *version) bool {
	sharesText := v.text == it.held.current().text && !it.held.isRetracted()
	return v.text == it.Text && (!sharesText || v.stated[statusKey] == string(it.Status))
}

// onlyRewords reports whether the file decides nothing new since v: it has no new status and no new successor.
//
// To close a record that was replaced only says what the store knows already. It does not count,
// because closing the element would also end the decision that replaced the record.
func (it *item) onlyRewords(v *version) bool {
	switch {
	case it.Status == "" || string(it.Status) == v.stated[statusKey]:
		return true
	case it.Status.IsClosed():
		return v.ending == Replaced && len(it.Successors()) == 0
	}
	return it.Text == v.text
}

// isCloser reports whether text differs by fewer words from near than from far.
func isCloser(text, near, far string) bool { return wordsApart(text, near) < wordsApart(text, far) }

// wordsApart counts the words that one text has and the other lacks, in any order.
func wordsApart(a, b string) (count int) {
	surplus := map[string]int{}
	for word := range strings.FieldsSeq(words.Fold(a)) {
		surplus[word]++
	}
	for word := range strings.FieldsSeq(words.Fold(b)) {
		surplus[word]--
	}
	for _, n := range surplus {
		count += max(n, -n)
	}
	return count
}

// remarkOnEnding says why a record stays out of force, where its file would lead a reader to expect otherwise.
func (r *run) remarkOnEnding(it *item) {
	switch v := it.ended; {
	case v == nil || it.change == Outdated:
	case it.held.isRetracted():
		r.remark(it, "", "it was retracted in the store, and stays so until its file is edited")
	case it.change == Updated:
		r.remark(it, "", "its text is updated, but its decision stays %s, as someone decided in the store", v.ending)
	case v != it.held.current():
		r.remark(it, "", "this version was %s in the store, so the record is as it was before: bring the file in line with that", v.ending)
	}
}

// hadText reports whether the version was imported with this text, or was amended to it at some time.
func (v *version) hadText(text string) bool {
	return slices.ContainsFunc(v.wordings, func(w wording) bool { return w.text == text })
}
