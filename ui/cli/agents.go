package cli

import (
	"context"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"precedent/model"
	"precedent/model/codes"
	"precedent/ui/agent"
	"precedent/ui/cli/cmdline"
	"precedent/ui/cli/complete"
	"precedent/ui/cli/terminal"
	"precedent/ui/cli/view"
	"precedent/ui/mcp"
)

func (c *cli) mcp() *cobra.Command {
	var folder string
	cmd := &cobra.Command{
		Use:   "mcp",
		Short: "Serve coding agents over MCP",
		Long: `Serves the Model Context Protocol on standard input and output, and syncs in the
background while it runs. An agent starts it: see agent setup.`,
		Example: `  claude mcp add precedent -- precedent mcp`,
		Args:    cmdline.ArgsFromUse,
		RunE: func(cmd *cobra.Command, _ []string) error {
			c.document = true
			if folder == agent.WorkspaceFolder {
				folder = "" // the client did not expand it, so the server finds the project as it would with no flag
			}
			if folder != "" {
				if err := os.Chdir(folder); err != nil {
					return model.Refuse(codes.BadInput, "%w", err).Advise("check the folder that --project names")
				}
			}
			w, err := c.workspace()
			if err != nil {
				return err
			}
			if terminal.Is(c.In) {
				c.aside(view.Say, "Waiting for an MCP client on standard input. To connect one, run `precedent agent setup`.")
			}
			return cmdline.RunUntilSignal(cmd, func(ctx context.Context) error {
				return mcp.Serve(ctx, mcp.Start{Workspace: w, FolderNamed: folder != ""}, c.version)
			})
		},
	}
	cmd.Flags().StringVar(&folder, "project", "", "work as if started in this `FOLDER`")
	complete.Flag(cmd, "project", complete.Folders)
	return cmd
}

func (c *cli) agent() *cobra.Command {
	var r agent.Request
	setup := &cobra.Command{
		Use:   "setup [CLIENT]",
		Short: "Connect a coding agent to this project",
		Long: `Shows what an agent needs in this project's files to read and record decisions:
the MCP server, hooks and a paragraph of guidance. With --write it puts that
there, or with --remove --write takes it out. With no CLIENT it sets up those
that the project shows signs of using.

The clients are ` + strings.Join(agent.Clients(), ", ") + ".",
		Example: `  precedent agent setup
  precedent agent setup claude --write
  precedent agent setup claude --remove --write`,
		Args:      cmdline.ArgsFromUse,
		ValidArgs: agent.Clients(),
		RunE: func(_ *cobra.Command, args []string) (err error) {
			r.Client = append(args, "")[0]
			if r.Dir, err = os.Getwd(); err != nil {
				return err
			}
			plan, err := agent.Setup(r)
			if err != nil {
				return err
			} else if r.Remove {
				return answer(c, plan, showRemoval)
			}
			return answer(c, plan, view.Plan)
		},
	}
	setup.Flags().BoolVar(&r.Write, "write", false, "change the files")
	setup.Flags().BoolVar(&r.Remove, "remove", false, "take Precedent's parts out of the files")
	cmd := &cobra.Command{
		Use:     "agent",
		Short:   "Connect a coding agent to this project",
		Example: `  precedent agent setup`,
		Args:    cmdline.NoSuchCommand,
		RunE:    cmdline.NeedsSubcommand,
	}
	cmd.AddCommand(setup)
	return cmd
}

// showRemoval says which files lose Precedent's part, or would lose it.
func showRemoval(p *view.Page, plan agent.Plan) {
	changed := slices.DeleteFunc(slices.Clone(plan.Files), func(f agent.File) bool { return f.Action == agent.Unchanged })
	for _, file := range changed {
		if plan.Written {
			view.Done(p, file.Path+" "+string(file.Action)+"d")
		} else {
			view.Say(p, "Would "+string(file.Action)+" "+file.Path)
		}
	}
	for _, note := range plan.Notes {
		view.Warning(p, note)
	}
	if len(changed) == 0 {
		view.Say(p, "There is nothing of Precedent's to remove.")
	} else if !plan.Written {
		view.Say(p, "Nothing was removed. Add `--write` to make these changes.")
	}
}
