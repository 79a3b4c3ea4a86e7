package secret

import (
	"iter"
	"strings"
)

// keywords finds any of many words in one pass over a text, in upper or lower case. It lets the
// slow regular expressions run only at the few places where they can match.
type keywords[T any] struct {
	// groupOf maps the first two bytes of a word to 1 + its index in groups, or to 0 if no word starts so.
	groupOf [1 << 16]uint8
	groups  [][]keyword[T]
}

type keyword[T any] struct {
	word  string
	value T
}

// firstTwo makes one number of two bytes. Setting the bit 0x20 turns an ASCII letter into lower case.
func firstTwo(a, b byte) uint16 { return uint16(a|0x20)<<8 | uint16(b|0x20) }

// add adds a word of two or more bytes, with the value to yield where it is found.
func (k *keywords[T]) add(word string, value T) {
	group := &k.groupOf[firstTwo(word[0], word[1])]
	if *group == 0 {
		k.groups = append(k.groups, nil)
		*group = uint8(len(k.groups))
	}
	k.groups[*group-1] = append(k.groups[*group-1], keyword[T]{word, value})
}

// in yields the position and the value of each word in the text, from left to right.
func (k *keywords[T]) in(text string) iter.Seq2[int, T] {
	return func(yield func(int, T) bool) {
		for at := 0; at+1 < len(text); at++ {
			group := k.groupOf[firstTwo(text[at], text[at+1])]
			if group == 0 {
				continue
			}
			for _, w := range k.groups[group-1] {
				if strings.EqualFold(ahead(text, at, len(w.word)), w.word) && !yield(at, w.value) {
					return
				}
			}
		}
	}
}
