package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/kljensen/snowball/english"
)

// askFTS5 is the yardstick. It puts the questions to SQLite's FTS5 with the Porter stemmer, through the sqlite3 program.
// Each record is cut into passages of 150 words that also have its title, and is ranked by the best of them.
// Stop words are left out of the questions. It returns for each question the files that were found, best first.
func (p project) askFTS5(ctx context.Context, records []record, questions []question) (found [][]string, err error) {
	const passageWords = 150
	quote := func(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" }
	var script strings.Builder
	script.WriteString("CREATE VIRTUAL TABLE passages USING fts5(file UNINDEXED, title, body, tokenize = porter);\n")
	for _, r := range records {
		text, err := os.ReadFile(filepath.Join(p.dir, recordsFolder, r.File))
		if err != nil {
			return nil, err
		}
		for passage := range slices.Chunk(strings.Fields(string(text)), passageWords) {
			fmt.Fprintf(&script, "INSERT INTO passages VALUES (%s, %s, %s);\n", quote(r.File), quote(r.Title), quote(strings.Join(passage, " ")))
		}
	}
	for _, q := range questions {
		anyWord := `"` + strings.Join(slices.DeleteFunc(wordsOf(q.text), english.IsStopWord), `" OR "`) + `"`
		fmt.Fprintf(&script, "SELECT file FROM passages WHERE passages MATCH %s ORDER BY rank;\nSELECT '';\n", quote(anyWord))
	}
	sqlite := exec.CommandContext(ctx, "sqlite3", "-bail", "-list", "-noheader")
	sqlite.Stdin, sqlite.Stderr = strings.NewReader(script.String()), os.Stderr
	out, err := sqlite.Output()
	var files []string
	for line := range strings.Lines(string(out)) {
		if file := strings.TrimSpace(line); file != "" {
			files = append(files, file)
		} else { // an empty line ends each answer
			found, files = append(found, files), nil
		}
	}
	return found, err
}

// wordsOf returns the runs of letters and digits in a text, in lower case.
func wordsOf(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}
