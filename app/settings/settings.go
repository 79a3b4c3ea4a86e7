// Package settings reads and writes config.json, in a store and in the user's own folder, and the
// project's committed file. It decides which value is in effect.
package settings

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"precedent/internal/files"
	"precedent/log"
	"precedent/model"
	"precedent/model/codes"
)

// FileName is the name of the file of settings, in a store and in the user's own folder.
const FileName = "config.json"

// Scope is where a setting comes from.
type Scope string

// The scopes, strongest first. Set writes only to StoreScope and UserScope.
const (
	EnvScope     Scope = "environment"
	StoreScope   Scope = "store"
	ProjectScope Scope = "project"
	UserScope    Scope = "user"
	// DefaultBranchScope is the project's file as the default git branch has it. All git branches share
	// one log, so its review counts on each of them.
	DefaultBranchScope Scope = "default git branch"
	DefaultScope       Scope = "default"
)

// Setting is the value in effect for one key, and where it comes from.
type Setting struct {
	Key    string `json:"key"`
	Value  string `json:"value"`
	Source Scope  `json:"source"`
	About  string `json:"about"`
}

// values are the settings of one scope, in the form of config.json.
type values struct {
	Actor    model.Scalar `json:"actor,omitempty"`
	AutoSync model.Scalar `json:"autosync,omitempty"`
	Prompt   model.Scalar `json:"prompt,omitempty"`
	Remote   model.Scalar `json:"remote,omitempty"`
	Repo     model.Scalar `json:"repo,omitempty"`
	Review   model.Scalar `json:"review,omitempty"`
	SyncWait model.Scalar `json:"sync_wait,omitempty"`
	// SeenRemote is the remote that the project's file named when the user last chose the store's.
	SeenRemote string `json:"seen_remote,omitempty"`
	// Others keeps what a person or a later version has added.
	Others jsontext.Value `json:",embed"` //nolint:staticcheck // it knows only encoding/json's options
}

// Files are the settings of a store, of its project and of the user.
type Files struct {
	// Dir is the store's folder, which need not exist.
	Dir string
	// Project is the top folder of the user's checkout, or "" for none.
	Project string
}

// Actor is the name on the user's decisions. Where it is not set, git is asked.
func (s Files) Actor(ctx context.Context) (string, error) {
	setting, err := s.get(ctx, actorKey)
	return setting.Value, err
}

// AutoSync reports whether the user wants syncs in the background.
func (s Files) AutoSync() bool {
	setting, err := s.lookUp(autoSyncKey)
	// The environment and an edited file may hold any word for it.
	return err == nil && !slices.Contains([]string{"off", "0", "false", "no"}, model.Norm(setting.Value))
}

// Repo is this repository's name in a log that several share, or "" if it has none.
func (s Files) Repo(ctx context.Context) (string, error) { return s.checked(ctx, repoKey) }

// Review is the strictest level that the project, the store or the user asks for.
func (s Files) Review(ctx context.Context) (Review, error) {
	value, err := s.checked(ctx, reviewKey)
	return Review(value), err
}

// Prompts has the rules for agents: the team's, and then the user's own.
func (s Files) Prompts() (prompts []string) {
	for _, scopes := range [][]Scope{{ProjectScope}, ownScopes} {
		key := promptKey
		key.scopes = scopes
		// A file that cannot be read is reported with each answer.
		if setting, err := s.lookUp(key); err == nil && setting.Value != "" {
			prompts = append(prompts, setting.Value)
		}
	}
	return slices.Compact(prompts)
}

// SyncWait is how long a command may wait for a pull.
func (s Files) SyncWait(ctx context.Context) (time.Duration, error) {
	value, err := s.checked(ctx, syncWaitKey)
	if err != nil {
		return 0, err
	}
	return time.ParseDuration(value)
}

// Remote is the remote's URL, or "" for none.
func (s Files) Remote() (string, error) {
	setting, err := s.lookUp(remoteKey)
	return setting.Value, err
}

// Joined returns the remote's URL, and the remote that the project's file named when the user chose that URL.
// The two may differ for good reason, such as a profile of one's own.
func (s Files) Joined() (url, seenInProject string, err error) {
	file, err := s.read(StoreScope)
	return string(file.Remote), file.SeenRemote, err
}

// SaveRemote writes the remote's URL with no checks. Front ends call App.SetRemote.
func (s Files) SaveRemote(ctx context.Context, url string) error {
	project, _ := s.ProjectFile() // a file that cannot be read has not been seen
	return s.change(ctx, StoreScope, func(v *values) { v.Remote, v.SeenRemote = model.Scalar(url), project.Remote })
}

// FillFrom gives the store each setting that it lacks and that the store in dir has.
func (s Files) FillFrom(ctx context.Context, dir string) error {
	other, err := Files{Dir: dir}.read(StoreScope)
	if err != nil {
		return err
	}
	return s.change(ctx, StoreScope, func(v *values) {
		for _, key := range settingKeys {
			*key.field(v) = cmp.Or(*key.field(v), *key.field(&other))
		}
	})
}

