package settings

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"github.com/pelletier/go-toml/v2"

	"precedent/app/project"
	"precedent/model"
	"precedent/model/codes"
	"precedent/remote/backends"
)

// ProjectFileName is the file that a team commits at the top of its repository.
const ProjectFileName = project.FileName

const maxProjectFile = 128 << 10

// GitRemotePrefix starts a remote that is the name of a git remote, as in "git:origin". Each clone then uses
// its own address for the repository, be that SSH or HTTPS.
const GitRemotePrefix = "git:"

// ProjectFile is what the team has committed. It came from someone else, so reading it contacts nothing.
type ProjectFile struct {
	// Remote is as it is written: a URL, a folder, or "git:" and the name of a git remote.
	Remote string `toml:"remote"`
	// Origin is the owner and name of the repository that "git:origin" means, as in "acme/shop". A fork has another.
	Origin string `toml:"origin"`
	Repo   string `toml:"repo"`
	Prompt string `toml:"prompt"`
	Review Review `toml:"review"`
	// Status maps the team's own status words in decision records to what they mean.
	Status map[string]string `toml:"status"`
}

// GitRemote returns the name of the git remote, if Remote is one.
func (f ProjectFile) GitRemote() (name string, ok bool) {
	name, ok = strings.CutPrefix(f.Remote, GitRemotePrefix)
	return name, ok && name != "" && !strings.ContainsAny(name, "/:@")
}

func (f ProjectFile) values() values {
	return values{Prompt: model.Scalar(f.Prompt), Repo: model.Scalar(f.Repo), Review: model.Scalar(f.Review)}
}

// ProjectFile reads the project's file. The result is empty if there is none.
// No error quotes what may be a credential.
func (s Files) ProjectFile() (ProjectFile, error) {
	if s.Project == "" {
		return ProjectFile{}, nil
	}
	content, err := readProjectFile(s.projectPath())
	if err != nil {
		return ProjectFile{}, s.badProjectFile(err)
	}
	file, err := parseProjectFile(content)
	if err != nil {
		return ProjectFile{}, s.badProjectFile(err)
	}
	return file, nil
}

// defaultBranchFile is the project's file on the default git branch. It is empty if that cannot be read, since the
// mistake cannot be mended from here.
func (s Files) defaultBranchFile(ctx context.Context) ProjectFile {
	if s.Project == "" {
		return ProjectFile{}
	}
	content, _ := io.ReadAll(model.DecodeText(bytes.NewReader(project.TeamsFile(ctx, s.Project, maxProjectFile))))
	if file, err := parseProjectFile(content); err == nil {
		return file
	}
	return ProjectFile{}
}

func (s Files) projectPath() string { return filepath.Join(s.Project, ProjectFileName) }

func (s Files) badProjectFile(cause error) error {
	return model.Refuse(codes.BadProjectFile, "%s: %w", s.projectPath(), cause).
		About(model.Details{Path: s.projectPath()}).Advise(model.RefusalOf(cause).Advice)
}

// readProjectFile returns the file as UTF-8, or nothing if it does not exist.
func readProjectFile(path string) ([]byte, error) {
	switch info, err := os.Stat(path); {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, errors.New("it is not an ordinary file")
	case info.Size() > maxProjectFile:
		return nil, fmt.Errorf("it is larger than %d KiB", maxProjectFile>>10)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(model.DecodeText(file), 2*maxProjectFile))
}

func parseProjectFile(content []byte) (file ProjectFile, err error) {
	if len(content) == 0 {
		return file, nil
	}
	if !utf8.Valid(content) {
		return file, model.Refuse(codes.BadProjectFile, "it is not UTF-8 text").Advise("save it as UTF-8")
	}
	if what := model.FindSecret(string(content)); what != "" {
		return file, model.Refuse(codes.BadProjectFile, "it seems to hold %s, which everyone with the repository can read", what).
			Advise("take the credential out of the file, and revoke it if the file was pushed")
	}
	if err := toml.NewDecoder(bytes.NewReader(content)).DisallowUnknownFields().Decode(&file); err != nil {
		return file, explainTOML(err)
	}
	file.Remote, file.Repo, file.Prompt = strings.TrimSpace(file.Remote), strings.TrimSpace(file.Repo), strings.TrimSpace(file.Prompt)
	file.Prompt = strings.ReplaceAll(file.Prompt, "\r\n", "\n")
	file.Review = Review(model.Norm(string(file.Review)))
	return file, file.check()
}

func (f ProjectFile) check() error {
	for _, key := range settingKeys {
		// In TOML, a key that is added at the end of the file belongs to the last table.
		if _, misplaced := f.Status[key.name]; misplaced && (key.name != reviewKey.name || checkReview(model.Norm(f.Status[key.name])) == nil) {
			return model.Refuse(codes.BadProjectFile, "%s is inside the table [status]", key.name).Advise("move that line above [status]")
		}
	}
	var badRemote, badRepo error
	if _, isName := f.GitRemote(); f.Remote != "" && !isName {
		_, badRemote = backends.Parse(f.Remote)
	}
	if f.Repo != "" {
		badRepo = checkRepo(f.Repo)
	}
	return cmp.Or(badRemote, badRepo, checkReview(string(cmp.Or(f.Review, ReviewNever))))
}

// explainTOML names the line of a mistake. It leaves out the line's value, which may be a credential.
// An unknown key is a mistake too: a misspelt "review" would otherwise turn review off unnoticed.
func explainTOML(err error) error {
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		line, _ := unknown.Errors[0].Position()
		return model.Refuse(codes.BadProjectFile, "line %d has the unknown key %.30q", line, strings.Join(unknown.Errors[0].Key(), ".")).
			Advise("the keys are remote, origin, repo, prompt, review and the table [status], and credentials never belong here; a key of a later version needs an upgrade")
	}
	if mistake, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, column := mistake.Position()
		return fmt.Errorf("line %d cannot be read at column %d", line, column)
	}
	return errors.New("it is not valid TOML")
}
