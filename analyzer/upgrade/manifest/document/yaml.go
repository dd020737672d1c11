package document

import (
	"bytes"
	"errors"
	"io"

	"go.yaml.in/yaml/v4"
)

const (
	maxYAMLSize = 1 << 20
	// maxYAMLValues stops aliases from multiplying a small file. Long text counts as several.
	maxYAMLValues = 200_000
)

// YAML parses a file of at most one YAML document. Its errors are of type *Error.
func YAML(text []byte) (*Value, error) {
	if len(text) > maxYAMLSize {
		return nil, &Error{Message: "it is larger than 1 MiB"}
	}
	root := &Value{Line: 1}
	var builder yamlBuilder
	for decoder := yaml.NewDecoder(bytes.NewReader(text)); ; {
		var node yaml.Node
		if err := decoder.Decode(&node); errors.Is(err, io.EOF) {
			return root, nil
		} else if err != nil {
			return nil, invalidYAML(err)
		}
		value, err := builder.convert(&node, 0)
		switch {
		case err != nil:
			return nil, err
		case root.Kind == Null:
			root = value
		case value.Kind != Null:
			return nil, &Error{Line: value.Line, Message: "it holds more than one YAML document"}
		}
	}
}

func invalidYAML(err error) error {
	mistake := &Error{Message: "it is not valid YAML", Detail: err.Error()}
	if located, ok := errors.AsType[*yaml.LoadError](err); ok {
		mistake.Line, mistake.Detail = located.Mark.Line, located.Message
	}
	return mistake
}

type yamlBuilder struct{ values int }

func (b *yamlBuilder) convert(node *yaml.Node, depth int) (*Value, error) {
	if b.values += 1 + len(node.Value)/16; b.values > maxYAMLValues {
		return nil, &Error{Line: node.Line, Message: "it holds too many values"}
	}
	if depth > maxDepth {
		return nil, tooDeep(node.Line)
	}
	value := &Value{Line: node.Line}
	switch {
	case node.Kind == yaml.AliasNode:
		return b.convert(node.Alias, depth+1)
	case node.Kind == yaml.DocumentNode && len(node.Content) == 1:
		return b.convert(node.Content[0], depth)
	case node.Kind == yaml.SequenceNode:
		value.Kind = List
	case node.Kind == yaml.MappingNode:
		value.Kind = Table
	case node.ShortTag() == "!!str":
		value.Kind, value.text = String, node.Value
	case node.ShortTag() != "!!null":
		value.Kind, value.text = Scalar, node.Value
	}
	return value, b.fill(value, node.Content, depth+1)
}

// fill takes a list's items, or a table's keys and values in turn.
func (b *yamlBuilder) fill(container *Value, nodes []*yaml.Node, depth int) error {
	for i, node := range nodes {
		if container.Kind == Table && i%2 == 0 {
			continue
		}
		member, err := b.convert(node, depth)
		if err != nil {
			return err
		}
		if container.Kind == List {
			container.members = append(container.members, member)
		} else if err := container.set(nodes[i-1].Value, nodes[i-1].Line, member); err != nil {
			return err
		}
	}
	return nil
}
