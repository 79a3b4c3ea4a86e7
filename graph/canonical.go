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

	"github.com/segmentio/encoding/json"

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
	out          io.Writer
	sum, state   hash.Hash
	text, states jsonText
	empty        bool
	err          error
}

// WriteCanonical writes the canonical export, a JSON object, and returns the digests in it.
func (r *Reader) WriteCanonical(out io.Writer) (Digests, error) {
	c := &canonical{out: out, sum: sha256.New(), state: sha256.New()}
	c.flush(`{"ok":true`, `{"ok":false`)
	c.list("elements", func() {
		for e := range r.allElements() {
			c.element(r, e)
		}
	})
	c.list("links", func() {
		for e := range r.allElements() {
			for k, last := range r.lastWritten(e.ID, allLinks) {
				if last.Value != "" {
					c.text = c.item().raw(`{"f":"`).raw(string(e.ID)).raw(`","k":`).quoted(k.Key).raw(`,"t":"`).raw(string(k.To)).raw(`"}`)
				}
			}
		}
	})
	c.list("decisions", func() {
		for d := range r.decisions(storage.Key(tableDecision)) {
			c.decision(d)
		}
	})
	c.list("shapes", func() {
		for d := range r.decisions(storage.Key(tableDecision)) {
			for _, shape := range d.Shapes {
				c.text = strconv.AppendBool(c.item().raw(`{"authority":`), shape.Authority)
				c.text = c.text.raw(`,"decision":"`).raw(string(d.ID)).raw(`","element":"`).raw(string(shape.Element)).raw(`"}`)
			}
		}
	})
	c.flush("", "}")
	var d Digests
	d.Digest = model.HashPrefix + hex.EncodeToString(c.sum.Sum(nil))
	c.state.Write([]byte(d.Digest))
	d.StateDigest = model.HashPrefix + hex.EncodeToString(c.state.Sum(nil))
	c.flush(`,"digest":"`+d.Digest+`","state_digest":"`+d.StateDigest+"\"}\n", "")
	return d, c.err
}

// jsonText builds the text of the export.
type jsonText []byte

func (t jsonText) raw(s string) jsonText    { return append(t, s...) }
func (t jsonText) byte(b byte) jsonText     { return append(t, b) }
func (t jsonText) quoted(s string) jsonText { return json.AppendEscape(t, s, json.EscapeHTML) }

var (
	flatKey   = strings.NewReplacer("\r", " ", "\n", " ", "=", "-")
	flatValue = strings.NewReplacer("\r", " ", "\n", " ")
)

func (c *canonical) element(r *Reader, e *Element) {
	// Keys that differ only in what is flattened share a line, which the last write takes.
	lines := map[string]derive.Written{}
	for k, last := range r.lastWritten(e.ID, allProps) {
		c.states = c.states.raw(string(e.ID)).byte(' ').quoted(k.Key).byte(' ').quoted(last.Value).byte('\n')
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
	c.text = c.item().raw(`{"id":"`).raw(string(e.ID)).raw(`","kind":`).quoted(name.Kind).raw(`,"name":`).quoted(name.Name)
	c.text = c.text.raw(`,"props":`).quoted(strings.Join(props, "\n")).byte('}')
}

func (c *canonical) decision(d *Decision) {
	c.text = strconv.AppendInt(c.item().raw(`{"id":"`).raw(string(d.ID)).raw(`","lamport":`), d.Order.Lamport(), 10)
	c.text = c.text.raw(`,"title":`).quoted(d.title).byte('}')
	for _, below := range d.Supersedes {
		c.states = c.states.raw(string(d.ID)).byte(' ').raw(string(below)).byte('\n')
	}
}

func (c *canonical) list(name string, items func()) {
	c.text = c.text.raw(`,"` + name + `":`)
	c.empty = true
	items()
	if c.empty {
		c.flush("[]", "null")
	} else {
		c.text = c.text.byte(']')
	}
}

// item starts the next item of a list.
func (c *canonical) item() jsonText {
	if len(c.text) > 128<<10 {
		c.flush("", "")
	}
	if c.empty {
		c.empty = false
		return c.text.byte('[')
	}
	return c.text.byte(',')
}

// flush writes and hashes the text so far. Then it writes only written, and hashes only hashed.
func (c *canonical) flush(written, hashed string) {
	c.sum.Write(c.text)
	c.sum.Write([]byte(hashed))
	c.state.Write(c.states)
	_, err := c.out.Write(c.text.raw(written))
	c.text = c.text[:0]
	c.states = c.states[:0]
	c.err = cmp.Or(c.err, err)
}
