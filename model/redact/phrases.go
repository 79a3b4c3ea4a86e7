package redact

import (
	"cmp"
	"iter"
	"slices"
	"strings"
)

// A reach says from where a phrase is removed. The more the phrase looks like something that
// nobody would write twice by chance, the further it reaches.
type reach int

const (
	// nowhere is for a phrase that stays.
	nowhere reach = iota
	// inCopies is for a short name, value or title. It goes from the decisions that are about the purged one.
	inCopies
	// unlessCommon is for a passage or an unusual word. It goes everywhere, unless other decisions
	// use it as a name, or many of them have it.
	unlessCommon
	// unlessKnown is for a generated word, an address or a long number. It goes everywhere.
	unlessKnown
	// always is the only reach that also holds for text which the log had before the purged decision.
	always
)

// commonUses is the most decisions that can have a phrase before it counts as the team's own wording.
const commonUses = 10

// longestPhrase bounds the words of a phrase, and so the work at each word of a text.
const longestPhrase = 24

// The bounds, in letters, of a phrase that is found however it is spaced. A shorter one would be found by chance.
const shortestUnspaced, longestUnspaced = 7, 40

// A phrase is some words of a purged decision.
type phrase struct {
	text  string
	reach reach
	// since is the index of the first purged event that has it.
	since int
	// notable is set if the user should hear when the phrase stays.
	notable bool
	// gone is set for an element's name that the new log has lost. It goes whoever else has used it.
	gone bool

	// public is set if the user keeps the phrase, or the new log has it already.
	public bool
	// known is set if the log had the phrase before the purged decision, or as an author, so that it is no copy.
	known bool
	// named is set if another decision has it in a name or a key of its own.
	named bool
	// uses counts the other events that have it, apart from those that only copy. lastUse is the latest.
	uses, lastUse int
}

// effectiveReach is the phrase's reach, given what the survey found.
func (p *phrase) effectiveReach() reach {
	switch {
	case p.reach == always:
		return always
	case p.gone && !p.public:
		return p.reach
	case p.public, p.known, p.named && p.reach < unlessKnown:
		return nowhere
	case p.reach == unlessCommon && p.uses > commonUses:
		return inCopies
	}
	return p.reach
}

// phrases is a set of phrases, as a tree in which each step is a word.
type phrases struct {
	steps map[step]int
	// nodes has the phrase that ends at each node, or nil. Node 0 is the root.
	nodes []*phrase
	// unspaced has the names and numbers among them by their letters alone, so that "07700 900123" finds "07700900123".
	// unspacedCounts says which numbers of letters occur there.
	unspaced       map[letters][]*phrase
	unspacedCounts [longestUnspaced + 1]bool
	// credentials are removed byte for byte, also from inside a word.
	credentials []string
	scratch     []word
}

type step struct {
	from int
	word uint64
}

func newPhrases() phrases {
	return phrases{steps: map[step]int{}, nodes: []*phrase{nil}, unspaced: map[letters][]*phrase{}}
}

// add adds a text as one phrase, or as several if it is long.
func (s *phrases) add(text string, like phrase) { s.addWords(text, appendWords(nil, text), like) }

func (s *phrases) addWords(text string, words []word, like phrase) {
	for start := 0; start < len(words); start += longestPhrase {
		end := min(start+longestPhrase, len(words))
		part := words[max(0, end-longestPhrase):end] // the last part overlaps, so that it is not short
		node := 0
		for _, w := range part {
			next, ok := s.steps[step{node, w.hash}]
			if !ok {
				next, s.nodes = len(s.nodes), append(s.nodes, nil)
				s.steps[step{node, w.hash}] = next
			}
			node = next
		}
		if s.nodes[node] == nil {
			s.nodes[node] = &phrase{text: text[part[0].start:part[len(part)-1].end], since: like.since, lastUse: -1}
		}
		p := s.nodes[node]
		p.reach, p.since, p.notable = max(p.reach, like.reach), min(p.since, like.since), p.notable || like.notable
		p.gone = p.gone || like.gone
		if p.reach == always || p.notable && p.reach >= unlessCommon {
			s.addUnspaced(p, part)
		}
	}
}

func (s *phrases) addUnspaced(p *phrase, words []word) {
	all := noLetters
	for _, w := range words {
		all = all.followedBy(w.letters)
	}
	if all.count >= shortestUnspaced && all.count <= longestUnspaced && !slices.Contains(s.unspaced[all], p) {
		s.unspaced[all], s.unspacedCounts[all.count] = append(s.unspaced[all], p), true
	}
}

// A span is text[start:end].
type span struct{ start, end int }

// in yields each phrase that is in the text, with its place, and perhaps twice. The caller must not call it again meanwhile.
func (s *phrases) in(text string) iter.Seq2[*phrase, span] {
	return func(yield func(*phrase, span) bool) {
		s.scratch = appendWords(s.scratch[:0], text)
		for i := range s.scratch {
			if !s.startingWith(s.scratch[i:], yield) || !s.unspacedStartingWith(s.scratch[i:], yield) {
				return
			}
		}
	}
}

// startingWith yields the phrases that are the first few of some words. It returns false if yield does.
func (s *phrases) startingWith(words []word, yield func(*phrase, span) bool) bool {
	node := 0
	for _, w := range words {
		if node = s.steps[step{node, w.hash}]; node == 0 {
			break
		} else if p := s.nodes[node]; p != nil && !yield(p, span{words[0].start, w.end}) {
			return false
		}
	}
	return true
}

// unspacedStartingWith is startingWith for the phrases that only need the same letters.
func (s *phrases) unspacedStartingWith(words []word, yield func(*phrase, span) bool) bool {
	read := noLetters
	for i, w := range words {
		if read = read.followedBy(w.letters); read.count > longestUnspaced || i > 0 && w.startsClause {
			break
		} else if !s.unspacedCounts[read.count] {
			continue
		}
		for _, p := range s.unspaced[read] {
			if !yield(p, span{words[0].start, w.end}) {
				return false
			}
		}
	}
	return true
}

// toRemove returns the places of the credentials in a text, and of the phrases with at least this reach.
// They are in order, and those that overlap are joined.
func (s *phrases) toRemove(text string, least reach) []span {
	var spans []span
	for p, at := range s.in(text) {
		if p.effectiveReach() >= least {
			spans = append(spans, at)
		}
	}
	for _, credential := range s.credentials {
		for from := 0; ; {
			at := strings.Index(text[from:], credential)
			if at < 0 {
				break
			}
			from += at + len(credential)
			spans = append(spans, span{from - len(credential), from})
		}
	}
	slices.SortFunc(spans, func(a, b span) int { return cmp.Compare(a.start, b.start) })
	joined := spans[:min(1, len(spans))]
	for _, next := range spans {
		if last := &joined[len(joined)-1]; next.start <= last.end {
			last.end = max(last.end, next.end)
		} else {
			joined = append(joined, next)
		}
	}
	return joined
}

// remove returns the text with a replacement in each place that toRemove finds.
func (s *phrases) remove(text string, least reach, replacement func(removed string) string) string {
	spans := s.toRemove(text, least)
	if len(spans) == 0 {
		return text
	}
	var out strings.Builder
	from := 0
	for _, at := range spans {
		out.WriteString(text[from:at.start])
		out.WriteString(replacement(text[at.start:at.end]))
		from = at.end
	}
	return out.String() + text[from:]
}
