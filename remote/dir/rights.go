package dir

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"precedent/log"
	"precedent/model"
	"precedent/model/codes"
)

// Whoever may use the remote's folder may use what is made in it, whatever its maker's umask.
// Otherwise the first to push would own segments/, and shut the rest of the team out.

// makeShared makes a folder and its missing parents, each with the rights of the remote's own.
func makeShared(folder string, root fs.FileMode) error {
	parent := filepath.Dir(folder)
	if _, err := os.Stat(folder); !errors.Is(err, fs.ErrNotExist) || parent == folder {
		return err
	}
	if err := makeShared(parent, root); err != nil {
		return err
	}
	if err := log.MakeDir(disk, folder); err != nil {
		return err
	}
	addRights(folder, root&(fs.ModePerm|fs.ModeSetgid|fs.ModeSticky))
	return nil
}

// addRights adds to the mode of a file or folder.
func addRights(path string, rights fs.FileMode) {
	if info, err := os.Stat(path); err == nil && info.Mode()&rights != rights {
		_ = os.Chmod(path, info.Mode()|rights) // many shared drives keep no modes
	}
}

func (b Bucket) explain(err error) error {
	if !errors.Is(err, fs.ErrPermission) || model.CodeOf(err) != codes.Failed {
		return err
	}
	return model.Refuse(codes.AccessDenied, "%w", err).
		Advise("the whole team must be able to read and write " + b.Root + " and the folders in it: have their owner share them")
}