// All lists every setting.
func (s Files) All(ctx context.Context) ([]Setting, error) {
	all := make([]Setting, len(settingKeys))
	for i, key := range settingKeys {
		var err error
		if all[i], err = s.get(ctx, key); err != nil {
			return nil, err
		}
	}
	return all, nil
}

// Get returns one setting.
func (s Files) Get(ctx context.Context, name string) (Setting, error) {
	key, err := findSetting(name)
	if err != nil {
		return Setting{}, err
	}
	return s.get(ctx, key)
}

// Set writes one setting. An empty value unsets it.
func (s Files) Set(ctx context.Context, scope Scope, name, value string) error {
	key, err := findSetting(name)
	switch {
	case err != nil:
		return err
	case name == remoteKey.name:
		return model.Refuse(codes.RemoteSetting, "the remote is checked before it is changed, so it has a command of its own")
	case !slices.Contains(key.scopes, scope):
		return model.Refuse(codes.BadSetting, "%s cannot be set for all of a user's stores", name).Advise("set it in " + ProjectFileName)
	case !utf8.ValidString(value):
		return model.Refuse(codes.BadSetting, "the value is not valid UTF-8").Advise("convert it to UTF-8 first")
	case value != "" && key.check != nil:
		if err := key.check(value); err != nil {
			return err
		}
	}
	return s.change(ctx, scope, func(v *values) { *key.field(v) = model.Scalar(value) })
}

func (s Files) get(ctx context.Context, key settingKey) (Setting, error) {
	setting, err := s.lookUp(key)
	if err == nil && setting.Source == DefaultScope && key.fallback != nil {
		setting.Value, err = key.fallback(ctx, s)
	}
	if err == nil && key.onDefaultBranch && key.canBeOutranked(setting.Value) {
		if value := string(*key.field(new(s.defaultBranchFile(ctx).values()))); key.outranks(value, setting.Value) {
			setting.Value, setting.Source = value, DefaultBranchScope
		}
	}
	return setting, err
}

// checked is the value in effect. It refuses one that the setting cannot have, since people edit these files.
func (s Files) checked(ctx context.Context, key settingKey) (string, error) {
	setting, err := s.get(ctx, key)
	if err == nil && setting.Value != "" {
		if err = key.check(setting.Value); err != nil {
			return "", fmt.Errorf("in the %s settings, %w", setting.Source, err)
		}
	}
	return setting.Value, err
}

// lookUp finds the scope whose value is in effect. If none sets the key, the value is empty.
func (s Files) lookUp(key settingKey) (Setting, error) {
	found := Setting{Key: key.name, Source: DefaultScope, About: key.about}
	if value := strings.TrimSpace(os.Getenv(key.env)); value != "" {
		found.Value, found.Source = value, EnvScope
	}
	for _, scope := range key.scopes {
		if found.Value != "" && (key.levels == nil || !key.allows(found.Value)) {
			break // nothing can outrank it, or it is a mistake that the user must see
		}
		file, err := s.read(scope)
		if err != nil {
			return Setting{}, err
		}
		value := string(*key.field(&file))
		if value != "" && (found.Value == "" || !key.allows(value) || key.outranks(value, found.Value)) {
			found.Value, found.Source = value, scope
		}
	}
	return found, nil
}

func (s Files) read(scope Scope) (file values, err error) {
	if scope == ProjectScope {
		project, err := s.ProjectFile()
		return project.values(), err
	}
	path, err := s.path(scope)
	if err != nil {
		return file, nil //nolint:nilerr // a user with no home has no settings
	}
	err = files.ReadJSON(path, &file)
	return file, err
}

// change edits the config.json of a scope.
func (s Files) change(ctx context.Context, scope Scope, edit func(*values)) error {
	path, err := s.path(scope)
	if err != nil {
		return model.Refuse(codes.BadSetting, "%w", err).Advise("set PRECEDENT_HOME to a folder for your settings")
	}
	if scope == UserScope {
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			return model.Refuse(codes.BadSetting, "%w", err).Advise("set PRECEDENT_HOME to a folder that you can write to")
		}
	} else {
		store, err := log.Open(s.Dir)
		if err != nil {
			return err
		}
		done, err := store.LockJob(ctx, "settings") // or one of two changes at once would be lost
		if err != nil {
			return err
		}
		defer done()
	}
	var file values
	if err := files.ReadJSON(path, &file); err != nil {
		return err
	}
	edit(&file)
	return files.WriteJSON(path, file)
}

func (s Files) path(scope Scope) (string, error) {
	if scope == StoreScope {
		return filepath.Join(s.Dir, FileName), nil
	}
	if home := os.Getenv("PRECEDENT_HOME"); home != "" {
		return filepath.Join(home, FileName), nil
	}
	dir, err := os.UserConfigDir()
	return filepath.Join(dir, "precedent", FileName), err
}
