package model

import "precedent/model/secret"

// FindSecret says what kind of credential the text seems to hold, or "" for none.
// A property is given to it as a line `key=value`, since the key tells what the value is.
func FindSecret(text string) string { return secret.Find(text) }
