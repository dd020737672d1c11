package syntax

import (
	"fmt"
	"reflect"
	"strconv"
	"strings"
)

// dumper spells a tree as testdata/oracle.py spells CPython's.
type dumper struct {
	strings.Builder
	lineStarts []int // nil leaves positions out
}

func dump(m *Module) string {
	d := dumper{lineStarts: []int{0}}
	for line := range strings.Lines(m.Source) {
		d.lineStarts = append(d.lineStarts, d.lineStarts[len(d.lineStarts)-1]+len(line))
	}
	d.WriteString("(Module ")
	d.value(reflect.ValueOf(m.Body))
	return d.String() + ")"
}

func shape(node Node) string {
	var d dumper
	d.node(node)
	return d.String()
}

func (d *dumper) node(node Node) {
	fields := reflect.ValueOf(node).Elem()
	d.WriteString("(" + fields.Type().Name())
	d.span(node)
	switch n := node.(type) {
	case interface{ Value() string }:
		fields = reflect.ValueOf(struct{ Value string }{n.Value()})
	case *Num:
		fields = reflect.ValueOf(struct{ Kind NumKind }{n.Kind})
	}
	for i := range fields.NumField() {
		if field := fields.Field(i); field.Kind() != reflect.Struct { // which are positions
			d.WriteByte(' ')
			d.value(field)
		}
	}
	d.WriteByte(')')
}

func (d *dumper) span(node Node) {
	switch node.(type) {
	case *Comprehension, *WithItem, *MatchCase, *MatchKeyword: // CPython gives these none
	default:
		if span := node.Extent(); d.lineStarts != nil {
			fmt.Fprintf(d, " %d:%d-%d:%d", span.Start.Line, d.column(span.Start), span.End.Line, d.column(span.End))
		}
	}
}

func (d *dumper) column(pos Pos) int { return int(pos.Offset) - d.lineStarts[pos.Line-1] }

func (d *dumper) value(v reflect.Value) {
	switch kind := v.Kind(); {
	case kind == reflect.Slice:
		d.WriteByte('[')
		for i := range v.Len() {
			if i > 0 {
				d.WriteByte(' ')
			}
			d.value(v.Index(i))
		}
		d.WriteByte(']')
	case kind == reflect.Bool && v.Bool():
		d.WriteByte('1')
	case kind == reflect.Bool:
		d.WriteByte('0')
	case v.CanInt():
		d.WriteString(strconv.FormatInt(v.Int(), 10))
	case v.CanUint():
		d.WriteString(strconv.FormatUint(v.Uint(), 10))
	case v.IsZero():
		d.WriteByte('-')
	case kind == reflect.String:
		d.WriteString("'" + v.String() + "'")
	default:
		d.node(v.Interface().(Node))
	}
}
