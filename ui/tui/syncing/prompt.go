package syncing

import (
	"context"
	"errors"
	"strings"

	"precedent/app"
	"precedent/app/team"
	"precedent/ui/draw"
	"precedent/ui/tui/keys"
	"precedent/ui/tui/present"
	"precedent/ui/tui/view"
)

// Connector points a store at a remote, in the background. What it returns is called inside Update once it has worked.
type Connector func(ctx context.Context, url string, yes bool) (then func(), err error)

// Offer fills a RemotePrompt with the remote that the project names, if there is one.
func Offer(prompt *view.Prompt, target team.Target) {
	if target.URL != "" {
		prompt.Input.Suggest(target.URL)
		prompt.About = strings.TrimSpace("This project names " + target.URL + " as its team's log. " + target.Warning())
	}
}

// RemotePrompt asks for a remote's URL and connects to it. If it is another team's, it asks again.
func RemotePrompt(env *view.Env, title string, connect Connector) *view.Prompt {
	prompt := &view.Prompt{Env: env, Title: title, Input: view.NewInput("git+https://host/repo, a folder, or s3://bucket/prefix"),
		About: "A git repository is git+https://host/repo or git+ssh:user@host:repo. A shared folder is its path. " +
			"An S3 bucket is s3://bucket/prefix, with ?endpoint=, region= or profile= if it needs them. Whoever can read the remote can read the log.",
		Busy: func() draw.Line {
			doing := draw.Accent.Text("connecting…")
			if env.Progress.Stage != "" {
				doing = present.Progress(env.Progress, 30)
			}
			return draw.Dotted(doing, draw.Dim.Text(keys.For(keys.Back)+" stops waiting"))
		},
	}
	confirmed := false
	prompt.Accept = func(text string, done func(error)) {
		url, yes := strings.TrimSpace(text), confirmed
		confirmed = false
		view.Connect(env.Ctx, env.Tasks, func(ctx context.Context) (func(), error) { return connect(ctx, url, yes) }, func(then func(), err error) {
			if errors.Is(err, app.ErrOtherTeam) {
				done(errors.New("the remote has not been changed"))
				env.Push(&view.Question{Env: env, Title: "Send this store's history there?", Text: err.Error(), Yes: func() {
					confirmed = true
					prompt.Do(keys.Open)
				}})
			} else if done(err); err == nil {
				then()
			}
		})
	}
	return prompt
}
