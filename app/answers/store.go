package answers

import (
	"cmp"
	"time"

	"precedent/model"
	"precedent/model/codes"
	"precedent/remote"
)

// Status is the store at a glance.
type Status struct {
	Root      string          `json:"root"`
	Install   model.InstallID `json:"install_id"`
	Actor     string          `json:"actor"`
	Events    int             `json:"events"`
	Elements  int             `json:"elements"`
	Decisions int             `json:"decisions"`
	Conflicts int             `json:"conflicts"`
	// Proposals counts those that are waiting, and Misdated the events that are dated in the future.
	Proposals int `json:"proposals"`
	Misdated  int `json:"future_dated,omitempty"`
	SyncState
}

// Progress reports on something long. Total is 0 where it is not known.
type Progress struct {
	Stage       string
	Done, Total int64
}

// Fix names a command that mends a Problem, so that a front end can offer it.
type Fix = remote.Fix

// The fixes. Other problems have none.
const (
	FixRotate = remote.FixRotate
	FixRepair = remote.FixRepair
)

// Problem is something that a sync or a check found wrong, with what to do about it.
type Problem struct {
	Install model.InstallID `json:"install_id,omitempty"`
	Key     string          `json:"key,omitempty"`
	Error   string          `json:"error"`
	Code    codes.Code      `json:"code"`
	// Hint is the refusal's advice, if it has any. A front end replaces it with the fix in its own words.
	Hint    string         `json:"hint"`
	Details *model.Details `json:"details,omitempty"`
	Fix     Fix            `json:"fix,omitempty"`
}

// Arrival is what one sync brought from one writer.
type Arrival struct {
	Install model.InstallID `json:"install_id"`
	Actor   string          `json:"actor"`
	Events  int             `json:"events"`
}

// SyncRun is one sync. It left something undone exactly if it has Problems.
type SyncRun struct {
	At        time.Time `json:"at"`
	Millis    int64     `json:"took_ms"`
	Remote    string    `json:"remote"`
	Pushed    int       `json:"pushed"`
	Pulled    int       `json:"pulled"`
	Arrived   []Arrival `json:"arrived"`
	Conflicts int       `json:"conflict_count"`
	Problems  []Problem `json:"problems"`
	// Listings is how many requests it took to ask an S3 bucket after each writer, if it is too large to list whole.
	Listings int `json:"listings,omitempty"`
	// Notes tell of things that happened and need nothing done.
	Notes []string `json:"notes,omitempty"`
}

// ReviewedSync is a sync, with what needs attention after it.
type ReviewedSync struct {
	SyncRun
	// FirstBranches has the first few open branches, and FutureDated counts the decisions that are dated in the future.
	FirstBranches []BranchHeads
	FutureDated   int
}

// SyncState is where the store stands with its remote, as far as it knows without asking.
type SyncState struct {
	Remote   string   `json:"remote"`
	Unpushed int      `json:"unpushed"`
	LastSync *SyncRun `json:"last_sync"`
	// LastGood is when a sync last left nothing undone, or zero.
	LastGood time.Time `json:"-"`
	// Recent is the latest runs, newest first.
	Recent []SyncRun `json:"-"`
}

// Writer is one install whose shard is here or in the bucket.
type Writer struct {
	Install model.InstallID `json:"install_id"`
	Actor   string          `json:"actor"`
	Events  int             `json:"events"`
	// There is how many events the bucket held at the last sync.
	There    int  `json:"events_in_bucket"`
	Verified bool `json:"verified"`
	Self     bool `json:"self"`
	// Rewritten is set if a purge wrote the shard, so that the signature on it is not that of the writer.
	Rewritten bool         `json:"rewritten,omitempty"`
	Last      *DecisionRef `json:"last_decision,omitempty"`
	HeldBack  *Problem     `json:"held_back,omitempty"`
}

// Check is one thing that the doctor looked at.
type Check struct {
	Name   string `json:"name"`
	OK     bool   `json:"ok"`
	Detail string `json:"detail"`
}

// Diagnosis is the doctor's report. The store is healthy exactly if it has no Problems.
type Diagnosis struct {
	Root      string          `json:"root"`
	Install   model.InstallID `json:"install_id"`
	Actor     string          `json:"actor"`
	Events    int             `json:"events"`
	Elements  int             `json:"elements"`
	Decisions int             `json:"decisions"`
	Conflicts int             `json:"conflicts"`
	Checks    []Check         `json:"checks"`
	Repaired  []string        `json:"repaired"`
	Problems  []Problem       `json:"problems"`
	// Warning is about the project, and is no fault of the store.
	Warning string `json:"warning,omitempty"`
}

// Rotation is the answer to Rotate.
type Rotation struct {
	Old        model.InstallID `json:"old_install_id"`
	Install    model.InstallID `json:"install_id"`
	Rerecorded int             `json:"rerecorded"`
}

// Adoption is the answer to ImportKgai.
type Adoption struct {
	Arrived []Arrival `json:"shards"`
	Events  int       `json:"events"`
	Notes   []string  `json:"notes,omitempty"`
}

// Refusal turns a Problem back into an error, from which a front end words the fix.
func (p Problem) Refusal() *model.Refusal {
	r := model.Refuse(cmp.Or(p.Code, codes.Failed), "%s", p.Error).Advise(p.Hint)
	if p.Details != nil {
		r.Details = *p.Details
	}
	return r
}
