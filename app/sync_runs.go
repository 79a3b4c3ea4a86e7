package app

import (
	"encoding/json"
	"slices"
	"time"

	"precedent/remote"
)

const runsFile = "sync/runs.json"

// runHistory is the latest syncs with one remote, newest first.
type runHistory struct {
	Runs     []SyncRun `json:"runs"`
	LastGood time.Time `json:"last_good"`
}

func (a *App) runHistory(url string) runHistory {
	var history runHistory
	content, err := a.store.ReadFile(runsFile)
	if err != nil || json.Unmarshal(content, &history) != nil || len(history.Runs) == 0 || history.Runs[0].Remote != url {
		return runHistory{} // a history that is damaged only needs writing again
	}
	return history
}

// keepRun trims what it keeps, since every status reads it.
func (a *App) keepRun(run SyncRun) error {
	const runs, arrivals, problems = 12, 30, 100
	history := a.runHistory(run.Remote)
	if len(history.Runs) > 0 {
		last := &history.Runs[0]
		last.Problems = pageOf(last.Problems, Page{Limit: 1})
	}
	if len(run.Problems) == 0 {
		history.LastGood = run.At
	}
	run.Arrived, run.Problems = pageOf(run.Arrived, Page{Limit: arrivals}), pageOf(run.Problems, Page{Limit: problems})
	history.Runs = pageOf(slices.Insert(history.Runs, 0, run), Page{Limit: runs})
	content, err := json.Marshal(history)
	if err != nil {
		return err
	}
	return a.store.WriteFile(runsFile, content)
}

// SyncState is cheap: it needs neither the network nor the projection.
func (a *App) SyncState() (SyncState, error) {
	url, err := a.Remote()
	if err != nil {
		return SyncState{}, err
	}
	history := a.runHistory(url)
	state := SyncState{Remote: url, LastGood: history.LastGood, Recent: history.Runs}
	if len(history.Runs) > 0 {
		state.LastSync = &history.Runs[0]
	}
	state.Unpushed, err = remote.Unpushed(a.store)
	return state, err
}
