package remote

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"log/slog"
	"maps"
	"math/rand/v2"
	"time"

	"precedent/log"
	"precedent/model"
	"precedent/remote/notice"
)

// A BilledBucket has one small object, the bulletin, that says how each shard ends. Whoever pushes updates it,
// so a poll that finds it unchanged needs no listing. It is only a hint. Some writers do not know of it,
// and of two updates at the same moment one is lost. So one member lists the whole bucket now and then,
// and corrects the bulletin for the others.
const (
	bulletinKey     = "bulletin.json"
	maxBulletinSize = 4 << 20
	// pollFile holds the pollState.
	pollFile = "sync/poll.json"
)

// How often the whole bucket is listed in the background.
const (
	// The team does so after teamGapPerRequest for each request that it takes, but within these bounds.
	teamGapPerRequest = 10 * time.Second
	shortestTeamGap   = time.Minute
	longestTeamGap    = 10 * time.Minute
	// longestOwnGap holds for each store, whatever the bulletin says.
	longestOwnGap = 4 * time.Hour
)

type bulletin struct {
	// ListedAt is when a member last listed the whole bucket.
	ListedAt time.Time `json:"listed_at,omitzero"`
	// Newest has cursor.Newest for each shard.
	Newest map[model.InstallID]string `json:"newest"`
}

// lacksAll reports whether the store has synced some shards, and the bulletin names none of them.
func (b bulletin) lacksAll(known cursors) bool {
	for install := range known {
		if b.Newest[install] != "" {
			return false
		}
	}
	return len(known) > 0
}

// pollState is what a store remembers between polls.
type pollState struct {
	// Tag is that of the last bulletin whose news were taken in, and TeamListedAt is its ListedAt.
	Tag          string    `json:"tag"`
	TeamListedAt time.Time `json:"team_listed_at"`
	// ListedAt is when a poll of this store last listed the whole bucket, and Listings is that Report's.
	ListedAt time.Time `json:"listed_at"`
	Listings int       `json:"listings"`
}

// listingDue reports whether this store should list the whole bucket. The gap is shortened by a random
// part, so that one member normally does it before the others find it due. A time in the future counts
// as long ago, since a clock may be wrong.
func (s pollState) listingDue(now time.Time) bool {
	gap := min(max(time.Duration(s.Listings)*teamGapPerRequest, shortestTeamGap), longestTeamGap)
	gap -= rand.N(gap / 5)
	own, team := now.Sub(s.ListedAt).Abs(), now.Sub(s.TeamListedAt).Abs()
	return own >= longestOwnGap || min(own, team) >= gap
}

// Poll is a Sync for the background, which spares a BilledBucket. It reads the bulletin, and syncs only the
// shards that have news or unpushed events, unless a whole listing is due. With nothing to do it makes
// one request. With any other bucket it is a Sync.
func (r Replica) Poll(ctx context.Context, now time.Time) Report {
	if _, billed := r.Bucket.(BilledBucket); !billed {
		return r.Sync(ctx)
	}
	var report Report
	if err := r.poll(ctx, now, &report); err != nil {
		report.Problems = append(report.Problems, ProblemOf("", err))
	}
	return report
}

func (r Replica) poll(ctx context.Context, now time.Time, report *Report) error {
	state := loadState[pollState](r.Store, pollFile)
	board, tag, err := newClient(r.Bucket).readBulletin(ctx, state.Tag)
	changed := err == nil
	if changed {
		state.Tag, state.TeamListedAt = tag, board.ListedAt
	} else if !errors.Is(err, ErrNotChanged) {
		return err
	}
	wanted, complete, err := r.shardsWithNews(board)
	if err != nil {
		return err
	}
	// Only a whole listing shows whether the bucket has been emptied, or has been given a purged log.
	mayBeAnotherLog := changed && len(wanted) > 0 && board.lacksAll(loadState[cursors](r.Store, cursorsFile))
	if !complete || mayBeAnotherLog || wanted[notice.Folder] || state.listingDue(now) {
		err = r.syncAndCorrectBulletin(ctx, now, report)
		state.ListedAt, state.Listings = now, report.Listings
	} else if len(wanted) > 0 {
		err = r.withSyncLock(ctx, func() error { return r.sync(ctx, purpose{only: wanted}, report) })
	}
	report.Listings = state.Listings
	if err != nil || report.interrupted { // the next poll meets the same news again
		return err
	}
	return saveState(r.Store, pollFile, state)
}

