package graph

import (
	"fmt"
	"os"
	"testing"

	"precedent/graph/search"
	"precedent/model"
)

func TestSearchRanksAcrossChunksOfSerials(t *testing.T) {
	const events = search.ChunkSize + 100
	titles := map[int]string{7: "rare pair", search.ChunkSize - 1: "rare", search.ChunkSize: "rare", events - 1: "rare pair pair"}
	p := newProjection(t, t.TempDir())
	var lines []byte
	var last model.Hash
	for i := range events {
		e := model.Event{Header: model.Header{Op: model.OpAssert, Install: testInstall, Lamport: int64(i + 1), Parents: model.ParentsOf(last)}}
		e.Decision.Title = fmt.Sprint("common ", i, " ", titles[i])
		e.Decision.ID = e.Decision.ContentID()
		lines, last = append(append(lines, e.Encode()...), '\n'), e.Hash
	}
	must(t, os.WriteFile(shardPath(p, testInstall), lines, 0o600))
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
