// Package berttest writes tiny models for tests, which then need no network and no real model.
package berttest

import (
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/nlpodyssey/safetensors"

	"precedent/internal/bert"
)

// The sizes of the models.
const (
	Width      = 24
	InnerWidth = 40
	Heads      = 2
	Layers     = 2
	Positions  = 64
)

// SpecialTokens come first in the vocabulary.
var SpecialTokens = []string{"[UNK]", "[CLS]", "[SEP]"}

// Write writes a model to a new folder. fill sets the numbers of each tensor, which start as zeros.
func Write(t testing.TB, words []string, fill func(name string, numbers []float32)) (dir string) {
	t.Helper()
	vocabulary, tensors := slices.Concat(SpecialTokens, words), map[string]safetensors.TensorView{}
	check := func(err error) {
		if err != nil {
			t.Fatal(err)
		}
	}
	tensor := func(name string, shape ...uint64) {
		size := uint64(1)
		for _, side := range shape {
			size *= side
		}
		numbers := make([]float32, size)
		fill(name, numbers)
		data, err := binary.Append(nil, binary.LittleEndian, numbers)
		check(err)
		tensors[name], err = safetensors.NewTensorView(safetensors.F32, shape, data)
		check(err)
	}
	step := func(name string, shape ...uint64) {
		tensor(name+".weight", shape...)
		tensor(name+".bias", shape[0])
	}
	tensor("embeddings.word_embeddings.weight", uint64(len(vocabulary)), Width)
	tensor("embeddings.position_embeddings.weight", Positions, Width)
	tensor("embeddings.token_type_embeddings.weight", 2, Width)
	step("embeddings.LayerNorm", Width)
	for i := range Layers {
		layer := fmt.Sprintf("encoder.layer.%d.", i)
		for _, name := range []string{"self.query", "self.key", "self.value", "output.dense"} {
			step(layer+"attention."+name, Width, Width)
		}
		step(layer+"attention.output.LayerNorm", Width)
		step(layer+"intermediate.dense", InnerWidth, Width)
		step(layer+"output.dense", Width, InnerWidth)
		step(layer+"output.LayerNorm", Width)
	}
	weights, err := safetensors.Serialize(tensors, nil)
	check(err)
	config := fmt.Appendf(nil, `{"model_type": "bert", "hidden_act": "gelu", "hidden_size": %d, "intermediate_size": %d,
		"num_attention_heads": %d, "num_hidden_layers": %d, "max_position_embeddings": %d, "type_vocab_size": 2,
		"vocab_size": %d, "layer_norm_eps": 1e-12}`, Width, InnerWidth, Heads, Layers, Positions, len(vocabulary))
	dir = t.TempDir()
	for name, content := range map[string][]byte{
		bert.WeightsFile: weights, bert.ConfigFile: config, bert.VocabularyFile: []byte(strings.Join(vocabulary, "\n") + "\n"),
	} {
		check(os.WriteFile(filepath.Join(dir, name), content, 0o600))
	}
	return dir
}

// WriteSynonyms writes a model in which the words of each group, such as "car automobile", mean the same.
// All other words mean nothing to it.
func WriteSynonyms(t testing.TB, groups ...string) (dir string) {
	t.Helper()
	return Write(t, strings.Fields(strings.Join(groups, " ")), func(name string, numbers []float32) {
		switch {
		case strings.HasSuffix(name, "LayerNorm.weight"):
			for i := range numbers {
				numbers[i] = 1
			}
		case name == "embeddings.word_embeddings.weight":
			id := len(SpecialTokens)
			for direction, group := range groups {
				for range strings.Fields(group) {
					numbers[id*Width+direction] = 1
					id++
				}
			}
		}
	})
}
