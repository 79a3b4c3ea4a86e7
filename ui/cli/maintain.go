package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"precedent/app"
	"precedent/app/answers"
	"precedent/app/secrets"
	"precedent/model"
	"precedent/ui/cli/cmdline"
	"precedent/ui/cli/view"
	"precedent/ui/text"
)

// doctorAnswer adds the count of events that are dated in the future. They are no damage, so they fail no check.
type doctorAnswer struct {
	answers.Diagnosis
	Misdated int `json:"future_dated,omitempty"`
}

func (c *cli) doctor() *cobra.Command {
	var repair, findSecrets bool
	cmd := &cobra.Command{
		Use:        "doctor",
		SuggestFor: []string{"fsck", "verify", "repair"},
		Short:      "Check the store and the remote, and repair them",
		Long: `Checks hashes, chains and seals, the graph against a fresh replay, and the log
against the remote. With meaning on, it also checks the model. It exits 1 if
anything is wrong, and says how to mend it.

--repair puts back the segments that the remote lost or damaged, from verified
local copies. Whatever it replaces is copied aside first.

--secrets looks for credentials instead: in every event, retracted ones too, and
in drafts and files set aside. It says where each one is without showing it, and
exits 1 if there are any.`,
		Example: `  precedent doctor
  precedent doctor --repair
  precedent doctor --secrets`,
		Args: cmdline.ArgsFromUse,
		RunE: func(cmd *cobra.Command, _ []string) error {
			c.ownsSync = true
			a, err := c.open()
			if err != nil {
				return err
			}
			c.progress.Begin("checking")
			if findSecrets {
				return c.reportSecrets(cmd, a)
			}
			found, err := cmdline.ResultUntilSignal(cmd, func(ctx context.Context) (answers.Diagnosis, error) { return a.Doctor(ctx, repair) })
			if err != nil {
				return err
			}
			if len(found.Problems) > 0 {
				err = fmt.Errorf("the doctor found %s", text.Count(len(found.Problems), "problem"))
				if !c.forPeople() { // the text gives each problem's fix beside it
					err = fmt.Errorf("%w: %w", err, found.Problems[0].Refusal())
				}
			} else {
				err = c.checkTeam()
			}
			found.Problems = withFixes(found.Problems)
			found.Warning = deadPatternsWarning(cmd.Context(), a)
			status, _ := a.Status(cmd.Context()) // whatever makes this fail is among the problems
			return answerWith(c, doctorAnswer{found, status.Misdated}, func(p *view.Page, d doctorAnswer) {
				view.Diagnosis(p, d.Diagnosis)
				view.FutureDates(p, d.Misdated)
			}, err)
		},
	}
	cmd.Flags().BoolVar(&repair, "repair", false, "mend what can be mended from good copies")
	cmd.Flags().BoolVar(&findSecrets, "secrets", false, "look for credentials in what is already stored")
	cmd.MarkFlagsMutuallyExclusive("repair", "secrets")
	return cmd
}

// reportSecrets is doctor --secrets.
func (c *cli) reportSecrets(cmd *cobra.Command, a *app.App) error {
	report, err := cmdline.ResultUntilSignal(cmd, func(ctx context.Context) (secrets.Report, error) { return secrets.Search(ctx, a) })
	if err != nil {
		return err
	}
	return answerWith(c, report, view.Secrets, report.Refusal())
}

type rebuildAnswer struct {
	Applied int `json:"applied"`
}

func (c *cli) rebuild() *cobra.Command {
	return &cobra.Command{
		Use:   "rebuild",
		Short: "Derive the graph from the log again",
		Long: `Discards the graph and the search index, and derives them from the log. Nothing
can be lost. A graph that is missing or damaged does this by itself.`,
		Example: `  precedent rebuild`,
		Args:    cmdline.ArgsFromUse,
		RunE: func(*cobra.Command, []string) error {
			return use(c, func(ctx context.Context, a *app.App) (rebuildAnswer, error) {
				applied, err := a.Rebuild(ctx)
				return rebuildAnswer{applied}, err
			}, func(p *view.Page, r rebuildAnswer) {
				view.Done(p, "Rebuilt the graph from "+text.Count(r.Applied, "decision")+".")
			})
		},
	}
}

// rotateAnswer adds the keys that kgai's scripts read.
type rotateAnswer struct {
	answers.Rotation
	Rotated bool            `json:"rotated"`
	New     model.InstallID `json:"install"`
	Former  model.InstallID `json:"old_install"`
}

func (c *cli) rotate() *cobra.Command {
	return &cobra.Command{
		Use:   "rotate",
		Short: "Give a copied or restored store an identity of its own",
		Long: `Gives the store a new install id and key, and records again, under that id, the
decisions that could not be pushed under the old one. Run it when a write or a
sync tells you to: after a store was copied, or restored from a backup.`,
		Example: `  precedent rotate`,
		Args:    cmdline.ArgsFromUse,
		RunE: func(*cobra.Command, []string) error {
			return use(c, func(ctx context.Context, a *app.App) (rotateAnswer, error) {
				c.progress.Begin("rotating")
				r, err := a.Rotate(ctx)
				return rotateAnswer{r, true, r.Install, r.Old}, err
			}, func(p *view.Page, r rotateAnswer) { view.Rotation(p, r.Rotation) })
		},
	}
}
