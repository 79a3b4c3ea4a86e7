package model

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"reflect"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"precedent/model/codes"
)

// Limits of one batch.
const (
	MaxBatchBytes     = 256 << 20
	MaxBatchDecisions = 500_000
)

const inputAdvice = `send {"decision":{…}}, {"decisions":[…]}, a bare list, or one decision on each line; only "title" is required`

// The refusals for input past those limits.
var (
	ErrDecisionTooLarge = Refuse(codes.TooLarge, "a decision may take at most 1 MiB").Advise("shorten it, and point to the long text with a ref")
	ErrBatchTooLarge    = Refuse(codes.TooLarge, "a batch may hold at most %d MiB and %d decisions", MaxBatchBytes>>20, MaxBatchDecisions).
				Advise("split it into several")
)

// ReadDrafts reads any number of JSON documents, each {"decision":D}, {"decisions":[D,…]},
// a list of D, or D itself.
func ReadDrafts(r io.Reader) ([]Draft, error) {
	in := &draftReader{source: DecodeText(r)}
	in.decoder = jsontext.NewDecoder(in)
	for {
		if err := in.document(); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, in.explain(err)
		}
	}
	if len(in.drafts) == 0 {
		return nil, Refuse(codes.BadInput, "the input holds no decision").Advise(inputAdvice)
	}
	return in.drafts, nil
}

type draftReader struct {
	source  io.Reader
	decoder *jsontext.Decoder
	drafts  []Draft
	// read and lines count what the decoder has taken, and done is where the last decision ended.
	read, done int64
	lines      int
}

// Read stops an oversized input before it fills memory. The bound for one decision leaves
// room for escapes and indentation: the exact one applies to the line that is written.
func (in *draftReader) Read(p []byte) (int, error) {
	switch {
	case in.read > MaxBatchBytes:
		return 0, ErrBatchTooLarge
	case in.read-in.done > 8*MaxWrittenLine:
		return 0, ErrDecisionTooLarge
	}
	n, err := in.source.Read(p[:min(len(p), MaxWrittenLine)])
	in.read += int64(n)
	in.lines += bytes.Count(p[:n], []byte("\n"))
	return n, err
}

func (in *draftReader) document() error {
	switch in.decoder.PeekKind() {
	case '[':
		return in.list()
	case '{':
		return in.object()
	}
	if _, err := in.decoder.ReadValue(); err != nil {
		return err
	}
	return errors.New("expected a JSON object or list")
}

func (in *draftReader) list() error {
	if token, err := in.decoder.ReadToken(); err != nil || token.Kind() == 'n' {
		return err
	} else if token.Kind() != '[' {
		return errors.New(`"decisions" must be a list`)
	}
	for in.decoder.PeekKind() != ']' {
		if err := in.next(); err != nil {
			return err
		}
	}
	_, err := in.decoder.ReadToken()
	return err
}

// object streams a wrapper's decisions, and gathers any other members as a bare decision.
func (in *draftReader) object() error {
	if _, err := in.decoder.ReadToken(); err != nil {
		return err
	}
	bare, wrapper, stray := []byte("{"), false, ""
	for in.decoder.PeekKind() != '}' {
		token, err := in.decoder.ReadToken()
		if err != nil {
			return err
		}
		switch name := token.String(); strings.ToLower(name) {
		case "decision":
			wrapper, err = true, in.next()
		case "decisions":
			wrapper, err = true, in.list()
		default:
			var value jsontext.Value
			value, err = in.decoder.ReadValue()
			bare, _ = jsontext.AppendQuote(bare, name) // the decoder has checked its UTF-8
			bare = append(append(append(bare, ':'), value...), ',')
			stray = name
		}
		if err != nil {
			return err
		}
	}
	if _, err := in.decoder.ReadToken(); err != nil {
		return err
	}
	switch {
	case wrapper && stray != "":
		return unknownField(stray, []string{"decision", "decisions"})
	case wrapper:
		return nil
	}
	return in.add(append(bytes.TrimSuffix(bare, []byte(",")), '}'))
}

func (in *draftReader) next() error {
	value, err := in.decoder.ReadValue()
	if err != nil || value.Kind() == 'n' {
		return err
	}
	return in.add(value)
}

func (in *draftReader) add(value []byte) error {
	if len(in.drafts) == MaxBatchDecisions {
		return ErrBatchTooLarge
	}
	var draft Draft
	err := json.Unmarshal(value, &draft, json.RejectUnknownMembers(true), json.MatchCaseInsensitiveNames(true))
	if err != nil {
		return fmt.Errorf("decision %d: %w", len(in.drafts)+1, explainField(err))
	}
	in.drafts = append(in.drafts, draft)
	in.done = in.decoder.InputOffset()
	return nil
}

func explainField(err error) error {
	var field *json.SemanticError
	switch {
	case !errors.As(err, &field):
		return err
	case errors.Is(err, json.ErrUnknownName):
		var valid []string
		for f := range field.GoType.Fields() {
			if name, _, _ := strings.Cut(f.Tag.Get("json"), ","); name != "-" {
				valid = append(valid, name)
			}
		}
		return unknownField(field.JSONPointer.LastToken(), valid)
	}
	want := "an object"
	switch {
	case field.GoType == reflect.TypeFor[Scalar]():
		want = "a string, a number, a boolean or null"
	case field.GoType.Kind() == reflect.String:
		want = "a string"
	case field.GoType.Kind() == reflect.Slice:
		want = "a list"
	}
	return fmt.Errorf("%s must be %s", cmp.Or(strings.TrimPrefix(string(field.JSONPointer), "/"), "it"), want)
}

func unknownField(name string, valid []string) error {
	return Refuse(codes.BadInput, "unknown field %.60q; the valid ones here are %s", name, strings.Join(valid, ", ")).
		Advise("correct the field's name or remove it")
}

// explain adds the line at which reading stopped, and advice where there is none.
func (in *draftReader) explain(err error) error {
	for _, limit := range []error{ErrBatchTooLarge, ErrDecisionTooLarge} {
		if errors.Is(err, limit) {
			return limit
		}
	}
	unread, advice := in.decoder.UnreadBuffer(), cmp.Or(RefusalOf(err).Advice, inputAdvice)
	var syntax *jsontext.SyntacticError
	if errors.As(err, &syntax) {
		unread = unread[min(max(int(syntax.ByteOffset-in.decoder.InputOffset()), 0), len(unread)):]
		err = fmt.Errorf("the input is not valid JSON: %w", syntax.Err)
		if strings.Contains(syntax.Err.Error(), "UTF-8") {
			advice = "save the file as UTF-8"
		}
	}
	return Refuse(codes.BadInput, "line %d: %w", 1+in.lines-bytes.Count(unread, []byte("\n")), err).Advise(advice)
}

// UnmarshalJSON keeps a number as it was written.
func (s *Scalar) UnmarshalJSON(raw []byte) error {
	switch jsontext.Value(raw).Kind() {
	case '"':
		return json.Unmarshal(raw, (*string)(s))
	case 'n':
		*s = ""
	case '{', '[':
		return errors.New("a value must be a string, a number, a boolean or null")
	default:
		*s = Scalar(raw)
	}
	return nil
}
