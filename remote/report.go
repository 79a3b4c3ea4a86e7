package remote

import (
	"errors"
	"fmt"

	"precedent/log"
	"precedent/model"
	"precedent/remote/seal"
)

// Fix names the command that mends a Problem.
type Fix string

// The fixes. Other problems have only their hint.
const (
	FixRotate Fix = "rotate"
	FixRepair Fix = "repair"
)

// Problem is something left undone or found wrong. Err carries the hint.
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
}

const repairHint = "run `precedent doctor --repair` on a machine that holds these decisions, such as their writer's"

// objectProblem describes a fault of one object in the bucket.
func objectProblem(install model.InstallID, key string, cause error) Problem {
	err := fmt.Errorf("%s: %w", key, cause)
	switch {
	case errors.Is(cause, seal.ErrNewer):
		return Problem{install, key, model.WithHint(err, "upgrade precedent"), ""}
	case errors.Is(cause, log.ErrClock):
		return Problem{install, key, model.WithHint(err,
			"this writer is held back until that segment and its later ones are removed from the remote"), ""}
	case model.Hint(cause) != "":
		return Problem{install, key, err, ""}
	}
	return Problem{install, key, model.WithHint(err, repairHint), FixRepair}
}

// ProblemOf describes any failure, with a hint if it has none.
func ProblemOf(install model.InstallID, err error) Problem {
	var damage *log.DamageError
	switch {
	case errors.As(err, &damage):
		return Problem{damage.Install, "", err, FixRepair}
	case errors.Is(err, log.ErrCopied), errors.Is(err, errForked):
		return Problem{install, "", err, FixRotate}
	case model.Hint(err) == "":
		err = model.WithHint(err, "nothing is lost: mend the cause and sync again")
	}
	return Problem{install, "", err, ""}
}

var (
	errForked = model.WithHint(
		errors.New("another copy of this store has pushed different decisions as the same install: it was copied, or restored from a backup"),
		"run `precedent rotate`: it records this copy's decisions again under a fresh identity, and nothing is lost")
	errSealMissing = errors.New("the seal is missing")
	errMissing     = errors.New("the segment is missing")
	errRival       = errors.New("another segment claims the same position")
	errUnsealed    = errors.New("no seal vouches for the segment, so it may not be its writer's")
	errMismatch    = errors.New("the segment is not the one that its writer sealed")
	errDiffers     = errors.New("the segment holds other events than this store has at that position")
)
