package document

import (
	"errors"

	"github.com/pelletier/go-toml/v2/unstable"
)

// TOML parses a TOML document. Its errors are of type *Error.
func TOML(text []byte) (*Value, error) {
	if err := checkSize(text); err != nil {
		return nil, err
	}
	var parser unstable.Parser
	parser.Reset(text)
	builder := tomlBuilder{lineCounter{text: text}}
	root := &Value{Kind: Table, Line: 1}
	section := root
	for parser.NextExpression() {
		var err error
		if node := parser.Expression(); node.Kind == unstable.KeyValue {
			err = builder.assign(section, node, 0)
		} else {
			section, err = builder.open(root, node)
		}
		if err != nil {
			return nil, err
		}
	}
	if parser.Error() == nil {
		return root, nil
	}
	mistake := &Error{Message: "it is not valid TOML", Detail: parser.Error().Error()}
	if located, ok := errors.AsType[*unstable.ParserError](parser.Error()); ok {
		// The highlight is a part of text, so their capacities end together.
		mistake.Line = builder.at(cap(text) - cap(located.Highlight))
	}
	return nil, mistake
}

type tomlBuilder struct{ lineCounter }

// locate follows a node's dotted key to the table that holds its last part.
func (b *tomlBuilder) locate(table *Value, node *unstable.Node) (parent *Value, key string, line int, err error) {
	for depth, parts := 0, node.Key(); parts.Next(); depth++ {
		key, line = string(parts.Node().Data), b.at(int(parts.Node().Raw.Offset))
		if parts.IsLast() {
			break
		}
		if depth == maxDepth {
			return nil, "", 0, tooDeep(line)
		}
		if table, err = enter(table, key, line); err != nil {
			return nil, "", 0, err
		}
	}
	return table, key, line, nil
}

// enter finds or makes a table. An array of tables stands for its last one.
func enter(parent *Value, key string, line int) (*Value, error) {
	if items := parent.Get(key).Items(); len(items) > 0 && items[len(items)-1].Is(Table) {
		return items[len(items)-1], nil
	}
	table := &Value{Kind: Table}
	return table, parent.set(key, line, table)
}

// open returns the table that a [header] or [[header]] starts.
func (b *tomlBuilder) open(root *Value, header *unstable.Node) (*Value, error) {
	parent, key, line, err := b.locate(root, header)
	if err != nil {
		return nil, err
	}
	if header.Kind == unstable.Table {
		return enter(parent, key, line)
	}
	list := parent.Get(key)
	if !list.Is(List) {
		list = &Value{Kind: List}
		err = parent.set(key, line, list)
	}
	table := &Value{Kind: Table, Line: line}
	list.members = append(list.members, table)
	return table, err
}

func (b *tomlBuilder) assign(table *Value, pair *unstable.Node, depth int) error {
	parent, key, line, err := b.locate(table, pair)
	if err != nil {
		return err
	}
	value, err := b.convert(pair.Value(), line, depth)
	if err != nil {
		return err
	}
	return parent.set(key, line, value)
}

// convert takes the line of the enclosing value, for arrays, which have no position.
func (b *tomlBuilder) convert(node *unstable.Node, line, depth int) (*Value, error) {
	if node.Raw.Length > 0 {
		line = b.at(int(node.Raw.Offset))
	}
	if depth == maxDepth {
		return nil, tooDeep(line)
	}
	value := &Value{Kind: Scalar, Line: line}
	switch node.Kind {
	case unstable.Array:
		value.Kind = List
		for children := node.Children(); children.Next(); {
			item, err := b.convert(children.Node(), line, depth+1)
			if err != nil {
				return nil, err
			}
			value.members = append(value.members, item)
		}
	case unstable.InlineTable:
		value.Kind = Table
		for children := node.Children(); children.Next(); {
			if err := b.assign(value, children.Node(), depth+1); err != nil {
				return nil, err
			}
		}
	case unstable.String:
		value.Kind, value.text = String, string(node.Data)
	default:
		value.text = string(node.Data)
	}
	return value, nil
}
