package timeline

import (
	"slices"
	"strings"
	"time"

	"precedent/app/answers"
	"precedent/ui/draw"
	"precedent/ui/text"
)

const day = 24 * time.Hour

// chart counts decisions in bars of equal length, the last of which ends today.
type chart struct {
	today          time.Time
	days, barWidth int
	counts         []int
	peak           int
}

func newChart(activity []answers.DayCount, now time.Time, width int) chart {
	c := chart{today: now.UTC().Truncate(day), barWidth: 2}
	span := 28
	if i := slices.IndexFunc(activity, func(d answers.DayCount) bool { return !d.Day.IsZero() }); i >= 0 {
		span = max(span, c.age(activity[i].Day)+1)
	}
	if width >= 100 {
		c.barWidth = 3
	}
	c.counts = make([]int, max(1, width/c.barWidth))
	c.days = (span + len(c.counts) - 1) / len(c.counts)
	for _, d := range activity {
		if i := c.index(d.Day); i >= 0 {
			c.counts[i] += d.Count
		}
	}
	c.peak = slices.Max(c.counts)
	return c
}

func (c chart) age(t time.Time) int {
	return max(0, int((c.today.Unix()-t.UTC().Truncate(day).Unix())/int64(day/time.Second)))
}

// index is the bar that holds a time. It is negative before the first.
func (c chart) index(t time.Time) int { return len(c.counts) - 1 - c.age(t)/c.days }

// end is the last day of a bar.
func (c chart) end(i int) time.Time { return c.today.AddDate(0, 0, -(len(c.counts)-1-i)*c.days) }

func (c chart) unit() string {
	switch c.days {
	case 1:
		return "day"
	case 7:
		return "week"
	}
	return text.Count(c.days, "day")
}

// draw fades the bars after until, and lights the one that holds selected.
func (c chart) draw(canvas draw.Canvas, until, selected time.Time, click func(bar int)) {
	blocks, rows := []rune(" ▁▂▃▄▅▆▇█"), canvas.Height()-1
	for i, count := range c.counts {
		style := draw.Accent
		if i > c.index(until) {
			style = draw.Faint
		} else if i == c.index(selected) {
			style = draw.Warn
		}
		bar := canvas.Sub(i*c.barWidth, 0, c.barWidth, rows)
		eighths := (count*rows*8 + c.peak - 1) / max(c.peak, 1)
		for y := 0; eighths > y*8; y++ {
			bar.Put(0, rows-1-y, style.Text(strings.Repeat(string(blocks[min(8, eighths-y*8)]), c.barWidth-1)))
		}
		bar.OnClick(func() bool { click(i); return false })
	}
	c.drawAxis(canvas.Row(rows))
}

// drawAxis names each month where it starts, or each year if months would crowd.
func (c chart) drawAxis(axis draw.Canvas) {
	free := 0
	for i := range c.counts {
		start, before := c.end(i), c.end(i-1)
		label := start.Format("Jan")
		if start.Year() != before.Year() {
			label = start.Format("2006")
		} else if start.Month() == before.Month() || c.days > 12 {
			continue
		}
		if x := min(i*c.barWidth, axis.Width()-len(label)); x >= free {
			axis.Put(x, 0, draw.Dim.Text(label))
			free = x + len(label) + 1
		}
	}
}

// pin puts a mark in a row, under the bar of a day.
func (c chart) pin(canvas draw.Canvas, at time.Time, mark draw.Line) {
	if !at.IsZero() {
		canvas.Put(max(0, c.index(at))*c.barWidth, 0, mark)
	}
}
