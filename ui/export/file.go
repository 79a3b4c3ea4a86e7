package export

import (
	"bufio"
	"context"
	"crypto/rand"
	"errors"
	"io"
	"os"
	"path/filepath"

	"precedent/app"
	"precedent/model"
	"precedent/model/codes"
)

// writeFile replaces the file whole or not at all.
func writeFile(ctx context.Context, a *app.App, path string, produce func(app.Whole, io.Writer) error) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	old, err := os.Stat(path)
	switch {
	case err == nil && old.IsDir() || os.IsPathSeparator(path[len(path)-1]):
		return model.Refuse(codes.BadInput, "%s is a folder", path).Advise("give --out the name of a file")
	case err != nil:
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			return err
		}
	case !old.Mode().IsRegular(): // a pipe or a device
		file, err := os.OpenFile(path, os.O_WRONLY, 0)
		if err != nil {
			return err
		}
		return errors.Join(a.Spool(ctx, file, produce), file.Close())
	}
	return a.ReadWhole(ctx, func(g app.Whole) error {
		return replaceFile(ctx, path, old, func(w io.Writer) error { return produce(g, w) })
	})
}

// replaceFile writes a new file beside path and renames it. old is the file that is there, or nil.
func replaceFile(ctx context.Context, path string, old os.FileInfo, produce func(io.Writer) error) error {
	file, err := os.OpenFile(filepath.Join(filepath.Dir(path), ".precedent-export-"+rand.Text()), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	if old != nil {
		err = file.Chmod(old.Mode())
	}
	buffered := bufio.NewWriterSize(untilDone{ctx, file}, 64<<10)
	if err == nil {
		err = produce(buffered)
	}
	if err == nil {
		err = buffered.Flush()
	}
	if err = errors.Join(err, file.Close()); err == nil {
		err = os.Rename(file.Name(), path)
	}
	if err != nil {
		_ = os.Remove(file.Name())
	}
	return err
}

// untilDone is a writer that fails once its context has ended.
type untilDone struct {
	ctx context.Context
	w   io.Writer
}

func (u untilDone) Write(p []byte) (int, error) {
	if err := u.ctx.Err(); err != nil {
		return 0, err
	}
	return u.w.Write(p)
}
