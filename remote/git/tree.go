package git

import (
	"slices"
	"strings"

	"precedent/remote"
)

// tree is what one writer's ref holds. The zero tree stands for a ref that does not exist. A tree is never
// changed in place.
type tree struct {
	// Head is the id of the git object that the ref points at.
	Head string
	// IsCommit is false if somebody pointed the ref at another kind of object. It then holds nothing.
	IsCommit bool
	// Objects are sorted by key. The tag of each is the id of its blob.
	Objects []remote.Object
}

func (t tree) search(key string) (index int, found bool) {
	return slices.BinarySearchFunc(t.Objects, key, func(o remote.Object, key string) int { return strings.Compare(o.Key, key) })
}

func (t tree) find(key string) (remote.Object, bool) {
	if i, found := t.search(key); found {
		return t.Objects[i], true
	}
	return remote.Object{}, false
}

// after returns the objects whose keys sort after key.
func (t tree) after(key string) []remote.Object {
	i, found := t.search(key)
	if found {
		i++
	}
	return t.Objects[i:]
}

// child returns the tree of a commit that changed these objects. One with no tag was deleted.
func (t tree) child(commit string, changed []remote.Object) tree {
	child := tree{Head: commit, IsCommit: true, Objects: slices.Clone(t.Objects)}
	for _, object := range changed {
		i, found := child.search(object.Key)
		if found {
			child.Objects = slices.Delete(child.Objects, i, i+1)
		}
		if object.Tag != "" {
			child.Objects = slices.Insert(child.Objects, i, object)
		}
	}
	return child
}
