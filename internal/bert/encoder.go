package bert

import (
	"math"
	"slices"

	"github.com/tphakala/simd/f32"
)

// maxTokens is how much of a text counts. These models were trained on texts no longer than this.
const maxTokens = 256

// maxExponent bounds the powers of e. Beyond it they lead to subnormal numbers, with which processors are very slow.
const maxExponent = 30

// matrix has one row of numbers for each token.
type matrix struct {
	numbers []float32
	width   int
}

func newMatrix(rows, width int) matrix { return matrix{make([]float32, rows*width), width} }

func (m matrix) rows() int { return len(m.numbers) / m.width }

func (m matrix) row(i int) []float32 { return m.numbers[i*m.width : (i+1)*m.width] }

// Embed returns the vector of a text: the mean of the vectors of its tokens, scaled to length 1.
// With all-MiniLM-L6-v2 it takes about 0.7 ms for each token.
func (m *Model) Embed(text string) []float32 {
	ids := m.tokenize(text, min(maxTokens, m.Positions))
	state := newMatrix(len(ids), m.Width)
	for i, id := range ids {
		f32.Add(state.row(i), m.tokens[id*m.Width:], m.positions[i*m.Width:])
		f32.Add(state.row(i), state.row(i), m.tokenTypes)
	}
	m.normalize(state, m.inputNorm)

	like := func() matrix { return newMatrix(len(ids), m.Width) }
	queries, keys, values, attended, change, inner := like(), like(), like(), like(), like(), newMatrix(len(ids), m.InnerWidth)
	for _, l := range m.layers {
		linear(queries, state, l.query)
		linear(keys, state, l.key)
		linear(values, state, l.value)
		m.attend(attended, queries, keys, values)
		linear(change, attended, l.attended)
		f32.Add(state.numbers, state.numbers, change.numbers)
		m.normalize(state, l.attentionNorm)

		linear(inner, state, l.expand)
		gelu(inner)
		linear(change, inner, l.contract)
		f32.Add(state.numbers, state.numbers, change.numbers)
		m.normalize(state, l.outputNorm)
	}
	sum := make([]float32, m.Width)
	for row := range slices.Chunk(state.numbers, m.Width) {
		f32.Add(sum, sum, row)
	}
	f32.Normalize(sum, sum)
	return sum
}

// linear multiplies each row of in by the weights, and adds the bias. Nearly all the time of Embed is spent here.
// It takes a few rows of weights at a time through all the tokens, so that they stay in the processor's cache.
func linear(out, in matrix, p parameters) {
	const rowsAtOnce = 16
	for first := 0; first < out.width; first += rowsAtOnce {
		count := min(rowsAtOnce, out.width-first)
		for i := range in.rows() {
			f32.DotProductStrided(out.row(i)[first:], p.weight[first*in.width:], in.row(i), count, in.width, in.width)
		}
	}
	for row := range slices.Chunk(out.numbers, out.width) {
		f32.Add(row, row, p.bias)
	}
}

// attend gives each token a mix of the values of all tokens, weighted by how well their keys fit its query.
// Each head does that with its own share of the columns.
func (m *Model) attend(out, queries, keys, values matrix) {
	tokens, size := queries.rows(), m.Width/m.Heads
	weights, byColumn := make([]float32, tokens), newMatrix(size, tokens)
	scale := float32(1 / math.Sqrt(float64(size)))
	for first := 0; first < m.Width; first += size {
		for i := range tokens {
			for column, value := range values.row(i)[first : first+size] {
				byColumn.row(column)[i] = value
			}
		}
		for i := range tokens {
			f32.DotProductStrided(weights, keys.numbers[first:], queries.row(i)[first:], tokens, size, m.Width)
			// This is the softmax. Taking the greatest from each first keeps the powers from overflowing.
			f32.Affine(weights, weights, scale, -scale*f32.Max(weights))
			f32.Clamp(weights, weights, -maxExponent, 0)
			f32.ExpInPlace(weights)
			f32.Scale(weights, weights, 1/f32.Sum(weights))
			f32.DotProductStrided(out.row(i)[first:], byColumn.numbers, weights, size, tokens, tokens)
		}
	}
}

// normalize is layer normalization. It gives each row the mean 0 and the variance 1, and then applies the parameters.
func (m *Model) normalize(state matrix, p parameters) {
	for row := range slices.Chunk(state.numbers, state.width) {
		scale := float32(1 / math.Sqrt(float64(f32.Variance(row)+m.Epsilon)))
		f32.Affine(row, row, scale, -scale*f32.Mean(row))
		f32.FMA(row, row, p.weight, p.bias)
	}
}

// gelu applies the activation function, in its usual approximation x / (1 + exp(-x (a + b x²))).
// That is within 0.0005 of the exact one, and can be worked out for several numbers at once.
func gelu(state matrix) {
	const a, b = 1.5957691216, 0.0713548163
	divisor := make([]float32, state.width)
	for x := range slices.Chunk(state.numbers, state.width) {
		f32.Mul(divisor, x, x)
		f32.Affine(divisor, divisor, -b, -a)
		f32.Mul(divisor, divisor, x)
		f32.Clamp(divisor, divisor, -maxExponent, maxExponent)
		f32.ExpInPlace(divisor)
		f32.AddScalar(divisor, divisor, 1)
		f32.Div(x, x, divisor)
	}
}
