package meaning

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path"
	"strings"
	"time"

	"precedent/app/answers"
	"precedent/internal/bert"
	"precedent/model"
	"precedent/model/codes"
)

// Source is a model on a hub that works like Hugging Face, with exactly the files that are expected of it.
type Source struct {
	Hub, Repository, Revision string
	Files                     map[string]Pin
}

// Pin is the size and the SHA-256 that a file must have.
type Pin struct {
	Size   int64
	SHA256 string
}

// StandardSource returns the model that Precedent is tuned for. As with other clients of Hugging Face,
// HF_ENDPOINT names a mirror.
func StandardSource() Source {
	return Source{
		Hub:        cmp.Or(os.Getenv("HF_ENDPOINT"), "https://huggingface.co"),
		Repository: "sentence-transformers/all-MiniLM-L6-v2",
		Revision:   "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
		Files: map[string]Pin{
			bert.ConfigFile:     {612, "953f9c0d463486b10a6871cc2fd59f223b2c70184f49815e7efbcab5d8908b41"},
			bert.VocabularyFile: {231_508, "07eced375cec144d27c900241f3e339478dec958f92fddbc551f295c992038a3"},
			bert.WeightsFile:    {90_868_376, "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db"},
		},
	}
}

// longestSilence is how long a download may receive nothing.
const longestSilence = time.Minute

var errSilent = errors.New("the server sent nothing for a minute")

// Fetch downloads a model and installs it, unless an intact one is installed already.
func (d ModelDir) Fetch(ctx context.Context, from Source, report func(answers.Progress)) error {
	if on, err := d.Verify(); on && err == nil {
		return nil
	}
	progress := answers.Progress{Stage: "downloading the model"}
	for _, pin := range from.Files {
		progress.Total += pin.Size
	}
	return d.install(ctx, path.Base(from.Repository), func(name string, to io.Writer) error {
		return from.download(ctx, name, to, func(bytes int) {
			progress.Done += int64(bytes)
			report(progress)
		})
	})
}

// download writes one file, and fails if it is not the pinned one. It calls received as the bytes arrive.
func (s Source) download(ctx context.Context, name string, to io.Writer, received func(bytes int)) error {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	silence := time.AfterFunc(longestSilence, func() { stop(errSilent) })
	defer silence.Stop()
	pin, sum := s.Files[name], sha256.New()
	url := strings.Join([]string{strings.TrimRight(s.Hub, "/"), s.Repository, "resolve", s.Revision, name}, "/")
	err := get(ctx, url, pin.Size+1, io.MultiWriter(to, sum, counter(func(bytes int) {
		silence.Reset(longestSilence)
		received(bytes)
	})))
	if err != nil {
		return model.Refuse(codes.CannotFetchModel, "cannot download %s of %s: %w", name, s.Repository, cmp.Or(context.Cause(ctx), err))
	}
	if hex.EncodeToString(sum.Sum(nil)) != pin.SHA256 {
		return model.Refuse(codes.CannotFetchModel, "the %s that was downloaded for %s does not have the expected hash, so it was discarded", name, s.Repository)
	}
	return nil
}

// get writes at most limit bytes of what a URL serves.
func get(ctx context.Context, url string, limit int64, to io.Writer) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("%s answered with status %d", request.URL.Host, response.StatusCode)
	}
	_, err = io.Copy(to, io.LimitReader(response.Body, limit))
	return err
}

// counter is a writer that is only told how many bytes were written.
type counter func(bytes int)

func (count counter) Write(data []byte) (int, error) {
	count(len(data))
	return len(data), nil
}
