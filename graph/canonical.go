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
	"precedent/internal/spool"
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
	out         io.Writer
	sum, state  hash.Hash
	err         error
	listIsEmpty bool
}

// listPart is the items of two neighbouring lists whose ids start alike. The two are made from the same rows, and their
// parts on several cores.
type listPart struct {
	// first and second have a comma before each item. states is what only the state digest covers.
	first, second, states jsonText
}

// WriteCanonical writes the canonical export, a JSON object, and returns the digests in it.
func (r *Reader) WriteCanonical(out io.Writer) (Digests, error) {
	c := &canonical{out: out, sum: sha256.New(), state: sha256.New()}
	c.write(`{"ok":true`, `{"ok":false`)
	c.lists(r, "elements", "links", (*listPart).addElementsAndLinks)
	c.lists(r, "decisions", "shapes", (*listPart).addDecisionsAndShapes)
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

func (p *listPart) addElementsAndLinks(r *Reader, idStart []byte) {
	for e := range r.elementsFrom(idStart) {
		p.addElement(r, e)
		for k, last := range r.lastWritten(e.ID, allLinks) {
			if last.Value != "" {
				p.second = p.second.raw(`,{"f":"`).raw(string(e.ID)).raw(`","k":`).quoted(k.Key).raw(`,"t":"`).raw(string(k.To)).raw(`"}`)
			}
		}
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
	p.first = p.first.raw(`,{"id":"`).raw(string(e.ID)).raw(`","kind":`).quoted(name.Kind).raw(`,"name":`).quoted(name.Name)
	p.first = p.first.raw(`,"props":`).quoted(strings.Join(props, "\n")).byte('}')
}

func (p *listPart) addDecisionsAndShapes(r *Reader, idStart []byte) {
	for d := range r.decisions(append(storage.Key(tableDecision), idStart...)) {
		p.first = strconv.AppendInt(p.first.raw(`,{"id":"`).raw(string(d.ID)).raw(`","lamport":`), d.Order.Lamport(), 10)
		p.first = p.first.raw(`,"title":`).quoted(d.title).byte('}')
		for _, below := range d.Supersedes {
			p.states = p.states.raw(string(d.ID)).byte(' ').raw(string(below)).byte('\n')
		}
		for _, shape := range d.Shapes {
			p.second = strconv.AppendBool(p.second.raw(`,{"authority":`), shape.Authority)
			p.second = p.second.raw(`,"decision":"`).raw(string(d.ID)).raw(`","element":"`).raw(string(shape.Element)).raw(`"}`)
		}
	}
}

// partsInMemory bounds the memory of an export. At a million decisions a part takes about a megabyte.
const partsInMemory = 32

// lists writes two lists of the export. add makes the part whose ids start with the given bytes.
func (c *canonical) lists(r *Reader, first, second string, add func(*listPart, *Reader, []byte)) {
	var held spool.Buffer // the second list, until the first is out
	defer held.Close()
	spare := sync.Pool{New: func() any { return new(listPart) }}
	makePart := func(r *Reader, start *[]byte) *listPart {
		p := spare.Get().(*listPart)
		p.first, p.second, p.states = p.first[:0], p.second[:0], p.states[:0]
		add(p, r, *start)
		return p
	}
	c.startList(first)
	for starts := range slices.Chunk(idStarts(r.Counts().Decisions), partsInMemory) {
		for parts := range Runs(r, starts, Heavy, makePart) {
			for _, p := range parts {
				c.state.Write(p.states)
				_, _ = c.Write(p.first) // c keeps the error
				_, err := held.Write(p.second)
				c.err = cmp.Or(c.err, err)
				spare.Put(p)
			}
		}
	}
	c.endList()
	c.startList(second)
	_, err := held.WriteTo(c)
	c.err = cmp.Or(c.err, err)
	c.endList()
}

func (c *canonical) startList(name string) {
	c.write(`,"`+name+`":`, `,"`+name+`":`)
	c.listIsEmpty = true
}

// Write adds items to the list that was started. The comma before its first item becomes the opening bracket.
func (c *canonical) Write(items []byte) (int, error) {
	n := len(items)
	if c.listIsEmpty && n > 0 {
		c.write("[", "[")
		items, c.listIsEmpty = items[1:], false
	}
	c.sum.Write(items)
	_, err := c.out.Write(items)
	c.err = cmp.Or(c.err, err)
	return n, err
}

func (c *canonical) endList() {
	if c.listIsEmpty {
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
