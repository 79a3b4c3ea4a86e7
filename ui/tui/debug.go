package tui

import (
	"errors"
	"os"
	"path/filepath"

	"precedent/app"
)

// debugFile appends to debug.log in a store's folder, since the UI has the terminal. It drops what
// is written while the folder holds no store, because a stray file would keep one from being made there.
type debugFile struct{ store string }

func (d debugFile) Write(line []byte) (int, error) {
	if !app.Exists(d.store) {
		return len(line), nil
	}
	file, err := os.OpenFile(filepath.Join(d.store, "debug.log"), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return 0, err
	}
	n, err := file.Write(line)
	return n, errors.Join(err, file.Close())
}
