package cli

import (
	"bufio"
	"errors"
	"fmt"
	"slices"
	"strings"

	"precedent/app/answers"
	"precedent/model"
	"precedent/ui/cli/cmdline"
	"precedent/ui/cli/jsonout"
	"precedent/ui/cli/terminal"
	"precedent/ui/cli/view"
	"precedent/ui/fix"
)

// forPeople reports whether the answer is text rather than JSON.
func (c *cli) forPeople() bool { return !c.jsonFlag && (c.textFlag || terminal.Is(c.Out)) }

// answer prints the result of a command that succeeded.
func answer[T any](c *cli, body T, draw func(*view.Page, T)) error {
	return answerWith(c, body, draw, nil)
}

// answerWith prints a result together with a failure, which may be nil, and returns that failure.
func answerWith[T any](c *cli, body T, draw func(*view.Page, T), failure error) error {
	head := envelopeOf(failure)
	head.Notices = c.leaveStore()
	var err error
	if c.forPeople() {
		err = terminal.Print(c.Out, func(p *view.Page) { draw(p, body) })
	} else {
		c.answered = true
		err = jsonout.Write(c.Out, head, body, c.lists)
	}
	c.warn(head.Notices, failure)
	if err != nil {
		c.document = true // standard output has failed, so report this on standard error
		return errors.Join(failure, err)
	}
	return failure
}

// gather reads an answer that may be too long for memory. For JSON it returns the answer with its
// lists empty, and keeps them in c.lists until it is printed. For text it returns the whole answer.
func gather[T answers.Long[T]](c *cli, parts answers.Parts[T], mover jsonout.Mover[T]) (T, error) {
	if c.forPeople() {
		return parts.Whole()
	}
	c.lists = new(jsonout.Lists)
	return jsonout.Spool(c.lists, parts, mover)
}

// silent is the text of an answer that people need not see.
func silent[T any](*view.Page, T) {}

// writeDocument lets produce have standard output for something that is not an answer. Errors
// then go to standard error, so that they never end up in a file or a comment.
func (c *cli) writeDocument(produce func() error) error {
	c.document = true
	if err := produce(); err != nil {
		return err
	}
	c.warn(c.leaveStore(), nil)
	return nil
}

// checkFormat refuses a --format that comes with --json.
func (c *cli) checkFormat(format string) error {
	if format != "" && c.jsonFlag {
		return fmt.Errorf("--format %s and --json ask for different things", format)
	}
	return nil
}

// writeMarkdown prints a finished document.
func (c *cli) writeMarkdown(markdown string) error {
	return c.writeDocument(func() error {
		c.progress.Stop()
		if _, err := fmt.Fprint(c.Out, markdown); err != nil {
			return fmt.Errorf("writing the Markdown: %w", err)
		}
		return nil
	})
}

func envelopeOf(err error) jsonout.Envelope {
	if err == nil {
		return jsonout.Envelope{OK: true}
	}
	return jsonout.Envelope{Error: err.Error(), Code: model.CodeOf(err), Hint: fix.For(err).CLI}
}

// withFixes returns the problems with each one's hint worded for the command line.
func withFixes(problems []answers.Problem) []answers.Problem {
	worded := slices.Clone(problems)
	for i, p := range worded {
		worded[i] = withFix(p)
	}
	return worded
}

func withFix(p answers.Problem) answers.Problem {
	refusal := p.Refusal()
	p.Code, p.Hint, p.Details = refusal.Code, fix.For(refusal).CLI, nil
	return p
}

// report says why a command failed. If that fails too, the exit code is all that is left.
func (c *cli) report(err error) {
	head := envelopeOf(err)
	if !errors.As(err, new(cmdline.UsageError)) {
		head.Notices = c.leaveStore()
	}
	asJSON := c.jsonFlag || !c.forPeople() && !c.document
	if asJSON && !c.answered && jsonout.Write(c.Out, head, struct{}{}, nil) != nil {
		c.document = true // standard output has failed, so use standard error
	}
	// A person who sent the answer to a file or a filter should still see that it failed.
	if !asJSON || c.document || terminal.Is(c.Err) && !terminal.Is(c.Out) {
		_ = terminal.Print(c.Err, func(p *view.Page) { view.Error(p, head.Error, head.Hint) })
	}
	c.warn(head.Notices, err)
}

// aside tells a person something on standard error.
func (c *cli) aside(draw func(*view.Page, string), message string) {
	if c.forPeople() || terminal.Is(c.Err) {
		c.tell(draw, message)
	}
}

// canAsk reports whether somebody is there to answer a question.
func (c *cli) canAsk() bool { return terminal.Is(c.In) && terminal.Is(c.Err) }

// confirm asks a question. Anything but yes is no.
func (c *cli) confirm(warning, question string) bool {
	c.aside(view.Warning, warning)
	fmt.Fprint(c.Err, question+" [y/N] ")
	reply, _ := bufio.NewReader(c.In).ReadString('\n')
	reply = strings.ToLower(strings.TrimSpace(reply))
	return reply == "y" || reply == "yes"
}
