// Command ask scores how well a Precedent binary answers questions about decision records.
//
//	go run ./bench/ask -binary ./precedent [-model FOLDER | -fts5] SET
//
// The folder SET holds, for each collection, a folder NAME of records and a file NAME.tsv of questions. A line of
// that has three cells: the kind (own, newcomer or none), the starts of the paths of the records that answer it,
// with commas between them, and the question. Each collection is imported into a store of its own.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// kind says how a question was written.
type kind string

const (
	ownTerms   kind = "own"      // in the record's own terms
	newcomer   kind = "newcomer" // in words that avoid the title's
	unanswered kind = "none"     // no record answers it
)

type question struct {
	kind    kind
	answers []string
	text    string
}

// outcome is how one question was answered.
type outcome struct {
	question
	// rank is the place of the first right record among the records found, counted from 1, or 0.
	rank    int
	file    string
	match   string
	excerpt excerptCheck
	// contextBytes is the size of the MCP context tool's answer.
	contextBytes int
}

// options say what is scored.
type options struct {
	binary, model string
	fts5          bool
}

func main() {
	var o options
	flag.StringVar(&o.binary, "binary", "precedent", "the program to score")
	flag.StringVar(&o.model, "model", "", "turn meaning on, with the model in this folder")
	flag.BoolVar(&o.fts5, "fts5", false, "score SQLite's FTS5 instead, which needs the sqlite3 program")
	each := flag.Bool("each", false, "also print the outcome of each question")
	flag.Parse()
	outcomes, err := askSet(context.Background(), o, flag.Arg(0))
	if err != nil {
		fmt.Fprintln(os.Stderr, "ask:", err)
		os.Exit(1)
	}
	for _, o := range outcomes {
		if *each {
			fmt.Printf("%-8s rank %2d %-6s %5d bytes  %-14s %s\n", o.kind, o.rank, o.match, o.contextBytes, map[excerptCheck]string{missed: "excerpt missed"}[o.excerpt], o.text)
		}
	}
	fmt.Print(report(outcomes))
}

func askSet(ctx context.Context, o options, set string) (all []outcome, err error) {
	files, err := filepath.Glob(filepath.Join(set, "*.tsv"))
	if err != nil || len(files) == 0 {
		return nil, errors.New("give the path of a folder that holds NAME.tsv and the records in NAME")
	}
	for _, file := range files {
		questions, err := readQuestions(file)
		if err != nil {
			return nil, err
		}
		outcomes, err := askCollection(ctx, o, strings.TrimSuffix(file, ".tsv"), questions)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", file, err)
		}
		all = append(all, outcomes...)
	}
	return all, nil
}

func readQuestions(file string) (questions []question, err error) {
	data, err := os.ReadFile(file)
	for line := range strings.Lines(string(data)) {
		cells := strings.Split(strings.TrimSpace(line), "\t")
		if len(cells) != 3 || !slices.Contains([]kind{ownTerms, newcomer, unanswered}, kind(cells[0])) {
			return nil, fmt.Errorf("%s: %q is not a kind, answers and a question, with tabs between them", file, line)
		}
		questions = append(questions, question{kind(cells[0]), strings.FieldsFunc(cells[1], func(r rune) bool { return r == ',' }), cells[2]})
	}
	return questions, err
}

// report gives the figures as the rows of a Markdown table.
func report(outcomes []outcome) string {
	asked, reciprocalRanks := map[kind]int{}, map[kind]float64{}
	var sizes []int
	excerpts := map[excerptCheck]int{}
	var saidNone, saidWeak, right, doubted int
	for _, o := range outcomes {
		asked[o.kind]++
		excerpts[o.excerpt]++
		sizes = append(sizes, o.contextBytes)
		if o.rank > 0 {
			reciprocalRanks[o.kind] += 1 / float64(o.rank)
		}
		switch {
		case o.kind == unanswered && o.match == "none":
			saidNone++
		case o.kind == unanswered && o.match == "weak":
			saidWeak++
		case o.rank == 1 && (o.match == "none" || o.match == "weak"):
			right, doubted = right+1, doubted+1
		case o.rank == 1:
			right++
		}
	}
	slices.Sort(sizes)
	var out strings.Builder
	for _, k := range []kind{ownTerms, newcomer} {
		fmt.Fprintf(&out, "| MRR, %d questions of kind %s | %.2f |\n", asked[k], k, reciprocalRanks[k]/float64(max(asked[k], 1)))
	}
	fmt.Fprintf(&out, "| Nothing answers, and match is none | %d of %d, and weak for %d more |\n", saidNone, asked[unanswered], saidWeak)
	fmt.Fprintf(&out, "| First hit is right, and match is not strong | %d of %d |\n", doubted, right)
	fmt.Fprintf(&out, "| Median size of an MCP context answer | %d bytes |\n", sizes[len(sizes)/2])
	fmt.Fprintf(&out, "| First hit is right, and the excerpt reaches its Decision section | %d of %d |\n", excerpts[reached], excerpts[reached]+excerpts[missed])
	return out.String()
}
