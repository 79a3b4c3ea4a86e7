// Package drafts keeps what someone has typed and not yet recorded. A draft has a name that the
// front end chooses. It is a file in the store's folder, and it never syncs.
package drafts

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"precedent/app"
	"precedent/internal/files"
	"precedent/model"
	"precedent/model/codes"
)

// Drafts are the drafts of one store.
type Drafts struct{ store string }

// Of returns the drafts of a store.
func Of(a *app.App) Drafts { return Drafts{a.Dir()} }

func (d Drafts) path(name, extension string) string {
	sum := sha256.Sum256([]byte(name))
	return filepath.Join(d.store, "drafts", fmt.Sprintf("%x.%s", sum[:8], extension))
}

// Load returns a draft, or nil if there is none. If the program was killed while
// EditRationale ran, the draft has what the editor had saved.
func (d Drafts) Load(name string) (*app.Entry, error) {
	var draft *app.Entry
	if err := files.ReadJSON(d.path(name, "json"), &draft); err != nil {
		return nil, err
	}
	why, err := readRationale(d.path(name, "md"))
	if errors.Is(err, fs.ErrNotExist) {
		return draft, nil
	} else if why == "" {
		return draft, err
	}
	if draft == nil {
		draft = &app.Entry{}
	}
	draft.Why = why
	return draft, err
}

// Save replaces a draft. Nil removes it.
func (d Drafts) Save(name string, draft *app.Entry) error {
	path := d.path(name, "json")
	if draft == nil {
		return errors.Join(removeIfThere(path), removeIfThere(d.path(name, "md")))
	}
	if err := makeFolderFor(path); err != nil {
		return err
	}
	if err := files.WriteJSON(path, draft); err != nil {
		return err
	}
	return removeIfThere(d.path(name, "md"))
}

// EditRationale saves a draft, hands edit a file that holds its rationale, and returns what the
// file holds afterwards. The file stays until the draft is next saved. Text comes back even with an error.
func (d Drafts) EditRationale(name string, draft app.Entry, edit func(path string) error) (string, error) {
	path := d.path(name, "md")
	if err := d.Save(name, &draft); err != nil {
		return draft.Why, err
	}
	if err := os.WriteFile(path, []byte(draft.Why), 0o600); err != nil {
		return draft.Why, err
	}
	failed := edit(path)
	why, err := readRationale(path)
	if err != nil && why == "" {
		why = draft.Why
	}
	return why, errors.Join(failed, err)
}

func readRationale(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	content, err := io.ReadAll(model.DecodeText(file))
	if err == nil && !utf8.Valid(content) {
		err = model.Refuse(codes.BadFile, "the editor saved text that is not UTF-8").Advise("correct the characters shown as \uFFFD, or save it as UTF-8")
	}
	why := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(strings.ToValidUTF8(string(content), "\uFFFD"))
	return strings.TrimRight(why, " \t\n"), err
}

// makeFolderFor does not use MkdirAll, which would bring back the folder of a store that was moved or deleted.
func makeFolderFor(path string) error {
	if err := os.Mkdir(filepath.Dir(path), 0o700); !errors.Is(err, fs.ErrExist) {
		return err
	}
	return nil
}

func removeIfThere(path string) error {
	if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
