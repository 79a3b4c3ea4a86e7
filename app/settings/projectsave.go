package settings

import (
	"bytes"
	_ "embed"
	"os"
	"slices"
	"strings"

	"github.com/natefinch/atomic"
	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

// newProjectFile is what a project's file starts with.
//
//go:embed new-project-file.toml
var newProjectFile string

// SaveProjectRemote writes the remote to the project's file, and repo too if the file has none and it is
// a valid name. origin is written unless it is empty and the file has none. Comments and all other lines stay as they are.
func (s Files) SaveProjectRemote(remote, origin, repo string) error {
	file, err := s.ProjectFile()
	if err != nil {
		return err
	}
	path := s.projectPath()
	content, err := readProjectFile(path)
	if err != nil {
		return err
	}
	if file.Repo == "" && checkRepo(repo) == nil {
		content = withValue(content, repoKey.name, repo)
	}
	if origin != "" || file.Origin != "" {
		content = withValue(content, "origin", origin)
	}
	content = withValue(content, remoteKey.name, remote)
	if _, err := parseProjectFile(content); err != nil {
		return s.badProjectFile(err)
	}
	if _, err := os.Lstat(path); err != nil {
		return os.WriteFile(path, append([]byte(newProjectFile), content...), 0o666)
	}
	// This replaces a symbolic link, which someone else's repository could aim at any of the user's files.
	return atomic.WriteFile(path, bytes.NewReader(content))
}

// withValue sets a top-level key in valid TOML. A key that is not there yet goes on the first line.
func withValue(content []byte, key, value string) []byte {
	line, _ := toml.Marshal(map[string]string{key: value}) // any string can be written
	var parser unstable.Parser
	for parser.Reset(content); parser.NextExpression() && parser.Expression().Kind == unstable.KeyValue; {
		if name := parser.Expression().Key(); name.Next() && strings.EqualFold(string(name.Node().Data), key) {
			old := parser.Expression().Value().Raw
			_, quoted, _ := bytes.Cut(bytes.TrimSpace(line), []byte(" = "))
			return slices.Concat(content[:old.Offset], quoted, content[old.Offset+old.Length:])
		}
	}
	if bytes.Contains(content, []byte("\r\n")) {
		line = bytes.ReplaceAll(line, []byte("\n"), []byte("\r\n"))
	}
	return append(line, content...)
}
