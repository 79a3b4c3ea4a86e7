// Package bert turns a text into a vector with a BERT model in the form that sentence-transformers publishes, such
// as all-MiniLM-L6-v2. Texts of similar meaning get vectors that point in similar directions.
//
// The weights are mapped into memory and used where they lie, so opening a model takes a few milliseconds.
package bert

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"unsafe"

	"github.com/edsrzf/mmap-go"
	"github.com/nlpodyssey/safetensors"
)

// The files of a model.
const (
	ConfigFile     = "config.json"
	VocabularyFile = "vocab.txt"
	WeightsFile    = "model.safetensors"
)

// config is the part of config.json that matters here.
type config struct {
	Type       string  `json:"model_type"`
	Activation string  `json:"hidden_act"`
	Width      int     `json:"hidden_size"`
	InnerWidth int     `json:"intermediate_size"`
	Heads      int     `json:"num_attention_heads"`
	Layers     int     `json:"num_hidden_layers"`
	Positions  int     `json:"max_position_embeddings"`
	TokenTypes int     `json:"type_vocab_size"`
	Vocabulary int     `json:"vocab_size"`
	Epsilon    float32 `json:"layer_norm_eps"`
}

// Model is an open model. It is safe for concurrent use until Close.
type Model struct {
	config
	*tokenizer
	mapped mmap.MMap

	// Each of these has one row of Width numbers for each token, position or type of token.
	tokens, positions, tokenTypes []float32
	inputNorm                     parameters
	layers                        []layer
}

// parameters are the weights and biases of one step.
type parameters struct{ weight, bias []float32 }

type layer struct {
	query, key, value, attended, attentionNorm parameters
	expand, contract, outputNorm               parameters
}

// Open opens the model in a folder. It refuses one of another architecture, or whose files do not agree.
func Open(dir string) (*Model, error) {
	m := &Model{}
	if err := readJSON(filepath.Join(dir, ConfigFile), &m.config); err != nil {
		return nil, err
	}
	if m.Type != "bert" || m.Activation != "gelu" {
		return nil, fmt.Errorf("%s describes a model of type %q with the activation %q, and not bert with gelu", ConfigFile, m.Type, m.Activation)
	}
	if min(m.Width, m.InnerWidth, m.Heads, m.Layers, m.TokenTypes) < 1 || m.Positions < 3 || m.Width%m.Heads != 0 {
		return nil, fmt.Errorf("%s gives sizes that no model can have", ConfigFile)
	}
	vocabulary, err := os.ReadFile(filepath.Join(dir, VocabularyFile))
	if err != nil {
		return nil, err
	}
	if m.tokenizer, err = newTokenizer(string(vocabulary), m.Vocabulary); err != nil {
		return nil, err
	}
	file, err := os.Open(filepath.Join(dir, WeightsFile))
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if m.mapped, err = mmap.Map(file, mmap.RDONLY, 0); err != nil {
		return nil, fmt.Errorf("%s: %w", WeightsFile, err)
	}
	if err := m.findWeights(); err != nil {
		m.Close()
		return nil, fmt.Errorf("%s: %w", WeightsFile, err)
	}
	return m, nil
}

// Close releases the weights.
func (m *Model) Close() { _ = m.mapped.Unmap() } // they were only read

func readJSON[T any](path string, into *T) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	if err := json.Unmarshal(data, into); err != nil {
		return fmt.Errorf("%s: %w", filepath.Base(path), err)
	}
	return nil
}

// CheckUsage reads the optional files in which a model says how it must be used. It refuses a model that wants
// something other than what Embed does, which is to lower the case and to take the mean of all tokens.
func CheckUsage(dir string) error {
	usage := struct {
		LowerCase bool `json:"do_lower_case"`
		Mean      bool `json:"pooling_mode_mean_tokens"`
	}{true, true}
	for _, name := range []string{"tokenizer_config.json", "1_Pooling/config.json"} {
		if err := readJSON(filepath.Join(dir, name), &usage); err != nil && !errors.Is(err, os.ErrNotExist) {
			return err
		}
	}
	if !usage.LowerCase || !usage.Mean {
		return errors.New("it is not an uncased model with mean pooling")
	}
	return nil
}

// findWeights points the model's fields at its tensors, and checks the shape of each.
func (m *Model) findWeights() error {
	tensors, err := safetensors.Deserialize(m.mapped)
	if err != nil {
		return err
	}
	tensor := func(name string, shape ...int) []float32 {
		t, found := tensors.Tensor(name)
		isSize := func(size uint64, wanted int) bool { return size == uint64(wanted) }
		if err == nil && (!found || t.DType() != safetensors.F32 || !slices.EqualFunc(t.Shape(), shape, isSize)) {
			err = fmt.Errorf("it has no tensor %s of 32-bit floats with the shape %v", name, shape)
		}
		return unsafe.Slice((*float32)(unsafe.Pointer(unsafe.SliceData(t.Data()))), len(t.Data())/4)
	}
	step := func(name string, shape ...int) parameters {
		return parameters{tensor(name+".weight", shape...), tensor(name+".bias", shape[0])}
	}
	width := m.Width
	m.tokens = tensor("embeddings.word_embeddings.weight", m.Vocabulary, width)
	m.positions = tensor("embeddings.position_embeddings.weight", m.Positions, width)
	m.tokenTypes = tensor("embeddings.token_type_embeddings.weight", m.TokenTypes, width)
	m.inputNorm = step("embeddings.LayerNorm", width)
	for i := 0; i < m.Layers && err == nil; i++ {
		name := fmt.Sprintf("encoder.layer.%d.", i)
		m.layers = append(m.layers, layer{
			query:         step(name+"attention.self.query", width, width),
			key:           step(name+"attention.self.key", width, width),
			value:         step(name+"attention.self.value", width, width),
			attended:      step(name+"attention.output.dense", width, width),
			attentionNorm: step(name+"attention.output.LayerNorm", width),
			expand:        step(name+"intermediate.dense", m.InnerWidth, width),
			contract:      step(name+"output.dense", width, m.InnerWidth),
			outputNorm:    step(name+"output.LayerNorm", width),
		})
	}
	return err
}
