package syntax

// target parses one item of what for, with or del binds. It stops before "in".
func (p *Parser) target() Expr {
	if p.tok == tokStar {
		return p.starred(precBitOr)
	}
	return p.nested(precBitOr)
}

// loopTarget parses what stands between for and in, and the in.
func (p *Parser) loopTarget() Expr {
	start := p.start
	target := p.bareTuple(start, p.target(), (*Parser).target)
	setContext(target, Store)
	p.expect(kwIn)
	return target
}

// setContext turns an expression into a target, if it can be one.
func setContext(target Expr, ctx Context) {
	switch target := target.(type) {
	case *Name:
		target.Ctx = ctx
		assignable(target.Start, target.ID)
	case *Attribute:
		target.Ctx = ctx
		if ctx == Store {
			assignable(target.AttrPos, target.Attr)
		}
	case *Subscript:
		target.Ctx = ctx
	case *Tuple:
		target.Ctx = ctx
		setContexts(target.Elts, ctx)
	case *List:
		target.Ctx = ctx
		setContexts(target.Elts, ctx)
	default:
		if ctx == Del {
			fail(target.Pos(), "cannot delete this expression")
		}
		fail(target.Pos(), "cannot assign to this expression")
	}
}

func setContexts(targets []Expr, ctx Context) {
	hasStar := false
	for _, target := range targets {
		if star, ok := target.(*Starred); ok && ctx == Store {
			if hasStar {
				fail(star.Start, "an assignment can have only one starred target")
			}
			hasStar, star.Ctx, target = true, ctx, star.Value
		}
		setContext(target, ctx)
	}
}

// setSingleTarget is setContext for an annotated or augmented assignment, which cannot unpack.
func setSingleTarget(target Expr) {
	switch target.(type) {
	case *Tuple, *List:
		fail(target.Pos(), "an annotated or augmented assignment takes a single target")
	}
	setContext(target, Store)
}

// opensWithTarget reports whether what is in the parentheses that open a chain,
// as in (a).b, could be a target itself. CPython's grammar then commits to it.
func opensWithTarget(chain Expr) bool {
	for expr := chain; ; {
		enclosed := expr.Pos() != chain.Pos()
		switch link := expr.(type) {
		case *Name:
			return true
		case *Attribute:
			expr = link.Value
		case *Subscript:
			expr = link.Value
		case *Call:
			if enclosed {
				return false
			}
			expr = link.Func
		default:
			return false
		}
		if enclosed {
			return true
		}
	}
}

// assignable returns a name that is about to be bound, if it can be.
func assignable(at Pos, name string) string {
	if name == "__debug__" {
		fail(at, "cannot assign to __debug__")
	}
	return name
}

// boundName parses a name that a statement binds.
func (p *Parser) boundName() string {
	at := p.start
	return assignable(at, p.identifier())
}

// refuseRepeats fails if two of the nodes have the same name, other than the empty one.
func refuseRepeats[T Node](nodes []T, what string, nameOf func(T) string) {
	const fewEnoughToScan = 256
	if len(nodes) > fewEnoughToScan {
		seen := make(map[string]bool, len(nodes))
		for _, node := range nodes {
			name := nameOf(node)
			if name != "" && seen[name] {
				fail(node.Pos(), "duplicate %s %s", what, quoted(name))
			}
			seen[name] = true
		}
		return
	}
	// A bit for each rough hash spares most names the scan.
	var seen [16]uint64
	for i, node := range nodes {
		name := nameOf(node)
		if name == "" {
			continue
		}
		hash := (uint(len(name))*131 + uint(name[0])*31 + uint(name[len(name)/2])*7 + uint(name[len(name)-1])) % 1024
		if seen[hash/64]&(1<<(hash%64)) != 0 {
			for _, earlier := range nodes[:i] {
				if nameOf(earlier) == name {
					fail(node.Pos(), "duplicate %s %s", what, quoted(name))
				}
			}
		}
		seen[hash/64] |= 1 << (hash % 64)
	}
}
