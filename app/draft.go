package app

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

	"precedent/internal/files"
	"precedent/model"
	"precedent/model/codes"
)

// A draft is an Entry that someone has typed and not yet recorded. It is kept in the store's
// folder under a name that the front end chooses, and it never syncs.

func (a *App) draftPath(name, extension string) string {
	sum := sha256.Sum256([]byte(name))
	return filepath.Join(a.Dir(), "drafts", fmt.Sprintf("%x.%s", sum[:8], extension))
}

// LoadDraft returns a draft, or nil if there is none. If the program was killed while
// EditRationale ran, the draft has what the editor had saved.
func (a *App) LoadDraft(name string) (*Entry, error) {
	var draft *Entry
	if err := files.ReadJSON(a.draftPath(name, "json"), &draft); err != nil {
		return nil, err
	}
	why, err := readRationale(a.draftPath(name, "md"))
	if errors.Is(err, fs.ErrNotExist) {
		return draft, nil
	} else if why == "" {
		return draft, err
	}
	if draft == nil {
		draft = &Entry{}
	}
	draft.Why = why
	return draft, err
}

// SaveDraft replaces a draft. Nil removes it.
func (a *App) SaveDraft(name string, draft *Entry) error {
	path := a.draftPath(name, "json")
	if draft == nil {
		return errors.Join(removeIfThere(path), removeIfThere(a.draftPath(name, "md")))
	}
	// Not MkdirAll, which would bring back the folder of a store that was moved or deleted.
	if err := os.Mkdir(filepath.Dir(path), 0o700); err != nil && !errors.Is(err, fs.ErrExist) {
		return err
	}
	if err := files.WriteJSON(path, draft); err != nil {
		return err
	}
	return removeIfThere(a.draftPath(name, "md"))
}

// EditRationale saves a draft, hands edit a file that holds its rationale, and returns what the
// file holds afterwards. The file stays until the draft is next saved. Text comes back even with an error.
func (a *App) EditRationale(name string, draft Entry, edit func(path string) error) (string, error) {
	path := a.draftPath(name, "md")
	if err := a.SaveDraft(name, &draft); err != nil {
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

func removeIfThere(path string) error {
	if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
