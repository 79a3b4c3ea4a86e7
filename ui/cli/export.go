package cli

import (
	"cmp"
	"context"
	"errors"
	"io"

	"github.com/spf13/cobra"

	"precedent/app"
	"precedent/ui/cli/cmdline"
	"precedent/ui/cli/complete"
	"precedent/ui/cli/jsonout"
	"precedent/ui/cli/view"
	"precedent/ui/export"
)

func (c *cli) export() *cobra.Command {
	var r export.Request
	cmd := &cobra.Command{
		Use:   "export",
		Short: "Write the graph as Markdown, a diagram, a table or JSON",
		Long: `--format md writes a linked folder of pages that reads well on a git host.
mermaid and dot draw the graph. csv and ndjson list the decisions. A file is
replaced only once the whole export is written.

--canonical, the default, is the sorted dump with its digest. Two stores that
hold the same log give the same digest, and so does kgai.`,
		Example: `  precedent export --format md --out docs/decisions
  precedent export --format mermaid --element service:Cart --depth 1
  precedent export --canonical`,
		Args: cmdline.ArgsFromUse,
		PreRunE: func(*cobra.Command, []string) error {
			if r.Format == "" && (r.Element != "" || r.Depth != 0) {
				return errors.New("--element and --depth need --format")
			}
			r.Format = cmp.Or(r.Format, export.Canonical)
			return nil
		},
		RunE: func(cmd *cobra.Command, _ []string) error {
			if r.Out == "-" {
				r.Out = ""
			}
			// The canonical dump on standard output is an answer about this store, and so is its failure.
			// Every other export would pass for the team's log, and may replace an earlier export of it.
			isAnswer, open := r.Format == export.Canonical && r.Out == "", c.openForCheck
			if isAnswer {
				open = c.open
			}
			c.document = r.Out == "" && !isAnswer
			a, err := open()
			if err != nil {
				return err
			}
			c.progress.Begin("exporting")
			if r.Out != "" {
				result, err := query(c, a, func(ctx context.Context, a *app.App) (export.Result, error) {
					return export.Write(ctx, a, r, io.Discard)
				})
				if err != nil {
					return err
				}
				return answer(c, result, view.Exported)
			}
			result, err := exportTo(cmd.Context(), a, r, c.progress.StoppedBy(c.Out))
			if err != nil {
				return err
			} else if result.Warning != "" {
				c.tell(view.Warning, result.Warning)
			}
			c.warn(c.leaveStore(), nil)
			return nil
		},
	}
	flags := cmd.Flags()
	cmdline.FormatFlag(cmd, &r.Format, export.Formats())
	flags.StringVar(&r.Out, "out", "", "write to this `PATH`: a file, or a folder for md")
	flags.StringVar(&r.Element, "element", "", "draw only what is near this `ELEMENT`")
	flags.Var(cmdline.Positive(&r.Depth), "depth", "draw what is within N links of it")
	flags.Bool("canonical", false, "the sorted dump, with its digest")
	cmd.MarkFlagsMutuallyExclusive("canonical", "format")
	complete.Flag(cmd, "element", c.completing(complete.Elements))
	return cmd
}

func exportTo(ctx context.Context, a *app.App, r export.Request, w io.Writer) (result export.Result, err error) {
	asJSON := jsonout.NewInertWriter(w)
	switch r.Format {
	case export.Canonical, "ndjson":
		result, err = export.Write(ctx, a, r, asJSON)
	default:
		result, err = export.Write(ctx, a, r, w)
	}
	return result, cmp.Or(err, asJSON.Flush())
}
