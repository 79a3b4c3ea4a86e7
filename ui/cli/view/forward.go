package view

import (
	"time"

	"precedent/ui/text"
)

// Count is text.Count. New code calls package text directly, as it does for the two below.
func Count(n int, noun string) string { return text.Count(n, noun) }

func number[N int | int64](n N) string { return text.Number(n) }

func ago(t time.Time) string { return text.Ago(time.Now(), t) }
