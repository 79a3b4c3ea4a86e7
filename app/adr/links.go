package adr

import (
	"cmp"
	"slices"
	"strings"

	"precedent/app/adr/words"
)

// link finds the links between the records, and gives them the statuses that follow.
func link(entries []*entry) {
	c := newCatalogue(entries)
	var claims []claim
	for _, e := range entries {
		claims = append(claims, e.claims(c)...)
	}
	// A record's own word on its successor comes first, since it decides what others' prose may add.
	for _, cl := range claims {
		if cl.kind == words.SupersededBy && cl.binding {
			cl.from.supersede(cl.to)
		}
	}
	for _, e := range entries {
		if !e.Status.IsClosed() {
			e.Open = &OpenStatus{e.Status, e.StatusIsUnknown, e.ownStatusDate}
		}
	}
	said := map[claim]bool{}
	for _, cl := range claims {
		said[claim{from: cl.from, to: cl.to, kind: cl.kind}] = true
	}
	for _, cl := range claims {
		if cl.kind == words.Supersedes && cl.binding && cl.takesEffect(said) {
			cl.to.supersede(cl.from)
		}
	}
	for _, e := range entries {
		e.successorIsStated = len(e.Successors()) > 0
	}
	// A proposal has its link already. The store gives that effect once the proposal is accepted.
	for _, cl := range claims {
		if cl.kind == words.Supersedes && cl.binding && cl.from.Status == words.Proposed && !cl.isContradicted(said) {
			cl.from.add(words.Supersedes, cl.to)
		}
	}
	for _, cl := range claims {
		cl.addLink(said)
	}
	for _, e := range entries {
		e.addSuccessorInStatus(c)
	}
	for _, e := range entries {
		e.addPlainLinks(c)
		e.sortLinks()
		var successors []*entry
		for _, location := range e.Successors() {
			successors = append(successors, c.locations[location])
		}
		e.dateStatus(successors)
		if e.Status == words.Superseded && len(successors) == 0 {
			e.doubt("it is superseded, but no record in this folder is named as its successor")
		}
	}
}

// takesEffect reports whether a claim to supersede a record holds. A proposal supersedes nothing
// yet, and one that was turned down never did.
func (cl claim) takesEffect(said map[claim]bool) bool {
	return cl.from.ownStatus != words.Proposed && cl.from.ownStatus != words.Rejected && !cl.isContradicted(said)
}

// isContradicted reports whether either record says that it is the other way round, or the
// older one is in force and says that it was only amended.
func (cl claim) isContradicted(said map[claim]bool) bool {
	return said[claim{from: cl.to, to: cl.from, kind: words.Supersedes}] || cl.from.has(words.SupersededBy, cl.to) ||
		!cl.to.Status.IsClosed() && said[claim{from: cl.to, to: cl.from, kind: words.AmendedBy}]
}

// addLink adds the link that a claim supports. SUPERSEDES and SUPERSEDED_BY close a record, so
// it adds them only where that record is closed already. Otherwise a weaker link stands in.
func (cl claim) addLink(said map[claim]bool) {
	from, to := cl.from, cl.to
	switch {
	case cl.kind == words.SupersededBy && from.successorIsStated:
		from.add(words.AmendedBy, to)
	case cl.kind == words.SupersededBy && from.Status.IsClosed():
		from.supersede(to)
	case cl.kind == words.SupersededBy:
		from.add(words.AmendedBy, to)
		if !said[claim{from: from, to: to, kind: words.AmendedBy}] {
			from.doubt("its text says that %s supersedes it, but its status does not, so its status stands", to.Location)
		}
	case cl.kind != words.Supersedes:
		from.add(cl.kind, to)
	case to.Status.IsClosed() && !to.successorIsStated && cl.takesEffect(said):
		to.supersede(from)
		from.add(words.Supersedes, to)
	case to.has(words.SupersededBy, from):
		from.add(words.Supersedes, to)
	case !from.ownStatus.InForce(), to.Status.IsClosed():
		from.add(words.RelatesTo, to)
	case said[claim{from: to, to: from, kind: words.Supersedes}]:
		from.add(words.Amends, to)
		to.doubt("this record and %s say that they supersede each other, so its status stands: take the claim out of one of them", from.Location)
	default:
		from.add(words.Amends, to)
		if !said[claim{from: to, to: from, kind: words.AmendedBy}] {
			to.doubt("the text of %s says that it supersedes this record, but no status or field agrees, so its status stands", from.Location)
		}
	}
}

