package search

import "slices"

// TopN keeps the first N of the items that it is offered, in the order of Compare, without sorting them all.
type TopN[T any] struct {
	N       int
	Compare func(a, b T) int
	items   []T
	cut     bool // items has been sorted and cut down to N at least once
}

// Offer adds an item.
func (top *TopN[T]) Offer(item T) {
	if top.cut && top.Compare(item, top.items[top.N-1]) > 0 {
		return
	}
	top.items = append(top.items, item)
	if len(top.items) >= 2*top.N+64 {
		top.items, top.cut = top.Sorted(), true
	}
}

// Cutoff returns an item such that nothing after it can be among the first N, if one is known yet.
func (top *TopN[T]) Cutoff() (item T, known bool) {
	if !top.cut {
		return item, false
	}
	return top.items[top.N-1], true
}

// Sorted returns the first N items in order.
func (top *TopN[T]) Sorted() []T {
	slices.SortFunc(top.items, top.Compare)
	return top.items[:min(top.N, len(top.items))]
}
