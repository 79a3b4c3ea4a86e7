package mcp

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"sync"
	"syscall"
	"unicode/utf8"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"precedent/model"
)

// stdio is the protocol library's transport, but for two things. It answers a line that is no message
// and goes on, where the library would end the session. And it reports the end of the input only once
// every call has its answer, where the library would drop those calls though output is still open.
type stdio struct {
	sdk.Connection
	out        *os.File // each of whose writes is whole, so the library can share it
	mu         sync.Mutex
	changed    sync.Cond
	unanswered map[jsonrpc.ID]bool
}

// takeStdio keeps standard input and output for the protocol alone. The AWS library hands os.Stdin
// to a profile's credential_process, which could read the client's messages.
func takeStdio(ctx context.Context) (*stdio, error) {
	nothing, err := os.Open(os.DevNull)
	if err != nil {
		return nil, err
	}
	s := &stdio{out: os.Stdout, unanswered: map[jsonrpc.ID]bool{}}
	s.changed.L = &s.mu
	fromFilter, toLibrary := io.Pipe()
	s.Connection, err = (&sdk.IOTransport{Reader: fromFilter, Writer: s.out, MaxLineLength: -1}).Connect(ctx)
	go s.passJSONLines(os.Stdin, toLibrary)
	os.Stdin, os.Stdout = nothing, os.Stderr
	// An answer to a client that has gone must not end the process between a write and the start of its push.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	return s, err
}

var errInput = errors.New("the input cannot be read")

// passJSONLines copies the lines that are JSON to the library, and answers any other line with an error. The
// library cannot go on reading after a line that is not JSON.
func (s *stdio) passJSONLines(in io.Reader, toLibrary *io.PipeWriter) {
	lines := bufio.NewScanner(model.DecodeText(in))
	lines.Buffer(nil, sdk.DefaultMaxLineLength)
	for lines.Scan() {
		if line := bytes.TrimSpace(lines.Bytes()); json.Valid(line) && utf8.Valid(line) {
			fmt.Fprintf(toLibrary, "%s\n", line)
		} else if len(line) > 0 {
			s.refuse(jsonrpc.CodeParseError, "the line is not JSON: send each message as UTF-8, on a line of its own")
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		toLibrary.CloseWithError(fmt.Errorf("%w: a message is longer than %d MiB", errInput, sdk.DefaultMaxLineLength>>20))
	} else if lines.Err() != nil {
		toLibrary.CloseWithError(fmt.Errorf("%w: %w", errInput, lines.Err()))
	}
	_ = toLibrary.Close() // keeps an earlier error
}

// refuse answers a message whose id is unknown. JSON-RPC asks for "id":null then, which the library would leave
// out.
func (s *stdio) refuse(code int64, why string) {
	failure, _ := json.Marshal(jsonrpc.Error{Code: code, Message: why}) // a number and a string
	fmt.Fprintf(s.out, `{"jsonrpc":"2.0","id":null,"error":%s}`+"\n", failure)
}

func (s *stdio) Connect(context.Context) (sdk.Connection, error) { return s, nil }

func (s *stdio) Read(ctx context.Context) (jsonrpc.Message, error) {
	message, err := s.Connection.Read(ctx)
	for err != nil && ctx.Err() == nil && !errors.Is(err, io.EOF) && !errors.Is(err, io.ErrClosedPipe) && !errors.Is(err, errInput) {
		s.refuse(jsonrpc.CodeInvalidRequest, err.Error())
		message, err = s.Connection.Read(ctx)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if call, ok := message.(*jsonrpc.Request); ok && call.IsCall() && s.unanswered != nil {
		s.unanswered[call.ID] = true
	}
	for err != nil && len(s.unanswered) > 0 {
		s.changed.Wait()
	}
	return message, err
}

func (s *stdio) Write(ctx context.Context, message jsonrpc.Message) error {
	if answer, ok := message.(*jsonrpc.Response); ok {
		defer s.change(func() { delete(s.unanswered, answer.ID) })
	}
	return s.Connection.Write(ctx, message)
}

func (s *stdio) Close() error {
	s.change(func() { s.unanswered = nil })
	return s.Connection.Close()
}

func (s *stdio) change(do func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	do()
	s.changed.Broadcast()
}
