// Package settings reads and writes config.json, in a store and in the user's own folder, and
// decides which value is in effect.
package settings

import (
	"context"
	"os"
	"os/user"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"precedent/internal/files"
	"precedent/internal/git"
	"precedent/log"
	"precedent/model"
	"precedent/model/codes"
)

// Scope is where a setting comes from.
type Scope string

// The scopes, strongest first. Only StoreScope and UserScope can be written.
const (
	EnvScope     Scope = "environment"
	StoreScope   Scope = "store"
	UserScope    Scope = "user"
	DefaultScope Scope = "default"
)

// Setting is the value in effect for one key, and where it comes from.
type Setting struct {
	Key    string `json:"key"`
	Value  string `json:"value"`
	Source Scope  `json:"source"`
	About  string `json:"about"`
}

// settingsFile is config.json, in the store and in the user's own folder.
type settingsFile struct {
	Actor    model.Scalar `json:"actor,omitempty"`
	AutoSync model.Scalar `json:"autosync,omitempty"`
	Prompt   model.Scalar `json:"prompt,omitempty"`
	Remote   model.Scalar `json:"remote,omitempty"`
	// Others keeps what a person or a later version has added.
	Others jsontext.Value `json:",embed"` //nolint:staticcheck // it knows only encoding/json's options
}

type settingKey struct {
	name, env, about string
	field            func(*settingsFile) *model.Scalar
	// fallback gives the value where none is set.
	fallback func(context.Context) (string, error)
}

var (
	actorKey = settingKey{"actor", "PRECEDENT_ACTOR", "the name on your decisions",
		func(f *settingsFile) *model.Scalar { return &f.Actor }, defaultActor}
	autoSyncKey = settingKey{"autosync", "PRECEDENT_AUTOSYNC", "sync in the background: on or off",
		func(f *settingsFile) *model.Scalar { return &f.AutoSync }, always("on")}
	promptKey = settingKey{"prompt", "", "your team's own rules on what agents record",
		func(f *settingsFile) *model.Scalar { return &f.Prompt }, always("")}
	remoteKey = settingKey{"remote", "", "where this store syncs",
		func(f *settingsFile) *model.Scalar { return &f.Remote }, always("")}
	settingKeys = []settingKey{actorKey, autoSyncKey, promptKey, remoteKey}
)

func always(value string) func(context.Context) (string, error) {
	return func(context.Context) (string, error) { return value, nil }
}

// Files are the settings of the store in Dir, which need not exist, and the user's own.
type Files struct{ Dir string }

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

// Remote is the remote's URL, or "" for none.
func (s Files) Remote() (string, error) {
	setting, err := s.lookUp(remoteKey)
	return setting.Value, err
}

// SaveRemote writes the remote's URL with no checks. Front ends call App.SetRemote.
func (s Files) SaveRemote(ctx context.Context, url string) error {
	return s.set(ctx, StoreScope, remoteKey, url)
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
	case !utf8.ValidString(value):
		return model.Refuse(codes.BadSetting, "the value is not valid UTF-8").Advise("convert it to UTF-8 first")
	case name == autoSyncKey.name && value != "" && value != "on" && value != "off":
		return model.Refuse(codes.BadSetting, "autosync cannot be %q", value).Advise("use on or off")
	}
	return s.set(ctx, scope, key, value)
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

func (s Files) get(ctx context.Context, key settingKey) (Setting, error) {
	setting, err := s.lookUp(key)
	if err == nil && setting.Source == DefaultScope {
		setting.Value, err = key.fallback(ctx)
	}
	return setting, err
}

// lookUp finds the strongest scope that sets a key. If none does, the value is empty.
func (s Files) lookUp(key settingKey) (Setting, error) {
	found := func(value string, source Scope) (Setting, error) {
		return Setting{key.name, value, source, key.about}, nil
	}
	if value := strings.TrimSpace(os.Getenv(key.env)); value != "" {
		return found(value, EnvScope)
	}
	for _, scope := range []Scope{StoreScope, UserScope} {
		path, err := s.path(scope)
		if err != nil || scope == UserScope && key.name == remoteKey.name {
			continue // a user with no home has no settings, and a remote belongs to one store
		}
		var file settingsFile
		if err := files.ReadJSON(path, &file); err != nil {
			return Setting{}, err
		}
		if value := string(*key.field(&file)); value != "" {
			return found(value, scope)
		}
	}
	return found("", DefaultScope)
}

func (s Files) set(ctx context.Context, scope Scope, key settingKey, value string) error {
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
		done, err := store.Turn(ctx, "settings") // or one of two changes at once would be lost
		if err != nil {
			return err
		}
		defer done()
	}
	var file settingsFile
	if err := files.ReadJSON(path, &file); err != nil {
		return err
	}
	*key.field(&file) = model.Scalar(value)
	return files.WriteJSON(path, file)
}

func (s Files) path(scope Scope) (string, error) {
	const name = "config.json"
	if scope == StoreScope {
		return filepath.Join(s.Dir, name), nil
	}
	if home := os.Getenv("PRECEDENT_HOME"); home != "" {
		return filepath.Join(home, name), nil
	}
	dir, err := os.UserConfigDir()
	return filepath.Join(dir, "precedent", name), err
}

// defaultActor is git's user.name, or else the name of the user's account.
func defaultActor(ctx context.Context) (string, error) {
	name, _ := git.Client{}.Line(ctx, "config", "user.name") // it fails where the name is not set, or there is no git
	if name != "" || ctx.Err() != nil {
		return name, ctx.Err()
	}
	if u, err := user.Current(); err == nil {
		return u.Username, nil
	}
	return "unknown", nil
}
