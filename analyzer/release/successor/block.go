package successor

import (
	"strings"

	"github.com/wheelwatch/wheelwatch/analyzer/release/compat"
	"github.com/wheelwatch/wheelwatch/analyzer/release/sdk"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

// Block finds an input that has moved, with its type, into a new input that groups
// several. It returns that block and the input's field in it, or nils.
func (f *Finder) Block(owners Owners, name string) (block, field *sdk.Field) {
	old := Fields(f.old.API, owners.Old, report.Passed).Named(name)
	block, inner := f.blockWith(owners, name, report.Passed)
	if block == nil || old == nil {
		return nil, nil
	}
	field = Fields(f.new.API, f.new.ClassOf(block.Type).Symbol(), report.Passed).Named(inner)
	if field == nil {
		return nil, nil
	}
	if flip, fits := f.Fits(old.Type, field.Type, report.Passed); !fits || flip.NowList || flip.NowSingle {
		return nil, nil
	}
	return block, field
}

// blockWith finds the new property that an old one has moved into, and its name there.
// cloudflare 6 moves get_zone's name to filter.name, and a tunnel's health_check_type
// to health_check.type. The block is nil if there is none, or several.
func (f *Finder) blockWith(owners Owners, name string, access report.Access) (block *sdk.Field, inner string) {
	// What a resource still gives has not moved: FirewallRule's description is not that of its new filter.
	if owners.New.IsResource() && Fields(f.new.API, owners.New, report.Read).Named(name) != nil {
		return nil, ""
	}
	oldFields, newFields := sdk.Finder{Fields: Fields(f.old.API, owners.Old, access)}, Fields(f.new.API, owners.New, access)
	for i := range newFields {
		field := &newFields[i]
		if field.Type.Kind != sdk.Named || oldFields.Named(field.Name) != nil {
			continue
		}
		class := f.new.ClassOf(field.Type)
		if !compat.IsDataType(class) {
			continue
		}
		found := class.Attributes.Named(name)
		if found == nil {
			found = class.Attributes.Named(strings.TrimPrefix(name, field.Name+"_"))
		}
		if found != nil && block != nil {
			return nil, ""
		}
		if found != nil {
			block, inner = field, found.Name
		}
	}
	return block, inner
}
