package model_test

import (
	"strings"
	"testing"

	"precedent/model"
)

func TestTheHeaderOfAnOlderExportIsKnown(t *testing.T) {
	for header, want := range map[string]bool{
		strings.Join(model.ExportedColumns(), ","):                              true,
		"id,date,title,author,standing,elements,changes,refs,rationale,amended": true,
		"id,date,title": false,
	} {
		if model.IsExportedHeader(strings.Split(header, ",")) != want {
			t.Errorf("%s: want %v", header, want)
		}
	}
}
