package adr

import (
	"path"
	"slices"

	"precedent/app/adr/words"
)

// Some files look like records by themselves, and only the rest of the folder shows that they are not.

// withoutIndexes takes out the records of each log that only lists records which are read from
// elsewhere: at least half of its entries have the title of such a record, or link to its file.
func (f *Folder) withoutIndexes(entries []*entry) []*entry {
	files := slices.DeleteFunc(slices.Clone(entries), func(e *entry) bool { return e.Part != "" })
	c := newCatalogue(files)
	// balance counts a log's entries that repeat a record, less those that do not.
	balance := map[string]int{}
	for _, e := range entries {
		if e.Part == "" {
			continue
		}
		if e.repeatsRecord(c) {
			balance[e.File]++
		} else {
			balance[e.File]--
		}
	}
	for file, count := range balance {
		if count >= 0 {
			f.Skipped = slices.DeleteFunc(f.Skipped, func(r Remark) bool { return r.File == file })
			f.Skipped = append(f.Skipped, Remark{Location{File: file}, "it is an index of records that are in other files"})
		}
	}
	return slices.DeleteFunc(entries, func(e *entry) bool { return e.Part != "" && balance[e.File] >= 0 })
}

func (e *entry) repeatsRecord(c *catalogue) bool {
	if len(c.titles[words.Fold(e.Title)]) > 0 || e.name.number != noNumber && len(c.numbers[e.name.number]) > 0 && parseFileName(e.File).isIndex() {
		return true
	}
	for _, b := range e.doc.blocks {
		for _, l := range b.Links {
			name, remote := targetName(e, l.Target)
			if !remote && name.usual && (name.number == e.name.number || b.Heading > 0) {
				return true
			}
		}
	}
	return false
}

// withoutAttachments takes out the files that lie in the folder of a record, beside its README,
// and have no status of their own.
func (f *Folder) withoutAttachments(entries []*entry) []*entry {
	recordFolders := map[string]bool{}
	for _, e := range entries {
		if e.name.path == path.Dir(e.File) {
			recordFolders[e.name.path] = true
		}
	}
	return slices.DeleteFunc(entries, func(e *entry) bool {
		isAttachment := recordFolders[e.folder()] && e.statusPlace == nowhere
		if isAttachment {
			f.Skipped = append(f.Skipped, Remark{e.Location, "it has no status, and lies in the folder of another record"})
		}
		return isAttachment
	})
}
