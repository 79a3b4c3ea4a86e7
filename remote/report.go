package remote

import (
	"errors"

	"precedent/log"
	"precedent/model"
	"precedent/model/codes"
	"precedent/remote/seal"
)

// Fix names the command that mends a Problem.
type Fix string

// The fixes. Other problems have none.
const (
	FixRotate Fix = "rotate"
	FixRepair Fix = "repair"
)

// Problem is something left undone or found wrong. Err is a refusal.
type Problem struct {
	Install model.InstallID
	Key     string
	Err     error
	Fix     Fix
}

// Arrival is what came from one writer.
type Arrival struct {
	Install model.InstallID
	Actor   string
	Events  int
}

// Report is what a sync did. Notes are for information, and need no action.
type Report struct {
	Pushed     int
	Arrived    []Arrival
	Rerecorded int
	// Listings is how many requests it takes to list the writers one by one, in a bucket too large to list whole.
	Listings int
	Notes    []string
	Problems []Problem
	// interrupted says that the work on some shard could not finish.
	interrupted bool
}

// objectProblem describes a fault of one object in the bucket.
func objectProblem(install model.InstallID, key string, cause error) Problem {
	code := codes.DamagedRemote
	switch {
	case errors.Is(cause, seal.ErrNewer):
		code = codes.NewerVersion
	case errors.Is(cause, log.ErrClock):
		code = codes.ClockTooHigh
	case model.CodeOf(cause) != codes.Failed:
		code = model.CodeOf(cause)
	}
	problem := ProblemOf(install, model.Refuse(code, "%s: %w", key, cause))
	problem.Key = key
	return problem
}

// ProblemOf describes any failure. An error that is not yet a refusal becomes one.
func ProblemOf(install model.InstallID, err error) Problem {
	if damage, ok := errors.AsType[*log.DamageError](err); ok {
		return Problem{Install: damage.Install, Err: err, Fix: FixRepair}
	}
	problem := Problem{Install: install, Err: err}
	switch code := model.CodeOf(err); {
	case code == codes.DamagedRemote:
		problem.Fix = FixRepair
	case code == codes.Forked, code == codes.StrandedEvents, errors.Is(err, log.ErrCopied):
		problem.Fix = FixRotate
	case log.IsDiskFull(err):
		problem.Err = model.Refuse(codes.DiskFull, "%w", err)
	case code == codes.Failed:
		problem.Err = model.Refuse(codes.SyncFailed, "%w", err)
	}
	return problem
}

var (
	errForked = model.Refuse(codes.Forked,
		"another copy of this store has pushed different decisions as the same install: it was copied, or restored from a backup")
	errSealMissing = errors.New("the seal is missing")
	errMissing     = errors.New("the segment is missing")
	errRival       = errors.New("another segment claims the same position")
	errUnsealed    = errors.New("no seal vouches for the segment, so it may not be its writer's")
	errMismatch    = errors.New("the segment is not the one that its writer sealed")
	errDiffers     = errors.New("the segment holds other events than this store has at that position")
)
