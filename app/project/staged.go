package project

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"precedent/internal/git"
)

// stagedMoves are the renames that were staged when the checkout had this stagingStamp.
type stagedMoves struct {
	Stamp string `json:"stamp"`
	Moves Moves  `json:"moves"`
}

// stagingStamp changes whenever what is staged may have changed. It does not run git.
func (h Head) stagingStamp() string {
	index := cmp.Or(os.Getenv("GIT_INDEX_FILE"), filepath.Join(h.gitDir, "index"))
	info, err := os.Stat(index)
	if err != nil {
		return h.Commit
	}
	return fmt.Sprint(h.Commit, " ", info.Size(), info.ModTime().UnixNano())
}

// update returns the moves that are staged at a stamp. A caller with a deadline gives git only part of its time, and
// leaves a very large change to a later call.
func (s stagedMoves) update(ctx context.Context, checkout git.Client, stamp string) stagedMoves {
	if s.Stamp == stamp {
		return s
	}
	if deadline, inAHurry := ctx.Deadline(); inAHurry {
		var stop context.CancelFunc
		ctx, stop = context.WithTimeout(ctx, time.Until(deadline)/4)
		defer stop()
	}
	moves, _ := checkout.StagedRenames(ctx)
	if ctx.Err() != nil {
		return stagedMoves{}
	}
	return stagedMoves{stamp, moves}
}
