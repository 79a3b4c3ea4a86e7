package view

import (
	"fmt"
	"strings"
	"time"

	"precedent/app/answers"
	"precedent/ui/text"
)

// Progress is one line on some long work: a bar where its size is known, and the time so far.
func Progress(p answers.Progress, elapsed time.Duration) string {
	const cells = 20
	stage := text.Line(p.Stage)
	if p.Total > 0 {
		done := min(max(p.Done, 0), p.Total)
		full := int(done * cells / p.Total)
		stage += fmt.Sprintf(" %s%s %3d%%", strings.Repeat("█", full), strings.Repeat("░", cells-full), done*100/p.Total)
	} else {
		stage += "…"
	}
	return fmt.Sprintf("%s %ds", stage, int(elapsed.Seconds()))
}
