package document

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
)

// JSON parses a JSON document. Its errors are of type *Error.
func JSON(text []byte) (*Value, error) {
	if err := checkSize(text); err != nil {
		return nil, err
	}
	builder := jsonBuilder{lineCounter{text: text}, json.NewDecoder(bytes.NewReader(text))}
	builder.tokens.UseNumber()
	// Only a whole decode tells where a mistake is.
	if syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(text, new(json.RawMessage))); ok {
		line := builder.at(max(int(syntax.Offset)-1, 0))
		return nil, &Error{Line: line, Message: "it is not valid JSON", Detail: syntax.Error()}
	}
	return builder.next(0)
}

type jsonBuilder struct {
	lineCounter
	tokens *json.Decoder
}

func (b *jsonBuilder) next(depth int) (*Value, error) {
	token, _ := b.tokens.Token() // the text is known to be valid
	value := &Value{Line: b.at(int(b.tokens.InputOffset()))}
	switch token := token.(type) {
	case nil:
	case string:
		value.Kind, value.text = String, token
	case json.Delim:
		value.Kind = List
		if token == '{' {
			value.Kind = Table
		}
		return value, b.fill(value, depth+1)
	default:
		value.Kind, value.text = Scalar, fmt.Sprint(token)
	}
	return value, nil
}

func (b *jsonBuilder) fill(container *Value, depth int) error {
	if depth > maxDepth {
		return tooDeep(container.Line)
	}
	for b.tokens.More() {
		first, err := b.next(depth)
		if err != nil {
			return err
		}
		if container.Kind == List {
			container.members = append(container.members, first)
			continue
		}
		member, err := b.next(depth)
		if err != nil {
			return err
		}
		if err := container.set(first.text, first.Line, member); err != nil {
			return err
		}
	}
	_, _ = b.tokens.Token() // the closing bracket
	return nil
}
