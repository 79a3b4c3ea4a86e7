// Package model is the vocabulary of the decision log: events and their ids, values, marks,
// standings, dates, queries and refusals. Package derive has the rules for reading the log, and
// package plan those for writing to it. None of them does I/O.
package model
