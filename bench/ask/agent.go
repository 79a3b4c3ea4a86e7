package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// callTool returns the text of an MCP tool's answer to one argument.
func callTool(ctx context.Context, agent *mcp.ClientSession, tool, argument, value string) (text string, err error) {
	answer, err := agent.CallTool(ctx, &mcp.CallToolParams{Name: tool, Arguments: map[string]string{argument: value}})
	if err != nil {
		return "", err
	} else if answer.IsError {
		return "", fmt.Errorf("the %s tool refused %q", tool, value)
	}
	for _, content := range answer.Content {
		if part, ok := content.(*mcp.TextContent); ok {
			text += part.Text
		}
	}
	return text, nil
}

// excerptCheck says whether the excerpt of a right hit shows what the record decides.
type excerptCheck int

const (
	notChecked excerptCheck = iota // the record was not found, or has no section for its decision
	reached
	missed
)

// These read Markdown and AsciiDoc. They share nothing with the code that makes the excerpts.
var (
	decisionHeading = regexp.MustCompile(`(?im)^[#=]+ *decisions?( outcome)? *\r?$`)
	notProse        = regexp.MustCompile("(?ms)^```.*?^```|<!--.*?-->|!\\[.*?\\]|\\]\\(.*?\\)|^[#=]+ [^\\n]*|^\\s*\\d+\\. |(?:https?://|xref:)[^\\s\\[]+")
)

// checkExcerpt asks the search tool, and looks for the first words of the record's Decision section in its excerpts.
func (p project) checkExcerpt(ctx context.Context, agent *mcp.ClientSession, question, file string) (excerptCheck, error) {
	const firstWords = 8
	text, err := os.ReadFile(filepath.Join(p.dir, recordsFolder, file))
	heading := decisionHeading.FindIndex(text)
	if heading == nil {
		return notChecked, err
	}
	decision := wordsOf(notProse.ReplaceAllString(string(text[heading[1]:]), " "))
	answer, err := callTool(ctx, agent, "search", "query", question)
	if err != nil {
		return notChecked, err
	}
	var results struct{ Hits []struct{ Excerpt string } }
	if err := json.Unmarshal([]byte(answer), &results); err != nil {
		return notChecked, err
	}
	for _, hit := range results.Hits {
		if strings.Contains(strings.Join(wordsOf(hit.Excerpt), " "), strings.Join(decision[:min(len(decision), firstWords)], " ")) {
			return reached, nil
		}
	}
	return missed, nil
}
