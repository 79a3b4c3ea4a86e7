package view

import (
	"precedent/ui/text"
)

// Count is text.Count. New code calls package text directly, as it does for the one below.
func Count(n int, noun string) string { return text.Count(n, noun) }

func number[N int | int64](n N) string { return text.Number(n) }
