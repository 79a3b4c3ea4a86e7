// Package answers has the results of app's reads and writes, which every front end shows.
// Their JSON keys are a contract with scripts. Lists are never nil unless marked omitempty.
package answers
