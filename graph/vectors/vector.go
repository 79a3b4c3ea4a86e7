// Package vectors keeps the vectors by which search compares the meaning of decisions with that of a question.
// They are disposable, like the rest of the projection. But they are slow to make, so they have a file of their own,
// which a rebuild leaves alone. The package knows nothing of the model that makes them.
package vectors

import (
	"hash/fnv"
	"io"
	"math"

	"github.com/tphakala/simd/f32"
	"github.com/tphakala/simd/i8"

	"precedent/model"
)

// EventKey names an event in the same way in every projection, which a serial does not.
type EventKey [16]byte

// TextHash tells whether a decision still has the text that its vectors were made from. An amendment changes it.
type TextHash uint64

// HashText returns the hash of a decision's title and rationale.
func HashText(d *model.Decision) TextHash {
	sum := fnv.New64a()
	for _, text := range []string{d.Title, "\x00", d.Rationale} {
		_, _ = io.WriteString(sum, text) // a hash takes every write
	}
	return TextHash(sum.Sum64())
}

// Vector is the meaning of one passage. Each of its numbers takes one byte, and is multiplied by scale.
type Vector struct {
	scale  float32
	values []int8
}

// Quantize stores a vector of length 1 in a quarter of the room. That changes a similarity by about 0.001.
func Quantize(exact []float32) Vector {
	v := Vector{f32.MaxAbs(exact) / math.MaxInt8, make([]int8, len(exact))}
	i8.Quantize(v.values, exact, v.scale, 0)
	return v
}

// cosine is 1 for two vectors that point the same way. It sums whole numbers, so every processor gives the same result.
func (v Vector) cosine(other Vector) float32 {
	return float32(v.scale*other.scale) * float32(i8.DotProduct(v.values, other.values))
}

// Entry is the vectors of one decision, one for each of its passages.
type Entry struct {
	Event    EventKey
	Text     TextHash
	Passages []Vector
}

// Question compares the vector of one question with those of the decisions.
type Question struct {
	Vector    Vector
	Decisions *Set
	// Baseline is the cosine that the model gives to two texts that have nothing in common.
	Baseline float32
	// Understood is false if the model knows too few of the question's words for a similarity to prove anything.
	Understood bool
}

// Similarity says how near the nearest passage of a decision is to the question: from 0 for an unrelated
// text to 1 for the same one. It also returns the text that this holds for. ok is false if the decision has no vectors.
func (q *Question) Similarity(event EventKey) (similarity float32, text TextHash, ok bool) {
	entry, ok := q.Decisions.Get(event)
	for _, passage := range entry.Passages {
		similarity = max(similarity, (q.Vector.cosine(passage)-q.Baseline)/(1-q.Baseline))
	}
	return similarity, entry.Text, ok
}
