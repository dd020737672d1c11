package fix

import (
	"strings"

	"github.com/wheelwatch/wheelwatch/analyzer/python/codegen"
	"github.com/wheelwatch/wheelwatch/analyzer/python/syntax"
	"github.com/wheelwatch/wheelwatch/analyzer/release/successor"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
	"github.com/wheelwatch/wheelwatch/analyzer/rules"
)

func asShape(flip report.Flip) string {
	switch {
	case flip.NowList:
		return " as a list"
	case flip.NowSingle:
		return " as one value"
	default:
		return ""
	}
}

// isArgsCall reports whether a call makes an input's value, and has no other effect.
func isArgsCall(call *syntax.Call) bool {
	name := codegen.InputTypeOfDict(syntax.TrailingName(call.Func))
	return codegen.ArgsStem(name) != name || syntax.IsName(call.Func, "dict")
}

// isOneValue reports whether an expression is certainly neither None nor a list.
func isOneValue(value syntax.Expr) bool {
	switch value := value.(type) {
	case *syntax.Dict, *syntax.DictComp, *syntax.Str, *syntax.JoinedStr, *syntax.Num:
		return true
	case *syntax.Constant:
		return value.Kind != syntax.None
	case *syntax.Call:
		return isArgsCall(value)
	default:
		return false
	}
}

// isLiteral reports whether an expression shows its shape, so that the judge sees it too.
func isLiteral(value syntax.Expr) bool {
	_, isList := value.(*syntax.List)
	return isList || isOneValue(value) || syntax.IsConstant(value, syntax.None)
}

// reshape puts a value in a list, or takes it out of one. It reports false if it cannot.
func reshape(c *candidate, file *source, value syntax.Expr, flip report.Flip) bool {
	if (!flip.NowList && !flip.NowSingle) || syntax.IsConstant(value, syntax.None) {
		return true
	}
	if choice, ok := value.(*syntax.IfExp); ok {
		return reshape(c, file, choice.Body, flip) && reshape(c, file, choice.Else, flip)
	}
	at := file.span(value)
	list, isList := value.(*syntax.List)
	if flip.NowSingle {
		return isOneValue(value) || (isList && unwrap(c, file, list))
	}
	switch value.(type) {
	case *syntax.List, *syntax.ListComp:
		return true
	case *syntax.Tuple, *syntax.Yield, *syntax.GeneratorExp:
		return false
	}
	if !isOneValue(value) && !isOneValue(file.onlyValueOf(value)) {
		c.check(checkNeverNone)
	}
	c.edits = append(c.edits, file.insert(at.Start, "["), file.insert(at.End, "]"))
	return true
}

// onlyValueOf returns what a variable is assigned, if the file binds it just once. Otherwise it returns nil.
func (s *source) onlyValueOf(variable syntax.Expr) (value syntax.Expr) {
	name, isName := variable.(*syntax.Name)
	if !isName {
		return nil
	}
	bindings := 0
	for function := range s.tree.Functions() {
		for _, param := range function.Params {
			if param.Name == name.ID {
				return nil
			}
		}
	}
	for _, other := range s.names[name.ID] {
		if other.Ctx != syntax.Load {
			bindings, value = bindings+1, s.assignedTo(other)
		}
	}
	if bindings != 1 {
		return nil
	}
	return value
}

// unwrap takes the brackets from a list of one item. They become parentheses
// where they hold a comment, or an item that starts on a line of its own.
func unwrap(c *candidate, file *source, list *syntax.List) bool {
	if len(list.Elts) != 1 {
		return false
	}
	if _, isStarred := list.Elts[0].(*syntax.Starred); isStarred {
		return false
	}
	outer, item := file.span(list), file.span(list.Elts[0])
	before, after := file.text(span{Start: outer.Start + 1, End: item.Start}), file.text(span{Start: item.End, End: outer.End - 1})
	if strings.Contains(before, "(") {
		return false
	}
	if !strings.ContainsAny(before, "\r\n") && !strings.Contains(after, "#") {
		c.edits = append(c.edits, file.remove(outer.Start, item.Start), file.remove(item.End, outer.End))
		return true
	}
	c.edits = append(c.edits, file.replace(span{Start: outer.Start, End: outer.Start + 1}, "("), file.replace(span{Start: outer.End - 1, End: outer.End}, ")"))
	end, hasComma := file.pastComma(item.End)
	if hasComma {
		c.edits = append(c.edits, file.remove(end-1, end))
	}
	// A comma on a later line would stay, and make a tuple.
	return hasComma || !strings.Contains(after, ",")
}

