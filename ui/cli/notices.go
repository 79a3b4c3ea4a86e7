package cli

import (
	"fmt"
	"strings"

	"precedent/app"
	"precedent/app/autosync"
	"precedent/app/team"
	"precedent/model"
	"precedent/ui/cli/jsonout"
	"precedent/ui/cli/terminal"
	"precedent/ui/cli/view"
)

// checkTeam is team.Check for this command's workspace.
func (c *cli) checkTeam() error {
	w, err := c.workspace()
	if err != nil {
		return err
	}
	return team.Check(c.running.Context(), w.Settings())
}

// leaveStore ends a command's work on the store. It starts what is due in the background, and
// returns what the answer must add. It comes before the answer, since a closed pipe ends
// the process there, and what was recorded must still be pushed.
func (c *cli) leaveStore() (n jsonout.Notices) {
	c.progress.Stop()
	if c.located == nil || c.left {
		return n
	}
	c.left = true
	if err := c.checkTeam(); err != nil && !c.teamJoinFailed {
		n.Team = new(withFix(app.ProblemOf(err)))
	}
	n.StoreNote = strings.Join(c.located.Notes, " ")
	if c.opened != nil {
		c.opened.Meaning().Start()
	}
	if c.opened != nil && !c.ownsSync {
		n.SyncWarning = c.startSync(c.opened)
	}
	return n
}

// startSync starts a background sync if one is due. It returns a warning if the answer may be out of date.
func (c *cli) startSync(a *app.App) (warning string) {
	state, err := a.SyncState()
	// A stale store is being pulled already.
	if err == nil && (!c.freshness.Stale || state.Unpushed > 0) {
		err = autosync.Start(a)
	}
	switch run := state.LastSync; {
	case err != nil:
		return fmt.Sprintf("A background sync could not start: %v. Run `precedent sync`.", err)
	case !c.showsSync && state.Remote != "" && run != nil && len(run.Problems) > 0:
		return fmt.Sprintf("The last sync failed: %s. `precedent status` has the fix.", run.Problems[0].Error)
	case c.freshness.Stale:
		return view.Stale(c.freshness.LastGood)
	}
	return ""
}

// warn shows the notices to a person. failure is the command's error, which is not repeated.
func (c *cli) warn(n jsonout.Notices, failure error) {
	warnings := []string{n.StoreNote, n.SyncWarning}
	if n.Team != nil && n.Team.Code != model.CodeOf(failure) {
		warnings = append(warnings, view.Sentences(n.Team.Error, n.Team.Hint))
	}
	for _, warning := range warnings {
		if warning != "" && c.document {
			c.tell(view.Warning, warning) // there is no JSON to carry it
		} else if warning != "" {
			c.aside(view.Warning, warning)
		}
	}
}

// tell writes to standard error, whoever reads that. If it fails there is nowhere left to say so.
func (c *cli) tell(draw func(*view.Page, string), message string) {
	c.progress.Stop()
	_ = terminal.Print(c.Err, func(p *view.Page) { draw(p, message) })
}
