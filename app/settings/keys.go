package settings

import (
	"context"
	"os/user"
	"regexp"
	"slices"
	"strings"
	"time"

	"precedent/internal/git"
	"precedent/model"
	"precedent/model/codes"
)

// settingKey describes one setting.
type settingKey struct {
	name, env, about string
	// scopes are the files that may set it, strongest first.
	scopes []Scope
	field  func(*values) *model.Scalar
	// fallback gives the value where none is set. Without it, that value is "".
	fallback func(context.Context, Files) (string, error)
	// check, if set, refuses a value that the setting cannot have.
	check func(value string) error
	// levels, if set, lists the values from the loosest to the strictest. A stricter one wins over one from a stronger scope.
	levels []Review
	// onDefaultBranch says that the project's file also counts as the default git branch has it.
	onDefaultBranch bool
}

var (
	ownScopes = []Scope{StoreScope, UserScope}
	allScopes = []Scope{StoreScope, ProjectScope, UserScope}

	actorKey = settingKey{
		name: "actor", env: "PRECEDENT_ACTOR", about: "the name on your decisions", scopes: ownScopes,
		field: func(v *values) *model.Scalar { return &v.Actor }, fallback: defaultActor,
	}
	autoSyncKey = settingKey{
		name: "autosync", env: "PRECEDENT_AUTOSYNC", about: "sync in the background: on or off", scopes: ownScopes,
		field: func(v *values) *model.Scalar { return &v.AutoSync }, fallback: always("on"), check: checkAutoSync,
	}
	promptKey = settingKey{
		name: "prompt", about: "your team's own rules on what agents record", scopes: allScopes,
		field: func(v *values) *model.Scalar { return &v.Prompt },
	}
	// The project's file names a remote too, but that one is in effect only once the user has joined it.
	remoteKey = settingKey{
		name: "remote", about: "where this store syncs", scopes: []Scope{StoreScope},
		field: func(v *values) *model.Scalar { return &v.Remote },
	}
	repoKey = settingKey{
		name: "repo", about: "this repository's name in a shared log", scopes: []Scope{StoreScope, ProjectScope},
		field: func(v *values) *model.Scalar { return &v.Repo }, check: checkRepo,
	}
	reviewKey = settingKey{
		name: "review", about: "which records start as proposals", scopes: allScopes,
		field: func(v *values) *model.Scalar { return &v.Review }, fallback: always(string(ReviewNever)), check: checkReview,
		levels: reviewLevels, onDefaultBranch: true,
	}
	syncWaitKey = settingKey{
		name: "sync_wait", env: "PRECEDENT_SYNC_WAIT", about: "how long to wait for fresh decisions", scopes: ownScopes,
		field: func(v *values) *model.Scalar { return &v.SyncWait }, fallback: always("500ms"), check: checkSyncWait,
	}
	settingKeys = []settingKey{actorKey, autoSyncKey, promptKey, remoteKey, repoKey, reviewKey, syncWaitKey}
)

func (k settingKey) allows(value string) bool { return k.check == nil || k.check(value) == nil }

// outranks reports whether a value wins over another from a stronger scope.
func (k settingKey) outranks(value, other string) bool {
	return slices.Index(k.levels, Review(value)) > slices.Index(k.levels, Review(other))
}

// canBeOutranked is false for the strictest level, and for a mistake, which the user must see.
func (k settingKey) canBeOutranked(value string) bool {
	return k.allows(value) && slices.ContainsFunc(k.levels, func(level Review) bool { return k.outranks(string(level), value) })
}

func findSetting(name string) (settingKey, error) {
	var names []string
	for _, key := range settingKeys {
		if key.name == name {
			return key, nil
		}
		names = append(names, key.name)
	}
	return settingKey{}, model.Refuse(codes.BadSetting, "there is no setting %q", name).Advise("the settings are " + strings.Join(names, ", "))
}

func always(value string) func(context.Context, Files) (string, error) {
	return func(context.Context, Files) (string, error) { return value, nil }
}

// defaultActor is git's user.name, or else the name of the user's account.
func defaultActor(ctx context.Context, s Files) (string, error) {
	name, _ := git.Client{Dir: s.Project}.Line(ctx, "config", "user.name") // it fails where the name is not set, or there is no git
	if name != "" || ctx.Err() != nil {
		return name, ctx.Err()
	}
	if u, err := user.Current(); err == nil {
		return u.Username, nil
	}
	return "unknown", nil
}

func checkAutoSync(value string) error {
	if value != "on" && value != "off" {
		return model.Refuse(codes.BadSetting, "autosync cannot be %.40q", value).Advise("use on or off")
	}
	return nil
}

func checkRepo(value string) error {
	if ok, _ := regexp.MatchString(`^[\pL\pN_.][\pL\pM\pN_./-]*$`, value); !ok || len(value) > 100 {
		return model.Refuse(codes.BadSetting, "repo cannot be %.40q", value).
			Advise("use a short name such as shop or acme/shop: letters, digits and . _ / -")
	}
	return nil
}

func checkSyncWait(value string) error {
	if wait, err := time.ParseDuration(value); err != nil || wait < 0 {
		return model.Refuse(codes.BadSetting, "sync_wait cannot be %.40q", value).Advise("use a time such as 500ms or 2s, or 0 for no wait")
	}
	return nil
}

// Review says which records start as proposals. Each level includes the levels before it.
type Review string

// The levels of review, from the loosest to the strictest.
const (
	ReviewNever    Review = "never"
	ReviewAgents   Review = "agents"
	ReviewBranches Review = "branches"
	ReviewAlways   Review = "always"
)

var reviewLevels = []Review{ReviewNever, ReviewAgents, ReviewBranches, ReviewAlways}

// Includes reports whether r is at least as strict as level.
func (r Review) Includes(level Review) bool {
	return slices.Index(reviewLevels, r) >= slices.Index(reviewLevels, level)
}

func checkReview(value string) error {
	if !slices.Contains(reviewLevels, Review(value)) {
		return model.Refuse(codes.BadSetting, "review cannot be %.40q", value).Advise("use never, agents, branches or always")
	}
	return nil
}
