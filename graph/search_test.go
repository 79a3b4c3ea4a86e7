package graph

import (
	"cmp"
	"fmt"
	"os"
	"testing"

	"precedent/graph/search"
	"precedent/model"
)

// withTitles returns a projection of decisions that have nothing but a title.
func withTitles(t *testing.T, events int, title func(i int) string) *Projection {
	t.Helper()
	p := newProjection(t, t.TempDir())
	var lines []byte
	var last model.Hash
	for i := range events {
		e := model.Event{Header: model.Header{Op: model.OpAssert, Install: testInstall, Lamport: int64(i + 1), Parents: model.ParentsOf(last)}}
		e.Decision.Title = title(i)
		e.Decision.ID = e.Decision.ContentID()
		lines, last = append(append(lines, e.Encode()...), '\n'), e.Hash
	}
	must(t, os.WriteFile(shardPath(p, testInstall), lines, 0o600))
	return p
}

func TestAStartThatManyWordsShare(t *testing.T) {
	const events = 600
	titles := map[int]string{0: "getting", 1: "gets", 2: "other"}
	p := withTitles(t, events, func(i int) string { return cmp.Or(titles[i], fmt.Sprintf("getuser%c%c", 'a'+i/26%26, 'a'+i%26)) })
	must(t, p.Read(t.Context(), func(r *Reader) error {
		listed := r.Timeline(model.Query{Text: "ge"}, 0, 1)
		same(t, "the list's count", listed.Total, events-1)
		same(t, "the list's count is a lower bound", listed.AtLeast, false)

		found := r.Search(model.Query{Text: "ge"}, nil, 1)
		same(t, "the search's count is a lower bound", found.AtLeast && found.Total < events-1, true)
		same(t, "the guess", found.Guesses, []search.Guess{{Typed: "ge", Used: "gets"}})

		found = r.Search(model.Query{Text: "getuserb"}, nil, 1)
		same(t, "the count for a start that few share", []int{found.Total, len(found.Words)}, []int{26, 26})
		same(t, "that count is a lower bound", found.AtLeast, false)
		same(t, "the best words for get", r.Search(model.Query{Text: "get"}, nil, 1).Words[:2], []string{"gets", "getting"})
		return nil
	}))
}

func TestSearchRanksAcrossChunksOfSerials(t *testing.T) {
	const events = search.ChunkSize + 100
	titles := map[int]string{7: "rare pair", search.ChunkSize - 1: "rare", search.ChunkSize: "rare", events - 1: "rare pair pair"}
	p := withTitles(t, events, func(i int) string { return fmt.Sprint("common ", i, " ", titles[i]) })
	must(t, p.Read(t.Context(), func(r *Reader) error {
		ranked := func(text string, limit, total int, want ...model.Serial) {
			found := r.Search(model.Query{Text: text}, nil, limit)
			var got []model.Serial
			for _, m := range found.Decisions {
				got = append(got, m.Serial)
			}
			same(t, "the best for "+text, got, want)
			same(t, "the total for "+text, found.Total, total)
		}
		ranked("rare pair", 10, 4, events-1, 7, search.ChunkSize, search.ChunkSize-1)
		ranked("common rare", 3, events, search.ChunkSize, search.ChunkSize-1, 7)
		ranked("common", 2, events, events-2, events-3) // nearly all tie, and the newest of those win
		return nil
	}))
}
