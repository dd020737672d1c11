package notes

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"

	"github.com/wheelwatch/wheelwatch/analyzer/internal/parallel"
)

// upstreamReleases reads the notes of the Terraform provider that a provider wraps, if it wraps one.
func (c *client) upstreamReleases(ctx context.Context, oldPin, newPin pin) ([]release, error) {
	var oldUpstream, newUpstream pin
	err := parallel.All(ctx,
		func() (err error) { oldUpstream, err = c.upstreamOf(ctx, oldPin); return err },
		func() (err error) { newUpstream, err = c.upstreamOf(ctx, newPin); return err })
	switch {
	case err != nil:
		return nil, err
	case newUpstream == pin{}, newUpstream == oldUpstream:
		return nil, nil
	case oldUpstream == pin{}:
		return nil, fmt.Errorf("%s does not say which version of %s it wraps at %s", oldPin.repository, newUpstream.repository, oldPin.ref)
	}
	return c.releasesBetween(ctx, oldUpstream, newUpstream)
}

var commitHash = lazyPattern(`^[0-9a-f]{40}$`)

// upstreamOf is zero for a provider that wraps none. The submodule comes first:
// beside one, go.mod names a version that is not the one built.
func (c *client) upstreamOf(ctx context.Context, provider pin) (pin, error) {
	address, commit, err := c.submodule(ctx, provider, "upstream")
	if err != nil && !errors.Is(err, errNotFound) {
		return pin{}, err
	}
	if upstream, ok := repositoryAt(address); ok && commitHash().MatchString(commit) {
		return pin{upstream, commit}, nil
	}
	goMod, err := c.file(ctx, provider, "provider/go.mod")
	if err != nil && !errors.Is(err, errNotFound) {
		return pin{}, err
	}
	return upstreamInGoMod(goMod, provider.repository), nil
}

// upstreamInGoMod finds the Terraform provider among a provider's Go modules.
func upstreamInGoMod(goMod []byte, provider repository) pin {
	file, err := modfile.Parse("go.mod", goMod, nil)
	if err != nil {
		return pin{}
	}
	var wrapped module.Version
	for _, required := range file.Require {
		source, _ := repositoryAt(required.Mod.Path)
		name, isTerraform := strings.CutPrefix(source.name, "terraform-provider-")
		// One that is reached through a shim is marked indirect, as is one that the upstream itself needs.
		isNamesake := strings.HasSuffix(provider.name, "-"+name)
		isFirstDirect := !required.Indirect && wrapped.Path == ""
		if isTerraform && (isNamesake || isFirstDirect) {
			wrapped = required.Mod
		}
	}
	for _, replaced := range file.Replace {
		if replaced.Old.Path == wrapped.Path {
			wrapped = replaced.New
			break
		}
	}
	source, isOnGitHub := repositoryAt(wrapped.Path)
	if !isOnGitHub {
		return pin{}
	}
	if commit, err := module.PseudoVersionRev(wrapped.Version); err == nil {
		return pin{source, commit}
	}
	return pin{source, strings.TrimSuffix(wrapped.Version, "+incompatible")}
}
