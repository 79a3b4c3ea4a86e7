package git

import (
	"fmt"
	"strings"

	"precedent/log"
	"precedent/model"
)

// refPrefix is followed by an install id. Such a ref is no git branch or tag, so an ordinary clone or
// fetch does not see it.
const refPrefix = "refs/precedent/writers/"

func refOf(writer model.InstallID) string { return refPrefix + string(writer) }

// Each part of a key or a path starts with a letter or a digit, so none is "..", ".git" or needs quoting.
const part = `[0-9a-z][0-9a-z_.-]*`

var keyPattern = lazily(`^((?:` + part + `/)+)([^/]+)/(` + part + `)$`)

// placeOf returns the writer whose ref holds an object, and the object's path in that ref's tree. The
// first four characters of its name become a folder, so that each commit rewrites only small trees.
//
//	segments/k12ab/000123-2.ndjson  is  segments/0001/000123-2.ndjson  in the ref of k12ab
func placeOf(key string) (writer model.InstallID, path string, err error) {
	parts := keyPattern().FindStringSubmatch(key)
	if parts == nil || !log.ValidInstall(model.InstallID(parts[2])) {
		return "", "", fmt.Errorf("%q is not the key of a writer's object", key)
	}
	folders, name := parts[1], parts[3]
	return model.InstallID(parts[2]), folders + name[:min(4, len(name))] + "/" + name, nil
}

// keyAt is the reverse of placeOf. ok is false for a path that placeOf would not give.
func keyAt(writer model.InstallID, path string) (key string, ok bool) {
	parts := strings.Split(path, "/")
	if len(parts) < 3 {
		return "", false
	}
	parts[len(parts)-2] = string(writer)
	key = strings.Join(parts, "/")
	_, back, err := placeOf(key)
	return key, err == nil && back == path
}
