package coreuse

import (
	"slices"

	"github.com/wheelwatch/wheelwatch/analyzer/python/bind"
	"github.com/wheelwatch/wheelwatch/analyzer/release/sdk"
)

// MayFailNewly reports whether some provider could work with the old core and not
// with the new: whether the new one lacks a module, a name or a method, private ones
// included, or refuses a call that the old one took. If not, no provider need be read.
func MayFailNewly(oldCore, newCore *sdk.API) bool {
	for _, name := range oldCore.Modules() {
		if !newCore.HasModule(name) {
			return true
		}
		for member, source := range oldCore.Module(name).Names() {
			// Nobody takes typing's names from the core.
			if source != nil && !oldCore.Owns(source.Module) {
				continue
			}
			oldSymbol, _ := oldCore.Lookup(name, member)
			newSymbol, found := newCore.Lookup(name, member)
			if !found || takesLess(oldSymbol.Function, newSymbol.Function) || offersLess(oldCore, newCore, oldSymbol.Class, newSymbol.Class) {
				return true
			}
		}
	}
	return false
}

func offersLess(oldCore, newCore *sdk.API, oldClass, newClass *sdk.Class) bool {
	if oldClass == nil || newClass == nil {
		return false
	}
	for _, ancestor := range oldCore.Lineage(oldClass).Classes {
		for _, oldMethod := range ancestor.Methods {
			name := bind.LastPart(oldMethod.Ref.Name)
			if newMethod := newCore.Method(newClass, name); newMethod == nil || takesLess(oldCore.Method(oldClass, name), newMethod) {
				return true
			}
		}
		for _, attribute := range ancestor.Attributes {
			if kept, _ := newCore.Attribute(newClass, attribute.Name); kept == nil {
				return true
			}
		}
	}
	return takesLess(oldCore.Constructor(oldClass), newCore.Constructor(newClass))
}

// takesLess reports whether the new function may refuse a call that the old one took. Either may be nil.
func takesLess(oldFunction, newFunction *sdk.Function) bool {
	if oldFunction == nil || newFunction == nil {
		return false
	}
	losesCatchAll := (oldFunction.MoreArgs && !newFunction.MoreArgs) || (oldFunction.MoreKeywords && !newFunction.MoreKeywords)
	if losesCatchAll || len(newFunction.Positional()) < len(oldFunction.Positional()) {
		return true
	}
	for _, oldParam := range oldFunction.Params {
		if newParam := newFunction.Params.Named(oldParam.Name); newParam == nil || newParam.Passing != oldParam.Passing {
			return true
		}
	}
	return slices.ContainsFunc(newFunction.Params, func(newParam sdk.Field) bool {
		oldParam := oldFunction.Params.Named(newParam.Name)
		return newParam.Required && (oldParam == nil || !oldParam.Required)
	})
}
