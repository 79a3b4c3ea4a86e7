package fix_test

import (
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"precedent/model"
	"precedent/model/codes"
	"precedent/ui/cli"
	"precedent/ui/fix"
)

const top = "../.."

// eachString visits the string literals in the source files under a folder, apart from tests and imports.
func eachString(t *testing.T, folder string, visit func(file, text string)) {
	t.Helper()
	err := filepath.WalkDir(filepath.Join(top, folder), func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
		if err != nil {
			return err
		}
		ast.Inspect(file, func(n ast.Node) bool {
			if literal, ok := n.(*ast.BasicLit); ok && literal.Kind == token.STRING {
				text, _ := strconv.Unquote(literal.Value) // the parser has checked it
				visit(filepath.ToSlash(path), text)
			}
			_, isImport := n.(*ast.ImportSpec)
			return !isImport
		})
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}

func declaredCodes(t *testing.T) (all []codes.Code) {
	t.Helper()
	eachString(t, "model/codes", func(_, text string) { all = append(all, codes.Code(text)) })
	return all
}

var commandLineTerm = regexp.MustCompile("(^|[ (`])--[a-z]|`precedent[ `]")

func TestEveryCodeHasAFixInEachFrontEnd(t *testing.T) {
	seen := map[codes.Code]bool{}
	for _, code := range declaredCodes(t) {
		if seen[code] || !regexp.MustCompile(`^[a-z0-9]+(_[a-z0-9]+)*$`).MatchString(string(code)) {
			t.Errorf("%q is declared twice, or is not in snake_case", code)
		}
		seen[code] = true
		words := fix.For(model.Refuse(code, "refused"))
		if code != codes.Failed && (words.CLI == "" || words.MCP == "" || words.UI == "") {
			t.Errorf("%s lacks a fix: %+v", code, words)
		}
		if commandLineTerm.MatchString(words.MCP) && !strings.Contains(words.MCP, "for the user to run") {
			t.Errorf("%s tells an agent to use the command line: %s", code, words.MCP)
		}
	}
}

func TestTheFixComesFromTheAdviceOrElseFromTheFacts(t *testing.T) {
	missing := model.Refuse(codes.NoSuchElement, "no such element").About(model.Details{Candidates: []string{"a:B", "a:C"}})
	for want, err := range map[string]error{
		"did you mean a:B or a:C?": fmt.Errorf("decision 2: %w", missing),
		"look again":               missing.Advise("look again"),
		"":                         errors.New("not a refusal"),
	} {
		if got := fix.For(err); got != (fix.Words{CLI: want, MCP: want, UI: want}) {
			t.Errorf("%v: got %+v, want %q", err, got, want)
		}
	}
}

func TestEveryCodeIsInTheManual(t *testing.T) {
	manual, err := os.ReadFile(filepath.Join(top, "docs", "troubleshooting.md"))
	if err != nil {
		t.Fatal(err)
	}
	_, list, _ := strings.Cut(string(manual), "## Codes")
	for _, code := range declaredCodes(t) {
		if !strings.Contains(list, "`"+string(code)+"`") {
			t.Errorf("docs/troubleshooting.md does not list %s", code)
		}
	}
}

// ownTerms lists the program's commands and flags, as a message would spell them.
func ownTerms(cmd *cobra.Command) (terms []string) {
	cmd.LocalFlags().VisitAll(func(f *pflag.Flag) { terms = append(terms, "[ (`]--"+f.Name+`([^\w-]|$)`) })
	for _, sub := range cmd.Commands() {
		terms = append(append(terms, sub.CommandPath()+`\b`), ownTerms(sub)...)
	}
	return terms
}

func TestNoPackageBelowTheFrontEndsSpellsAFlagOrACommand(t *testing.T) {
	term := regexp.MustCompile(strings.Join(ownTerms(cli.Commands()), "|"))
	if !term.MatchString("say why, with --why") || !term.MatchString("run `precedent rotate`") {
		t.Fatalf("%s does not find the program's own terms", term)
	}
	for _, folder := range []string{"model", "log", "graph", "remote", "app", "internal"} {
		eachString(t, folder, func(file, text string) {
			if term.MatchString(text) {
				t.Errorf("%s has %q: give the refusal a code, and word its fix in ui/fix", file, text)
			}
		})
	}
}

func TestAFixNeverPutsARiskyNameIntoACommand(t *testing.T) {
	for facts, want := range map[*model.Details]string{
		{Property: "ttl"}:                   "--set ttl=…",
		{Property: "$(reboot)"}:             "--set 'KEY=…'",
		{Link: "CALLS service:Cart"}:        "--set 'CALLS service:Cart=no'",
		{Link: "CALLS service:x';reboot;'"}: "--set 'KEY=no'",
	} {
		if got := fix.For(model.Refuse(codes.StillDisputed, "disputed").About(*facts)).CLI; !strings.HasSuffix(got, want) {
			t.Errorf("the fix is %q, and should end in %q", got, want)
		}
	}
}
