package form

import (
	"cmp"
	"context"
	"io"
	"os"
	"os/exec"
	"runtime"
	"strings"

	"precedent/app"
	"precedent/app/drafts"
	"precedent/model"
	"precedent/model/codes"
	"precedent/ui/tui/view"
)

// editing is a tea.ExecCommand: it has the terminal while the user's editor runs.
type editing struct {
	env    *view.Env
	name   string
	draft  app.Entry
	stdin  io.Reader
	stdout io.Writer
}

func (e *editing) SetStdin(r io.Reader)  { e.stdin = r }
func (e *editing) SetStdout(w io.Writer) { e.stdout = w }
func (*editing) SetStderr(io.Writer)     {} // it is not the terminal while the UI runs

func (e *editing) Run() (err error) {
	_ = e.env.FlushDrafts() // so that no earlier save comes after the editor's
	e.draft.Why, err = drafts.Of(e.env.App).EditRationale(e.name, e.draft, func(path string) error {
		editor, words := editorCommand(runtime.GOOS, cmp.Or(strings.TrimSpace(os.Getenv("VISUAL")), strings.TrimSpace(os.Getenv("EDITOR"))))
		cmd := exec.CommandContext(context.WithoutCancel(e.env.Ctx), words[0], append(words[1:], path)...) // it is left to save its work
		cmd.Stdin, cmd.Stdout, cmd.Stderr = e.stdin, e.stdout, e.stdout
		if err := cmd.Run(); err != nil {
			return model.Refuse(codes.EditorFailed, "the editor %q failed: %w", editor, err)
		}
		return nil
	})
	return err
}

// editorCommand is the editor that a setting names, and the words that run it on a file that follows them.
// The setting is the path of a program, spaces and all, or else a command with arguments, as git takes it.
func editorCommand(system, setting string) (editor string, words []string) {
	if _, err := exec.LookPath(setting); err == nil {
		return setting, []string{setting}
	}
	if system != "windows" {
		editor = cmp.Or(setting, "vi")
		return editor, []string{"sh", "-c", editor + ` "$@"`, editor}
	}
	editor = cmp.Or(setting, "notepad")
	if quote := editor[:1]; quote == `"` || quote == "'" {
		program, arguments, _ := strings.Cut(editor[1:], quote)
		return editor, append([]string{program}, strings.Fields(arguments)...)
	}
	return editor, strings.Fields(editor)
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
