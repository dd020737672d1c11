package rules

import (
	"cmp"
	"fmt"

	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

var pluginChanged = Rule{
	ID: "plugin-changed", Level: report.Critical,
	Explanation: "The SDK asks for a plugin of another name, or from another place. Pulumi downloads that program and runs it with your cloud credentials.",
	Advice:      "Check that the new place belongs to the provider's publisher. A moved repository is the usual harmless cause.",
	Check: func(p *Pass) {
		for _, setting := range p.Contents.PluginSettings {
			what, unset := "plugin's "+string(setting.Field), "none"
			switch setting.Field {
			case PluginServer:
				unset = "Pulumi's default server"
			case PluginLoads:
				what = "provider that the plugin loads"
			}
			message := fmt.Sprintf("changes the %s from %s to %s", what, clipped(cmp.Or(setting.Old, unset)), clipped(cmp.Or(setting.New, unset)))
			p.report(inFile(setting.Path, setting.Line, message, string(setting.Field), setting.Old, setting.New))
		}
	},
}
