// Package sdk models the API of one release of a Python package: its modules,
// classes, functions and types. It knows the shapes that Pulumi's generator has
// written since 2021, and reads everything else as ordinary Python.
//
// The model is lazy. [Open] reads only the list of files, and a module is parsed
// when it is first asked for. Its tree is then dropped, and a small [Module] kept.
// Take a release with these files:
//
//	# pulumi_demo/__init__.py
//	storage = _utilities.lazy_import('pulumi_demo.storage')
//
//	# pulumi_demo/storage/__init__.py
//	from .bucket import *
//
//	# pulumi_demo/storage/bucket.py
//	class Bucket(pulumi.CustomResource):
//	    def _internal_init(__self__, resource_name, opts=None, size: Optional[pulumi.Input[int]] = None):
//	        if size is None and not opts.urn:
//	            raise TypeError("Missing required property 'size'")
//
// [API.Resolve] of "storage.Bucket" in pulumi_demo reads these three and no
// other. It follows the lazy import and the star import, and gives a [Symbol]
// whose [Class] is a [Resource]. The class's constructor has a [Field] size of
// type [Int]. That is Required although its default is None, because of the check.
//
// A lookup has three outcomes: found, certainly missing, and [Symbol.Unsure],
// where a module could hold names that its text does not show.
//
// Twins are the several things that the generator writes for one in the schema,
// such as Bucket and BucketArgs: see package codegen. Each twin is given the
// facts that only another states, such as wire names, which are the provider's
// own names for fields ("storageClass" for storage_class).
//
// Everything that the package returns is shared, and must not be changed.
package sdk
