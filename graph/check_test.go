package graph

import (
	"slices"
	"testing"

	"precedent/graph/storage"
	"precedent/model"
	"precedent/model/codes"
)

func TestCheckNoticesAWrongRow(t *testing.T) {
	type damage struct {
		tables []byte
		edit   func(out storage.Writer, key, value []byte)
	}
	facts := []byte{tableDecision, tableTouch, tableValue, tablePlaces, tableDateKeys}
	for name, d := range map[string]damage{
		"missing": {append([]byte{tableElement, tableKind, tableStanding, tableSuperseded}, facts...), func(out storage.Writer, key, _ []byte) { out.Delete(key) }},
		"changed": {facts, func(out storage.Writer, key, value []byte) {
			value[len(value)-1] ^= 1
			out.Set(key, value)
		}},
		"added": {[]byte{tableDecision, tableValue, tableSuperseded}, func(out storage.Writer, key, value []byte) {
			key[len(key)-1] ^= 0x80
			out.Set(key, value)
		}},
	} {
		for _, table := range d.tables {
			p := loaded(t, chain("word", 5))
			editRows(t, p, func(rows *storage.Reader, out storage.Writer) {
				for rest, value := range rows.Scan(storage.Key(table)) {
					d.edit(out, append(storage.Key(table), rest...), slices.Clone(value))
					break
				}
			})
			if err := p.Check(t.Context()); model.CodeOf(err) != codes.IndexDiffers {
				t.Errorf("with a row %s in table %c: got %v", name, table, err)
			}
		}
	}
}

// A check sums rows, so it would report a difference if an event wrote the same row twice.
func TestCheckPassesEventsThatRepeatThemselves(t *testing.T) {
	cart := testNames[0]
	for _, clock := range []int64{0, 7} {
		e := chain("word", 1)[0]
		d := &e.Decision
		proposal := model.Proposal{Mutations: d.Mutations, Targets: []model.ElementID{cart.ID(), cart.ID()}}
		d.Mutations = append(slices.Clone(d.Mutations),
			model.Propose.Mark().On(cart.ID(), cart, string(d.ID)), model.ContentMark.On(cart.ID(), cart, model.Content(proposal)),
			model.Mutation{Op: model.SetProp, Element: cart.ID(), Key: model.StateKey(d.ID).Key, Value: model.StateRejected})
		same(t, "the decision that is proposed", d.Proposed().ID, d.ID)
		d.Supersedes = []model.DecisionID{"d_000000000000000000000001", "d_000000000000000000000002", "d_000000000000000000000001"}
		d.ProvenanceOnly = true
		d.ID, e.Lamport = d.ContentID(), clock
		e.Encode()
		_, isStatement := d.Statement()
		same(t, "whether the event applies as a statement", e.Applies() && isStatement, true)
		p := newProjection(t, t.TempDir())
		land(t, p, e)
		must(t, p.Check(t.Context()))
	}
}
