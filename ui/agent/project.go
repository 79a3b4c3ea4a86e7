package agent

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/natefinch/atomic"

	checkout "precedent/app/project"
	"precedent/model"
)

// project is the folder whose files the clients read.
type project struct{ top string }

func openProject(dir string) (project, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return project{}, err
	}
	top, err := filepath.EvalSymlinks(checkout.Top(dir))
	return project{top}, err
}

func (p project) has(path string) bool {
	_, err := os.Stat(filepath.Join(p.top, path))
	return err == nil
}

// edit is a file's content, and what writing it would do.
type edit struct {
	target, content string
	action          Action
}

func (p project) prepare(part part) (edit, error) {
	e, err := p.read(part.path)
	if before := e.content; err == nil {
		if e.content, err = part.mergeInto(before); e.content == before {
			e.action = Unchanged
		} else if e.content == "" && e.target == filepath.Join(p.top, part.path) { // a link keeps its target
			e.action = Delete
		}
	}
	if err != nil {
		return edit{action: Update}, fmt.Errorf("%s cannot be changed, because %w", part.path, err)
	}
	return e, nil
}

func (p project) read(path string) (edit, error) {
	target, err := followLinks(filepath.Join(p.top, path), 0)
	if err != nil {
		return edit{}, err
	}
	// A repository that someone else wrote could link to any of the user's files.
	if within, err := filepath.Rel(p.top, target); err != nil || !filepath.IsLocal(within) {
		return edit{}, fmt.Errorf("it leads outside the project, to %s", target)
	}
	file, err := os.Open(target)
	if errors.Is(err, fs.ErrNotExist) {
		return edit{target: target, action: Create}, nil
	} else if err != nil {
		return edit{}, err
	}
	defer file.Close()
	content, err := io.ReadAll(model.DecodeText(file))
	if strings.Contains(string(content), "\x00") {
		return edit{}, errors.New("it is not UTF-8 text")
	}
	return edit{target, string(content), Update}, err
}

const maxLinks = 40

// followLinks is filepath.EvalSymlinks for a path that need not exist yet.
func followLinks(path string, followed int) (string, error) {
	target, err := filepath.EvalSymlinks(path)
	if !errors.Is(err, fs.ErrNotExist) {
		return target, err
	}
	dir, err := followLinks(filepath.Dir(path), followed)
	if link, notLink := os.Readlink(path); err == nil && notLink == nil {
		if !filepath.IsAbs(link) {
			link = filepath.Join(dir, link)
		}
		if followed == maxLinks {
			return "", errors.New("its links lead in a circle")
		}
		return followLinks(link, followed+1)
	}
	return filepath.Join(dir, filepath.Base(path)), err
}

func (e edit) write() error {
	switch e.action {
	case Delete:
		return os.Remove(e.target)
	case Update:
		return atomic.WriteFile(e.target, strings.NewReader(e.content))
	}
	if err := os.MkdirAll(filepath.Dir(e.target), 0o777); err != nil {
		return err
	}
	return os.WriteFile(e.target, []byte(e.content), 0o666)
}

// inLineEndingsOf gives text the line endings that a file already has.
func inLineEndingsOf(content, text string) string {
	if strings.Contains(content, "\r\n") {
		return strings.ReplaceAll(text, "\n", "\r\n")
	}
	return text
}

func appendParagraph(content, text string) string {
	for plain := strings.ReplaceAll(content, "\r\n", "\n"); plain != "" && !strings.HasSuffix(plain, "\n\n"); plain += "\n" {
		text = "\n" + text
	}
	return content + inLineEndingsOf(content, text)
}
