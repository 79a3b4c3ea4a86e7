package files

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"io/fs"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/natefinch/atomic"
	"github.com/rogpeppe/go-internal/robustio"

	"precedent/model"
	"precedent/model/codes"
)

// ReadJSON reads a file that a person may have edited. It leaves into as it is if there is
// none, or it is blank.
func ReadJSON[T any](path string, into *T) error {
	content, err := robustio.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	content, err = io.ReadAll(model.DecodeText(bytes.NewReader(content)))
	if err == nil && len(bytes.TrimSpace(content)) > 0 {
		err = json.Unmarshal(content, into, json.MatchCaseInsensitiveNames(true), jsontext.AllowDuplicateNames(true))
	}
	if field, ok := errors.AsType[*json.SemanticError](err); ok {
		return model.Refuse(codes.BadFile, "%s has the wrong kind of value at %q", path, cmp.Or(field.JSONPointer, "/")).
			Advise(`correct the file to the form {"key": "text"}, or delete it`)
	}
	if err != nil {
		return model.Refuse(codes.BadFile, "%s is not valid JSON: %w", path, err).About(model.Details{Path: path})
	}
	return nil
}

// WriteJSON replaces a file whole. Where path is a symbolic link, as into someone's dotfiles, that stays.
func WriteJSON[T any](path string, value T) error {
	content, err := json.Marshal(value, jsontext.WithIndent("  "), json.Deterministic(true), json.FormatNilSliceAsNull(true), jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return err
	}
	return atomic.WriteFile(RealPath(path), bytes.NewReader(append(content, '\n')))
}
