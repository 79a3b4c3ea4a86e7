package log

import (
	"bytes"
	"errors"
	"os"
	"slices"

	"precedent/model"
)

const orphansFile = "orphans"

// Orphans lists the installs that nobody writes as any more, and whose events may not all be in the remote:
// the store's former installs, and those that it imported. A sync pushes or re-records what is missing.
func (s *Store) Orphans() ([]model.InstallID, error) {
	content, err := s.ReadFile(orphansFile)
	if err != nil && !errors.Is(err, os.ErrNotExist) {
		return nil, err
	}
	var installs []model.InstallID
	for _, name := range bytes.Fields(content) {
		if install := model.InstallID(name); ValidInstall(install) {
			installs = append(installs, install)
		}
	}
	return installs, nil
}

// UpdateOrphans adds and drops orphans. The caller holds the "sync" lock.
func (s *Store) UpdateOrphans(add, drop []model.InstallID) error {
	before, err := s.Orphans()
	if err != nil {
		return err
	}
	after := slices.DeleteFunc(slices.Concat(before, add), func(id model.InstallID) bool { return slices.Contains(drop, id) })
	slices.Sort(after)
	if after = slices.Compact(after); slices.Equal(before, after) {
		return nil
	} else if len(after) == 0 {
		return s.Remove(orphansFile)
	}
	var content []byte
	for _, install := range after {
		content = append(append(content, install...), '\n')
	}
	return s.WriteFile(orphansFile, content)
}
