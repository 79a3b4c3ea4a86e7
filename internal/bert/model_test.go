package bert_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"precedent/internal/bert"
	"precedent/internal/bert/berttest"
)

// textbook is the model as its paper describes it, one number at a time and with the exact activation function.
type textbook map[string][]float32

func (m textbook) linear(name string, in []float64) (out []float64) {
	for row, bias := range m[name+".bias"] {
		sum := float64(bias)
		for i, x := range in {
			sum += x * float64(m[name+".weight"][row*len(in)+i])
		}
		out = append(out, sum)
	}
	return out
}

func (m textbook) normalizeSum(name string, a, b []float64) (out []float64) {
	var mean, variance float64
	for i := range a {
		mean += (a[i] + b[i]) / berttest.Width
	}
	for i := range a {
		distance := a[i] + b[i] - mean
		variance += distance * distance / berttest.Width
	}
	for i := range a {
		out = append(out, (a[i]+b[i]-mean)/math.Sqrt(variance)*float64(m[name+".weight"][i])+float64(m[name+".bias"][i]))
	}
	return out
}

func (m textbook) attend(name string, token []float64, all [][]float64) []float64 {
	const size = berttest.Width / berttest.Heads
	query, out, totals := m.linear(name+"query", token), make([]float64, berttest.Width), make([]float64, berttest.Heads)
	for _, other := range all {
		key, value, scores := m.linear(name+"key", other), m.linear(name+"value", other), make([]float64, berttest.Heads)
		for i := range key {
			scores[i/size] += query[i] * key[i] / math.Sqrt(size)
		}
		for i := range value {
			out[i] += math.Exp(scores[i/size]) * value[i]
		}
		for head, score := range scores {
			totals[head] += math.Exp(score)
		}
	}
	for i := range out {
		out[i] /= totals[i/size]
	}
	return out
}

// embed returns the sum of the tokens' vectors.
func (m textbook) embed(ids []int) []float64 {
	var state [][]float64
	for position, id := range ids {
		var token, place []float64
		for i := range berttest.Width {
			token = append(token, float64(m["embeddings.word_embeddings.weight"][id*berttest.Width+i]))
			place = append(place, float64(m["embeddings.position_embeddings.weight"][position*berttest.Width+i]+m["embeddings.token_type_embeddings.weight"][i]))
		}
		state = append(state, m.normalizeSum("embeddings.LayerNorm", token, place))
	}
	for layer := range berttest.Layers {
		name := fmt.Sprintf("encoder.layer.%d.", layer)
		var next [][]float64
		for _, token := range state {
			attended := m.linear(name+"attention.output.dense", m.attend(name+"attention.self.", token, state))
			token = m.normalizeSum(name+"attention.output.LayerNorm", token, attended)
			inner := m.linear(name+"intermediate.dense", token)
			for i, x := range inner {
				inner[i] = x * (1 + math.Erf(x/math.Sqrt2)) / 2
			}
			next = append(next, m.normalizeSum(name+"output.LayerNorm", token, m.linear(name+"output.dense", inner)))
		}
		state = next
	}
	sum := make([]float64, berttest.Width)
	for _, token := range state {
		for i, x := range token {
			sum[i] += x
		}
	}
	return sum
}

func TestEmbedAgreesWithTheTextbook(t *testing.T) {
	random, weights := rand.New(rand.NewPCG(1, 2)), textbook{}
	m, err := bert.Open(berttest.Write(t, []string{"hold", "cart", "##s"}, func(name string, numbers []float32) {
		for i := range numbers {
			numbers[i] = float32(random.NormFloat64() * 0.4)
			if strings.HasSuffix(name, "LayerNorm.weight") {
				numbers[i]++
			}
		}
		weights[name] = numbers
	}))
	if err != nil {
		t.Fatal(err)
	}
	defer m.Close()
	want, length := weights.embed([]int{1, 3, 4, 5, 0, 2}), 0.0
	for _, x := range want {
		length = math.Hypot(length, x)
	}
	for i, got := range m.Embed("Hold carts there") {
		if !(math.Abs(float64(got)-want[i]/length) < 0.001) {
			t.Errorf("number %d is %v, want %v", i, got, want[i]/length)
		}
	}
	if got := len(m.Embed(strings.Repeat("cart ", 1000))); got != berttest.Width {
		t.Errorf("a text that is too long for the model gives %d numbers", got)
	}
}

func TestAModelWhoseFilesDoNotAgreeIsRefused(t *testing.T) {
	for _, damage := range []struct{ file, old, new, want string }{
		{bert.ConfigFile, `"bert"`, `"mpnet"`, "mpnet"},
		{bert.ConfigFile, `"num_attention_heads": 2`, `"num_attention_heads": 0`, "sizes"},
		{bert.ConfigFile, `"num_hidden_layers": 2`, `"num_hidden_layers": 3`, "no tensor encoder.layer.2"},
		{bert.ConfigFile, `"intermediate_size": 40`, `"intermediate_size": 41`, "[41 24]"},
		{bert.VocabularyFile, "[SEP]", "[END]", "lacks the token [SEP]"},
		{bert.VocabularyFile, "car", "car\nvan", "has 5 tokens"},
		{bert.WeightsFile, "F32", "I32", "32-bit floats"},
		{bert.WeightsFile, "dtype", "", bert.WeightsFile},
	} {
		dir := berttest.WriteSynonyms(t, "car")
		content, err := os.ReadFile(filepath.Join(dir, damage.file))
		if err == nil {
			err = os.WriteFile(filepath.Join(dir, damage.file), []byte(strings.ReplaceAll(string(content), damage.old, damage.new)), 0o600)
		}
		if err != nil {
			t.Fatal(err)
		}
		if _, err := bert.Open(dir); err == nil || !strings.Contains(err.Error(), damage.want) {
			t.Errorf("with %s in %s: got %v, want an error that says %q", damage.new, damage.file, err, damage.want)
		}
	}
}
