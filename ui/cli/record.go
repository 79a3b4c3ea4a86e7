package cli

import (
	"context"
	"fmt"
	"os"
	"runtime"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"

	"precedent/app"
	"precedent/app/answers"
	"precedent/model"
	"precedent/model/codes"
	"precedent/ui/cli/cmdline"
	"precedent/ui/cli/complete"
	"precedent/ui/cli/terminal"
	"precedent/ui/cli/view"
)

// writeFlags adds the flags of any write.
func writeFlags(cmd *cobra.Command, o *app.WriteOptions) {
	cmd.Flags().BoolVar(&o.DryRun, "dry-run", false, "check and preview, and write nothing")
	allowSecretFlag(cmd, &o.Policy)
}

func allowSecretFlag(cmd *cobra.Command, policy *model.Policy) {
	cmd.Flags().BoolVar(&policy.AllowSecret, "allow-secret", false, "record text that looks like a credential")
}

// datedFlags adds the flags of a write that may be dated in the past.
func datedFlags(cmd *cobra.Command, o *app.WriteOptions) {
	writeFlags(cmd, o)
	cmd.Flags().BoolVar(&o.Override, "override", false, "overwrite a later value, or a teammate's change")
	cmd.Flags().BoolVar(&o.AsHistory, "as-history", false, "make it a note if it would overwrite later values")
	cmd.MarkFlagsMutuallyExclusive("override", "as-history")
}

func whyFlag(cmd *cobra.Command, why *string) {
	cmd.Flags().StringVar(why, "why", "", "the reason, as `TEXT` for whoever asks in a year")
}

func (c *cli) record() *cobra.Command {
	var entry app.Entry
	cmd := c.entryCommand(&entry, &cobra.Command{
		Use:        "record TITLE --on ELEMENT --why TEXT",
		SuggestFor: []string{"add", "new", "decide", "note"},
		Short:      "Record a decision",
		Long: `Records one decision on one element, and makes the element if it is new. Give an
element a paths property, and context finds it from those files.

A decision that changes no value but paths or tags is a rule. It is in force
until another names it with --replaces. The values of a replaced decision stay
unless the new one changes them. With --replaces, --on may be left out. For a
dead end or a remark, use --note.

--set, --unset, --link, --unlink, --ref and --replaces may be repeated. Their
values are taken whole, commas included. --set KEY= unsets KEY. A TITLE that
starts with a dash goes last, after --.`,
		Example: `  precedent record "Cache prices" --on service:Pricing --why "The ERP is slow" \
      --set ttl=1h --set paths=src/pricing --link DEPENDS_ON:datastore:Redis
  precedent record "Never log addresses" --on Cart --why "They are personal"
  precedent record "Log postcodes only" --replaces d_5f1c09ab --why "For fraud"
  precedent record "Carts in cookies" --on Cart --note --why "4 KB at most"`,
	})
	cmd.Flags().BoolVar(&entry.Note, "note", false, "keep a dead end or a remark, not a rule")
	return cmd
}

