package graph

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"hash"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/goccy/go-json"

	"precedent/graph/storage"
	"precedent/model"
	"precedent/model/derive"
)

// Digests tell whether two replicas hold the same graph.
type Digests struct {
	// Digest is kgai's: it covers elements, links, decisions and shapes.
	Digest string `json:"digest"`
	// StateDigest also covers exact values and supersession.
	StateDigest string `json:"state_digest"`
}

// canonical writes the export and hashes it in one pass. The hashed text differs from the
// written one only in its "ok", its digests, and null for an empty list.
type canonical struct {
	out        io.Writer
	sum, state hash.Hash
	err        error
}

// listPart is the items of one list whose ids start alike. The parts of a list are made on several cores.
type listPart struct {
	// text has a comma before each item. states is what only the state digest covers.
	text, states jsonText
}

// WriteCanonical writes the canonical export, a JSON object, and returns the digests in it.
func (r *Reader) WriteCanonical(out io.Writer) (Digests, error) {
	c := &canonical{out: out, sum: sha256.New(), state: sha256.New()}
	c.write(`{"ok":true`, `{"ok":false`)
	c.list(r, "elements", (*listPart).addElements)
	c.list(r, "links", (*listPart).addLinks)
	c.list(r, "decisions", (*listPart).addDecisions)
	c.list(r, "shapes", (*listPart).addShapes)
	c.write("", "}")
	var d Digests
	d.Digest = model.HashPrefix + hex.EncodeToString(c.sum.Sum(nil))
	c.state.Write([]byte(d.Digest))
	d.StateDigest = model.HashPrefix + hex.EncodeToString(c.state.Sum(nil))
	c.write(`,"digest":"`+d.Digest+`","state_digest":"`+d.StateDigest+"\"}\n", "")
	return d, c.err
}

// jsonText builds the text of the export.
type jsonText []byte

func (t jsonText) raw(s string) jsonText { return append(t, s...) }
func (t jsonText) byte(b byte) jsonText  { return append(t, b) }

func (t jsonText) quoted(s string) jsonText {
	encoded, _ := json.MarshalOf(s) // a string always encodes
	return append(t, encoded...)
}

var (
	flatKey   = strings.NewReplacer("\r", " ", "\n", " ", "=", "-")
	flatValue = strings.NewReplacer("\r", " ", "\n", " ")
)

func (p *listPart) addElements(r *Reader, idStart []byte) {
	for e := range r.elementsFrom(idStart) {
		p.addElement(r, e)
	}
}

func (p *listPart) addElement(r *Reader, e *Element) {
	// Keys that differ only in what is flattened share a line, which the last write takes.
	lines := map[string]derive.Written{}
	for k, last := range r.lastWritten(e.ID, allProps) {
		p.states = p.states.raw(string(e.ID)).byte(' ').quoted(k.Key).byte(' ').quoted(last.Value).byte('\n')
		flat := flatKey.Replace(strings.TrimSpace(k.Key))
		rival, taken := lines[flat]
		if taken && rival.Order == last.Order {
			for w := range r.Original(last.Serial).Decision.Writes() {
				if w.Element == e.ID && !w.Key.IsLink() && flatKey.Replace(strings.TrimSpace(w.Key.Key)) == flat {
					last.Value = w.Value
				}
			}
		}
		if last.Order.Compare(rival.Order) >= 0 {
			lines[flat] = last
		}
	}
	var props []string
	for _, k := range slices.Sorted(maps.Keys(lines)) {
		props = append(props, k+"="+flatValue.Replace(lines[k].Value))
	}
	name := e.Name
	if e.first != e.named { // kgai leaves an element nameless for ever if it is touched before it is upserted
		name = model.Name{}
	}
	p.text = p.text.raw(`,{"id":"`).raw(string(e.ID)).raw(`","kind":`).quoted(name.Kind).raw(`,"name":`).quoted(name.Name)
	p.text = p.text.raw(`,"props":`).quoted(strings.Join(props, "\n")).byte('}')
}

func (p *listPart) addLinks(r *Reader, idStart []byte) {
	for e := range r.elementsFrom(idStart) {
		for k, last := range r.lastWritten(e.ID, allLinks) {
			if last.Value != "" {
				p.text = p.text.raw(`,{"f":"`).raw(string(e.ID)).raw(`","k":`).quoted(k.Key).raw(`,"t":"`).raw(string(k.To)).raw(`"}`)
			}
		}
	}
}

func (p *listPart) addDecisions(r *Reader, idStart []byte) {
	for d := range r.decisions(append(storage.Key(tableDecision), idStart...)) {
		p.text = strconv.AppendInt(p.text.raw(`,{"id":"`).raw(string(d.ID)).raw(`","lamport":`), d.Order.Lamport(), 10)
		p.text = p.text.raw(`,"title":`).quoted(d.title).byte('}')
		for _, below := range d.Supersedes {
			p.states = p.states.raw(string(d.ID)).byte(' ').raw(string(below)).byte('\n')
		}
	}
}

func (p *listPart) addShapes(r *Reader, idStart []byte) {
	for d := range r.decisions(append(storage.Key(tableDecision), idStart...)) {
		for _, shape := range d.Shapes {
			p.text = strconv.AppendBool(p.text.raw(`,{"authority":`), shape.Authority)
			p.text = p.text.raw(`,"decision":"`).raw(string(d.ID)).raw(`","element":"`).raw(string(shape.Element)).raw(`"}`)
		}
	}
}

// list writes one list of the export. add makes the part whose ids start with the given bytes.
func (c *canonical) list(r *Reader, name string, add func(*listPart, *Reader, []byte)) {
	c.write(`,"`+name+`":`, `,"`+name+`":`)
	spare, empty := sync.Pool{New: func() any { return new(listPart) }}, true
	for parts := range Runs(r, idStarts(r.Counts().Decisions), Heavy, func(r *Reader, start *[]byte) *listPart {
		p := spare.Get().(*listPart)
		p.text, p.states = p.text[:0], p.states[:0]
		add(p, r, *start)
		return p
	}) {
		for _, p := range parts {
			if empty && len(p.text) > 0 {
				p.text[0], empty = '[', false
			}
			c.sum.Write(p.text)
			c.state.Write(p.states)
			_, err := c.out.Write(p.text)
			c.err = cmp.Or(c.err, err)
			spare.Put(p)
		}
	}
	if empty {
		c.write("[]", "null")
	} else {
		c.write("]", "]")
	}
}

// write writes one text, and hashes another in its place.
func (c *canonical) write(written, hashed string) {
	c.sum.Write([]byte(hashed))
	_, err := io.WriteString(c.out, written)
	c.err = cmp.Or(c.err, err)
}
