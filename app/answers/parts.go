package answers

// Parts is an answer that may be too long to hold in memory. It calls start, and then each once or
// more, every time with the next stretch of the answer's lists and all the rest of it. If it calls
// start again, the answer begins anew. A rebuild waits for it, so each must not wait for a person
// or a pipe: see package spool.
type Parts[T Long[T]] func(start func(), each func(T) error) error

// Long is an answer that comes in Parts.
type Long[T any] interface{ followedBy(part T) T }

// Whole joins the parts.
func (p Parts[T]) Whole() (whole T, err error) {
	var first bool
	err = p(func() { first = true }, func(part T) error {
		if !first {
			part = whole.followedBy(part)
		}
		whole, first = part, false
		return nil
	})
	if err != nil {
		return *new(T), err
	}
	return whole, nil
}

// Joined is first, with the lists of the rest after its own.
func Joined[T Long[T]](first T, rest []T) T {
	for _, part := range rest {
		first = first.followedBy(part)
	}
	return first
}

func (h History) followedBy(part History) History {
	h.Decisions = append(h.Decisions, part.Decisions...)
	return h
}

func (l Log) followedBy(part Log) Log {
	l.Decisions = append(l.Decisions, part.Decisions...)
	return l
}

func (b Branches) followedBy(part Branches) Branches {
	b.Branches = append(b.Branches, part.Branches...)
	return b
}

func (s Snapshot) followedBy(part Snapshot) Snapshot {
	s.Names = append(s.Names, part.Names...)
	s.Elements = append(s.Elements, part.Elements...)
	s.Links = append(s.Links, part.Links...)
	return s
}

func (d Diff) followedBy(part Diff) Diff {
	d.Added = append(d.Added, part.Added...)
	d.Changes = append(d.Changes, part.Changes...)
	return d
}