// entryCommand adds what record and propose share to cmd: the flags that fill in entry, and a body that writes it.
func (c *cli) entryCommand(entry *app.Entry, cmd *cobra.Command) *cobra.Command {
	var o app.WriteOptions
	cmd.Args = cmdline.ArgsFromUse
	cmd.PreRunE = func(cmd *cobra.Command, args []string) error {
		if strings.TrimSpace(entry.On) == "" && len(entry.Replaces) == 0 {
			return model.Refuse(codes.ElementRequired, "%s needs --on", cmd.Name())
		}
		return cmdline.NeedsReason(cmd, args)
	}
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		entry.Title = args[0]
		return writeTo(c, "recording", o, func(ctx context.Context, a *app.App, o app.WriteOptions) (answers.Receipt, error) {
			return a.Record(ctx, *entry, o)
		}, view.Receipt)
	}
	flags := cmd.Flags()
	flags.StringVar(&entry.On, "on", "", "the `ELEMENT` that it is about")
	whyFlag(cmd, &entry.Why)
	flags.StringArrayVar(&entry.Set, "set", nil, "set a property, as `KEY=VALUE`")
	flags.StringArrayVar(&entry.Unset, "unset", nil, "unset the property `KEY`")
	flags.StringArrayVar(&entry.Link, "link", nil, "add a link, as `KIND:ELEMENT`")
	flags.StringArrayVar(&entry.Unlink, "unlink", nil, "retire a link, as `KIND:ELEMENT`")
	flags.StringArrayVar(&entry.Replaces, "replaces", nil, "replace this `DECISION`, whatever it set")
	flags.StringArrayVar(&entry.Refs, "ref", nil, "point at a `URL`, or at system:URL")
	flags.StringVar(&entry.Date, "date", "", "the `DATE` on which it was decided (default: now)")
	flags.StringVar(&entry.Author, "author", "", "the `NAME` of who decided (default: you)")
	datedFlags(cmd, &o)
	complete.Flag(cmd, "on", c.completing(complete.Elements))
	complete.Flag(cmd, "set", c.completing(complete.Assignments))
	complete.Flag(cmd, "unset", c.completing(complete.PropertyKeys))
	complete.Flag(cmd, "link", c.completing(complete.Links))
	complete.Flag(cmd, "unlink", c.completing(complete.Links))
	complete.Flag(cmd, "replaces", c.completing(complete.Decisions))
	return cmd
}

const largeBatch = 20_000

func (c *cli) ingest() *cobra.Command {
	var file string
	var o app.WriteOptions
	cmd := &cobra.Command{
		Use:   "ingest",
		Short: "Record decisions given as JSON",
		Long: `Records decisions from standard input or a file: {"decision":D},
{"decisions":[D,…]}, a bare array, or one decision per line. The whole batch is
checked before any of it is written, and sending it again records nothing twice.

Only title is required. A value may be any JSON scalar, and null unsets.

    {"title": "Move carts to Postgres", "rationale": "…", "author": "…",
     "date": "2026-02-10", "refs": [{"system": "pr", "url": "…"}],
     "supersedes_on": ["service:Cart"],
     "mutations": [
      {"op": "upsert_element", "kind": "service", "name": "Cart",
       "props": {"ttl": 7}},
      {"op": "set_prop", "element": "Cart", "key": "storage", "value": "pg"},
      {"op": "add_link", "from": "Cart", "link": "USES", "to": "db:Postgres"},
      {"op": "retire_link", "from": "Cart", "link": "USES", "to": "db:Redis"}]}`,
		Example: `  precedent ingest --file decisions.json --dry-run
  echo '{"decision":{"title":"Ship on Tuesdays"}}' | precedent ingest`,
		Args: cmdline.ArgsFromUse,
		RunE: func(*cobra.Command, []string) error {
			drafts, err := c.readDrafts(file)
			if err != nil {
				return err
			}
			if len(drafts) > largeBatch { // all of it stays in memory, and the collector would let as much garbage pile up again
				defer debug.SetGCPercent(debug.SetGCPercent(50))
			}
			return writeTo(c, "recording", o, func(ctx context.Context, a *app.App, o app.WriteOptions) (answers.Receipt, error) {
				return a.Ingest(ctx, drafts, o)
			}, view.Receipt)
		},
	}
	cmd.Flags().StringVar(&file, "file", "", "read this `FILE` in place of standard input")
	datedFlags(cmd, &o)
	return cmd
}

func (c *cli) readDrafts(path string) ([]model.Draft, error) {
	if path == "" || path == "-" {
		if terminal.Is(c.In) {
			end := "ctrl+d"
			if runtime.GOOS == "windows" {
				end = "ctrl+z, enter"
			}
			c.aside(view.Say, "Waiting for JSON on standard input. End it with "+end+
				". To read a file use `--file`, and to do without JSON use `precedent record`.")
		}
		return model.ReadDrafts(c.In)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, model.Refuse(codes.BadFile, "%w", err).Advise("check the path that --file names")
	}
	defer file.Close()
	drafts, err := model.ReadDrafts(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return drafts, nil
}
