package jsonout

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"precedent/app/answers"
	"precedent/model"
)

func history(decisions int) answers.History {
	h := answers.History{ElementRef: answers.ElementRef{Name: `,"decisions":[]`}, Decisions: make([]answers.Decision, decisions), Total: 7}
	for i := range h.Decisions {
		h.Decisions[i] = answers.Decision{
			DecisionRef: answers.DecisionRef{ID: model.DecisionID(fmt.Sprintf("d_%024x", i)), Title: "Keep carts for a week", When: time.Unix(int64(i), 0).UTC()},
			Rationale:   strings.Repeat("Buyers come back after the weekend. ", 8), Standing: model.Replaced,
		}
	}
	return h
}

// sameJSON compares what becomes of an answer in parts with what the standard library makes of it whole.
func sameJSON[T answers.Long[T]](t *testing.T, mover Mover[T], pieces ...T) {
	t.Helper()
	parts := answers.Parts[T](func(start func(), each func(T) error) error {
		start()
		if err := each(pieces[0]); err != nil {
			return err
		}
		start() // the answer begins again, as it does after a rebuild
		for _, part := range pieces {
			if err := each(part); err != nil {
				return err
			}
		}
		return nil
	})
	var out bytes.Buffer
	var lists Lists
	defer lists.Close()
	rest, err := Spool(&lists, parts, mover)
	body, wholeErr := parts.Whole()
	if err := errors.Join(err, wholeErr, Write(&out, Envelope{OK: true}, rest, &lists)); err != nil {
		t.Fatal(err)
	}
	plain, err := json.Marshal(body)
	if err != nil {
		t.Fatal(err)
	}
	var got, want map[string]any
	if err := json.Unmarshal(out.Bytes(), &got); err != nil {
		t.Fatal(err)
	}
	if err := json.Unmarshal(plain, &want); err != nil {
		t.Fatal(err)
	}
	want["ok"] = true
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	if again, _ := json.Marshal(want); len(again)+len("\n") != out.Len() {
		t.Errorf("%d bytes where %d would do: a key is repeated, or the line is not compact", out.Len(), len(again)+1)
	}
}

func TestAnAnswerInPartsIsWrittenAsIfWhole(t *testing.T) {
	snapshot := func(names, links int) answers.Snapshot {
		return answers.Snapshot{Names: make([]string, names), Elements: []answers.ElementProps{}, Links: make([]answers.Edge, links)}
	}
	sameJSON(t, History, history(0))
	sameJSON(t, History, history(1))
	sameJSON(t, History, history(0), history(2), history(0), history(1))
	sameJSON(t, Snapshot, snapshot(2, 0), snapshot(1, 3), snapshot(0, 1))
	long := history(1500) // three of them spill into a file
	sameJSON(t, History, long, long, long)
}

// withEveryList returns an answer that has one item in each of its lists, whatever lists it has.
func withEveryList[T any]() (answer T) {
	for _, field := range reflect.ValueOf(&answer).Elem().Fields() {
		if field.Kind() == reflect.Slice {
			field.Set(reflect.MakeSlice(field.Type(), 1, 1))
		}
	}
	return answer
}

func TestEachMoverNamesEveryListByItsKey(t *testing.T) {
	sameJSON(t, History, withEveryList[answers.History](), withEveryList[answers.History]())
	sameJSON(t, Log, withEveryList[answers.Log](), withEveryList[answers.Log]())
	sameJSON(t, Branches, withEveryList[answers.Branches](), withEveryList[answers.Branches]())
	sameJSON(t, Snapshot, withEveryList[answers.Snapshot](), withEveryList[answers.Snapshot]())
	sameJSON(t, Diff, withEveryList[answers.Diff](), withEveryList[answers.Diff]())
}
