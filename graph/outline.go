package graph

import (
	"precedent/graph/storage"
	"precedent/model"
	"precedent/model/derive"
)

// Outline is the outline of the open branch of the entity that an element is a name of, or nil.
// The caller must not change it.
func (r *Reader) Outline(id model.ElementID) *derive.Outline {
	if r.hasPlainHeads(id) {
		return nil
	}
	id = r.Entity(id).ID()
	outline, known := r.outlines[id]
	if known {
		return outline
	}
	if r.until != forever {
		outline = r.Branch(id).Outline()
	} else if stored := r.rows.Get(storage.Key(tableBranch).Element(id)); stored != nil {
		outline = r.decodeOutline(stored)
	}
	r.outlines[id] = outline
	return outline
}

// encodeOutline puts each event's place beside its serial, which saves a lookup for each decision that is shown.
func (r *Reader) encodeOutline(o *derive.Outline) storage.Row {
	row := storage.Row{}.Count(len(o.Parted))
	for _, node := range o.Parted {
		row = r.appendPlaced(row.Decision(node.ID).Order(node.Order), node.Serial)
	}
	row = row.Count(len(o.Sides))
	for _, side := range o.Sides {
		row = row.Decision(side.Head.ID).Order(side.Head.Order).Serial(side.Head.Serial).Count(side.Length).Count(len(side.Newest))
		for _, member := range side.Newest {
			row = r.appendPlaced(row, member.Serial).Flags(member.Exclusive)
		}
	}
	row = row.Count(len(o.Keys))
	for i, k := range o.Keys {
		row = appendContest(row.ValueKey(k), &o.Contests[i]).Count(len(o.DecidedOn[i]))
		for _, side := range o.DecidedOn[i] {
			row = row.Count(side)
		}
	}
	return row
}

func (r *Reader) decodeOutline(f storage.Fields) *derive.Outline {
	o := &derive.Outline{}
	for range f.Count() {
		o.Parted = append(o.Parted, derive.Node{ID: f.Decision(), Order: f.Order(), Serial: r.readPlaced(&f)})
	}
	o.Sides = make([]derive.SideOutline, f.Count())
	for i := range o.Sides {
		side := &o.Sides[i]
		side.Head = derive.Node{ID: f.Decision(), Order: f.Order(), Serial: f.Serial()}
		side.Length = f.Count()
		side.Newest = make([]derive.SideMember, f.Count())
		for j := range side.Newest {
			side.Newest[j].Serial = r.readPlaced(&f)
			f.Flags(&side.Newest[j].Exclusive)
		}
	}
	o.DecidedOn = make([][]int, f.Count())
	for i := range o.DecidedOn {
		o.Keys = append(o.Keys, f.ValueKey())
		o.Contests = append(o.Contests, decodeContest(&f, len(o.Sides)))
		for range f.Count() {
			o.DecidedOn[i] = append(o.DecidedOn[i], f.Count())
		}
	}
	return o
}

func (r *Reader) appendPlaced(row storage.Row, s model.Serial) storage.Row {
	return r.place(s).appendCompact(row.Serial(s))
}

// readPlaced reads what appendPlaced wrote, and remembers the place.
func (r *Reader) readPlaced(f *storage.Fields) model.Serial {
	s := f.Serial()
	r.knownPlaces[s] = decodeCompactPlace(f)
	return s
}

func appendContest(row storage.Row, c *derive.Contest) storage.Row {
	changed := c.Sides.Changed()
	row = row.Text(c.Before).Text(c.Current).Flags(c.Disputed).Count(len(changed))
	for _, made := range changed {
		row = row.Count(made.Side).Text(made.Value).Text(string(made.By))
	}
	return row
}

func decodeContest(f *storage.Fields, sides int) derive.Contest {
	c := derive.Contest{Before: f.Text(), Current: f.Text()}
	f.Flags(&c.Disputed)
	var changed []derive.SideResult
	for range f.Count() {
		changed = append(changed, derive.SideResult{Side: f.Count(), SideValue: derive.SideValue{Value: f.Text(), By: model.DecisionID(f.Text())}})
	}
	c.Sides = derive.NewSideValues(sides, c.Before, changed)
	return c
}
