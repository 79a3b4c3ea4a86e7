package cli

import (
	"errors"
	"slices"

	"precedent/app"
	"precedent/model"
	"precedent/ui/cli/view"
	"precedent/ui/fix"
)

// forPeople reports whether the answer is text rather than JSON.
func (c *cli) forPeople() bool { return !c.jsonFlag && (c.textFlag || isTerminal(c.Out)) }

// answer prints the result of a command that succeeded.
func answer[T any](c *cli, body T, draw func(*view.Page, T)) error {
	return answerWith(c, body, draw, nil)
}

// answerWith prints a result that stands even if the command also failed, and returns that failure.
func answerWith[T any](c *cli, body T, draw func(*view.Page, T), failure error) error {
	head := envelopeOf(failure)
	head.SyncWarning = c.leaveStore()
	var err error
	if c.forPeople() {
		err = write(c.Out, func(p *view.Page) { draw(p, body) })
	} else {
		c.answered = true
		err = writeJSON(c.Out, head, body, c.lists...)
	}
	c.warn(head.SyncWarning)
	if err != nil {
		c.document = true // standard output is no place to say that it cannot be written
		return errors.Join(failure, err)
	}
	return failure
}

// done is the text of an answer that is one sentence.
func done[T any](message string) func(*view.Page, T) {
	return func(p *view.Page, _ T) { view.Done(p, message) }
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
	c.warn(c.leaveStore())
	return nil
}

func (c *cli) warn(warning string) {
	if warning != "" {
		c.aside(view.Warning, warning)
	}
}

func envelopeOf(err error) envelope {
	if err == nil {
		return envelope{OK: true}
	}
	return envelope{Error: err.Error(), Code: model.CodeOf(err), Hint: fix.For(err).CLI}
}

// withFixes returns the problems with each one's hint worded for the command line.
func withFixes(problems []app.Problem) []app.Problem {
	worded := slices.Clone(problems)
	for i, p := range worded {
		worded[i] = withFix(p)
	}
	return worded
}

func withFix(p app.Problem) app.Problem {
	refusal := p.Refusal()
	p.Code, p.Hint, p.Details = refusal.Code, fix.For(refusal).CLI, nil
	return p
}

// report says why a command failed. If that fails too, the exit code is all that is left.
func (c *cli) report(err error) {
	head := envelopeOf(err)
	if !errors.As(err, new(UsageError)) {
		head.SyncWarning = c.leaveStore()
	}
	asJSON := c.jsonFlag || !c.forPeople() && !c.document
	if asJSON && !c.answered && writeJSON(c.Out, head, struct{}{}) != nil {
		c.document = true // standard output is no place to say it
	}
	// A person who sent the answer to a file or a filter should still see that it failed.
	if !asJSON || c.document || isTerminal(c.Err) && !isTerminal(c.Out) {
		_ = write(c.Err, func(p *view.Page) { view.Error(p, head.Error, head.Hint) })
	}
	c.warn(head.SyncWarning)
}