// negate turns a flag around. It leaves alone whatever could be an Output, of
// which "not" is always False, or None, which means the default.
func negate(c *candidate, file *source, value syntax.Expr) bool {
	at := file.span(value)
	switch value := value.(type) {
	case *syntax.Constant:
		if opposite, isFlag := map[syntax.ConstantKind]string{syntax.True: "False", syntax.False: "True"}[value.Kind]; isFlag {
			c.edits = append(c.edits, file.replace(at, opposite))
		}
		return true
	case *syntax.IfExp:
		return negate(c, file, value.Body) && negate(c, file, value.Else)
	case *syntax.UnaryOp:
		if value.Op != syntax.Not {
			return false
		}
	case *syntax.Compare:
	default:
		held, isConstant := file.onlyValueOf(value).(*syntax.Constant)
		if isFlag := isConstant && held.Kind != syntax.None; isFlag {
			c.edits = append(c.edits, file.insert(at.Start, "not "))
			return true
		}
		return false
	}
	c.edits = append(c.edits, file.insert(at.Start, "not ("), file.insert(at.End, ")"))
	return true
}

// renameRead reads an output by its new name, and gets from it what the old one gave.
func renameRead(c *candidate, file *source, e entry, m member) bool {
	found := m.finder.Member(m.owners, m.name, m.access)
	if found.Field == nil || found.Doubt == successor.Opposite || !isIdentifier(found.Name) || e.name != m.name {
		return false
	}
	c.edits = append(c.edits, file.replace(e.at, found.Name))
	c.actions = []action{writeFor(found.Name, e.name).with(strings.Replace(asShape(found.Flip), " as", ", as", 1))}
	c.check(checksOfDoubts[found.Doubt])
	if !found.Flip.NowList && !found.Flip.NowSingle {
		return true
	}
	read := e.node
	if _, isKey := read.(*syntax.Str); isKey {
		read = file.parents[read]
	}
	if _, isCall := read.(*syntax.Call); isCall || e.value != nil { // get("rule") may give None
		return false
	}
	if found.Flip.NowSingle {
		return dropFirstIndex(c, file, read)
	}
	c.edits = append(c.edits, file.insert(file.span(read).End, "[0]"))
	c.check(checkNeverEmpty)
	return true
}

// reshapeRead mends what is done with an output that kept its name, and became a list or ceased to be one.
func reshapeRead(c *candidate, file *source, at span, m member) bool {
	if m.new == nil {
		return false
	}
	flip, fits := m.finder.Fits(m.old.Type, m.new.Type, report.Read)
	// The use is the index or the attribute that no longer fits, and read is what it is applied to.
	var read syntax.Expr
	if e, isEntry := file.entryAt(at); isEntry {
		if attribute, ok := e.node.(*syntax.Attribute); ok {
			read = attribute.Value
		}
	}
	if index, isFound := nodeAt[syntax.Expr](file, at); isFound {
		if subscript, ok := file.parents[index].(*syntax.Subscript); ok && subscript.Index == index {
			read = subscript.Value
		}
	}
	// Any other expression, such as a helper's parameter, may also get values that did not change.
	attribute, isAttribute := read.(*syntax.Attribute)
	isTheOutput := (isAttribute && attribute.Attr == m.name) || isApplied(file, read, m.name)
	if !fits || !isTheOutput {
		return false
	}
	c.actions = []action{{text: "Read " + rules.Code(m.name) + asShape(flip)}}
	if flip.NowSingle {
		return dropFirstIndex(c, file, read)
	}
	c.edits = append(c.edits, file.insert(file.span(read).End, "[0]"))
	c.check(checkNeverEmpty)
	return flip.NowList
}

// isApplied reports whether an expression is the parameter in "queue.output.apply(lambda parameter: …)".
func isApplied(file *source, read syntax.Expr, output string) bool {
	if read == nil {
		return false
	}
	lambda, isInLambda := enclosing[*syntax.Lambda](file, read)
	if !isInLambda || len(lambda.Params) != 1 || !syntax.IsName(read, lambda.Params[0].Name) {
		return false
	}
	call, isCall := file.parents[lambda].(*syntax.Call)
	if !isCall {
		return false
	}
	apply, isMethod := call.Func.(*syntax.Attribute)
	return isMethod && apply.Attr == "apply" && syntax.TrailingName(apply.Value) == output
}

// dropFirstIndex deletes the [0] after a read, and reports false if none follows it.
func dropFirstIndex(c *candidate, file *source, read syntax.Node) bool {
	subscript, isIndexed := file.parents[read].(*syntax.Subscript)
	if !isIndexed {
		return false
	}
	index := span{Start: file.span(read).End, End: file.span(subscript).End}
	c.edits = append(c.edits, file.replace(index, ""))
	return strings.Join(strings.Fields(file.text(index)), "") == "[0]"
}