// shardsWithNews returns the shards that end differently in the bulletin than at the last sync, and the store's
// own if that has unpushed events. complete is false if it is better to sync every shard.
func (r Replica) shardsWithNews(board bulletin) (wanted map[model.InstallID]bool, complete bool, err error) {
	known, wanted := loadState[cursors](r.Store, cursorsFile), map[model.InstallID]bool{}
	for install, newest := range board.Newest {
		if log.ValidInstall(install) && known[install].Newest != newest {
			wanted[install] = true
		}
	}
	unpushed, err := Unpushed(r.Store)
	if err != nil || unpushed == 0 {
		return wanted, len(wanted) <= len(known), err
	}
	me, err := readSelf(r.Store, "")
	wanted[me.identity.Install] = true
	return wanted, len(wanted) <= len(known) && len(me.orphans) == 0, err
}

// syncAndCorrectBulletin syncs every shard, and writes what it saw to the bulletin. It keeps the entries
// that somebody changed meanwhile, since they may be newer than its listing.
func (r Replica) syncAndCorrectBulletin(ctx context.Context, now time.Time, report *Report) error {
	client := newClient(r.Bucket)
	return r.withSyncLock(ctx, func() error {
		before, _, err := client.readBulletin(ctx, "")
		if err == nil {
			err = r.sync(ctx, purpose{}, report)
		}
		if err != nil || report.interrupted {
			return err
		}
		client.updateBulletin(ctx, func(board *bulletin) {
			board.ListedAt = now.UTC()
			maps.DeleteFunc(board.Newest, func(install model.InstallID, newest string) bool { return before.Newest[install] == newest })
			for install, c := range loadState[cursors](r.Store, cursorsFile) {
				if board.Newest[install] == "" && c.Newest != "" {
					board.Newest[install] = c.Newest
				}
			}
		})
		return nil
	})
}

// announcePushes writes the shards to which this pass has pushed to the bulletin.
func (p *pass) announcePushes(ctx context.Context) {
	pushed := map[model.InstallID]string{}
	for _, s := range p.shards {
		if s.result.pushed > 0 {
			pushed[s.install] = s.cursor.Newest
		}
	}
	if len(pushed) > 0 {
		p.client.updateBulletin(ctx, func(board *bulletin) { maps.Copy(board.Newest, pushed) })
	}
}

// AnnounceNotice makes the next poll of each member list the whole bucket, and so find a notice that was just written.
func AnnounceNotice(ctx context.Context, bucket Bucket) {
	newClient(bucket).updateBulletin(ctx, func(board *bulletin) { board.Newest[notice.Folder] = "notice" })
}

// readBulletin fails with ErrNotChanged if the bulletin still has the tag. One that is missing or damaged is empty.
func (c *client) readBulletin(ctx context.Context, tag string) (board bulletin, newTag string, err error) {
	body, newTag, err := c.getIfChanged(ctx, bulletinKey, tag)
	if err == nil {
		defer body.Close()
		var content []byte
		if content, err = io.ReadAll(io.LimitReader(body, maxBulletinSize)); json.Unmarshal(content, &board) != nil {
			board = bulletin{}
		}
	} else if errors.Is(err, ErrNotFound) {
		err = nil
	}
	if board.Newest == nil {
		board.Newest = map[model.InstallID]string{}
	}
	return board, newTag, err
}

// updateBulletin changes the bulletin of a BilledBucket. A failure only delays news until the next whole
// listing, and is normal for a member who may only read, so it is not reported.
func (c *client) updateBulletin(ctx context.Context, change func(*bulletin)) {
	if _, billed := c.bucket.(BilledBucket); !billed {
		return
	}
	board, _, err := c.readBulletin(ctx, "")
	if err == nil {
		change(&board)
		content, _ := json.Marshal(board) // strings and a time in UTC always encode
		err = c.replace(ctx, bulletinKey, contentOf(content))
	}
	if err != nil {
		slog.Debug("bulletin not updated", "code", model.CodeOf(err))
	}
}
