package mcp

import (
	"context"
	"encoding/json"
	"maps"
	"slices"

	"github.com/google/jsonschema-go/jsonschema"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// schemaOf keeps to the part of JSON Schema that clients can hand on to any model. Gemini refuses a list of types,
// such as ["null","array"]. It and OpenAI refuse an argument that is an object with no listed properties, so none is a map.
func schemaOf[T any]() *jsonschema.Schema {
	s, err := jsonschema.For[T](nil)
	if err != nil {
		panic(err) // T is one of this package's own types
	}
	if s.Properties == nil {
		s.Properties = map[string]*jsonschema.Schema{}
	}
	notNullable(s)
	return s
}

func notNullable(s *jsonschema.Schema) {
	for _, name := range s.Types {
		if name != "null" {
			s.Type, s.Types = name, nil
		}
	}
	if s.Items != nil {
		notNullable(s.Items)
	}
	for _, property := range s.Properties {
		notNullable(property)
	}
}

// withUsualArguments rewrites two forms of argument that models send although the schemas do not offer them.
// An argument that is null is left out, and a set that is an object becomes the list of its properties.
func withUsualArguments(next sdk.MethodHandler) sdk.MethodHandler {
	return func(ctx context.Context, method string, request sdk.Request) (sdk.Result, error) {
		var arguments map[string]json.RawMessage
		if call, ok := request.(*sdk.CallToolRequest); ok && json.Unmarshal(call.Params.Arguments, &arguments) == nil {
			maps.DeleteFunc(arguments, func(_ string, value json.RawMessage) bool { return string(value) == "null" })
			var set map[string]json.RawMessage
			if json.Unmarshal(arguments["set"], &set) == nil {
				arguments["set"] = propertyList(set)
			}
			call.Params.Arguments, _ = json.Marshal(arguments) // it was JSON a moment ago
		}
		return next(ctx, method, request)
	}
}

// propertyList turns {"ttl":"7d"} into [{"key":"ttl","value":"7d"}]. It leaves the values for the schema to check.
func propertyList(object map[string]json.RawMessage) json.RawMessage {
	type unchecked struct {
		Key   string          `json:"key"`
		Value json.RawMessage `json:"value"`
	}
	list := []unchecked{}
	for _, key := range slices.Sorted(maps.Keys(object)) {
		list = append(list, unchecked{key, object[key]})
	}
	encoded, _ := json.Marshal(list) // its values were JSON a moment ago
	return encoded
}
