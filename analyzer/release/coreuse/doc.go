// Package coreuse checks that a provider can be imported beside a given release
// of the core, the package pulumi. A provider's metadata often allows cores that
// are too old for it.
//
// The check has two halves, so that the core need not be fetched when the answer
// cannot depend on it. [Find] reads only the provider. In
//
//	import pulumi
//
//	@pulumi.type_token("demo:index:Zone")
//	class Zone(pulumi.CustomResource):
//	    def refresh(self, opts: Optional[pulumi.InvokeOutputOptions] = None):
//	        return pulumi.runtime.call(…)
//
// it finds that importing the file needs the module pulumi, a call of
// pulumi.type_token with one argument, and the names pulumi.CustomResource and
// pulumi.InvokeOutputOptions. The method's body does not run on import, so
// pulumi.runtime.call is no need. [Needs.Unmet] then looks each need up in a core,
// and gives a change for each that the core certainly does not meet.
//
// Only code that is certain to run counts: the statements of a module and of its
// classes, decorators, defaults, annotations, and the start of each of the
// provider's own functions that those call. Branches, loops and whatever a try
// guards are left out. Annotations count unless they are quoted or the file imports
// annotations from __future__, although Python 3.14 and later put them off.
//
// One thing counts although it runs later. A parameterized SDK, such as `pulumi
// package add` writes, has the core await its get_package for every resource and
// function, and that calls private functions of the core.
package coreuse
