package app

import (
	"cmp"
	"context"
	"os"
	"strings"
	"sync"

	"precedent/app/project"
	"precedent/app/settings"
	"precedent/model"
	"precedent/model/codes"
)

// This file applies the review setting. A write that it covers becomes a proposal, unless it calls skipReview.

// origin says where a write is made, and why the review setting makes it a proposal, if it does.
func (a *App) origin(ctx context.Context, o WriteOptions) (origin model.Origin, review string, err error) {
	if origin.Repo, err = a.Settings().Repo(ctx); err != nil {
		return origin, "", err
	}
	var head project.Head
	var reading sync.WaitGroup // both ask git, which takes longer than the write itself
	if a.options.Project != "" {
		reading.Go(func() { head = project.ReadHead(ctx, a.options.Project) })
	}
	level, err := a.Settings().Review(ctx)
	reading.Wait()
	origin.Branch, origin.Commit, origin.Agent = head.Branch, head.Commit, a.options.agent(o.Agent, level)
	switch {
	case level.Includes(settings.ReviewAlways):
		review = "this team reviews every decision"
	case level.Includes(settings.ReviewAgents) && origin.Agent != "":
		review = "this team reviews what agents decide"
	case level.Includes(settings.ReviewBranches) && head.IsOffDefaultBranch():
		review = "this team reviews what is decided on a git branch"
	}
	return origin, review, err
}

// skipReview is for a change that cannot wait as a proposal. A person may make it at once, and an agent under review
// may not make it. action completes "an agent may not".
func (w *writing) skipReview(action string) error {
	if w.review != "" && w.writer.Origin.Agent != "" {
		return model.Refuse(codes.NotForAgents, "%s, so an agent may not %s", w.review, action)
	}
	w.review = ""
	return nil
}

// agent is the agent that is at work, or "" for a person. named is what the front end knows of it.
func (o Options) agent(named string, level settings.Review) string {
	if named = strings.TrimSpace(cmp.Or(named, os.Getenv("PRECEDENT_AGENT"))); named == "" && level.Includes(settings.ReviewAgents) {
		return o.ShellAgent
	}
	return named
}

// IsRunByAgent reports whether the environment shows that an agent started this process.
func (a *App) IsRunByAgent(ctx context.Context) bool {
	level, _ := a.Settings().Review(ctx) // a value that cannot be read counts as never
	return a.options.agent("", level) != ""
}

// CheckMayChangeSettings keeps an agent that is under review from changing the review setting, the rules that it is
// given, or the name that it writes under.
func CheckMayChangeSettings(ctx context.Context, files settings.Files, o Options) error {
	level, _ := files.Review(ctx) // a value that cannot be read stops every write, and must be open to repair
	if level.Includes(settings.ReviewAgents) && o.agent("", level) != "" {
		return model.Refuse(codes.NotForAgents, "this team reviews what agents decide, so an agent may not change a setting")
	}
	return nil
}
