package form

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"strings"

	"precedent/app"
	"precedent/model"
	"precedent/ui/tui/view"
)

// editing is a tea.ExecCommand: it has the terminal while the user's editor runs.
type editing struct {
	env            *view.Env
	name           string
	draft          app.Entry
	stdin          io.Reader
	stdout, stderr io.Writer
}

func (e *editing) SetStdin(r io.Reader)  { e.stdin = r }
func (e *editing) SetStdout(w io.Writer) { e.stdout = w }
func (e *editing) SetStderr(w io.Writer) { e.stderr = w }

func (e *editing) Run() (err error) {
	_ = e.env.FlushDrafts() // so that no earlier save comes after the editor's
	e.draft.Why, err = e.env.App.EditRationale(e.name, e.draft, func(path string) error {
		editor, cmd := editorCommand(e.env.Ctx, path)
		cmd.Stdin, cmd.Stdout, cmd.Stderr = e.stdin, e.stdout, e.stderr
		if err := cmd.Run(); err != nil {
			return model.WithHint(fmt.Errorf("the editor %q failed: %w", editor, err), "set VISUAL or EDITOR to the command of your editor")
		}
		return nil
	})
	return err
}

// editorCommand reads the setting as git does: it is a shell command, and may have arguments.
func editorCommand(ctx context.Context, path string) (string, *exec.Cmd) {
	ctx = context.WithoutCancel(ctx) // an editor is left to save its work
	editor := cmp.Or(strings.TrimSpace(os.Getenv("VISUAL")), strings.TrimSpace(os.Getenv("EDITOR")))
	if runtime.GOOS != "windows" {
		editor = cmp.Or(editor, "vi")
		return editor, exec.CommandContext(ctx, "sh", "-c", editor+` "$@"`, editor, path)
	}
	editor = cmp.Or(editor, "notepad")
	words := strings.Fields(editor)
	if quoted := strings.SplitN(editor, `"`, 3); len(quoted) == 3 && quoted[0] == "" {
		words = append([]string{quoted[1]}, strings.Fields(quoted[2])...)
	}
	return editor, exec.CommandContext(ctx, words[0], append(words[1:], path)...)
}

func (f *Form) openEditor() {
	edit := &editing{env: f.env, name: f.spec.Draft, draft: f.draft()}
	f.env.Exec(edit, func(err error) {
		f.why.set(edit.draft.Why)
		f.moveTo(len(f.rows))
		f.edited()
		f.err = err
	})
}