// supersede closes the record in favour of its successor.
func (e *entry) supersede(successor *entry) {
	e.Keep(Link{words.SupersededBy, successor.Location})
}

// close gives a record that has a successor the status Superseded, unless it is closed already.
func (r *Record) close() {
	if !r.Status.IsClosed() {
		r.Status, r.StatusIsUnknown = words.Superseded, false
	}
}

// Keep adds a link that is known from elsewhere, in place of any that the record has to the same record.
func (r *Record) Keep(link Link) {
	r.Links = append(slices.DeleteFunc(r.Links, func(l Link) bool { return l.To == link.To }), link)
	r.sortLinks()
	if link.Kind == words.SupersededBy {
		r.close()
	}
}

// IgnoreClaim takes back what another record's claim to supersede this one has done. It reports
// false, and changes nothing, if the record's own file closes it.
func (r *Record) IgnoreClaim(successor Location) bool {
	if r.Open == nil {
		return false
	}
	r.Links = slices.DeleteFunc(slices.Clone(r.Links), func(l Link) bool { return l == Link{words.SupersededBy, successor} })
	if len(r.Successors()) == 0 {
		r.Status, r.StatusIsUnknown, r.StatusDate, r.StatusBefore = r.Open.Status, r.Open.IsUnknown, r.Open.Date, ""
	}
	return true
}

// Successors lists the records that supersede this one.
func (r *Record) Successors() (successors []Location) {
	for _, l := range r.Links {
		if l.Kind == words.SupersededBy {
			successors = append(successors, l.To)
		}
	}
	return successors
}

func (r *Record) sortLinks() {
	slices.SortFunc(r.Links, func(a, b Link) int {
		return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.To.String(), b.To.String()))
	})
}

func (e *entry) has(kind words.LinkKind, to *entry) bool {
	return slices.Contains(e.Links, Link{kind, to.Location})
}

// add adds a link, unless the record already has one to that record.
func (e *entry) add(kind words.LinkKind, to *entry) {
	if to != nil && to != e && !slices.ContainsFunc(e.Links, func(l Link) bool { return l.To == to.Location }) {
		e.Links = append(e.Links, Link{kind, to.Location})
	}
}

// addSuccessorInStatus reads "Superseded. See ADR-9", where no phrase leads to the successor.
func (e *entry) addSuccessorInStatus(c *catalogue) {
	if e.Status != words.Superseded || len(e.Successors()) > 0 {
		return
	}
	for _, f := range e.doc.all(words.StatusKey) {
		for _, p := range f.value {
			for _, target := range c.mentioned(e, p) {
				if !e.has(words.Supersedes, target) && !e.has(words.Amends, target) {
					e.supersede(target)
					return
				}
			}
		}
	}
}

// addPlainLinks relates the record to every other record that it links to.
func (e *entry) addPlainLinks(c *catalogue) {
	for _, b := range e.doc.blocks {
		for _, l := range b.Links {
			// Only a link to a file beside this one is sure to mean a record even if it is broken.
			if target := strings.TrimPrefix(l.Target, "./"); isRecordFile(target) && !strings.Contains(target, "/") {
				e.add(words.RelatesTo, c.byLink(e, b.Passage, l))
			} else {
				e.add(words.RelatesTo, c.byAddress(e, l.Target))
			}
		}
	}
}
