package bert

import (
	"strings"
	"testing"
)

func TestTextIsCutIntoTheLongestKnownPieces(t *testing.T) {
	vocabulary := strings.Fields("[UNK] [CLS] [SEP] red ##is ##i ##s re cafe ! + c 发 票 why")
	tokenizer, err := newTokenizer(strings.Join(vocabulary, "\r\n")+"\r\n", len(vocabulary))
	if err != nil {
		t.Fatal(err)
	}
	for text, want := range map[string]string{
		"":                              "",
		"Redis!":                        "red ##is !",
		"CAFÉ\tcafé":                    "cafe cafe",
		"C++":                           "c + +",
		"发票":                            "发 票",
		"re\u200bd redx":                "red [UNK]",
		"red" + strings.Repeat("s", 98): "[UNK]",
		"why why why why redis":         "why why why why red",
	} {
		var tokens []string
		for _, id := range tokenizer.tokenize(text, 7) {
			tokens = append(tokens, vocabulary[id])
		}
		if got := strings.Join(tokens, " "); got != strings.Join(strings.Fields("[CLS] "+want+" [SEP]"), " ") {
			t.Errorf("%q gives %s, want %s", text, got, want)
		}
	}
	for text, want := range map[string]float64{"why red?": 1, "why redis": 0.5, "发票": 0, "4711": 0} {
		if got := tokenizer.KnownShare(text); got != want {
			t.Errorf("the known share of %q is %v, want %v", text, got, want)
		}
	}
}
