// Manual writes what is generated from the command tree. It is a program of its own so that
// the Markdown parser behind the man pages stays out of precedent.
//
//	go run ./ui/cli/manual            writes docs/commands.md
//	go run ./ui/cli/manual FOLDER     writes the man pages and completions of a release
package main

import (
	"bytes"
	"compress/gzip"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/cobra/doc"

	"precedent/ui/cli"
)

func main() {
	var err error
	if len(os.Args) > 1 {
		err = writeRelease(os.Args[1])
	} else {
		err = os.WriteFile(referencePath, reference(), 0o644)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

// commands lists cmd and those below it that the help shows.
func commands(cmd *cobra.Command) []*cobra.Command {
	all := []*cobra.Command{cmd}
	for _, sub := range cmd.Commands() {
		if sub.IsAvailableCommand() {
			all = append(all, commands(sub)...)
		}
	}
	return all
}

func writeRelease(dir string) error {
	files := map[string][]byte{}
	for _, cmd := range commands(cli.Commands()) {
		page, err := manPage(cmd)
		if err != nil {
			return err
		}
		files["man/"+strings.ReplaceAll(cmd.CommandPath(), " ", "-")+".1.gz"] = page
	}
	for shell, extension := range map[string]string{"bash": "bash", "zsh": "zsh", "fish": "fish", "powershell": "ps1"} {
		var script bytes.Buffer
		if err := cli.Run(context.Background(), []string{"completion", shell}, cli.Streams{Out: &script, Err: os.Stderr}, ""); err != nil {
			return err
		}
		files["completions/precedent."+extension] = script.Bytes()
	}
	for name, content := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(path, content, 0o644); err != nil {
			return err
		}
	}
	return nil
}

func manPage(cmd *cobra.Command) ([]byte, error) {
	cmd.DisableAutoGenTag = true
	var page bytes.Buffer
	packed := gzip.NewWriter(&page)
	header := &doc.GenManHeader{Section: "1", Source: "Precedent", Manual: "Precedent Manual"}
	if err := doc.GenMan(cmd, header, packed); err != nil {
		return nil, err
	}
	err := packed.Close()
	return page.Bytes(), err
}
